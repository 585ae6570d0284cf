"""PDF, rendered by PDFium: scanned pages, and signatures that are pictures, drawn ink or annotations."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from paraph import limits
from paraph.errors import UnreadableError
from paraph.scans.page import Page
from paraph.scans.polarity import dark_on_light
from paraph.units import WORKING_DPI

POINTS_PER_INCH = 72
MARGIN_BYTES = 1024  # how far from the file's start `%PDF-` may stand, and from its end `%%EOF`
SCAN_COVER = 0.8  # a page counts as scanned if one picture covers this share of it
LARGEST_RENDERING = 20_000_000

_pdfium_lock = threading.RLock()  # PDFium may never run in two threads at once


def recognises(content: bytes) -> bool:
    return b"%PDF-" in content[:MARGIN_BYTES]


def read(content: bytes, only: int | None = None) -> Iterator[Page]:
    with _opened(content) as (document, count):
        for number in range(1, count + 1):
            if only in (None, number):
                with _pdfium(), closing(document[number - 1]) as sheet:
                    page = _rendered(sheet, number)
                yield page


def count_pages(content: bytes) -> int:
    with _opened(content) as (_, count):
        return count


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[Any, int]]:
    import pypdfium2

    # PDFium would repair a half-written file and render the missing part as blank paper, so such a file is refused.
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-MARGIN_BYTES:]:
        raise UnreadableError("The PDF is cut short: it lacks its end mark.")
    with _pdfium():
        document = pypdfium2.PdfDocument(content)
        _init_forms(document)
        count = len(document)
    try:
        limits.PAGES.check(count)
        yield document, count
    finally:
        with _pdfium():
            document.close()


def _init_forms(document: Any) -> None:
    """Switches on PDFium's form filler, without which form fields are not drawn.

    pypdfium2 would leave it off for a PDF that has lost its AcroForm in a merge.
    """
    from pypdfium2 import raw

    document.get_formtype = lambda: raw.FORMTYPE_ACRO_FORM
    document.init_forms()


@contextmanager
def _pdfium() -> Iterator[None]:
    from pypdfium2 import PdfiumError, raw

    try:
        with _pdfium_lock:
            yield
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("The PDF is protected by a password. Save it without one.") from error
        raise UnreadableError(f"The PDF is damaged: {error}") from error


def _rendered(sheet: Any, number: int) -> Page:
    """A scanned page is rendered at its picture's own resolution. Any other gets 300 dpi, or less if it is huge."""
    from pypdfium2 import raw

    area = max(math.prod(sheet.get_size()), 1)
    scale, scanned = min(WORKING_DPI / POINTS_PER_INCH, math.sqrt(LARGEST_RENDERING / area)), []
    for picture in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        limits.PIXELS.check(pixels := math.prod(picture.get_px_size()))
        place = picture.get_matrix()
        if (covered := abs(place.a * place.d - place.b * place.c)) > SCAN_COVER * area:
            scanned.append(math.sqrt(pixels / covered))
    # A low-resolution picture is only a background, and something finer may be drawn over it.
    if scanned and max(scanned) ** 2 * area > LARGEST_RENDERING / 40:
        scale = max(scanned)
    # PDFium rounds the size up, and one pixel too many would make it resample the whole scan.
    grey = sheet.render(scale * (1 - 1e-5), grayscale=True).to_numpy().copy()
    return Page(dark_on_light(grey.reshape(grey.shape[:2])), number, round(scale * POINTS_PER_INCH))
