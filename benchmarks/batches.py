"""What a long cash letter costs apart from its signatures: mandates, splitting, counting and listing."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.measuring import Crops, Row
from paraph.common.records.exports import Format
from paraph.common.records.scans import ScanJob
from paraph.common.stores.buckets import SCANS
from paraph.common.stores.line import Line
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows import batches, mandates
from paraph.common.workflows.cash_letters import split
from paraph.common.workflows.cheques import under_its_mandate
from paraph.common.workflows.export import export_batch
from paraph.common.workflows.intake import CashLetter, take_in, uncompared
from paraph.common.workflows.setup import set_up_patiently
from paraph.results import Decision
from paraph.synthetic.cash_letters import Item, records_of, with_lengths
from tests.line.stores import stores_alone

SIZES, IN_A_BUNDLE = (1_000, 10_000), 250


def measure(_: Crops, folder: Path) -> Iterator[Row]:
    with stores_alone(folder) as line:
        set_up_patiently(line, is_minio=False, report=print)
        small, large = (_cpu_seconds(line, size) for size in SIZES)
    for what in small:
        yield f"{what}, of {SIZES[0]:,}; of {SIZES[1]:,}", f"{small[what]:.2f} s; {large[what]:.2f} s"


def _cpu_seconds(line: Line, size: int) -> dict[str, float]:
    spent, accounts, name = {}, range(size, 2 * size), f"{size}.x937"

    def timed(what: str, job: Callable[[], object]) -> None:
        began = time.process_time()
        job()
        spent[what] = time.process_time() - began

    rows = (f'{account},"a{account},b{account}",{tier}\n' for account in accounts for tier in ("1,10000", "2,"))
    sheet = "".join(["account,holders,need,up_to\n", *rows]).encode()
    timed("importing mandates with two tiers", lambda: mandates.put_mandates(line, mandates.mandates_in(sheet)))

    items = [Item(f"{account}/1", b"front", 100) for account in accounts]
    bundles = (items[start : start + IN_A_BUNDLE] for start in range(0, size, IN_A_BUNDLE))
    stored = line.buckets.put(SCANS, name, with_lengths(records_of(*bundles)))
    timed(
        "splitting a cash letter",
        lambda: _split(line, ScanJob(key=name, version=stored.version, etag=stored.etag, signer=None)),
    )
    with line.database.read() as db:
        cheques = list(batches.items_of(db, name))
        timed("finding the cheques' mandates", lambda: [under_its_mandate(db, cheque) for cheque in cheques])
    with line.database.write() as db:
        for cheque in cheques:
            job = ScanJob(**vars(cheque))
            assert job.part is not None
            result_id = line.ids.result(job.part.scan_id, job.claim)
            db.results.add(uncompared(under_its_mandate(db, job), result_id, Decision.ACCEPT, "Accepted."))

    timed("a batch's counts", lambda: batches.summary(line, name))
    for file_format in (Format.CSV, Format.XLSX):
        with TemporaryFile() as file:
            timed(f"its list as {file_format}", partial(export_batch, line, name, file_format, file))
    return spent


def _split(line: Line, job: ScanJob) -> None:
    letter = take_in(line, job, failure=None)
    assert isinstance(letter, CashLetter)
    split(line, Lease("", ""), letter)
