"""A picture of a comparison: the windows on the scan, each coloured by how far it is off."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.arrays import Pixels
from paraph.ink.ink import Ink
from paraph.methods import method_named
from paraph.methods.method import Patch
from paraph.results import Result
from paraph.sources import Source, load
from paraph.steps import find_signature
from paraph.template import Template
from paraph.verification import verify

WIDTH_PX, TALLEST_PX, MARGIN_PX, CAPTION_PX = 1000, 700, 20, 70
# Blue to red, which most colour-blind people can tell apart.
SCALE = {0.9: (44, 123, 182), 1.5: (250, 190, 60), 2.2: (215, 25, 28)}
LEGEND = ("as usual", "unusual", "far off")
TINT = 0.3


def explain(template: Template, scan: Source) -> Image.Image:
    content = load(scan)  # a stream can be read only once
    ink, result = find_signature(content), verify(template, content)
    if ink is None:
        return _captioned(np.full((MARGIN_PX, WIDTH_PX, 3), 255, np.uint8), result)
    return _captioned(_drawn(ink, method_named(template.method).matcher.explain(template.learned, ink)), result)


def _drawn(ink: Ink, patches: list[Patch]) -> Pixels:
    points = np.vstack([(0, 0), ink.mask.shape[::-1], *(patch.outline for patch in patches)])
    corner, size = points.min(axis=0), np.ptp(points, axis=0)
    scale = min((WIDTH_PX - 2 * MARGIN_PX) / size[0], TALLEST_PX / size[1])
    offset = np.array([(WIDTH_PX - scale * size[0]) / 2, MARGIN_PX]) - scale * corner
    picture = np.full((round(scale * size[1]) + 2 * MARGIN_PX, WIDTH_PX, 3), 255, np.uint8)
    for patch in sorted(patches, key=lambda patch: patch.deviation):
        outline = [np.rint(patch.outline * scale + offset).astype(np.int32)]
        colour = [np.interp(patch.deviation, list(SCALE), channel) for channel in zip(*SCALE.values(), strict=True)]
        picture = cv2.addWeighted(cv2.fillPoly(picture.copy(), outline, colour), TINT, picture, 1 - TINT, 0)
        cv2.polylines(picture, outline, isClosed=True, color=colour, lineType=cv2.LINE_AA)
    smooth = cv2.GaussianBlur(ink.darkness, (0, 0), 0.5 / min(scale, 1))
    darkness = cv2.warpAffine(smooth, np.column_stack([scale * np.eye(2), offset]), picture.shape[1::-1])
    return np.asarray(picture * (1 - darkness[..., None] / max(darkness.max(), 1)), np.uint8)


def _captioned(picture: Pixels, result: Result) -> Image.Image:
    page = Image.fromarray(np.pad(picture, ((0, CAPTION_PX), (0, 0), (0, 0)), constant_values=255))
    pen, font, top = ImageDraw.Draw(page), ImageFont.load_default(18), len(picture)
    score = "" if result.score is None else f", score {result.score:+.2f}"
    pen.text((MARGIN_PX, top), f"{result.decision}{score}. {result.reason}", "black", font)
    for place, (label, colour) in enumerate(zip(LEGEND, SCALE.values(), strict=True)):
        left = MARGIN_PX + 140 * place
        pen.rectangle((left, top + 34, left + 16, top + 50), colour)
        pen.text((left + 24, top + 31), label, "black", font)
    return page
