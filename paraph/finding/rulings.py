"""Takes the pale lines of ruled or squared paper out of a page's thumbnail, which leaves a plain sheet."""

import numpy as np

from paraph.arrays import Floats

TILES = 8  # each way. On such paper a line runs through every tile
FAINTEST_LINE, DARKEST_LINE = 0.3, 0.9  # in the thumbnail, where the darkest mark is 1
EVENNESS = 0.8  # print and security grounds differ far more from tile to tile
MARGIN = 1.06  # a line's darkness varies along its way


def without_rulings(strokes: Floats) -> Floats:
    """Takes and gives the square root of the darkness (height, width). Any other page is given back as it is."""
    down, across = len(strokes) // TILES, strokes.shape[1] // TILES
    if not (down and across):
        return strokes
    darkest = strokes[: down * TILES, : across * TILES].reshape(TILES, down, TILES, across).max(axis=1).max(axis=2)
    faint, usual = np.quantile(darkest, (0.1, 0.65)).tolist()
    if faint < max(FAINTEST_LINE, EVENNESS * usual) or usual > DARKEST_LINE:
        return strokes
    line = (MARGIN * usual) ** 2
    return np.sqrt((strokes * strokes - line).clip(0) / (1 - line))
