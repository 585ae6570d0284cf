"""Under which mandate a cheque is checked, whose account it is, and whether it has been presented before."""

from decimal import Decimal

import pytest

from paraph.common.records.mandates import Mandate, Tier
from paraph.common.records.scans import ScanJob
from paraph.common.stores.errors import OvertakenError
from paraph.common.stores.redis.backlog import Lease
from paraph.common.workflows.intake import take_in
from paraph.common.workflows.mandates import mandates_in
from paraph.common.workflows.recording import conclude
from paraph.errors import SheetError
from tests.people.banking import ROUTING, column, import_mandates, listed
from tests.signatures import cash_letter, cheque, fresh, fresh_cheque, session_of

EITHER, BOTH = Tier(holders=("a", "b"), need=1, up_to=10000), Tier(holders=("a", "b"), need=2)


@pytest.fixture(scope="module")
def holders(line):
    """Hands 1 and 3, as a mandate's cell."""
    for hand in (1, 3):
        line.api("POST", "/enrollments", session_of(hand), signer=f"holder-{hand}")
        line.enrollment(f"holder-{hand}", 5)
    return '"holder-1, holder-3"'


@pytest.mark.parametrize(
    ("tiers", "amount", "need", "is_in_doubt"),
    [
        ((BOTH, EITHER), "10000.00", 1, False),
        ((BOTH, EITHER), "10000.01", 2, False),
        ((BOTH, EITHER), None, 2, False),
        ((EITHER,), "10000.01", 1, True),
        ((EITHER,), None, 1, True),
        ((Tier(holders=("a", "b"), need=2, up_to=5), Tier(holders=("a", "b"), need=1)), None, 2, False),
        ((Tier(holders=("a", "b"), need=2, up_to=5), Tier(holders=("c",), need=1)), None, 2, True),
    ],
)
def test_the_amount_chooses_the_tier_and_an_unknown_one_the_strictest(tiers, amount, need, is_in_doubt):
    tier, doubt = Mandate(account="1", tiers=tiers).tier_for(amount and Decimal(amount))
    assert (tier.need, bool(doubt)) == (need, is_in_doubt)


def test_mandates_are_read_as_a_german_spreadsheet_saves_them():
    text = "\ufeffMandates\r\n\r\nAccount;Holders;Need;Up to\r\n0077;a, b;All;\r\n77;a, b;1,0;10.000,00 €\r\n;;;\r\n"
    assert mandates_in(text.encode()) == [Mandate(account="0077", tiers=(EITHER, BOTH))]


def test_every_bad_row_is_named_with_its_line():
    rows = ["1,a,1,5", "1,b,1,5.00", "2,a,2,", '3,"a,a",2,', "4,,1,", "1.2E+16,a,1,", "5,a,1,10.000", "6,a,0,"]
    with pytest.raises(SheetError) as refusal:
        mandates_in("\n".join(["account,holders,need,up_to", *rows]).encode())
    assert [line[:6] for line in str(refusal.value).splitlines()[1:]] == [f"Line {n}" for n in range(3, 10)]
    with pytest.raises(SheetError, match="column named up_to"):
        mandates_in(b"account,holders,need,limit\n1,a,1,5")


@pytest.mark.both_databases
def test_an_import_is_all_or_nothing_and_shows_what_it_changes(line, tmp_path, tokens):
    def accounts():
        return column(line.api("GET", "/mandates", starting="0910")[1]["mandates"], "account")

    assert import_mandates(line, "9101,a,1,", "9102,a,2,")[0] == 422
    assert import_mandates(line, "9101,a,1,", token=tokens["reviewer"])[0] == 403
    assert import_mandates(line, "9101,a,1,", dry_run=True)[1]["added"][0]["account"] == "9101"
    assert accounts() == []
    assert "not enrolled: a, b, c." in import_mandates(line, "9101,a,1,", "009102,b,1,", "9103,c,1,")[1]["warnings"][0]
    (file := tmp_path / "m.csv").write_text('account,holders,need,up_to\n9101,"a,x%2Cy",2,\n9102,b,1,\n9104,d,1,\n')
    shown = line.run("mandates", "import", file).stdout
    assert "changed  9101: all of a, x,y without limit\n    was  a without limit" in shown
    assert "1 added, 1 changed, 1 unchanged" in shown
    assert line.api("POST", "/mandates", line.run("mandates", "list", "910").stdout.encode())[1]["unchanged"] == 4
    assert line.api("GET", "/mandates", starting="910", after="9102", limit=1)[1]["next"] == "9103"
    assert line.run("mandates", "remove", "9103", "9199").returncode == 2
    assert line.api("DELETE", "/mandates/09104")[0] == 204
    assert accounts() == ["9101", "009102", "9103"]


