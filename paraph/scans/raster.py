"""Pictures in the formats that scanners write, decoded by Pillow."""

import io
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from paraph import limits
from paraph.arrays import Pixels
from paraph.errors import LimitError, ParaphError, UnreadableError
from paraph.scans.page import Page, dark_on_light
from paraph.sources import to_eight_bits

# Pillow knows many more, and hands some of those to outside programs.
FORMATS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WEBP": rb"RIFF....WEBP",
    "HEIF": rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    "BMP": rb"BM....\0\0\0\0",
    "GIF": rb"GIF8",
    "PPM": rb"P[1-6]\s",
}
MAGIC = re.compile(b"|".join(b"(?P<%s>%s)" % (name.encode(), start) for name, start in FORMATS.items()), re.DOTALL)

# Software writes 1, 72 or 96 when it does not know.
BELIEVABLE_DPI = (97, 2400)
TALLEST_PIXEL = 2.2
SIDEWAYS = (5, 6, 7, 8)  # values of the orientation tag
PREVIEW_OR_MASK = 0b101  # bits of a TIFF's NewSubfileType


def recognises(content: bytes) -> bool:
    return MAGIC.match(content) is not None


def read(content: bytes | Image.Image, only: int | None = None) -> Iterator[Page]:
    with _refusals():
        picture = _opened(content) if isinstance(content, bytes) else content
        frames = _page_frames(picture)
    for number, frame in enumerate(frames, 1):
        if only in (None, number):
            with _refusals():
                picture.seek(frame)
                page = _page_of(picture, number)
            yield page


def count_pages(content: bytes) -> int:
    with _refusals():
        return len(_page_frames(_opened(content)))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except (ParaphError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise LimitError(f"The image has far more pixels than the limit of {limits.PIXELS.most:,}.") from error
    except UnidentifiedImageError as error:
        raise UnreadableError("The image is cut short or damaged: its header cannot be read.") from error
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types.
        raise UnreadableError(f"The image is cut short or damaged: {str(error).strip()}.") from error


def _opened(content: bytes) -> Image.Image:
    known = MAGIC.match(content)
    assert known is not None
    if known.lastgroup == "HEIF":
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1)
    picture = Image.open(io.BytesIO(content), formats=[str(known.lastgroup)])
    picture.draft("L", None)  # a JPEG's colours need not be decoded
    return picture


def _page_frames(tiff: Image.Image) -> list[int]:
    """Reads only the directories, so that a file past a limit is refused before any page is decoded."""
    if not isinstance(tiff, TiffImageFile):
        return [tiff.tell()]
    frames = []
    for frame in itertools.count():
        try:
            tiff.seek(frame)
        except EOFError:
            break
        limits.PAGES.check(frame + 1, is_partial=True)
        limits.PIXELS.check(tiff.width * tiff.height)
        if not tiff.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & PREVIEW_OR_MASK:
            frames.append(frame)
    if tiff.tag_v2.next:  # Pillow only warns where the file ends within a directory
        raise UnreadableError("The image is cut short or damaged: its later pages cannot be read.")
    return frames or [0]


def _page_of(picture: Image.Image, number: int) -> Page:
    limits.PIXELS.check(picture.width * picture.height)
    across, down = (float(dpi) for dpi in picture.info.get("dpi", (0, 0)))
    orientation = picture.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation in SIDEWAYS:
        across, down = down, across
    grey = dark_on_light(_grey(picture if orientation == 1 else ImageOps.exif_transpose(picture)))
    least, most = sorted((across, down))
    if not BELIEVABLE_DPI[0] <= least <= most <= min(BELIEVABLE_DPI[1], TALLEST_PIXEL * least):
        return Page(grey, number)
    return Page(grey, number, round(across), round(across) / round(down))


def _grey(picture: Image.Image) -> Pixels:
    if picture.mode.startswith(("I", "F")):
        return to_eight_bits(np.asarray(picture))
    if picture.mode == "1" and not picture.has_transparency_data:
        return np.frombuffer(picture.tobytes("raw", "L"), np.uint8).reshape(picture.height, picture.width)
    if picture.has_transparency_data:
        shade, cover = picture.convert("RGBA").convert("LA").split()
        if cover.getextrema() != (255, 255):
            return _on_contrasting_ground(shade, cover)
    return np.asarray(picture if picture.mode == "L" else picture.convert("L"))


def _on_contrasting_ground(shade: Image.Image, cover: Image.Image) -> Pixels:
    """A pad in dark mode draws white ink on nothing, which white paper would hide."""
    visible = np.asarray(shade)[np.asarray(cover) > 127]
    if visible.size and visible.min() > 200:
        shade = ImageOps.invert(shade)
    return np.asarray(Image.composite(shade, Image.new("L", shade.size, 255), cover))
