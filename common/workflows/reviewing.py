"""What people decide about cases and about signers' references. A review and all its effects are one transaction."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from paraph.common.records.cases import Case, Desk, Review, Ruling, Verdict
from paraph.common.records.scans import ScanResult
from paraph.common.records.signers import KEPT_FROM, Origin, StoredSample
from paraph.common.stores.errors import OUTAGES
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows import rulings
from paraph.common.workflows.admission import ask_to_learn
from paraph.common.workflows.enrolling.arrivals import put_samples, stored_sample
from paraph.enrollment.reports import SampleReport, Status
from paraph.enrollment.specimens import Specimen
from paraph.errors import ConflictError, NotFoundError, RulingError

AFRESH = "Started afresh."
OTHER_REFERENCES = "The signer's references have changed since the case was shown."


def find_case(line: Line, case_id: str) -> Case:
    with line.database.read() as db:
        return _case(db, case_id)


def find_result(line: Line, case_id: str) -> ScanResult:
    if result := find_case(line, case_id).result:
        return result
    raise NotFoundError("This case is about a specimen, and has no document.")


def takes_two(db: Transaction, case: Case) -> bool:
    """By the policies as they are now, so that an administrator can mend one while its cases wait."""
    return any(policy.two_to_reject for policy in db.policies.known_among(case.result.policies if case.result else ()))


def decide(line: Line, case_id: str, ruling: Ruling, keep: StoredSample | None = None) -> Review:
    """Records a person's decision. A correction first undoes everything that the earlier decision did."""
    with line.database.write() as db:
        if earlier := db.reviews.made_by_request(case_id, ruling):
            return earlier
        case = _case(db, case_id)
        db.cases.hold(case_id, ruling.desk)
        review, taken_back = _record(db, case, ruling, keeps=bool(keep)), rulings.take_back(db, case_id)
        if sample := db.samples.get(case_id):
            if ruling.decision == "accept" and not sample.is_admitted:
                rulings.check_extensible(db, sample.signer)
            (rulings.admit if ruling.decision == "accept" else rulings.retire)(db, sample)
        if keep:
            rulings.check_extensible(db, keep.signer)
            number = len(db.samples.of(keep.signer)) + 1
            put_samples(db, [replace(keep, number=number, vouched_after=number, name=f"{keep.name} {review.revision}")])
            db.signers.mark_stale(keep.signer)
    # The review stands by now, so an outage must not look like its failure. The sweep finds the stale signers, and
    # an ink that stays behind counts for nothing and goes when its signer is erased.
    with suppress(*OUTAGES):
        for signer in {one.signer for one in (sample, keep, *taken_back) if one}:
            ask_to_learn(line, signer)
        for one in taken_back:
            if one.origin == Origin.DESK:
                InkStore(line.buckets, line.ids, one.signer).purge(one.file)
    return review


def decide_and_keep(line: Line, case_id: str, ruling: Ruling, signer: str, specimen: Specimen) -> Review:
    """Decides a case, and keeps the document's signature as a reference. Only a person can cause that."""
    inks, file = InkStore(line.buckets, line.ids, signer), secrets.token_hex(16)
    report = SampleReport(KEPT_FROM.format(case_id), Status.USED)
    sample = replace(
        stored_sample(line.ids, signer, 0, file, 0, specimen, report), origin=Origin.DESK, kept_from=case_id
    )
    inks.put(file, [specimen])
    try:
        return decide(line, case_id, ruling, sample)
    except ConflictError, NotFoundError, RulingError:
        inks.purge(file)
        raise


def rule_on_sample(line: Line, signer: str, name: str, decision: Verdict, reviewer: str) -> Review:
    """Admits or retires a sample, whatever was decided about it before."""
    with line.database.read() as db:
        [sample] = _named(db, signer, [name])
    return decide(line, sample.id, Ruling(decision, Desk(reviewer), corrects=True))


def start_afresh(line: Line, name: str, chosen: Collection[str], reviewer: str) -> None:
    """Makes the chosen samples the only references, and ends a dispute.

    If none is chosen, the next enrolment counts as a first one.
    """
    with line.database.write() as db:
        signer, kept = db.signers.get(name), _named(db, name, chosen)
        if not signer.is_known:
            raise NotFoundError("The line has no such signer.")
        if signer.is_stale and not chosen:
            raise ConflictError("New specimens are being learned, and would enrol unseen. Try again in a moment.")
        for sample in db.samples.of(name):
            if sample not in kept and (sample.is_admitted or sample.status in (Status.HELD, Status.STRANGER)):
                _record(db, Case.of_sample(sample), Ruling("reject", Desk(reviewer), AFRESH, corrects=True))
                rulings.retire(db, replace(sample, vouched_after=None))
        for sample in kept:
            _record(db, Case.of_sample(sample), Ruling("accept", Desk(reviewer), AFRESH, corrects=True))
            rulings.admit(db, sample)
        db.signers.mark_stale(name, is_established=bool(chosen), is_disputed=False, is_copied=False, basis="")
    ask_to_learn(line, name)


