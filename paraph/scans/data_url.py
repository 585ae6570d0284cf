"""A picture in a data URL."""

from collections.abc import Iterator

from paraph.data_urls import holds_picture, unwrapped
from paraph.errors import UnreadableError
from paraph.scans import raster
from paraph.scans.page import Page


def recognises(content: bytes) -> bool:
    return holds_picture(content)


def read(content: bytes, only: int | None = None) -> Iterator[Page]:
    return raster.read(_picture_in(content), only)


def count_pages(content: bytes) -> int:
    return raster.count_pages(_picture_in(content))


def _picture_in(content: bytes) -> bytes:
    if not raster.recognises(picture := unwrapped(content)):
        raise UnreadableError("The data URL holds no image in a known format.")
    return picture
