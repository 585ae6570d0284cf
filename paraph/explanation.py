"""Draws a verification: the page, the cleaned ink, and the compared regions, coloured by how much each deviates."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.arrays import Pixels
from paraph.ink.ink import Ink
from paraph.methods import method_named
from paraph.profiles import Zone
from paraph.results import Box, Result
from paraph.scans import Page, read_pages
from paraph.sources import Source, load
from paraph.steps import in_doubt
from paraph.template import Template
from paraph.verification import signatures_of, verify_inks, zone_of

WIDTH_PX, TALLEST_PX, MARGIN_PX, CAPTION_PX = 1000, 700, 20, 70
TALLEST_INK_PX = 220
PAGE_PX = (WIDTH_PX - 2 * MARGIN_PX, TALLEST_PX)
# The colour for each deviation. It runs from blue to red, which most colour-blind people can tell apart.
SCALE = {0.9: (44, 123, 182), 1.5: (250, 190, 60), 2.2: (215, 25, 28)}
LEGEND = ("as usual", "unusual", "far off")
TINT = 0.3
CHOSEN, OTHER = (0, 130, 90), (150, 150, 150)


def explain(template: Template, scan: Source, profile: str | Zone | None = None) -> Image.Image:
    """Verifies the scan, and returns a picture that shows where the signature differs from the references."""
    content = load(scan)  # a stream can be read only once
    zone, doubt = zone_of(profile)
    inks = list(signatures_of(content, zone))
    result = verify_inks(template, inks)
    page = next(read_pages(content, result.box.page if result.box else 1))
    panels = [(f"Page {page.number}", with_boxes(page, [ink.box for ink in inks], result.box))]
    for ink in [ink for ink in inks if ink.box == result.box][:1]:
        cleaned = cv2.cvtColor(fitted(~ink.mask, WIDTH_PX - 2 * MARGIN_PX, TALLEST_INK_PX), cv2.COLOR_GRAY2RGB)
        panels += [("The cleaned ink", cleaned), ("The comparison", comparison_picture(template, ink))]
    picture = np.vstack([_titled(title, panel) for title, panel in panels])
    return _captioned(picture, in_doubt(result, doubt) if doubt else result)


def fitted(grey: Pixels, width: int, height: int, pixel_height: float = 1) -> Pixels:
    scale = min(width / grey.shape[1], height / (len(grey) * pixel_height))
    size = max(1, round(grey.shape[1] * scale)), max(1, round(len(grey) * pixel_height * scale))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def with_boxes(page: Page, boxes: Sequence[Box], chosen: Box | None, largest: tuple[int, int] = PAGE_PX) -> Pixels:
    small = fitted(page.grey, *largest, page.pixel_height)
    picture, scale = cv2.cvtColor(small, cv2.COLOR_GRAY2RGB), np.divide(small.shape, page.grey.shape)[::-1]
    cv2.rectangle(picture, (0, 0, *small.shape[::-1]), OTHER)
    for box in (box for box in boxes if box.page == page.number):
        rectangle = np.rint(np.tile(scale, 2) * [box.x, box.y, box.width, box.height]).astype(int).tolist()
        cv2.rectangle(picture, rectangle, CHOSEN if box == chosen else OTHER, 2)
    return picture


def _titled(title: str, panel: Pixels) -> Pixels:
    sheet = Image.new("RGB", (WIDTH_PX, len(panel) + 3 * MARGIN_PX), "white")
    sheet.paste(Image.fromarray(panel), ((WIDTH_PX - panel.shape[1]) // 2, 2 * MARGIN_PX))
    ImageDraw.Draw(sheet).text((MARGIN_PX, MARGIN_PX // 2), title, "dimgray", ImageFont.load_default(18))
    return np.asarray(sheet)


def comparison_picture(template: Template, ink: Ink) -> Pixels:
    patches = method_named(template.method).matcher.explain(template.learned, ink)
    points = np.vstack([(0, 0), ink.mask.shape[::-1], *(patch.outline for patch in patches)])
    corner, size = points.min(axis=0), np.ptp(points, axis=0)
    scale = min((WIDTH_PX - 2 * MARGIN_PX) / size[0], TALLEST_PX / size[1])
    offset = np.array([(WIDTH_PX - scale * size[0]) / 2, MARGIN_PX]) - scale * corner
    picture = np.full((round(scale * size[1]) + 2 * MARGIN_PX, WIDTH_PX, 3), 255, np.uint8)
    for patch in sorted(patches, key=lambda patch: patch.deviation):
        outline = [np.rint(patch.outline * scale + offset).astype(np.int32)]
        colour = [np.interp(patch.deviation, list(SCALE), channel) for channel in zip(*SCALE.values(), strict=True)]
        cv2.fillPoly(picture, outline, [255 + TINT * (channel - 255) for channel in colour])
        cv2.polylines(picture, outline, isClosed=True, color=colour, lineType=cv2.LINE_AA)
    smooth = cv2.GaussianBlur(ink.darkness, (0, 0), 0.5 / min(scale, 1))
    darkness = cv2.warpAffine(smooth, np.column_stack([scale * np.eye(2), offset]), picture.shape[1::-1])
    paper = 255 - cv2.convertScaleAbs(darkness, alpha=255 / max(int(darkness.max()), 1))
    return cv2.multiply(picture, cv2.cvtColor(paper, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _captioned(picture: Pixels, result: Result) -> Image.Image:
    page = Image.fromarray(np.pad(picture, ((0, CAPTION_PX), (0, 0), (0, 0)), constant_values=255))
    pen, font, top = ImageDraw.Draw(page), ImageFont.load_default(18), len(picture)
    score = "" if result.score is None else f", score {result.score:+.2f}"
    pen.text((MARGIN_PX, top), f"{result.decision}{score}. {result.reason}", "black", font)
    for place, (label, colour) in enumerate(zip(LEGEND, SCALE.values(), strict=True) if result.box else ()):
        left = MARGIN_PX + 140 * place
        pen.rectangle((left, top + 34, left + 16, top + 50), colour)
        pen.text((left + 24, top + 31), label, "black", font)
    return page
