"""How far a batch has come, and its list."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import count
from urllib.parse import quote

from paraph.common.records.batches import FINISHED, Batch, State, Tally, Unfinished, Unsent
from paraph.common.records.cases import ReviewedResult
from paraph.common.records.keys import composed, decode
from paraph.common.records.scans import ScanJob, ScanResult, Upload, now
from paraph.common.stores.buckets import SCANS
from paraph.common.stores.line import Line
from paraph.common.stores.sql.batches import Opened
from paraph.common.stores.sql.database import Transaction
from paraph.errors import ConflictError, NotFoundError
from paraph.results import Decision

PROBLEMS_SHOWN, AT_A_TIME = 20, 200
FIRST = " (1)"  # of the batches that are named after one file. It is stored under the bare name


def declare(line: Line, batch: str, files: int, delivery: str = "", unsent: Sequence[Unsent] = ()) -> None:
    """Says how many files to expect from one delivery, such as a manifest. It replaces what that one said before.

    Without a delivery it speaks for the whole batch, and replaces every earlier count.
    """
    batch, rows = composed(batch).strip(), {}
    for number, row in enumerate(unsent):
        fields = vars(Upload.of(row.file, None, "", row.metadata)) | {"signer": row.signer, "batch": batch}
        row_id = line.ids.scan(batch, f"{delivery} {number}".encode())
        rows[row_id] = ScanResult(id=row_id, **fields, decision=Decision.UNREADABLE, reason=row.reason)
    with line.database.write() as db:
        db.batches.open(batch)
        if not delivery:
            db.batches.forget_counts(batch)
        db.batches.declare(batch, delivery, files)
        db.batches.put_unsent(batch, delivery, rows)


def open_for_letter(line: Line, job: ScanJob, letter: str) -> ScanJob:
    """Gives a batch to a cash letter that names none. Another letter under the same key is another batch."""
    with line.database.write() as db:
        name = composed(decode(job.key))
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        batch = db.batches.of_letter(letter) or next(one for one in names if not db.batches.get(one))
        db.batches.open(batch, letter)
        job = job.model_copy(update={"batch": batch})
        db.batches.expect({line.ids.upload(job): job})
    return job


def full_name(line: Line, name: str, is_exact: bool = False) -> str:
    """A cash letter's file name will do for its key. Unless it `is_exact`, a name of several batches is refused."""
    name = composed(name).strip()
    with line.database.read() as db:
        found = [exact] if (exact := db.batches.get(name)) else db.batches.letters_ending(f"/{name}", 2)
        if not found and name.endswith(FIRST) and (first := db.batches.get(name.removesuffix(FIRST))):
            return first.name
        names = [one.name for one in found]
        if len(found) == 1 and not is_exact and _has_been_reused(line, db, found[0]):
            names = [f"{names[0]}{FIRST}", f"{names[0]} (2)"]
    if not names:
        raise NotFoundError(f"There is no batch {name!r}. Check its name in the list of batches.")
    if len(names) > 1:
        raise ConflictError(f"Several batches have this name. Say which, as in {names[0]!r} or {names[1]!r}.")
    return names[0]


def summary_of(line: Line, db: Transaction, name: str) -> Batch:
    """By its full name, and in a snapshot, so that it adds up."""
    opened = db.batches.get(name)
    assert opened is not None
    declared, arrived = db.batches.files(name)
    absent = max((declared or 0) - arrived, 0)
    tallies = db.batches.tallies(name)
    tallies[State.MISSING] += Tally(count=absent, without_amount=absent)
    problems = [f"Of the {declared:,} files that were declared, {absent:,} have not arrived."] if absent else []
    has_all = not absent if declared is not None else _is_quiet(line, opened)
    return Batch(
        name=name,
        opened_at=opened.opened_at,
        is_complete=has_all and not tallies[State.IN_PROGRESS].count,
        expected=sum(tallies.values(), Tally()),
        finished=sum((tallies[state] for state in FINISHED), Tally()),
        problems=problems + db.batches.problems(name, PROBLEMS_SHOWN),
        **{state.value: tally for state, tally in tallies.items()},
    )


def summary(line: Line, name: str) -> Batch:
    name = full_name(line, name)
    with line.database.snapshot() as db:
        return summary_of(line, db, name)


def is_idle(line: Line) -> bool:
    """Until then, a batch that is not known may be a cash letter in the backlog."""
    return not line.scan_jobs.summary().unfinished


def newest(line: Line, start: int, most: int) -> list[Batch]:
    with line.database.snapshot() as db:
        return [summary_of(line, db, name) for name in db.batches.newest(start, most)]


def items_of(
    db: Transaction, name: str, state: State | None = None, start: int = 0
) -> Iterator[ReviewedResult | Unfinished]:
    """In the order of arrival."""
    for page in db.batches.pages(name, state, start, AT_A_TIME):
        reviewed = iter(db.reviews.beside([item for item in page if isinstance(item, ScanResult)]))
        yield from (next(reviewed) if isinstance(item, ScanResult) else item for item in page)


def _has_been_reused(line: Line, db: Transaction, batch: Opened) -> bool:
    """The bucket is asked too, since tonight's letter may lie there unread while last night's has the name."""
    if db.batches.get(f"{batch.name} (2)"):
        return True
    keys = {batch.name, quote(batch.name)} if batch.letter else set()
    versions = [entry for key in keys for entry in line.buckets.entries(SCANS, key, versions=True) if entry.key == key]
    return len({entry.etag for entry in versions if not entry.is_deletion}) > 1


def _is_quiet(line: Line, opened: Opened) -> bool:
    """Where nobody has declared a size, a cash letter is whole, and other scans are taken to be once they stop."""
    return bool(opened.letter) or now() - opened.changed_at > timedelta(seconds=line.settings.quiet_seconds)