@pytest.mark.both_databases
def test_each_cheque_of_a_cash_letter_is_checked_under_its_tier(line, holders):
    import_mandates(line, f"002001,{holders},1,10000.00", f"002001,{holders},2,")
    items = [
        ("2001/1", fresh_cheque(3), 1000000),
        ("0002001/2", fresh_cheque(1), 2500000),
        ("2001/", fresh_cheque(1, 3), 2500000, "003"),
        ("2001/4", fresh_cheque(1), 0),
        ("0005 2001/", fresh_cheque(1), 100),
        ("0006-2001/", fresh_cheque(1), 100),
        ("2001/0001", fresh_cheque(1), 100),
    ]
    line.put_scan("tiers.x937", cash_letter(items))
    rows = listed(line, "tiers.x937")
    assert column(rows, "account", "serial", "amount", "decision", "outcome") == [
        ("2001", "1", "10000.00", "accept", "pay"),
        ("0002001", "2", "25000.00", "reject", "refer"),
        ("2001", "003", "25000.00", "accept", "pay"),
        ("2001", "4", "", "reject", "refer"),
        ("2001", "0005", "1.00", "accept", "pay"),
        ("2001", "0006", "1.00", "accept", "pay"),
        ("2001", "0001", "1.00", "review", "refer"),
    ]
    assert rows[0]["mandate"] == "002001: any 1 of holder-1, holder-3 up to 10,000.00"
    twice = line.api("GET", f"/results/{rows[-1]['id']}")[1]
    assert (twice["presented_before"], twice["routing"], twice["sequence"]) == (rows[0]["id"], ROUTING, f"{7:015}")
    again = line.verify("teller", fresh(1), account="2001", serial="05", amount="1")
    assert (again["decision"], again["reason"][:15]) == ("review", "Presented twice")


def test_a_scan_is_checked_under_its_mandate_and_its_own_claim_too(line, holders, enrol):
    line.api("PUT", "/policies/confirmed", {"always_review": True})
    tiers = (f"{holders},1,100", f"{holders},2,200", f"{holders},1,300,confirmed")
    import_mandates(line, *(f"{ROUTING}-2002,{tier}" for tier in tiers))
    stranger = enrol(2)
    claims = [
        ("inbox", 3, {"amount": "$100"}, "accept"),
        ("holder-1", 3, {"amount": "100"}, "accept"),
        ("holder-1", 1, {"amount": "101", "need": "any"}, "reject"),
        ("inbox", 1, {"amount": "100", "need": "all"}, "reject"),
        ("inbox", 1, {"amount": "100", "signers": "holder-3"}, "review"),
        ("inbox", 1, {"amount": "300"}, "review"),
        (stranger, 2, {"amount": "100"}, "review"),
    ]
    found = [line.verify(signer, fresh(hand), account="02002", **claim) for signer, hand, claim, _ in claims]
    assert column(found, "decision") == [decision for *_, decision in claims]
    assert (found[0]["mandate"]["up_to"], column(found[0]["matches"], "signer")) == ("100.00", ["holder-3"])


@pytest.mark.both_databases
def test_a_cheque_that_may_be_two_customers_waits_for_a_rule(line, holders):
    import_mandates(line, "0557,holder-1,1,", "2003,holder-3,1,")
    line.put_scan("ambiguous.x937", cash_letter([("0557 2003/", fresh_cheque(3), 100, "", "111111118")]))
    [row] = listed(line, "ambiguous.x937")
    assert (row["account"], row["outcome"], "drawn on 2003 or on 0557" in row["reason"]) == ("", "refer", True)
    assert line.run("routing", "set", "111111118", "--serial", "before").returncode == 0
    assert column(listed(line, "ambiguous.x937"), "account", "serial", "outcome") == [("2003", "0557", "pay")]


def test_a_cheque_without_a_signer_is_checked_once_a_mandate_or_an_enrolment_comes(line, holders, enrol):
    line.put_scan("late.x937", cash_letter([("2004/1", fresh_cheque(1), 100), ("0009-2005/", fresh_cheque(3), 100)]))
    assert column(listed(line, "late.x937"), "decision") == ["unknown_signer"] * 2
    import_mandates(line, "2004,holder-1,1,")
    enrol(3, f"{ROUTING}-0002005")
    paid = listed(line, "late.x937")
    assert column(paid, "signer", "outcome") == [(f"{ROUTING}-2004", "pay"), (f"{ROUTING}-0002005", "pay")]
    import_mandates(line, f"2004,{holders},2,")
    line.put_scan("late.x937", cash_letter([("2004/2", fresh_cheque(1), 100)]))
    assert listed(line, "late.x937 (1)") == paid
    assert column(listed(line, "late.x937 (2)"), "outcome") == ["refer"]
    assert line.api("GET", "/batches/late.x937")[0] == 409


def test_a_result_is_not_recorded_under_a_mandate_that_has_changed_since_intake(line):
    import_mandates(line, "2006,nobody,1,")
    stored = line.put_scan("changed/1", cheque(1))
    job = ScanJob.of("changed/1", stored.version_id, stored.etag, {"account": "2006"})
    decided = take_in(line.stores, job, failure=None)
    import_mandates(line, '2006,"nobody, else",2,')
    with pytest.raises(OvertakenError):
        conclude(line.stores, Lease("", ""), decided)
