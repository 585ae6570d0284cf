"""Other things on documents: security backgrounds, logos, photographs, stamps, bar codes and stray marks."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.synthetic.sheet import Area, Sheet
from paraph.synthetic.stock import any_of


def security_ground(sheet: Sheet) -> None:
    """Draws the background pattern, so it must be called before anything else is drawn."""
    shade = sheet.between(0.04, 0.2) if sheet.chance(0.7) else sheet.between(0.2, 0.45)
    any_of((_waves, _rosette, _ribbons, _tiles, _clouds), sheet.rng)(sheet, shade)


def _waves(sheet: Sheet, shade: float) -> None:
    across = np.linspace(0, sheet.width, 60)
    swing, pace, drift = sheet.between(0, 12), sheet.between(0.03, 0.5), sheet.between(0, 0.2)
    tops = np.arange(sheet.between(-20, sheet.height / 2), sheet.height, sheet.between(1, 3))[:50]
    paths = [np.column_stack([across, top + swing * np.sin(pace * across + drift * top)]) for top in tops]
    sheet.draw(paths, 0.12, shade)


def _ribbons(sheet: Sheet, shade: float) -> None:
    """Fine curves that bunch together here and there, and then look like strokes."""
    along = np.linspace(0, 1, 50)[:, None]
    weights = np.hstack([(1 - along) ** 3, 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along), along**3])
    for _ in range(sheet.rng.integers(1, 4)):
        first = sheet.rng.uniform(-0.4, 1.4, (4, 2)) * (sheet.width, sheet.height)
        last = first + sheet.rng.normal(0, 0.2 * sheet.height, (4, 2))
        sheet.draw(list(weights @ np.linspace(first, last, sheet.rng.integers(10, 40))), 0.12, shade)


def _rosette(sheet: Sheet, shade: float) -> None:
    turn = np.linspace(0, 2 * np.pi, 900)
    path = np.exp(1j * turn * sheet.rng.integers(1, 8)) + sheet.between(0.3, 1) * np.exp(37j * turn)
    path = path * sheet.between(6, 25) + complex(sheet.between(0, sheet.width), sheet.between(0, sheet.height))
    sheet.draw([np.column_stack([path.real, path.imag])], 0.12, shade)


def _tiles(sheet: Sheet, shade: float) -> None:
    strip = any_of(sheet.stock.labels["prose"], sheet.rng)
    (side,) = sheet.px(sheet.between(1, 9))
    tile = np.pad(cv2.resize(strip[:, : 4 * len(strip)], (4 * side, side)), side // 3)
    rows, columns = sheet.ink.shape
    tiled = np.tile(tile, (rows // len(tile) + 1, columns // tile.shape[1] + 1))[:rows, :columns]
    sheet.ink = cv2.convertScaleAbs(tiled, alpha=shade * 0.8)


def _clouds(sheet: Sheet, shade: float) -> None:
    grain = sheet.rng.integers(3, 40)
    clouds = sheet.rng.integers(0, int(150 * shade), (grain, 2 * grain), np.uint8)
    sheet.ink = cv2.resize(clouds, sheet.ink.shape[::-1], interpolation=cv2.INTER_CUBIC)


def logo(sheet: Sheet, area: Area) -> None:
    picture = np.zeros((64, 64), np.uint8)
    for _ in range(sheet.rng.integers(2, 6)):
        shade, thickness = any_of((0, 160, 255, 255), sheet.rng), any_of((-1, -1, 2, 4), sheet.rng)
        if sheet.chance(0.5):
            cv2.circle(picture, sheet.rng.integers(22, 42, 2).tolist(), int(sheet.between(6, 22)), shade, thickness)
        else:
            cv2.drawContours(picture, [sheet.rng.integers(2, 62, (4, 2), np.int32)], 0, shade, thickness)
    sheet.lay(np.maximum(picture, picture[:, ::-1]) if sheet.chance(0.5) else picture, area, sheet.print_shade)


def photograph(sheet: Sheet, area: Area) -> None:
    sheet.lay(dead_leaves(sheet.rng), area, 1)


def dead_leaves(rng: np.random.Generator) -> Pixels:
    """The dead leaves model: overlapping ellipses of all sizes, with the edge statistics of a natural image."""
    picture: Pixels = np.full((160, 160), rng.integers(256), np.uint8)
    sizes = np.sort(rng.pareto(1.2, rng.integers(30, 400)).clip(max=30))[::-1]
    for size, (x, y, wide, high, angle, shade) in zip(sizes, rng.random((len(sizes), 6)).tolist(), strict=True):
        axes = (2 + size * (0.8 + 3.2 * wide), 2 + size * (0.8 + 3.2 * high))
        cv2.ellipse(picture, ((160 * x, 160 * y), axes, 180 * angle), [255 * shade], -1)
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 3))
    grain = cv2.resize(rng.integers(0, 256, rng.integers(20, 320, 2).tolist(), np.uint8), (320, 320))
    return cv2.addWeighted(cv2.resize(picture, (320, 320)), 1, grain, rng.uniform(0, 0.4), -20)


def stamp(sheet: Sheet, left: float, top: float) -> None:
    size = sheet.between(18, 36)
    rubber = Sheet(size, size, sheet.px_per_mm, sheet.stock, sheet.rng)
    rubber.rule_mm, rubber.print_shade = 0.5, 1
    if sheet.chance(0.5):
        ring = np.column_stack([np.cos(np.linspace(0, 6.3, 40)), np.sin(np.linspace(0, 6.3, 40))])
        rubber.draw([size * (0.5 + radius * ring) for radius in (0.48, sheet.between(0.3, 0.46))], 0.4, 1)
    elif sheet.chance(0.7):
        rubber.frame((0.08 * size, 0.25 * size, 0.84 * size, 0.5 * size))
    rubber.paragraph((0.15 * size, 0.3 * size, 0.75 * size, 0.42 * size), size / sheet.between(6, 11))
    side = len(rubber.ink)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), sheet.rng.normal(0, 15), 1)
    sheet.lay(cv2.warpAffine(rubber.ink, turn, (side, side)), (left, top, size, size), sheet.between(0.35, 0.9))


def bar_code(sheet: Sheet, area: Area) -> None:
    bars = np.repeat(sheet.rng.integers(0, 2, (1, 90), np.uint8) * np.uint8(255), 4, axis=1)
    sheet.lay(bars if area[2] > area[3] else bars.T.copy(), area, sheet.print_shade)


def stray_mark(sheet: Sheet, left: float, top: float) -> None:
    """A dot, a smudge, a tick or a stroke of the pen."""
    kind = sheet.rng.integers(3)
    if kind == 0:
        size = sheet.between(0.6, 3) if sheet.chance(0.5) else sheet.between(4, 20)
        blot = cv2.GaussianBlur(np.pad(sheet.rng.integers(60, 255, (4, 4), np.uint8), 2), (3, 3), 0)
        blot = cv2.resize(blot, (48, 48), interpolation=cv2.INTER_CUBIC)
        sheet.lay(blot, (left, top, size * sheet.between(1, 2), size), sheet.between(0.5, 1.8))
    else:
        corners = [(0, 2), (1.5, 4), (6, -2)] if kind == 1 else [(0, 0), (5, 0), (sheet.between(8, 25), 0)]
        sheet.draw([np.array(corners) + sheet.rng.normal((left, top), 0.6, (3, 2))], 0.4, sheet.pen_shade)
