"""Puts work in the backlogs. The database knows what is owed, so the sweep can do it again if Redis forgets."""

from collections.abc import Sequence

from paraph.common.records.keys import signer_in
from paraph.common.records.scans import ScanJob, Upload
from paraph.common.stores.line import Line
from paraph.results import Decision


def admit(line: Line, upload: Upload, is_announced: bool = False) -> bool:
    """Adds the scan to the backlog. Returns False if it is there already, or if the backlog is full.

    A scan that found no room stays in the bucket, and the sweep adds it later.
    """
    job = ScanJob(**vars(upload) | {"is_announced": is_announced})
    job_id = line.ids.upload(job)
    if job.batch:
        with line.database.write() as db:
            if db.uploads.unfinished_among([job_id]):
                db.batches.open(job.batch)
                db.batches.expect({job_id: job})
                if job.batch_size is not None:
                    db.batches.declare(job.batch, "", job.batch_size, replaces=False)
    return line.scan_jobs.add(job_id, job.model_dump_json(), urgent=job.urgent)


def run_again(line: Line, jobs: Sequence[ScanJob]) -> None:
    for job in jobs:
        line.scan_jobs.add(line.ids.upload(job), job.model_dump_json(), urgent=job.urgent, again=True)


def retry_failed(line: Line) -> int:
    with line.database.write() as db:
        jobs = db.results.make_due(Decision.FAILED)
    run_again(line, jobs)
    return len(jobs)


def specimens_changed(line: Line, folder: str) -> None:
    line.check_open()
    signer = signer_in(folder)
    with line.database.write() as db:
        db.specimen_files.note_folder(signer, folder)
        db.signers.mark_stale(signer)
    ask_to_learn(line, signer)


def learn_again(line: Line, name: str) -> None:
    """Has the template learned anew from the same references, after a failure or to change its method."""
    with line.database.write() as db:
        signer = db.signers.get(name)
        db.signers.mark_stale(name, basis=signer.basis if signer.is_copied else "")
    ask_to_learn(line, name)


def ask_to_learn(line: Line, signer: str, again: bool = True) -> None:
    line.learning_jobs.add(line.ids.signer(signer), signer, again=again)
