"""What the tests of mandates and batches share. Each takes account numbers of its own."""

import csv
import io
from urllib.parse import quote

from tests.commands import eventually

ROUTING = "000000000"


def import_mandates(line, *rows, **query):
    return line.api("POST", "/mandates", "\n".join(["account,holders,need,up_to,policy", *rows]).encode(), **query)


def summary(line, batch, **query):
    status, found = line.api("GET", f"/batches/{quote(batch)}", **query)
    assert status == 200, found
    return found


def tallies(found, *names):
    return [(found[name]["count"], found[name]["amount"]) for name in names]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def listed(line, batch):
    """The batch's list, once it is complete."""
    eventually(lambda: line.api("GET", f"/batches/{quote(batch)}")[1].get("is_complete"))
    return rows_of(line.http(f"/api/v1/batches/{quote(batch)}/items").data.decode())


def column(rows, *names):
    return [tuple(row[name] for name in names) if len(names) > 1 else row[names[0]] for row in rows]
