"""Whose cheque it is, and whether all of them are there."""

from decimal import Decimal

import pytest

import paraph
from paraph.batch.manifest import entries_of
from paraph.batch.verifying import jobs_for, verdict_on
from paraph.claims import Claim
from paraph.folder_store import FolderStore
from paraph.micr import Account, Rule, Serial, readings_of
from paraph.scans.cash_letter import cheques_in, recognises
from paraph.synthetic.cash_letters import Item, records_of, with_lengths
from tests.signatures import cash_letter, cheque

BUNDLES = ([Item("11/1", b"one\n", 1000), Item("22/2", b"\r\n52", 2500)], [Item("33/3", b"three", 99)])


def verdicts_on(template, file):
    (store := FolderStore(file.parent)).put("signer", template)
    return [verdict_on(store, job) for job in jobs_for(entries_of([str(file)], Claim("signer")))]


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


def test_a_cheque_has_its_fields_and_a_business_cheque_its_number_elsewhere():
    [one] = cheques_in(cash_letter([("123 4455667/", b"front", 2500050, "001001", "123456780")]))
    assert (one.signer, one.amount, one.sequence) == ("123456780-1234455667", Decimal("25000.50"), f"{1:015}")
    assert readings_of(one.on_us, one.auxiliary_on_us) == [("1234455667", "001001")]


@pytest.mark.parametrize("on_us", ["0557 1004/", "0557-1004/"])
def test_two_groups_can_be_read_in_three_ways_until_a_rule_says_which(on_us):
    assert readings_of(on_us) == [("05571004", ""), ("1004", "0557"), ("0557", "1004")]
    assert readings_of(on_us, rule=Rule(Serial.BEFORE)) == [("1004", "0557")]
    assert readings_of(on_us, rule=Rule(Serial.AFTER)) == [("0557", "1004")]
    assert readings_of(on_us, rule=Rule(Serial.NONE)) == [("05571004", "")]


def test_a_rule_splits_a_field_without_a_space_and_never_one_that_is_clear():
    assert readings_of("05571004/", rule=Rule(Serial.BEFORE, 4)) == [("1004", "0557")]
    assert readings_of("05571004/22", rule=Rule(Serial.BEFORE, 4)) == [("05571004", "22")]
    assert readings_of("4455667-01/") == [("445566701", "")]
    assert readings_of(" / ") == []


def test_accounts_are_equal_whatever_their_zeros_but_not_at_another_bank():
    assert Account.named("123456780-00 44-55") == Account.named("4455", "123456780")
    assert Account.named("004455").may_be(Account.named("123456780-4455"))
    assert not Account.named("111111118-4455").may_be(Account.named("123456780-4455"))
    assert Account.named("44550") != Account.named("4455")


@pytest.mark.parametrize("encoding", ["ascii", "cp037"])
@pytest.mark.parametrize("between", [None, "", "\n", "\r\n"], ids=["lengths", "nothing", "lf", "crlf"])
@pytest.mark.parametrize("padding", ["", "\0" * 700, " " * 33, "9" * 160, "\r\n\x1a"], ids=len)
def test_a_letter_is_the_same_without_lengths_and_with_padding(encoding, between, padding):
    records = records_of(*BUNDLES, encoding=encoding)
    more = ("27" + "0" * 16 + "0003key".ljust(31), "68".ljust(38) + "0000005hello")  # of other lengths than 80
    records[4:4] = [text.encode(encoding) for text in more]
    letter = with_lengths(records) if between is None else between.encode(encoding).join(records)
    letter += padding.encode(encoding)
    assert recognises(letter)
    found = [(one.on_us, one.front_in(letter), one.amount * 100, one.imbalance) for one in cheques_in(letter)]
    assert found == [(item.on_us, item.front, item.cents, None) for bundle in BUNDLES for item in bundle]


def test_what_follows_a_letter_is_read_or_refused_and_never_dropped():
    records = records_of(*BUNDLES)
    assert [len(cheques_in(letter * 2)) for letter in (with_lengths(records), b"".join(records))] == [6, 6]
    for damaged in (with_lengths(records) + b"more", b"".join(records)[:-90], b"".join(records).replace(b"three", b"")):
        with pytest.raises(paraph.UnreadableError, match="cut short"):
            cheques_in(damaged)


@pytest.mark.parametrize(
    ("kind", "place", "text", "doubted"),
    [
        ("25", 47, "0000000010", [1, 2]),
        ("70", 2, "0001", [1, 2]),
        ("70", 6, "000000003501", [1, 2]),
        ("90", 16, "00000000003598", [1, 2, 3]),
        ("99", 16, "00000002", [1, 2, 3]),
        ("99", 24, "0000000000003600", [1, 2, 3]),
        ("99", 16, " " * 24, []),
    ],
)
def test_a_wrong_count_or_total_puts_the_cheques_under_it_in_doubt(kind, place, text, doubted):
    cheques = cheques_in(with_field(with_lengths(records_of(*BUNDLES)), kind, place, text))
    assert (len(cheques), [one.item for one in cheques if one.imbalance]) == (3, doubted)


def test_a_letter_that_is_out_of_balance_is_not_accepted_without_a_line_either(template, tmp_path):
    (file := tmp_path / "letter").write_bytes(with_field(cash_letter([("1/", cheque(1), 2500000)]), "25", 50, "0025"))
    [result] = verdicts_on(template, file)
    assert (result.decision, "25,000.00, and it holds 1 for 250.00" in result.reason) == ("review", True)
    with pytest.raises(paraph.UnreadableError, match="out of balance"):
        paraph.verify(template, file)


def test_a_wrong_count_of_records_is_remarked_on():
    first, *_ = cheques_in(with_field(with_lengths(records_of(*BUNDLES)), "99", 8, "00000099"))
    assert (first.imbalance, first.remark) == (None, "A file's control record counts 99 records, and it holds 23.")


def test_a_lost_item_is_missing_with_its_amount_and_the_others_are_not_in_doubt():
    records = records_of(*BUNDLES)
    *present, missing = cheques_in(with_lengths(records[:8] + records[13:]))
    assert [(one.on_us, one.imbalance) for one in present] == [("11/1", None), ("33/3", None)]
    assert (missing.missing, missing.amount) == (1, 25)


@pytest.mark.parametrize(
    ("trailer", "place", "count"), [("70", 2, "0004"), ("90", 8, "00000004"), ("99", 16, "00000004")]
)
def test_missing_items_get_a_result_beside_those_that_are_there(template, tmp_path, trailer, place, count):
    file = tmp_path / "letter"
    file.write_bytes(with_field(cash_letter([("1/", cheque(1))]), trailer, place, count))
    present, missing = verdicts_on(template, file)
    assert (present.decision, missing.decision) == ("accept", "unreadable")
    assert "trailers count 4, and it holds 1" in missing.reason
    with pytest.raises(paraph.UnreadableError, match="Items are missing"):
        paraph.verify(template, file)


def test_a_credit_that_the_trailer_counts_is_not_missing():
    letter = with_field(cash_letter([("1/", b"front", 5)]), "99", 16, f"{2:08}{10:016}")
    assert [(one.fault, one.imbalance) for one in cheques_in(with_field(letter, "20", 0, "61"))] == [(None, None)]
