"""Makes each cheque a job of its own, so that a cash letter spreads over all workers."""

from itertools import islice

from paraph.common.records.scans import Part, ScanJob
from paraph.common.stores.line import Line
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows.intake import CashLetter, NotYet
from paraph.micr import Account
from paraph.scans.cash_letter import Cheque

AT_A_TIME = 500


def split(line: Line, lease: Lease, letter: CashLetter) -> None:
    """Adds a job for each cheque.

    The letter's own job stays until every cheque has a result. So if Redis loses these jobs, the sweep finds the letter
    unfinished, and it is split again.
    """
    ids, job = line.ids, letter.job
    with line.database.write() as db:
        if (failed := db.results.get(letter.result_id)) and not failed.is_final:
            db.results.remove(failed)
            db.cases.close(failed.id)
            db.batches.forget(failed.id)
        db.uploads.reopen(ids.upload(job))
        db.batches.expect({ids.upload(job): job})  # so the batch is not complete before its last cheque is listed
    cheques = (_job_for(line, letter, cheque) for cheque in letter.cheques)
    while some := dict(islice(cheques, AT_A_TIME)):
        jobs = {ids.upload(one): one for one in some.values()}
        with line.database.write() as db:
            db.batches.expect(some)
            rules = db.routing_rules.all()
            # Here they are still in order, so of two in one letter it is the later that is presented twice.
            db.presentments.add(
                (Account.named(reading.account, one.routing), reading.serial, result_id)
                for result_id, one in some.items()
                for reading in one.readings(rules.get(one.routing or ""))
                if reading.serial
            )
            unfinished = db.uploads.unfinished_among(list(jobs))
        line.scan_jobs.add_all({one: jobs[one].model_dump_json() for one in unfinished}, job.urgent)
    with line.database.write() as db:
        db.batches.forget(ids.upload(job))
    waiting = job.model_copy(update={"cheques": len(letter.cheques), "result_id": None})
    line.scan_jobs.postpone(lease, NotYet.after_waiting(job).seconds, waiting.model_dump_json())


def _job_for(line: Line, letter: CashLetter, cheque: Cheque) -> tuple[str, ScanJob]:
    """With the id of its result. What was claimed of the letter is claimed of each cheque."""
    scan_id = line.ids.scan(letter.job.key, f"{letter.scan_id} {cheque.item}".encode())
    part = Part(
        scan_id,
        cheque.offset,
        cheque.length,
        cheque.fault,
        cheque.missing,
        cheque.imbalance,
        cheque.remark,
        None if cheque.fault else cheque.on_us,
        cheque.auxiliary_on_us,
    )
    own = {"signer": cheque.signer or None, "item": cheque.item, "part": part, "result_id": None}
    job = letter.job.model_copy(update={**cheque.fields, **own})
    return line.ids.result(scan_id, job.claim), job
