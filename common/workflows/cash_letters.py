"""Makes each cheque a job of its own, so that a cash letter spreads over all workers."""

from itertools import islice

from paraph.common.records.scans import Part, ScanJob
from paraph.common.stores.line import Line
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows.intake import CashLetter, NotYet, result_id_for
from paraph.scans.cash_letter import Cheque

BATCH = 500


def split(line: Line, lease: Lease, job: ScanJob, letter: CashLetter) -> None:
    """The letter's own job stays until every cheque has a result. If Redis loses them, the sweep finds it again."""
    own_id = job.result_id or result_id_for(line, job, letter.scan_id)
    with line.database.write() as db:
        if (failed := db.results.get(own_id)) and not failed.is_final:
            db.results.remove(failed)
        db.uploads.reopen(line.ids.upload(job))
    cheques = (_job_for(line, job, letter, cheque) for cheque in letter.cheques)
    while batch := {line.ids.upload(one): one for one in islice(cheques, BATCH)}:
        with line.database.read() as db:
            unfinished = db.uploads.unfinished_among(list(batch))
        line.scan_jobs.add_all({one: batch[one].model_dump_json() for one in unfinished}, job.urgent)
    waiting = job.model_copy(update={"cheques": len(letter.cheques), "result_id": None})
    line.scan_jobs.postpone(lease, NotYet.after_waiting(job).seconds, waiting.model_dump_json())


def _job_for(line: Line, job: ScanJob, letter: CashLetter, cheque: Cheque) -> ScanJob:
    """What was claimed of the letter is claimed of each cheque."""
    scan_id = line.ids.scan(job.key, f"{letter.scan_id} {cheque.item}".encode())
    part = Part(scan_id, cheque.offset, cheque.length, cheque.fault)
    return job.model_copy(
        update={"signer": cheque.signer or None, "item": cheque.item, "part": part, "result_id": None}
    )
