"""Windows that slide. The networks are trained through this same code, on PyTorch's tensors."""

from types import ModuleType
from typing import Any

import numpy as np

REACH_X, REACH_Y = 3, 2  # cells that a window may slide each way


def window_costs(questioned: Any, references: Any, xp: ModuleType = np) -> Any:
    """Each window's mean squared distance to its best place in each reference. A window is 3 x 3 cells.

    Takes (q, rows, columns, channels) and (r, rows, columns, channels); gives (q, r, rows, columns).
    """
    count, rows, columns, _ = questioned.shape
    others, wide = len(references), columns + 2 * REACH_X
    references = _padded(_padded(references, 1, REACH_Y, REACH_Y, xp), 2, REACH_X, REACH_X, xp)
    # With the norms as two more channels, one product gives |a|² - 2ab + |b|².
    ours, theirs = ((cells * cells).sum(-1)[..., None] for cells in (questioned, references))
    ours = xp.concatenate([-2 * questioned, ours, xp.ones_like(ours)], -1).swapaxes(0, 1)
    theirs = xp.concatenate([references, xp.ones_like(theirs), theirs], -1).swapaxes(0, 1)
    ours = _padded(ours, 2, 0, 1, xp).reshape(rows, 1, count * (columns + 1), -1)
    theirs = theirs.swapaxes(2, 3)
    bands = []
    for down in range(2 * REACH_Y + 1):
        pairs = (ours @ theirs[down : down + rows]).reshape(rows, others * count, -1)
        # Of a row's columns x wide distances only a band is in reach. Rereading with a stride one longer lines it up.
        skewed = pairs[..., : columns * (wide + 1)].reshape(rows, -1, columns, wide + 1)
        bands.append(skewed[..., : 2 * REACH_X + 1].swapaxes(2, 3))
    across = xp.stack(bands).reshape(-1, columns) @ _mean_of_three(columns, ours, xp)
    windows = _mean_of_three(rows, ours, xp) @ across.reshape(len(bands), rows, -1)
    best = xp.amin(xp.amin(windows, 0).reshape(rows, others, count, -1, columns), 3)
    return best.swapaxes(0, 2).clip(0)


def path_costs(questioned: Any, references: Any) -> Any:
    """Each window's squared distance to the most alike window anywhere along each reference's outline.

    Takes (q, windows, channels) and (r, windows, channels); gives (q, r, windows). Two of the channels are the
    window's place, so sliding far costs more.
    """
    count, windows, channels = questioned.shape
    ours, theirs = questioned.reshape(-1, channels), references.reshape(-1, channels)
    likeness = (ours @ theirs.T - (theirs * theirs).sum(-1) / 2).reshape(len(ours), len(references), -1)
    # Measuring the chosen pairs again keeps the gradient away from all the others.
    best = references[np.arange(len(references)), likeness.argmax(-1)]
    return ((best - ours[:, None]) ** 2).sum(-1).reshape(count, windows, -1).swapaxes(1, 2)


def _padded(array: Any, axis: int, before: int, after: int, xp: ModuleType) -> Any:
    def blank(size: int) -> Any:
        return xp.zeros((*array.shape[:axis], size, *array.shape[axis + 1 :]), dtype=array.dtype, device=array.device)

    return xp.concatenate([blank(before), array, blank(after)], axis)


def _mean_of_three(size: int, like: Any, xp: ModuleType) -> Any:
    is_near = np.abs(np.subtract.outer(np.arange(size), np.arange(size))) <= 1
    return xp.asarray(is_near / 3, dtype=like.dtype, device=like.device)
