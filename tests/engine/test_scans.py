import base64
import io
import tracemalloc

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

import paraph
from paraph.scans import read_pages
from tests.signatures import blank, genuine, opened, saved

SCAN = opened(genuine(1))
GREY = np.asarray(SCAN)


def turned_with_a_tag():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(SCAN.rotate(90, expand=True), "JPEG", quality=95, exif=exif)


def on_nothing(shade):
    return saved(Image.merge("LA", [Image.new("L", SCAN.size, shade), ImageOps.autocontrast(ImageOps.invert(SCAN), 1)]))


def ink_on(ground, ink, file_format="PNG", mode="RGB"):
    picture = Image.new("RGBA", SCAN.size, ground)
    picture.paste(ink, mask=ImageOps.autocontrast(ImageOps.invert(SCAN), (80, 1)))
    return saved(picture.convert(mode), file_format)


def form_without_its_dictionary():
    """A PDF whose signature field shows the scan, and which has no AcroForm, as after a merge."""
    width, height = (side * 72 // 300 for side in SCAN.size)
    picture = b"q %d 0 0 %d 0 0 cm BI /W %d /H %d /BPC 8 /CS /G /F /AHx ID " % (width, height, *SCAN.size)
    picture += GREY.tobytes().hex().encode() + b"> EI Q"
    box = b"[0 0 %d %d]" % (width, height)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox%s/Annots[4 0 R]>>" % box,
        b"<</Type/Annot/Subtype/Widget/FT/Sig/T(s)/F 4/P 3 0 R/Rect%s/AP<</N 5 0 R>>>>" % box,
        b"<</Subtype/Form/BBox%s/Length %d>>stream\n%s\nendstream" % (box, len(picture), picture),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.7\n" + body + b"trailer<</Size 6/Root 1 0 R>>\n%%EOF"


SAME_PICTURE = {
    "picture": lambda: SCAN,
    "array": lambda: GREY,
    "floats": lambda: GREY / 255,
    "colour array": lambda: np.dstack([GREY] * 3),
    "stream": lambda: io.BytesIO(genuine(1)),
    "no dpi": lambda: saved(Image.fromarray(GREY)),
    "absurd dpi": lambda: saved(SCAN, dpi=(1, 1)),
    "jpeg": lambda: saved(SCAN, "JPEG", quality=85),
    "cmyk": lambda: saved(SCAN.convert("CMYK"), "JPEG", quality=95),
    "exif": turned_with_a_tag,
    "webp": lambda: saved(SCAN, "WEBP", quality=90),
    "avif": lambda: saved(SCAN, "AVIF", quality=90, speed=10),
    "jpeg 2000": lambda: saved(SCAN, "JPEG2000"),
    "jpeg 2000 codestream": lambda: saved(SCAN, "JPEG2000", no_jp2=True),
    "data url": lambda: b"data:image/png;base64," + base64.b64encode(genuine(1)) + b"\r\n",
    "bare base64": lambda: base64.encodebytes(saved(SCAN, "JPEG", quality=90)),
    "pdf field": form_without_its_dictionary,
    "pdf": lambda: saved(SCAN, "PDF", resolution=300, quality=95),
    "absurd dpi one way": lambda: saved(SCAN, "TIFF", dpi=(100, 2000)),
    "palette": lambda: saved(SCAN.convert("P")),
    "16 bits": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 16), "TIFF"),
    "group 4": lambda: saved(SCAN.point(lambda grey: 255 * (grey > 180)).convert("1"), "TIFF", compression="group4"),
    "fax pixels": lambda: saved(SCAN.resize((SCAN.width, SCAN.height // 2)), "TIFF", dpi=(300, 150)),
    "fax of 204 x 96": lambda: saved(SCAN.resize((SCAN.width, SCAN.height * 96 // 204)), "TIFF", dpi=(204, 96)),
    "negative": lambda: saved(ImageOps.invert(SCAN)),
    "transparent": lambda: on_nothing(0),
    "white on transparent": lambda: on_nothing(255),
    "shadow": lambda: (GREY * np.linspace(0.55, 1, GREY.shape[1])).astype(np.uint8),
    "wide margins": lambda: np.pad(GREY, 400, constant_values=int(np.median(GREY))),
    "200 dpi": lambda: cv2.resize(GREY, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA),
    "600 dpi": lambda: cv2.resize(GREY, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC),
}


@pytest.mark.parametrize("form", SAME_PICTURE)
def test_a_scan_is_accepted_however_it_was_saved(template, form):
    result = paraph.verify(template, SAME_PICTURE[form]())
    assert result.decision == "accept"
    assert result.score == pytest.approx(paraph.verify(template, genuine(1)).score, abs=1)


@pytest.mark.parametrize(
    "picture",
    [
        ("black", "darkblue"),
        ("black", "darkblue", "JPEG"),
        ("black", "blue", "PNG", "RGBA"),
        ("black", "darkred", "GIF"),
        ("#1e1e1e", "darkblue"),
        ("navy", "white"),
        ((0, 255, 255, 0), "cyan", "PNG", "RGBA"),
    ],
    ids=str,
)
def test_coloured_ink_on_a_dark_or_clear_ground_is_read_as_dark_on_light(template, picture):
    [page] = read_pages(ink_on(*picture))
    assert np.median(page.grey[GREY > 200]) > 245
    assert np.median(page.grey[np.quantile(GREY, 0.01) >= GREY]) < 100
    assert paraph.verify(template, ink_on(*picture)).decision == "accept"


@pytest.mark.parametrize(
    "grey", [np.pad(GREY, GREY.shape[0], constant_values=30), GREY // 4], ids=["dark desk", "dim photo"]
)
def test_a_dark_picture_of_dark_ink_is_no_negative(grey):
    [page] = read_pages(saved(Image.fromarray(grey).convert("RGB")))
    assert (page.grey == grey).all()


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_tag_is_applied_once(file_format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(SCAN.resize((90, 40)), file_format, exif=exif)
    [page] = read_pages(file)
    assert np.array_equal(page.grey, ImageOps.exif_transpose(opened(file)).convert("L"))


def test_a_fax_of_204_by_96_has_tall_pixels():
    [page] = read_pages(saved(SCAN, "TIFF", dpi=(204, 96)))
    assert (page.dpi, page.pixel_height) == (204, 2.125)


def test_the_content_and_not_the_name_says_what_a_file_is(template, tmp_path):
    (tmp_path / "scan.inkml").write_bytes(genuine(1))
    assert paraph.verify(template, tmp_path / "scan.inkml") == paraph.verify(template, genuine(1))


def test_the_box_is_where_the_ink_is(template):
    rows, columns = np.nonzero(GREY < 180)
    box = paraph.verify(template, genuine(1)).box
    edges = (box.x, box.y, box.x + box.width, box.y + box.height)
    assert edges == pytest.approx((columns.min(), rows.min(), columns.max(), rows.max()), abs=6)


def marked(draw):
    paper = np.full((200, 600), 255, np.uint8)
    draw(paper)
    return paper


@pytest.mark.parametrize(
    "scan",
    [
        blank(),
        np.zeros((200, 600), np.uint8),
        np.zeros((1, 1), np.uint8),
        marked(lambda paper: cv2.circle(paper, (300, 100), 4, 0, -1)),
        marked(lambda paper: cv2.circle(paper, (300, 100), 30, 0, -1)),
        marked(lambda paper: cv2.line(paper, (20, 150), (580, 153), 0, 3)),
        marked(lambda paper: cv2.rectangle(paper, (20, 20), (580, 180), 0, 3)),
        np.where(np.random.default_rng(0).random((200, 600)) < 0.002, 0, 255).astype(np.uint8),
    ],
    ids=["paper", "black", "one pixel", "dot", "blot", "line", "empty frame", "dust"],
)
def test_a_scan_without_a_signature_is_unsigned(template, scan):
    result = paraph.verify(template, scan)
    assert (result.decision, result.score) == ("unsigned", None)


@pytest.mark.parametrize(
    ("scan", "cause"),
    [
        (b"", "empty"),
        (b"Dear Sir", "not an image"),
        (genuine(1)[:20], "cut short"),
        (genuine(1)[:5000], "cut short"),
        (saved(SCAN, "JPEG")[:3000], "cut short"),
        (saved(SCAN, "TIFF")[:50_000], "cut short"),
        (saved(SCAN, "PDF")[:-300], "cut short"),
        (saved(SCAN, "JPEG2000")[:9000], "cut short"),
        (saved(SCAN, "AVIF", speed=10)[:-300], "cut short"),
        (b"data:image/png;base64," + base64.b64encode(genuine(1)[:5000]), "cut short"),
        (b"data:image/png;base64,RGVhciBTaXI=", "no image"),
        (np.zeros(5), "not a picture"),
        ("no-such-file.png", "cannot be opened"),
    ],
    ids=range(13),
)
def test_an_unreadable_scan_raises_with_its_cause(template, scan, cause):
    with pytest.raises(paraph.UnreadableError, match=cause):
        paraph.verify(template, scan)


def test_too_many_pixels_are_refused_from_the_header_alone():
    with pytest.raises(paraph.LimitError, match="PARAPH_MAX_PIXELS"):
        paraph.locate(saved(Image.new("1", (9000, 9000)))[:100])


def test_too_many_bytes_are_refused(template, monkeypatch):
    monkeypatch.setenv("PARAPH_MAX_BYTES", "1000")
    with pytest.raises(paraph.LimitError, match="the limit is 1,000"):
        paraph.verify(template, genuine(1))


@pytest.mark.parametrize("file_format", ["PNG", "TIFF", "JPEG"])
def test_reading_a_large_file_makes_no_copy_of_it(file_format):
    content = saved(Image.new("L", (100, 100), "white"), file_format) + bytes(50 * 2**20)
    tracemalloc.start()
    try:
        assert len(list(read_pages(content))) == 1
        assert tracemalloc.get_traced_memory()[1] < len(content) / 2
    finally:
        tracemalloc.stop()
