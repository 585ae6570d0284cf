import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.errors import SheetError
from paraph.spreadsheets import Sheet, csv_line

CLEAN = 'file,signer,up_to,Note\na.png,007,10,"x, y"\nb.png,Zoë,,\n'
ROWS = [
    {"file": "a.png", "signer": "007", "up_to": "10", "Note": "x, y"},
    {"file": "b.png", "signer": "Zoë", "up_to": "", "Note": ""},
]
SAVED = {
    "clean": CLEAN,
    "with a byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "on an old Mac": CLEAN.replace("\n", "\r").strip(),
    "with semicolons": "sep=;\nfile;signer;up_to;Note\na.png;007;10;x, y\nb.png;Zoë;;\n;;;\n",
    "with tabs": "file\tsigner\tup_to\tNote\t\na.png\t007\t10\tx, y\t\nb.png\tZoë\t\t\t\n",
    "under a title": "Cards by signer, March,,,\n,,,\n" + CLEAN,
    "typed": ' FILE , Signer,Up to , Note\n\n a.png , 007\u00a0,10, "x, y" \n  \nb.png,Zoë\n\n',
    "with its zeros in a formula": CLEAN.replace("007", '"=""007"""'),
    "with its zeros behind an apostrophe": CLEAN.replace("007", "'007"),
    "from a code block": f"```csv\n{CLEAN}```\n",
}


def sheet_of(text, encoding="utf-8"):
    return Sheet(text.encode(encoding), ("file", "signer"), ("up_to", "need"))


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(text):
    assert [(row.cells, row.fault) for row in sheet_of(text)] == [(cells, None) for cells in ROWS]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('x.png,"ann', "quote is opened"),
        ("x.png,ann,bob", "more cells"),
        ("x.png,1.23457E+16", "rounded"),
        ("x.png,#N/A", "spreadsheet's error"),
        ("x.png,", "signer is empty"),
        ("x.png,Zoë", "CSV UTF-8"),
        pytest.param("x.png," + "a" * 200_000, "characters", id="endless"),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_spoils_no_other(row, cause):
    before, bad, *after = sheet_of(f'Title\nfile,signer\n"two\nlines",a\n{row}\nb.png,b\nc.png,"c"\n', "cp1252")
    assert [(one.line, one.name("signer")) for one in (before, *after)] == [(3, "a"), (6, "b"), (7, "c")]
    with pytest.raises(SheetError, match=f"Line 5: .*{cause}"):
        bad.name("signer", is_needed=True)


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("\n", "utf-8", "empty"),
        ("file;customer\n", "utf-8", "named signer. It has: file, customer"),
        ("file,signer,Signer\n", "utf-8", "Two columns"),
        (CLEAN, "utf-16", "CSV UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(text, encoding, cause):
    with pytest.raises(SheetError, match=cause):
        sheet_of(text, encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(encoding, monkeypatch):
    monkeypatch.setenv("PARAPH_CSV_ENCODING", encoding)
    assert [row.cells for row in sheet_of(CLEAN, encoding)] == ROWS


def test_a_count_loses_the_decimals_that_a_spreadsheet_gave_it():
    rows = sheet_of("file;signer;need\n" + "".join(f"a;b;{need}\n" for need in ("2.0", "02", "10,00", "2.5", "All")))
    assert [row.count("need") for row in rows] == ["2", "2", "10", "2.5", "all"]


@given(st.text('=+-@1a,;\t"\n é', min_size=1).map(str.strip).filter(lambda text: not text.startswith('="')))
def test_written_text_is_no_formula_and_reads_back_as_it_was(text):
    line = csv_line(["a.png", text])
    [[_, written]] = csv.reader(line.splitlines(keepends=True))
    assert not written.startswith(("=", "+", "@")) and (written[:1] != "-" or written[1:].isdecimal())  # noqa: PT018
    assert [row.cells["signer"] for row in sheet_of("file,signer\n" + line)] == [text]
