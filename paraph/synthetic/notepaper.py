"""Everyday paper: ruled, squared or dotted, with boxes drawn by hand, and photographed on a desk."""

import cv2
import numpy as np

from paraph.synthetic.ornaments import dead_leaves
from paraph.synthetic.sheet import Area, Sheet
from paraph.synthetic.stock import Stock, any_of


def rule_all_over(sheet: Sheet) -> None:
    """Goes on first. The lines run at any small angle, and converge a little as they do in a photo."""
    pitch, reach = sheet.between(3.5, 12), np.hypot(sheet.width, sheet.height) / 2
    places = np.arange(-reach + sheet.between(0, pitch), reach, pitch)[:, None]
    lines = np.array([-reach, reach]) + 1j * places * (1 + sheet.rng.normal(0, 0.015, 2))
    kind = sheet.rng.choice(3, p=(0.45, 0.48, 0.07))
    if kind == 1:
        lines = np.vstack([lines, 1j * lines])
    elif kind == 2:
        lines = (places + 1j * places.T).reshape(-1, 1) + np.array([0, 0.3])
    elif sheet.chance(0.3):  # a margin
        lines = np.vstack([lines, 1j * any_of(list(lines), sheet.rng)])
    angle = np.radians(sheet.rng.normal(0, any_of((0.3, 2, 2, 10), sheet.rng)))
    lines = lines * np.exp(1j * angle) + complex(sheet.width, sheet.height) / 2
    shade = sheet.pen_shade * (sheet.between(0.12, 0.65) if sheet.chance(0.85) else sheet.between(0.65, 1.1))
    sheet.draw(list(np.stack([lines.real, lines.imag], axis=2)), sheet.between(0.1, 0.55), shade)


def box_by_hand(sheet: Sheet, area: Area) -> None:
    """Four unsteady strokes around the area, which may overshoot at the corners or fall short of them."""
    left, top, width, height = area
    gap = sheet.rng.uniform(0, 0.2, 4) * np.sqrt(width * height)
    xs, ys = (left - gap[0], left + width + gap[1]), (top - gap[2], top + height + gap[3])
    corners = sheet.rng.normal([(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])], 0.5)
    sides = np.linspace(corners, np.roll(corners, 1, axis=0), 7, axis=1)
    sheet.draw(list(sheet.rng.normal(sides, sheet.between(0.05, 0.3))), sheet.between(0.2, 0.5), sheet.pen_shade)


def note(stock: Stock, rng: np.random.Generator, px_per_mm: float) -> Sheet:
    """A picture of a sheet with one signature on it, a few or none."""
    width = rng.uniform(90, 200)
    sheet = Sheet(width, width * rng.uniform(0.55, 1.4), px_per_mm, stock, rng)
    if sheet.chance(0.7):
        rule_all_over(sheet)
    count = any_of((0, 1, 1, 1, 1, 1, 2, 3, 5), rng)
    wide = width * sheet.between(0.2, 0.6)
    high = min(wide * sheet.between(0.4, 0.8), 0.7 * sheet.height / max(count, 1))
    left = (width - wide) * sheet.between(0.2, 0.8)
    top = (sheet.height - 1.25 * count * high) * sheet.between(0.25, 0.75)
    for place in range(count):
        sheet.sign((left + rng.normal(0, 3), top + 1.25 * place * high, wide, high))
    if sheet.chance(0.3):
        _on_a_desk(sheet)
    return sheet


def _on_a_desk(sheet: Sheet) -> None:
    size = np.array(sheet.ink.shape[::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = np.abs(corners - sheet.rng.uniform(0, 0.1, 2) - sheet.rng.uniform(0, 0.05, (4, 2))) * size
    is_paper = cv2.fillConvexPoly(np.zeros_like(sheet.ink), corners.astype(np.int32), 1)
    grain = sheet.rng.integers(0, 256, sheet.rng.permutation([sheet.rng.integers(60, 400), 8]), np.uint8)
    desk = cv2.resize(grain if sheet.chance(0.6) else dead_leaves(sheet.rng), size.tolist())
    desk = cv2.convertScaleAbs(desk, alpha=sheet.between(0, 0.35), beta=sheet.between(20, 190))
    sheet.ink = np.where(is_paper | sheet.signed, sheet.ink, desk)
