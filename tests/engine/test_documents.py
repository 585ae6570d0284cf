"""Finding and cleaning signatures on whole documents."""

import contextlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import paraph
from paraph.finding.signatures import signatures_in
from paraph.scans.cash_letter import cheques_in
from paraph.synthetic import Signer
from paraph.synthetic.documents import card_of
from tests.signatures import cash_letter, cheque, genuine, opened, saved

CHEQUE = Image.fromarray(np.array(opened(cheque(1)).convert("L")))
UNSIGNED = opened(cheque())
SIGNED_AT = np.array(CHEQUE) < cv2.erode(np.array(UNSIGNED.convert("L")), np.ones((5, 5)))


def pdf_with(drawing, page="", trailer=""):
    """PDFium finds the objects without a table of them."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R {page} >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode()


def pages(*pictures, file_format="TIFF"):
    return saved(pictures[0], file_format, save_all=True, append_images=pictures[1:], resolution=200)


def on_a_desk():
    desk = Image.new("L", (1900, 1400), 40)
    desk.paste(CHEQUE, (200, 350))
    return desk


def with_specks():
    return np.where(np.random.default_rng(0).random(CHEQUE.size[::-1]) < 0.003, 0, CHEQUE).astype(np.uint8)


def on_a_ground():
    rows, columns = np.indices(CHEQUE.size[::-1])
    return np.uint8(np.array(CHEQUE) * (0.85 - 0.15 * (np.sin(rows / 2 + 9 * np.sin(columns / 70)) > 0.7)))


SAME_CHEQUE = {
    "upside down": lambda: CHEQUE.rotate(180),
    "on its left": lambda: CHEQUE.rotate(90, expand=True),
    "on its right": lambda: CHEQUE.rotate(-90, expand=True),
    "skewed": lambda: CHEQUE.rotate(-6, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
    "fax": lambda: saved(CHEQUE.resize((CHEQUE.width, CHEQUE.height // 2)), "TIFF", dpi=(200, 100)),
    "specks": with_specks,
    "security ground": on_a_ground,
    "on a dark desk": on_a_desk,
    "negative": lambda: ~np.array(CHEQUE),
    "second page": lambda: pages(UNSIGNED, CHEQUE),
    "second page of a PDF": lambda: pages(UNSIGNED, opened(cheque(1)), file_format="PDF"),
    "heic": lambda: Path(__file__).parent / "stored/synthetic-cheque.heic",
    "cash letter": lambda: cash_letter([("1/", cheque(1))]),
}


@pytest.mark.parametrize("form", SAME_CHEQUE)
def test_a_cheque_is_accepted_however_it_was_scanned(template, form):
    result = paraph.verify(template, SAME_CHEQUE[form]())
    assert (result.decision, result.signatures, result.box.page) == ("accept", 1, 1 + ("second" in form))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("rows_per_row", [1, 2])
def test_boxes_are_in_the_pages_own_pixels(template, turns, rows_per_row):
    page, signed = (np.rot90(picture, turns)[::rows_per_row] for picture in (CHEQUE, SIGNED_AT))
    x, y, width, height = cv2.boundingRect(signed.astype(np.uint8))
    file = saved(Image.fromarray(page), "TIFF", dpi=(200, 200 / rows_per_row))
    for box in (*paraph.locate(file), paraph.verify(template, file).box):
        assert (box.x, box.y, box.x + box.width, box.y + box.height) == pytest.approx(
            (x, y, x + width, y + height), abs=40
        )


def test_a_filled_cheque_without_a_signature_is_unsigned(template):
    assert paraph.locate(UNSIGNED) == []
    assert paraph.verify(template, UNSIGNED).decision == "unsigned"


def test_the_claimed_signers_signature_is_picked_and_each_try_costs_its_share(template):
    result = paraph.verify(template, cheque(3, 1))
    assert (result.decision, result.signatures) == ("accept", 2)
    assert result.box.x < CHEQUE.width / 2
    once, ten_times = (paraph.verify(template, pages(*[CHEQUE] * count)).score for count in (1, 10))
    assert ten_times == pytest.approx(once - 1, abs=1e-3)


def test_a_zone_limits_the_search_and_an_unknown_profile_means_review(template, tmp_path, monkeypatch):
    right = paraph.Zone(0.6, 0.55, 0.4, 0.35)
    assert [paraph.verify(template, cheque(*hands), right).decision for hands in ((1, 3), (3, 1), ())] == [
        "accept",
        "reject",
        "unsigned",
    ]
    (tmp_path / "profiles").write_text("[back]\npage = 2")
    monkeypatch.setenv("PARAPH_PROFILES", str(tmp_path / "profiles"))
    decisions = [paraph.verify(template, pages(CHEQUE, UNSIGNED), name).decision for name in (None, "back", "front")]
    assert decisions == ["accept", "unsigned", "review"]
    with pytest.raises(paraph.ConfigurationError):
        paraph.Zone(x=50, y=50, width=10, height=10)


@pytest.mark.parametrize("printed", ["frame", "line", "text"])
def test_print_is_taken_out_of_a_crop_and_the_strokes_stay_whole(printed):
    plain = Image.fromarray(np.pad(opened(genuine(1)), 30, mode="edge"))
    field, (width, height) = plain.copy(), plain.size
    pen = ImageDraw.Draw(field)
    if printed == "frame":
        pen.polygon([(10, 10), (width - 10, 18), (width - 13, height - 10), (7, height - 18)], outline=30, width=4)
    elif printed == "line":
        pen.line([(5, 0.7 * height), (width - 5, 0.7 * height + 6)], 30, 3)
    else:
        pen.text((0.2 * width, 0.68 * height), "Authorized signature", 30, ImageFont.load_default(30))
    [wanted], [cleaned] = signatures_in(plain), signatures_in(field)
    pieces = [cv2.connectedComponentsWithStats(ink.mask)[2][1:, cv2.CC_STAT_AREA] for ink in (wanted, cleaned)]
    assert pieces[1].sum() == pytest.approx(pieces[0].sum(), rel=0.1)
    assert (pieces[1] > 100).sum() <= (pieces[0] > 100).sum()


def test_each_field_of_a_card_is_a_sample():
    template = paraph.enroll(card_of([Signer(1).sign(occasion) for occasion in range(5)], seed=2))
    assert [sample.status for sample in template.samples] == ["used"] * 5
    assert [paraph.verify(template, genuine(hand)).decision for hand in (1, 2)] == ["accept", "reject"]


@pytest.mark.parametrize("page", ["", "/Rotate 90"])
@pytest.mark.parametrize("is_annotation", [False, True])
def test_ink_that_is_drawn_in_a_pdf_is_a_signature(template, page, is_annotation):
    paths = [stroke[:, :2] * (2.8, -2.8) + (330, 300) for stroke in Signer(1).sign(50).strokes]
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    lines = [
        f"({'The undersigned agrees to all the terms that stand here. ' * 2}) '"[: 60 + n] + ") '" for n in range(24)
    ]
    text = f"BT /F 11 Tf 16 TL 70 760 Td {' '.join(lines)} ET BT 330 278 Td (Signature) Tj ET 325 292 m 520 292 l S"
    if is_annotation:
        inks = " ".join(f"[{' '.join(map(str, path.ravel().round(2)))}]" for path in paths)
        page += f" /Annots [<< /Subtype /Ink /Rect [300 250 560 370] /C [0 0 0.5] /F 4 /InkList [{inks}] >>]"
    else:
        text += (
            "".join(f" {x:.2f} {y:.2f} {'l' if n else 'm'}" for path in paths for n, (x, y) in enumerate(path)) + " S"
        )
    assert paraph.verify(template, pdf_with(text, f"{font} {page}")).decision == "accept"


LOCKED = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
TWO_PAGES = saved(opened(cheque(1)), "TIFF", save_all=True, append_images=[UNSIGNED], compression="group4")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (pdf_with("", trailer=LOCKED), "password"),
        (b"%PDF-1.4 %%EOF", "damaged"),
        (TWO_PAGES[: len(cheque(1)) + 500], "cut short"),
        (TWO_PAGES[:-60], "cut short"),
        (cash_letter([("1/", cheque(1))])[:-84], "cut short"),
        (cash_letter([("1/", cheque(1))] * 2), "several cheques"),
        (cash_letter([]), "no cheque"),
    ],
    ids=range(7),
)
def test_a_locked_or_half_written_document_is_unreadable_with_that_cause(template, file, cause):
    with pytest.raises(paraph.UnreadableError, match=cause):
        paraph.verify(template, file)


@pytest.mark.parametrize("file_format", ["TIFF", "PDF"])
def test_too_many_pages_are_refused(file_format, monkeypatch):
    monkeypatch.setenv("PARAPH_MAX_PAGES", "2")
    with pytest.raises(paraph.LimitError, match="PARAPH_MAX_PAGES"):
        paraph.locate(pages(*[Image.new("1", (8, 8))] * 3, file_format=file_format))


@pytest.mark.parametrize("shape", [(1, 1), (3_000_000, 1), (2, 500_000), (3500, 2500)])
@pytest.mark.parametrize("shade", [0, 255])
def test_an_empty_picture_of_any_shape_is_unsigned(template, shape, shade):
    assert paraph.verify(template, np.full(shape, shade, np.uint8)).decision == "unsigned"


def test_signatures_that_stand_close_together_are_each_lifted_alone():
    inks = list(signatures_in(card_of([Signer(1).sign(occasion) for occasion in range(6)], seed=3)))
    assert len(inks) == 6
    assert max(ink.box.width for ink in inks) < 2 * min(ink.box.width for ink in inks)


def test_a_pdf_page_of_absurd_size_is_rendered_small():
    assert paraph.locate(pdf_with("", "/MediaBox [0 0 9000000 9000000]").replace(b"/MediaBox [0 0 595 842]", b"")) == []


@given(accounts=st.lists(st.integers(0, 10**12), min_size=1, max_size=5), encoding=st.sampled_from(["ascii", "cp037"]))
def test_a_cash_letter_gives_each_front_and_account(accounts, encoding):
    letter = cash_letter([(f"{account}/ 101", b"front %d" % account) for account in accounts], encoding)
    found = [(one.signer, one.front_in(letter)) for one in cheques_in(letter)]
    assert found == [(f"000000000-{account}", b"front %d" % account) for account in accounts]


@given(place=st.integers(6, 900), junk=st.binary(max_size=6), end=st.integers(-200, 0))
def test_a_damaged_cash_letter_is_refused_or_its_fronts_lie_within_it(place, junk, end):
    whole = cash_letter([("1/", b"front")] * 2)
    letter = (whole[:place] + junk + whole[place + len(junk) :])[: end or None]
    with contextlib.suppress(paraph.UnreadableError):
        assert all(one.offset + one.length <= len(letter) for one in cheques_in(letter))


@pytest.mark.parametrize("occasion", [1007, 1010, 1057, 1064])
def test_a_zone_takes_nothing_of_the_signature_beside_it(template, occasion):
    left = paraph.Zone(x=0.25, y=0.58, width=0.35, height=0.32)
    assert paraph.verify(template, cheque(3, 1, occasion=occasion), left).decision == "accept"