def _case(db: Transaction, case_id: str) -> Case:
    if case := db.cases.find(case_id):
        return case
    raise NotFoundError("There is no case with this id.")


def _named(db: Transaction, signer: str, names: Collection[str]) -> list[StoredSample]:
    present = {sample.name: sample for sample in db.samples.of(signer) if sample.is_present}
    if unknown := [name for name in names if name not in present]:
        raise NotFoundError(f"The signer has no sample {unknown[0]!r}.")
    return [present[name] for name in dict.fromkeys(names)]


def _record(db: Transaction, case: Case, ruling: Ruling, keeps: bool = False) -> Review:
    earlier = db.reviews.history(case.id)
    key, machine_decision, machine_score = _machines_view(db, case, ruling.signer)
    _check_as_seen(db, case, ruling, earlier, machine_decision)
    is_pending = takes_two(db, case) and _needs_second(ruling, earlier)
    if is_pending and keeps:
        raise ConflictError("A second person must confirm this, so the signature cannot be kept yet.")
    review = Review(
        id=case.id,
        revision=earlier[-1].revision + 1 if earlier else 1,
        kind=case.kind,
        key=key,
        signer=ruling.signer or case.signer,
        machine_decision=machine_decision,
        machine_score=machine_score,
        decision=ruling.decision,
        reviewer=ruling.desk.reviewer,
        note=ruling.note,
        box=ruling.box,
        pending=is_pending,
        reason_code=ruling.reason_code,
        reason=_reason_for(db, case, ruling),
        kept=keeps,
        redrawn_decision=ruling.redrawn.decision if ruling.redrawn else None,
        redrawn_score=ruling.redrawn.score if ruling.redrawn else None,
        request_id=ruling.request_id,
    )
    db.reviews.add(review)
    if is_pending:
        db.cases.await_second(case, review.reviewer)
    else:
        db.cases.close(case.id)
    return review


def _machines_view(db: Transaction, case: Case, holder: str | None) -> tuple[str, str, float | None]:
    """The key, the decision and the score."""
    if result := case.result:
        return result.key, str(result.decision), result.match_of(holder).score if holder else result.score
    sample = db.samples.get(case.id)
    assert sample is not None
    return sample.name, sample.judged, sample.fit


def _check_as_seen(db: Transaction, case: Case, ruling: Ruling, earlier: Sequence[Review], machine: str) -> None:
    last, seen = earlier[-1] if earlier else None, ruling.seen
    if seen is None:
        is_own_proposal = last and last.pending and last.reviewer == ruling.desk.reviewer
        if last and not ruling.corrects and (is_own_proposal or not db.cases.is_open(case.id)):
            then = " It waits for a second person." if last.pending else ""
            raise ConflictError(f"{last.reviewer} has decided this case already.{then}")
    elif seen.revision != (last.revision if last else 0):
        who = f"{last.reviewer} has {last.decision}ed this case" if last else "This case has changed"
        raise ConflictError(f"{who} since it was shown.")
    elif case.result and seen.machine_decision not in (None, machine):
        raise ConflictError("The machine has checked this document again since it was shown.")
    elif not all((sample := db.samples.get(shown)) and sample.counts for shown in seen.references):
        raise ConflictError(OTHER_REFERENCES)


def _needs_second(ruling: Ruling, earlier: Sequence[Review]) -> bool:
    """It takes two people to reject, and two to take a rejection back. Nobody settles their own pending decision."""
    if earlier and (last := earlier[-1]).pending:
        if last.reviewer == ruling.desk.reviewer:
            return True
        if last.decision == ruling.decision:
            return False
    standing = next((review.decision for review in reversed(earlier) if not review.pending), "accept")
    return ruling.decision != standing


def _reason_for(db: Transaction, case: Case, ruling: Ruling) -> str | None:
    """While the administrator lists reasons, each rejection of a document needs one."""
    reasons = db.reasons.all() if case.result and ruling.decision == "reject" else {}
    if ruling.reason_code in reasons:
        return reasons[ruling.reason_code].text
    if reasons:
        raise RulingError(f"A rejection needs one of these reason codes: {', '.join(reasons)}.")
    if ruling.reason_code is not None:
        raise RulingError("Only the rejection of a document takes a reason code, and only one that is on the list.")
    return None
