"""Reading scanned documents."""

from collections.abc import Iterator
from types import ModuleType

from PIL import Image

from paraph.errors import UnreadableError
from paraph.scans import cash_letter, data_url, pdf, raster
from paraph.scans.page import Page

__all__ = ["Page", "count_pages", "is_scan", "read_pages"]

READERS = (raster, cash_letter, pdf, data_url)


def is_scan(content: bytes | Image.Image) -> bool:
    return isinstance(content, Image.Image) or any(reader.recognises(content) for reader in READERS)


def read_pages(content: bytes | Image.Image, only: int | None = None) -> Iterator[Page]:
    """Decodes one page at a time, so that a long document needs no more memory than a short one.

    `only` is the number of a single page to read.
    """
    return (raster if isinstance(content, Image.Image) else _reader_of(content)).read(content, only)


def count_pages(content: bytes) -> int:
    return _reader_of(content).count_pages(content)


def _reader_of(content: bytes) -> ModuleType:
    for reader in READERS:
        if reader.recognises(content):
            return reader
    raise UnreadableError(f"The file is not an image in a known format ({', '.join(raster.FORMATS)}), PDF or X9.37.")
