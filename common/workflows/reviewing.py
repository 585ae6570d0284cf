"""What people decide about cases and about signers' references. A review and all its effects are one transaction."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, replace

from paraph.common.records.cases import Case, Review, Verdict
from paraph.common.records.signers import Origin, StoredSample
from paraph.common.stores.inks import InkStore
from paraph.common.stores.line import Line
from paraph.common.stores.sql.database import Transaction
from paraph.common.workflows import rulings
from paraph.common.workflows.admission import ask_to_learn
from paraph.common.workflows.enrolling.arrivals import put_samples, stored_sample
from paraph.enrollment.reports import SampleReport, Status
from paraph.enrollment.specimens import Specimen
from paraph.errors import ConflictError, NotFoundError
from paraph.results import Box

AFRESH = "Started afresh."


@dataclass(frozen=True)
class Ruling:
    decision: Verdict
    reviewer: str
    note: str = ""
    box: Box | None = None
    corrects: bool = False  # without it, a case that has been decided is refused


def find_case(line: Line, case_id: str) -> Case:
    with line.database.read() as db:
        return _case(db, case_id)


def decide(line: Line, case_id: str, ruling: Ruling, keep: StoredSample | None = None) -> Review:
    """A correction first takes back all that the earlier decision did."""
    with line.database.write() as db:
        case = _case(db, case_id)
        db.cases.hold(case_id, ruling.reviewer)
        review, taken_back = _record(db, case, ruling), rulings.take_back(db, case_id)
        if sample := db.samples.get(case_id):
            if ruling.decision == "accept" and not sample.is_admitted:
                rulings.check_extensible(db, sample.signer)
            (rulings.admit if ruling.decision == "accept" else rulings.retire)(db, sample)
        if keep:
            rulings.check_extensible(db, keep.signer)
            number = len(db.samples.of(keep.signer)) + 1
            put_samples(db, [replace(keep, number=number, vouched_after=number, name=f"{keep.name} {review.revision}")])
            db.signers.mark_stale(keep.signer)
    for one in taken_back:
        if one.origin == Origin.DESK:
            InkStore(line.buckets, line.ids, one.signer).purge(one.file)
    for signer in {one.signer for one in (sample, keep, *taken_back) if one}:
        ask_to_learn(line, signer)
    return review


def decide_and_keep(line: Line, case_id: str, ruling: Ruling, signer: str, specimen: Specimen) -> Review:
    """The document's signature becomes one of the signer's references. The machine never does this alone."""
    inks, file = InkStore(line.buckets, line.ids, signer), secrets.token_hex(16)
    report = SampleReport(f"kept from {case_id}, review", Status.USED)
    sample = replace(
        stored_sample(line.ids, signer, 0, file, 0, specimen, report), origin=Origin.DESK, kept_from=case_id
    )
    inks.put(file, [specimen])
    try:
        return decide(line, case_id, ruling, sample)
    except (ConflictError, NotFoundError):
        inks.purge(file)
        raise


def rule_on_sample(line: Line, signer: str, name: str, decision: Verdict, reviewer: str) -> Review:
    """Admits or retires it, whatever was decided before."""
    with line.database.read() as db:
        [sample] = _named(db, signer, [name])
    return decide(line, sample.id, Ruling(decision, reviewer, corrects=True))


def start_afresh(line: Line, name: str, chosen: Collection[str], reviewer: str) -> None:
    """The chosen samples become the only references, and a dispute ends. With none, the next enrolment is a first."""
    with line.database.write() as db:
        signer, kept = db.signers.get(name), _named(db, name, chosen)
        if not signer.is_known:
            raise NotFoundError("The line has no such signer.")
        if signer.is_stale and not chosen:
            raise ConflictError("New specimens are being learned, and would enrol unseen. Try again in a moment.")
        for sample in db.samples.of(name):
            if sample not in kept and (sample.is_admitted or sample.status in (Status.HELD, Status.STRANGER)):
                _record(db, Case.of_sample(sample), Ruling("reject", reviewer, AFRESH, corrects=True))
                rulings.retire(db, replace(sample, vouched_after=None))
        for sample in kept:
            _record(db, Case.of_sample(sample), Ruling("accept", reviewer, AFRESH, corrects=True))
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


def _record(db: Transaction, case: Case, ruling: Ruling) -> Review:
    earlier = db.reviews.history(case.id)
    if earlier and not ruling.corrects and not db.cases.is_open(case.id):
        raise ConflictError(f"{earlier[-1].reviewer} has decided this case already.")
    if case.result:
        key, machine_decision, machine_score = case.result.key, str(case.result.decision), case.result.score
    else:
        sample = db.samples.get(case.id)
        assert sample is not None
        key, machine_decision, machine_score = sample.name, sample.judged, sample.fit
    review = Review(
        id=case.id,
        revision=earlier[-1].revision + 1 if earlier else 1,
        kind=case.kind,
        key=key,
        signer=case.signer,
        machine_decision=machine_decision,
        machine_score=machine_score,
        decision=ruling.decision,
        reviewer=ruling.reviewer,
        note=ruling.note,
        box=ruling.box,
    )
    db.reviews.add(review)
    db.cases.close(case.id)
    return review
