"""Pictures in the formats that scanners write, decoded by Pillow."""

import io
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from paraph import limits
from paraph.arrays import Pixels
from paraph.errors import LimitError, ParaphError, UnreadableError
from paraph.scans.page import Page
from paraph.scans.shades import JPEGS, dark_ink_of, decoded_grey, grey_of

# Each format's magic bytes. Pillow knows many more formats, but hands some of those to external programs.
FORMATS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WEBP": rb"RIFF....WEBP",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "AVIF": rb"....ftyp(?:m[is]f1(?:....){1,6}?)?avi[fs]",
    "HEIF": rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    "BMP": rb"BM....\0\0\0\0",
    "GIF": rb"GIF8",
    "PPM": rb"P[1-6]\s",
}
MAGIC = re.compile(b"|".join(b"(?P<%s>%s)" % (name.encode(), start) for name, start in FORMATS.items()), re.DOTALL)

# Software writes 1, 72 or 96 dpi when it does not know the resolution. A fax of 204 x 96 is real, so the larger of the
# two values is what gets checked.
BELIEVABLE_DPI = (97, 2400)
TALLEST_PIXEL = 2.2
# The rotation for each value of the EXIF orientation tag.
TURNS = {(3, 4): cv2.ROTATE_180, (5, 6): cv2.ROTATE_90_CLOCKWISE, (7, 8): cv2.ROTATE_90_COUNTERCLOCKWISE}
SIDEWAYS, MIRRORED = (5, 6, 7, 8), (2, 4, 5, 7)
PREVIEW_OR_MASK = 0b101  # the bits of a TIFF's NewSubfileType that mark a frame as no page


class _ReadOnlyFile(io.BytesIO):
    def getbuffer(self) -> memoryview:
        """Pillow asks for this only to learn the length. A writable buffer would be a copy of the whole file."""
        return memoryview(self.getvalue())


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
                page = _page_of(picture, number, content)
            yield page


def count_pages(content: bytes) -> int:
    with _refusals():
        return len(_page_frames(_opened(content)))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except ParaphError, MemoryError:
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
        import pillow_heif

        pillow_heif.register_heif_opener(decode_threads=1)
    return Image.open(_ReadOnlyFile(content), formats=[str(known.lastgroup)])


def _page_frames(tiff: Image.Image) -> list[int]:
    """The frames that are pages. Only the TIFF's directories are read, so limits are checked before any decoding."""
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
    if tiff.tag_v2.next:  # if the file ends within a directory, Pillow only warns
        raise UnreadableError("The image is cut short or damaged: its later pages cannot be read.")
    return frames or [0]


def _page_of(picture: Image.Image, number: int, content: bytes | Image.Image) -> Page:
    limits.PIXELS.check(picture.width * picture.height)
    # Pillow rotates a TIFF itself while decoding it, and then drops the orientation tag.
    is_turned = isinstance(picture, TiffImageFile) and picture.tag_v2.get(ExifTags.Base.Orientation) in SIDEWAYS
    if isinstance(content, bytes):
        picture.draft("L", None)  # decode a JPEG in grey; its colours are decoded later if they are needed
        grey = dark_ink_of(decoded_grey(picture), lambda: _opened(content) if picture.format in JPEGS else picture)
    else:
        grey = dark_ink_of(grey_of(picture), lambda: picture)
    orientation = picture.getexif().get(ExifTags.Base.Orientation, 1)
    grey = _upright(grey, orientation)
    across, down = (float(dpi) for dpi in picture.info.get("dpi", (0, 0)))
    if is_turned or orientation in SIDEWAYS:
        across, down = down, across
    least, most = sorted((across, down))
    if not BELIEVABLE_DPI[0] <= most <= min(BELIEVABLE_DPI[1], TALLEST_PIXEL * least):
        return Page(grey, number)
    return Page(grey, number, round(across), round(across) / round(down))


def _upright(grey: Pixels, orientation: int) -> Pixels:
    """Applies the EXIF orientation. OpenCV rotates a large photo five times as fast as Pillow does."""
    for orientations, turn in TURNS.items():
        if orientation in orientations:
            grey = cv2.rotate(grey, turn)
    return cv2.flip(grey, 1) if orientation in MIRRORED else grey
