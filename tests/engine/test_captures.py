"""Finding and lifting signatures in photos, on plain sheets and in poor pictures, and never print."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import paraph
from paraph.finding import finder, search
from paraph.finding.glance import Glance, glance_at
from paraph.finding.signatures import signatures_in
from paraph.ink.paper import darkness_of
from paraph.synthetic.documents import card_of, cheque_of
from paraph.synthetic.signer import Signer
from tests.captures import cover, on_sheet, photo
from tests.signatures import genuine, opened

SIZE = (1500, 1100)
SIGNED = on_sheet([cover()], SIZE, [(430, 440)])
ROWS, COLUMNS = np.indices(SIZE[::-1])


def overlap(ink, signed):
    """Of the lifted ink and the true one: their intersection over their union."""
    lifted = on_sheet([ink.mask > 0], signed.shape[::-1], [(ink.box.x, ink.box.y)]) > 0
    return (lifted & (signed > 0.3)).sum() / (lifted | (signed > 0.3)).sum()


def drawn_box():
    left, top, width, height = cv2.boundingRect(np.uint8(SIGNED > 0))
    xs, ys = np.linspace(left - 60, left + width + 70, 30), np.linspace(top - 50, top + height + 45, 12)
    sides = [np.column_stack([xs, y + 3 * np.sin(xs / 45)]) for y in ys[[0, -1]]]
    sides += [np.column_stack([x + 3 * np.sin(ys / 35), ys]) for x in xs[[0, -1]]]
    return 1 - cv2.polylines(np.zeros_like(SIGNED), [side.astype(np.int32) for side in sides], False, 0.8, 4)


PHOTOS = {
    "plain": lambda: photo(SIGNED),
    "a shadow across it": lambda: photo(SIGNED, np.where(COLUMNS + ROWS / 3 > 900, 0.55, 1)),
    "ruled": lambda: photo(SIGNED, np.where((ROWS + COLUMNS / 40) % 85 < 3, 0.6, 1)),
    "squared": lambda: photo(SIGNED, np.where((ROWS % 60 < 2) | (COLUMNS % 60 < 2), 0.65, 1)),
    "on a desk": lambda: photo(
        SIGNED, np.where((abs(ROWS - 550) < 400) & (abs(COLUMNS - 750) < 560), 1, 0.4 + 0.08 * np.sin(ROWS / 2))
    ),
    "pencil": lambda: photo(SIGNED, pen=0.3),
    "grainy": lambda: photo(SIGNED, grain=12),
    "a hand-drawn box": lambda: photo(SIGNED, drawn_box()),
}


@pytest.mark.parametrize("kind", PHOTOS)
def test_a_photo_gives_the_signatures_ink_and_nothing_else(template, kind):
    [ink] = signatures_in(file := PHOTOS[kind]())
    assert overlap(ink, SIGNED) > 0.8
    assert paraph.verify(template, file).decision in ("accept", "review")


@pytest.mark.parametrize("signer", range(2, 8))
def test_a_small_signature_on_squared_paper_is_found_once_and_whole(signer):
    signed = on_sheet([cover(signer, width=430)], SIZE, [(500, 400)])
    squares = np.where(((ROWS + COLUMNS / 30) % 55 < 3) | ((COLUMNS - ROWS / 30) % 55 < 3), 0.6, 1)
    [ink] = signatures_in(photo(signed, squares))
    assert overlap(ink, signed) > 0.7


def test_blank_squared_paper_has_no_signature():
    assert paraph.locate(photo(0 * SIGNED, np.where((ROWS % 60 < 3) | (COLUMNS % 60 < 3), 0.6, 1))) == []


def test_ink_in_a_shadow_is_as_dark_as_beside_it():
    grey = np.full((200, 600), 240, np.uint8)
    grey[98:103] = 60
    grey[:, 300:] //= 2
    darkness = darkness_of(grey)
    assert darkness[100, [100, 500]].tolist() == [191, 191]
    assert not darkness[:90, :295].any()
    assert not darkness[:90, 305:].any()


def test_a_huge_signature_is_lifted_smaller_and_keeps_its_place_and_true_size():
    signed = on_sheet([huge := cover(width=3000)], (4000, 3000), [(500, 800)])
    picture = Image.fromarray(np.uint8(250 - 200 * signed))
    picture.info["dpi"] = (1200, 1200)
    [ink] = signatures_in(picture)
    assert (ink.box.x, ink.box.y, ink.box.width, ink.box.height) == pytest.approx((500, 800, *huge.shape[::-1]), abs=40)
    assert ink.mask.shape[1] <= 1520
    assert ink.mask.shape[1] / ink.dpi == pytest.approx(2.5, rel=0.03)


@pytest.mark.parametrize("signer", range(1, 5))
@pytest.mark.parametrize(("width", "nib"), [(110, 1), (180, 2), (480, 10)])
def test_a_tiny_or_thick_signature_is_lifted_whole_at_its_own_size(signer, width, nib):
    signed = cv2.dilate(np.pad(cover(signer, width=width), 8), np.ones((nib, nib)))
    [ink] = signatures_in(Image.fromarray(np.uint8(255 - 255 * signed)))
    assert ink.mask.shape == (ink.box.height, ink.box.width)
    assert overlap(ink, signed) > 0.75


def plain_card(count, pitch):
    covers = [cover(occasion=occasion) for occasion in range(count)]
    corners = [(300 + 25 * (place % 3), 120 + pitch * place) for place in range(count)]
    return on_sheet(covers, (1500, 400 + pitch * count), corners)


@pytest.mark.parametrize(("count", "pitch"), [(2, 400), (5, 380), (8, 290)])
def test_each_signature_on_a_plain_sheet_is_a_sample(count, pitch):
    template = paraph.enroll(photo(plain_card(count, pitch)))
    assert [sample.status for sample in template.samples] == ["used"] * count


@pytest.mark.parametrize("signer", range(1, 5))
@pytest.mark.parametrize(("rows", "columns"), [(1, 2), (2, 2), (3, 2), (2, 3)])
def test_signatures_side_by_side_on_a_plain_sheet_stay_apart(signer, rows, columns):
    covers = [cover(signer, occasion, width=420) for occasion in range(rows * columns)]
    corners = [(150 + 620 * column, 150 + 380 * row) for row in range(rows) for column in range(columns)]
    boxes = paraph.locate(photo(on_sheet(covers, (200 + 620 * columns, 500 + 380 * rows), corners)))
    assert [box.width for box in boxes] == pytest.approx([420] * len(covers), abs=60)


@pytest.mark.parametrize("signer", range(1, 5))
def test_a_lined_card_is_read_even_if_the_finder_sees_nothing_on_it(signer, monkeypatch):
    covers = [cover(signer, occasion, width=420) for occasion in range(5)]
    sheet = on_sheet(covers, (1750, 2400), [(500, 200 + 400 * row) for row in range(5)])
    sheet[300::400, 120:1630] = sheet[301::400, 120:1630] = 0.8
    monkeypatch.setattr(finder, "LEAST_SCORE", 1)
    assert [box.x for box in paraph.locate(np.uint8(250 - 230 * sheet))] == pytest.approx([500] * 5, abs=60)


@pytest.mark.parametrize("seed", range(3, 9))
def test_a_printed_card_with_two_columns_gives_a_box_for_each_field(seed):
    assert len(paraph.locate(card_of([Signer(seed).sign(occasion) for occasion in range(4)], seed))) == 4


@pytest.mark.parametrize(("is_bare", "is_close_up"), [(1, 1), (0, 1), (0, 0)])
def test_a_wrong_first_glance_decides_nothing(monkeypatch, is_bare, is_close_up):
    def mistaken(page):
        glance = glance_at(page)
        return Glance(glance.overview, glance.marks, is_bare, is_close_up)

    monkeypatch.setattr(search, "glance_at", mistaken)
    assert [len(paraph.locate(file)) for file in (photo(plain_card(5, 380)), genuine(1))] == [5, 1]


def printed_letter(script):
    """Synthetic, from `benchmarks.unsigned`, in a font that the networks never saw."""
    return np.array(Image.open(Path(__file__).parent / f"stored/synthetic-letter-{script}.png").convert("L"))


def known_miss(case):
    return pytest.param(case, marks=pytest.mark.xfail(strict=True, reason="The checker takes it for handwriting."))


@pytest.mark.parametrize("script", ["devanagari", "bengali", "arabic", "han"])
def test_a_printed_letter_has_no_signature(script):
    assert paraph.locate(printed_letter(script)) == []
    with pytest.raises(paraph.EnrollmentError):
        paraph.enroll(printed_letter(script))


@pytest.mark.parametrize(("script", "pen"), [("devanagari", 0.9), ("bengali", 0.9), ("han", 0.9), ("han", 0.25)])
def test_a_signature_among_print_is_found_even_in_a_pale_pen(script, pen):
    height, width = (letter := printed_letter(script)).shape
    signed = on_sheet([cover(width=width // 4)], (width, height), [(int(0.38 * width), int(0.73 * height))])
    [box] = paraph.locate(np.uint8(letter * (1 - pen * signed)))
    assert (box.x, box.width) == pytest.approx((0.38 * width, width / 4), abs=width / 40)


def printed_name():
    picture = Image.new("L", (520, 130), 250)
    ImageDraw.Draw(picture).text((30, 30), "Example Name", 20, ImageFont.load_default(64))
    return picture


def fanned_cards():
    picture = Image.new("L", (900, 800), 190)
    for place in range(7):
        corners = cv2.boxPoints(((450, 420 - 12 * place), (520, 300), 7 * place - 20))
        ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), 150 + 4 * place, outline=50, width=4)
    return picture


@pytest.mark.parametrize("picture", [printed_name, known_miss(fanned_cards)])
def test_what_nobody_wrote_is_no_signature(picture):
    assert paraph.locate(picture()) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_payee_and_an_amount_in_a_flowing_hand_are_no_signatures(seed):
    unsigned = np.array(opened(cheque_of([], seed)).convert("L"))
    unsigned[195:256, 185:1110] = unsigned[285:350, 70:1110] = 255
    words = [cv2.resize(cover(10 * seed + place), (260, 75), interpolation=cv2.INTER_AREA) for place in range(5)]
    filled = on_sheet(words, unsigned.shape[::-1], [(220, 190), (510, 190), (100, 285), (390, 285), (680, 285)])
    assert paraph.locate(np.uint8(unsigned * (filled < 0.25))) == []
