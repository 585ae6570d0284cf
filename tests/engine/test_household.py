import pytest

import paraph
from tests.signatures import cheque, genuine, session_of


@pytest.fixture(scope="module")
def household(template):
    return {"Ann": template, "Bob": paraph.enroll([session_of(3)])}


def test_a_members_signature_goes_to_review_under_their_name(template, household):
    assert paraph.verify(template, genuine(3)).decision == "reject"
    result = paraph.verify(template, genuine(3), household=household)
    assert (result.decision, result.signed_by) == ("review", "Bob")
    assert "signed by Bob" in result.reason


@pytest.mark.parametrize(
    ("scan", "decision"),
    [(lambda: genuine(1), "accept"), (lambda: cheque(1, 3), "accept"), (lambda: genuine(2), "reject")],
    ids=["the signer's own", "with a member as witness", "a stranger's"],
)
def test_other_documents_are_decided_as_without_a_household(template, household, scan, decision):
    result = paraph.verify(template, scan(), household=household)
    assert (result.decision, result) == (decision, paraph.verify(template, scan()))


def test_a_signature_that_fits_a_member_as_well_is_never_accepted(template):
    twin = paraph.enroll([session_of(1, range(5, 10))])
    result = paraph.verify(template, genuine(1), household={"Twin": twin})
    assert (result.decision, result.signed_by) == ("review", "Twin")


def test_a_member_without_a_template_cannot_be_ruled_out(template):
    result = paraph.verify(template, genuine(1), household={"Cy": None})
    assert (result.decision, result.signed_by, "Cy" in result.reason) == ("review", None, True)
