"""Imports release 0.1's accounts, tokens, policies, records of erasure and histories for copy detection."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgpack

from paraph.common.records.accounts import Account, Token
from paraph.common.records.keys import decode
from paraph.common.records.policies import Policy
from paraph.common.stores.buckets import RESULTS, TEMPLATES
from paraph.common.stores.line import Line
from paraph.folder_store import file_names_of

HISTORY = ".history"


def import_registries(line: Line) -> None:
    accounts, tokens, policies = (
        dict(_records(line, RESULTS, f"registry/{kind}/")) for kind in ("accounts", "tokens", "policies")
    )
    erasures = dict(_records(line, TEMPLATES, "erased/"))
    with line.database.write() as db:
        for name, account in accounts.items():
            db.accounts.put(Account(name=name, **account))
        for digest, token in tokens.items():
            db.tokens.put(Token(digest=digest, **token))
        for name, policy in policies.items():
            db.policies.put(name, Policy(**policy))
        for name, note in erasures.items():
            db.signers.note_erasure(
                name.removesuffix(".json"), note["erased_by"], datetime.fromisoformat(note["erased_at"])
            )


def import_histories(line: Line) -> None:
    """Runs after the results and signers. A history's file name may be truncated, so its results tell whose it is."""
    for key in (entry.key for entry in line.buckets.entries(TEMPLATES) if entry.key.endswith(HISTORY)):
        codes: dict[str, bytes] = msgpack.unpackb(line.buckets.get(TEMPLATES, key) or b"")
        with line.database.write() as db:
            for result_id, code in codes.items():
                result, position = db.results.get(result_id), db.results.position_of(result_id)
                for name in result.names if result else ():
                    if position and key.removesuffix(HISTORY) in file_names_of(name):
                        db.imprints.add(name, position, result_id, [code])
                        # A history shows that the signer once had references. They stay established, even if those were
                        # deleted.
                        if not (signer := db.signers.get(name)).is_established:
                            db.signers.change(signer, is_established=True)


def _records(line: Line, bucket: str, prefix: str) -> Iterator[tuple[str, Any]]:
    for entry in line.buckets.entries(bucket, prefix):
        yield decode(entry.key.removeprefix(prefix)), json.loads(line.buckets.get(bucket, entry.key) or b"")
