"""Line art that is not handwriting, as negative examples: charts, tables, codes, emblems and heaps of objects."""

import cv2
import numpy as np

from paraph.arrays import Pixels
from paraph.synthetic.ornaments import dead_leaves
from paraph.synthetic.stock import Stock, any_of

SIDE_PX = 320


def drawing(stock: Stock, rng: np.random.Generator) -> Pixels:
    """The ink coverage of one drawing of a random kind."""
    if rng.random() < 0.25 and (symbols := stock.labels.get("symbol")):
        return any_of(symbols, rng)
    if rng.random() < 0.15:
        return dead_leaves(rng)
    picture = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    any_of((_chart, _table, _square_code, _heap, _heap, _diagram, _contours, _streaks, _streaks), rng)(picture, rng)
    return picture


def _chart(picture: Pixels, rng: np.random.Generator) -> None:
    across = np.linspace(12, SIDE_PX - 5, rng.integers(5, 40))
    axes = np.array([(10, 0), (10, SIDE_PX - 10), (SIDE_PX, SIDE_PX - 10)])
    walks = SIDE_PX / 2 + rng.normal(0, 70 / np.sqrt(len(across)), (rng.integers(1, 4), len(across))).cumsum(axis=1)
    lines = [axes, *(np.column_stack([across, walk]) for walk in walks)]
    cv2.polylines(picture, [line.astype(np.int32) for line in lines], False, 255, int(rng.integers(1, 4)), cv2.LINE_AA)


def _table(picture: Pixels, rng: np.random.Generator) -> None:
    for lines in (picture, picture.T):
        for place in np.linspace(0, SIDE_PX - 4, rng.integers(2, 12)).astype(int):
            lines[place : place + 2] = 255


def _square_code(picture: Pixels, rng: np.random.Generator) -> None:
    cells = rng.integers(0, 2, (rng.integers(12, 45),) * 2, np.uint8) * np.uint8(255)
    picture[:] = cv2.resize(cells, picture.shape, interpolation=cv2.INTER_NEAREST)


def _heap(picture: Pixels, rng: np.random.Generator) -> None:
    """Flat things on top of each other, each with a shadow along its edge."""
    sides, angle, fan = rng.uniform(50, 210, 2).tolist(), rng.uniform(0, 180), rng.normal(0, 9)
    scatter, edge, shade = 40 * rng.random() ** 2, int(rng.integers(1, 6)), rng.uniform(0, 120)
    for place in range(rng.integers(1, 12)):
        shape = (rng.normal(SIDE_PX / 2, scatter + 2, 2).tolist(), sides, angle + fan * place)
        corners = cv2.boxPoints(shape).astype(np.int32)
        cv2.polylines(picture, [corners + edge // 2], True, rng.uniform(150, 255), edge, cv2.LINE_AA)
        cv2.fillConvexPoly(picture, corners, shade * rng.uniform(0.7, 1), cv2.LINE_AA)


def _streaks(picture: Pixels, rng: np.random.Generator) -> None:
    """A bundle of smooth lines that fade in and out, as the edges of a stack or a security pattern leave them."""
    along = np.linspace(-1, 1, 24)
    bend, fan, pinch = rng.normal(0, 40) * (rng.random() < 0.5), rng.uniform(0, 1), rng.uniform(-1.2, 1.2)
    slope, width = rng.normal(0, 50), int(rng.integers(1, 7))
    for offset in rng.uniform(-50, 50, rng.integers(2, 14)):
        heights = slope * along + bend * along**2 + offset * (1 - fan + fan * (along - pinch))
        line = np.column_stack([along * SIDE_PX / 2, heights]) + SIDE_PX / 2
        cv2.polylines(picture, [line.astype(np.int32)], False, rng.uniform(120, 255), width, cv2.LINE_AA)
    fading = cv2.resize(rng.uniform(-0.2, 1.6, (rng.integers(3, 40),) * 2), picture.shape).clip(0, 1)
    picture[:] = cv2.GaussianBlur(picture * fading, (0, 0), rng.uniform(0.3, 2.5))


def _diagram(picture: Pixels, rng: np.random.Generator) -> None:
    nodes, width = rng.integers(40, SIDE_PX - 40, (rng.integers(1, 9), 2), np.int32), int(rng.integers(1, 5))
    cv2.polylines(picture, [nodes], False, 255, width, cv2.LINE_AA)
    for node in nodes.tolist():
        radius = int(rng.uniform(8, 38))
        cv2.circle(picture, node, radius, any_of((0, 0, 255), rng), -1)
        cv2.circle(picture, node, radius, 255, width, cv2.LINE_AA)


def _contours(picture: Pixels, rng: np.random.Generator) -> None:
    """As on a map, or in a fingerprint."""
    hills = cv2.resize(
        rng.random(tuple(rng.integers(3, 9, 2)), np.float32), picture.shape, interpolation=cv2.INTER_CUBIC
    )
    terraces = (hills * rng.uniform(4, 14) + 8).astype(np.uint8)
    picture[cv2.morphologyEx(terraces, cv2.MORPH_GRADIENT, np.ones((rng.integers(2, 4),) * 2, np.uint8)) > 0] = 255
