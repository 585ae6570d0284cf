"""Whose cheque it is, and whether all of them are there."""

import pytest

import paraph
from paraph.batch import jobs_in, verdict_on
from paraph.scans.cash_letter import cheques_in
from tests.signatures import cash_letter, cheque


def with_field(letter, kind, place, text):
    """Writes into the first record of that kind."""
    start = letter.index(b"\0\0\0P" + kind.encode()) + 4 + place
    return letter[:start] + text.encode() + letter[start + len(text) :]


@pytest.mark.parametrize(
    ("on_us", "account"),
    [
        ("4455667/ 1001", "4455667"),
        ("1001/4455667/", "4455667"),
        ("1001 4455667/", "4455667"),
        ("102 44-55667/", "4455667"),
        ("4455 667/", "4455667"),
        ("123 4455667/1001", "1234455667"),
        ("1211-1234-56789/", "1211123456789"),
    ],
)
def test_the_account_never_includes_the_cheques_number(on_us, account):
    [one] = cheques_in(cash_letter([(on_us, b"front")]))
    assert one.signer == f"000000000-{account}"


def test_a_business_cheque_has_its_number_elsewhere_so_its_account_stays_whole():
    [one] = cheques_in(with_field(cash_letter([("123 4455667/", b"front")]), "25", 11, "001001"))
    assert one.signer == "000000000-1234455667"


@pytest.mark.parametrize(
    ("trailer", "place", "count"), [("70", 2, "0004"), ("90", 8, "00000004"), ("99", 16, "00000004")]
)
def test_missing_items_get_a_result_beside_those_that_are_there(template, tmp_path, trailer, place, count):
    file = tmp_path / "letter"
    file.write_bytes(with_field(cash_letter([("1/", cheque(1))]), trailer, place, count))
    present, missing = (verdict_on(template, None, job) for job in jobs_in(str(file)))
    assert (present.decision, missing.decision) == ("accept", "unreadable")
    assert "trailers count 4, and it holds 1" in missing.reason
    with pytest.raises(paraph.UnreadableError, match="Items are missing"):
        paraph.verify(template, file)


def test_a_credit_that_the_trailer_counts_is_not_missing():
    letter = with_field(with_field(cash_letter([("1/", b"front")]), "99", 16, "00000002"), "20", 0, "61")
    assert [one.fault for one in cheques_in(letter)] == [None]
