"""One holder's part of a card that several have signed."""

import io
import re
from dataclasses import dataclass, replace

from PIL import Image

from paraph.errors import UnreadableError
from paraph.results import Box
from paraph.scans import read_pages
from paraph.spreadsheets import Row

FOUR_NUMBERS = re.compile(r"[\[(]?\s*(\d+)[,; ]+(\d+)[,; ]+([1-9]\d*)[,; ]+([1-9]\d*)\s*[\])]?")


@dataclass(frozen=True)
class Region:
    page: int
    box: tuple[int, ...] = ()  # x, y, width and height in the page's own pixels, or none for the whole page

    @classmethod
    def in_row(cls, row: Row) -> Region | None:
        page, box = row.count("page"), row.text("box")
        if page and not re.fullmatch(r"[1-9]\d{0,5}", page):
            raise row.error(f"The page is {page!r}, and must be a number from 1.")
        numbers = FOUR_NUMBERS.fullmatch(box[:100])
        if box and not numbers:
            raise row.error(f"The box is {box!r}, and must be x, y, width and height in pixels: 120 640 800 300.")
        return cls(int(page or 1), tuple(map(int, numbers.groups())) if numbers else ()) if page or box else None

    def __str__(self) -> str:
        return f"page {self.page}" + (f" box {' '.join(map(str, self.box))}" if self.box else "")

    def cut_from(self, content: bytes) -> bytes:
        """As a PNG file, so that the other holders' signatures go nowhere with it."""
        page = next(read_pages(content, self.page), None)
        if page is None:
            raise UnreadableError(f"The file has no page {self.page}.")
        page_height, page_width = page.grey.shape
        x, y, width, height = self.box or (0, 0, page_width, page_height)
        if x + width > page_width or y + height > page_height:
            raise UnreadableError(f"The box reaches past the page, which has {page_width} by {page_height} pixels.")
        resolution = (page.dpi, page.dpi / page.pixel_height) if page.dpi else None
        part, png = Image.fromarray(page.grey[y : y + height, x : x + width]), io.BytesIO()
        part.save(png, "PNG", dpi=resolution, compress_level=1)
        return png.getvalue()

    def on_the_page(self, in_the_cut: Box) -> Box:
        x, y, *_ = self.box or (0, 0)
        return replace(in_the_cut, page=self.page, x=in_the_cut.x + x, y=in_the_cut.y + y)
