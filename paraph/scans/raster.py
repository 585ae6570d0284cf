"""Pictures in the formats that scanners write, decoded by Pillow."""

import io
import re

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from paraph import limits
from paraph.arrays import Pixels
from paraph.errors import LimitError, ParaphError, UnreadableError
from paraph.scans.page import Page
from paraph.sources import to_eight_bits

# Pillow knows many more, and hands some of those to outside programs.
FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "PPM")
MAGIC = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0\0\0\0|GIF8|P[1-6]\s", re.DOTALL)

# Software writes 1, 72 or 96 when it does not know.
BELIEVABLE_DPI = (97, 2400)


def is_picture(content: bytes | Image.Image) -> bool:
    return isinstance(content, Image.Image) or MAGIC.match(content) is not None


def read_scan(content: bytes | Image.Image) -> Page:
    if not is_picture(content):
        raise UnreadableError(f"The file is not an image in a known format ({', '.join(FORMATS)}).")
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS) if isinstance(content, bytes) else content
        limits.PIXELS.check(picture.width * picture.height)
        if picture.format == "TIFF" and getattr(picture, "is_animated", False):
            raise UnreadableError("The file has several pages. Send the signature's page alone.")
        return _page_of(picture)
    except (ParaphError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise LimitError(f"The image has far more pixels than the limit of {limits.PIXELS.most:,}.") from error
    except UnidentifiedImageError as error:
        raise UnreadableError("The image is cut short or damaged: its header cannot be read.") from error
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types.
        raise UnreadableError(f"The image is cut short or damaged: {error}.") from error


def _page_of(picture: Image.Image) -> Page:
    across, down = (float(dpi) for dpi in picture.info.get("dpi", (0, 0)))
    upright = ImageOps.exif_transpose(picture) if picture.getexif() else picture
    grey = _grey(upright)
    if not all(BELIEVABLE_DPI[0] <= dpi <= BELIEVABLE_DPI[1] for dpi in (across, down)):
        return Page(grey)
    if upright.size != picture.size:
        across, down = down, across
    dpi = max(across, down)
    if abs(across - down) > 1:
        limits.PIXELS.check(round(grey.size * dpi / min(across, down)))
        grey = cv2.resize(grey, None, fx=dpi / across, fy=dpi / down, interpolation=cv2.INTER_LINEAR)
    return Page(grey, round(dpi))


def _grey(picture: Image.Image) -> Pixels:
    if picture.mode.startswith(("I", "F")):
        return to_eight_bits(np.asarray(picture))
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
