"""What people do to cases and to signers' references."""

from common.buckets import ENROLLMENTS
from common.cases import Case, Kind, Review, Verdict
from common.enrollments import sample_name
from common.keys import encode_signer
from common.line import Line
from paraph.errors import ConflictError, NotFoundError
from paraph.results import Box


def find_case(line: Line, case_id: str) -> Case:
    """One that waits, or any final result."""
    if case := line.desk.case(case_id):
        return case
    for result in line.results.find(case_id):
        if result.is_final:
            return Case.of(result)
    raise NotFoundError("There is no case with this id.")


def retire(line: Line, signer: str, name: str, reviewer: str) -> Review:
    for sample in line.enrollments.last(signer).samples:
        if sample.name == name:
            return decide(line, line.enrollments.case_of(signer, sample), "reject", reviewer, corrects=True)
    raise NotFoundError(f"The signer has no sample {name!r}.")


def decide(
    line: Line,
    case: Case,
    decision: Verdict,
    reviewer: str,
    *,
    note: str = "",
    box: Box | None = None,
    corrects: bool = False,
) -> Review:
    """Without `corrects`, a case that has been decided is refused."""
    line.desk.keep(case.id, reviewer)
    [last] = line.desk.latest([case.id])
    if last and not corrects:
        raise ConflictError(f"{last.reviewer} has decided this case already.")
    if case.result:
        key, machine_decision, machine_score = case.result.key, str(case.result.decision), case.result.score
    else:
        assert case.sample is not None
        key, machine_decision, machine_score = case.sample.name, case.sample.status, case.sample.fit
    review = Review(
        id=case.id,
        revision=last.revision + 1 if last else 1,
        kind=case.kind,
        key=key,
        signer=case.signer,
        machine_decision=machine_decision,
        machine_score=machine_score,
        decision=decision,
        reviewer=reviewer,
        note=note,
        box=box,
    )
    # The effect comes first: after a crash the case then still waits, and deciding it again does no harm.
    if case.kind is Kind.SPECIMEN and case.signer:
        _rule(line, case.signer, key, is_trusted=decision == "accept")
    line.desk.record(review)
    return review


def check_learnable(line: Line, signer: str) -> None:
    if not line.enrollments.last(signer).digests:
        raise ConflictError("The signer has no specimens on this line, so a new reference would be their only one.")


def add_reference(line: Line, case_id: str, signer: str, picture: bytes) -> None:
    """A signature that a person has confirmed. The machine never does this alone."""
    key = f"{encode_signer(signer)}/confirmed-{case_id}.png"
    _rule(line, signer, sample_name(line.buckets.put(ENROLLMENTS, key, picture)), is_trusted=True)


def _rule(line: Line, signer: str, name: str, is_trusted: bool) -> None:
    line.enrollments.rule(signer, name, is_trusted)
    line.ask_to_learn(signer)
