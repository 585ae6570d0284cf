"""The end of a scan's chain: its result, its case and its imprints are stored together or not at all."""

from collections.abc import Mapping, Sequence

from paraph.common.logs import log
from paraph.common.records.cases import Case, Review
from paraph.common.records.scans import ScanJob, ScanResult, now
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.ids import document_of
from paraph.common.stores.line import Line
from paraph.common.stores.redis.backlog import Lease
from paraph.common.stores.redis.metrics import DECISIONS, SCORES
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows.cheques import under_its_mandate
from paraph.common.workflows.intake import Comparison, Decided
from paraph.common.workflows.verdict import decide
from paraph.results import Decision
from paraph.steps import Work
from paraph.template import Template


def conclude(line: Line, lease: Lease, decided: Decided) -> None:
    """Raises OvertakenError where one of the signers, or the mandate, has changed since the chain began."""
    job = line.ids.upload(decided.result)
    with line.database.write() as db:
        standing, position = _record(db, job, decided, line.settings.audit_share)
    _announce(line, lease, standing, is_new=position is not None, is_awaited=decided.result.urgent)


def decide_and_conclude(
    line: Line,
    lease: Lease,
    job: ScanJob,
    comparison: Comparison,
    templates: Mapping[str, Template],
    works: Mapping[str, Sequence[Work]],
) -> None:
    """Decides the scan and records its result.

    If another of the signer's scans was recorded meanwhile, it decides again. So of two copies that are processed at
    the same time, the second always sees the first.
    """
    job_id = line.ids.upload(job)
    while True:
        with line.database.read() as db:
            earlier = {holder: db.imprints.earlier(holder) for holder in comparison.holders}
            policies = {name: db.policies.get(name) for name in job.policies}
        verdict = decide(job, comparison, policies, templates, works, earlier)
        with line.database.write() as db:
            if all(db.imprints.is_unchanged(holder, seen) for holder, seen in earlier.items()):
                decided = Decided(verdict.result, comparison.revisions)
                standing, position = _record(db, job_id, decided, line.settings.audit_share)
                if position is not None:
                    for holder, codes in verdict.imprints.items():
                        db.imprints.add(holder, position, standing.id, codes)
                        db.imprints.make_room(holder, earlier[holder])
                break
    _announce(line, lease, standing, is_new=position is not None, is_awaited=decided.result.urgent)


def finish_without_result(line: Line, lease: Lease, job: ScanJob) -> None:
    job_id = line.ids.upload(job)
    with line.database.write() as db:
        db.uploads.finish(job_id)
        db.batches.forget(job_id)
    line.scan_jobs.finish(lease)


def drawn_for_audit(result: ScanResult, share: float) -> ScanResult:
    """Marks it if it is drawn. An id is a keyed hash, so the draw cannot be foreseen."""
    is_drawn = result.decision is Decision.ACCEPT and int(result.id[-8:], 16) < share * 16**8
    return result.model_copy(update={"audit": True}) if is_drawn else result


def is_for_a_person(result: ScanResult, reviews: Sequence[Review] = ()) -> bool:
    """`reviews` are those of the result that this one replaces. They stand, and are looked at again if it disagrees."""
    is_accepted = result.decision is Decision.ACCEPT
    if not reviews:
        return result.audit or not is_accepted
    return reviews[-1].pending or (result.is_final and is_accepted != (reviews[-1].decision == "accept"))


def _record(db: Transaction, job: str, decided: Decided, audit_share: float) -> tuple[ScanResult, int | None]:
    """Stores the result unless an earlier one stands. Returns the one that stands, and its position if it is new."""
    for signer, revision in decided.revisions.items():
        db.signers.check_unchanged(signer, revision)
    if under_its_mandate(db, decided.result) != decided.result:
        raise OvertakenError("The cheque's account or its mandate has changed meanwhile.")
    db.uploads.finish(job)
    if decided.result.batch:
        db.batches.finish(job, decided.result)
    ours, reviews = drawn_for_audit(decided.result.model_copy(update={"finished_at": now()}), audit_share), []
    if earlier := db.results.get(ours.id):
        if earlier.is_final or _grounds_of(earlier) == _grounds_of(ours):
            db.results.confirm(earlier.id, ours.version)
            return earlier, None
        db.results.remove(earlier)
        if reviews := db.reviews.history(ours.id):  # so a person has seen it by need, and not by chance
            ours = ours.model_copy(update={"audit": False})
    if is_for_a_person(ours, reviews):
        db.cases.open(Case.of(ours))
    elif earlier:
        db.cases.close(ours.id)
    return ours, db.results.add(ours)


def _grounds_of(result: ScanResult) -> tuple[object, ...]:
    return result.reason, result.awaits, result.signer, result.mandate


def _announce(line: Line, lease: Lease, result: ScanResult, is_new: bool, is_awaited: bool) -> None:
    if is_new:
        line.metrics.count(DECISIONS, result.decision)
        if result.method and result.score is not None:
            line.metrics.observe(SCORES, result.method, result.score)
    log.info("decided", document=document_of(result.id), decision=result.decision)
    if is_awaited:
        line.recent_results.put(lease.job, result)
    line.scan_jobs.finish(lease)
