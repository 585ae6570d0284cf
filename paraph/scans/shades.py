"""Converts a picture in any of Pillow's modes to 8-bit grey."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from paraph.arrays import Pixels
from paraph.scans.polarity import dark_on_light, has_dark_ground, positive_of
from paraph.sources import to_eight_bits

JPEGS = ("JPEG", "MPO")  # Pillow calls it MPO where a phone has added a depth map or a preview
ONE_TONE = 56  # ink whose grey levels span less than this counts as one colour


def dark_ink_of(grey: Pixels, in_colour: Callable[[], Image.Image]) -> Pixels:
    """Returns dark ink on light paper.

    Blue ink on black is nearly black in grey. So on a dark background, each pixel's brightest colour channel is used.
    """
    if not has_dark_ground(grey):
        return grey
    picture = in_colour()
    if Image.getmodebase(picture.mode) != "L" and not picture.has_transparency_data:
        positive = positive_of(np.asarray(picture.convert("RGB").convert("HSV").getchannel("V")))
        if positive is not None:
            return positive
    return dark_on_light(grey)


def decoded_grey(picture: Image.Image) -> Pixels:
    """Like `grey_of`, for a file that is not decoded yet.

    Decoding straight into the array saves a fifth of the time.
    """
    if picture.format not in ("PNG", *JPEGS) or picture.mode not in ("1", "L") or picture.has_transparency_data:
        return grey_of(picture)
    grey = np.empty(picture.size[::-1], np.uint8)
    picture.im = memory = Image.frombuffer("L", picture.size, grey, "raw", "L", 0, 1).im
    picture.load()
    return grey if picture.im is memory else grey_of(picture)


def grey_of(picture: Image.Image) -> Pixels:
    if picture.mode.startswith(("I", "F")):
        return to_eight_bits(np.asarray(picture))
    if picture.mode == "1" and not picture.has_transparency_data:
        return np.frombuffer(picture.tobytes("raw", "L"), np.uint8).reshape(picture.height, picture.width)
    if picture.has_transparency_data:
        shade, cover = picture.convert("RGBA").convert("LA").split()
        if cover.getextrema() != (255, 255):
            return _on_paper(shade, cover)
        return dark_ink_of(np.asarray(shade), lambda: picture.convert("RGB"))
    return np.asarray(picture if picture.mode == "L" else picture.convert("L"))


def _on_paper(shade: Image.Image, cover: Image.Image) -> Pixels:
    """Flattens a transparent picture onto white. Ink of a single colour is made black, in case that colour is light."""
    opacity = np.asarray(cover)
    visible = np.asarray(shade)[opacity > opacity.max() // 2]
    if 0 < 2 * visible.size < opacity.size and np.ptp(visible) < ONE_TONE:
        return ~opacity
    return np.asarray(Image.composite(shade, Image.new("L", shade.size, 255), cover))
