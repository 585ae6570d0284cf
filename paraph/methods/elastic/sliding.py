"""Windows that slide. The networks are trained through this same code, on PyTorch's tensors."""

from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

REACH_X, REACH_Y = 3, 2  # cells that a window may slide each way


def window_costs(questioned: Any, references: Any, xp: ModuleType = np) -> Any:
    """Each window's mean squared distance to its best place in each reference. A window is 3 x 3 cells.

    Takes (q, rows, columns, channels) and (r, rows, columns, channels); gives (q, r, rows, columns).
    """
    count, rows, columns, channels = questioned.shape
    others, wide = len(references), columns + 2 * REACH_X
    # With the norms as two more channels, one product gives |a|² - 2ab + |b|².
    ours = xp.zeros((rows, count, columns + 1, channels + 2), dtype=questioned.dtype, device=questioned.device)
    ours[:, :, :columns, :channels] = -2 * questioned.swapaxes(0, 1)
    ours[:, :, :columns, -2], ours[..., -1] = _squares(questioned, xp).swapaxes(0, 1), 1
    theirs = xp.zeros((rows + 2 * REACH_Y, wide, others, channels + 2), dtype=ours.dtype, device=ours.device)
    cells = xp.moveaxis(references, 0, 2)
    theirs[REACH_Y:-REACH_Y, REACH_X:-REACH_X, :, :channels], theirs[..., -2] = cells, 1
    theirs[REACH_Y:-REACH_Y, REACH_X:-REACH_X, :, -1] = _squares(cells, xp)
    ours, theirs = ours.reshape(rows, -1, channels + 2), theirs.reshape(len(theirs), -1, channels + 2).swapaxes(1, 2)
    bands = []
    for down in range(2 * REACH_Y + 1):
        pairs = (ours @ theirs[down : down + rows]).reshape(rows * count, -1)
        # Of a row's columns x wide distances only a band is in reach. Rereading with a stride one longer lines it up.
        skewed = pairs[:, : columns * (wide + 1) * others].reshape(rows * count, columns, -1)
        bands.append(skewed[..., : (2 * REACH_X + 1) * others])
    across = _mean_of_three(columns, ours, xp) @ xp.concatenate(bands, -1)
    windows = across.reshape(rows, -1).T @ _mean_of_three(rows, ours, xp)
    best = xp.amin(windows.reshape(count, columns, -1, others, rows), 2)
    return xp.moveaxis(best, 1, 3).clip(0)


def path_costs(questioned: Any, references: Any, xp: ModuleType = np) -> Any:
    """Each window's squared distance to the most alike window anywhere along each reference's outline.

    Takes (q, windows, channels) and (r, windows, channels); gives (q, r, windows). Two of the channels are the
    window's place, so sliding far costs more.
    """
    count, windows, channels = questioned.shape
    ours, theirs = questioned.reshape(-1, channels), references.reshape(-1, channels)
    lifted = xp.concatenate([theirs, _squares(theirs, xp)[:, None] / -2], 1)
    likeness = xp.concatenate([ours, xp.ones_like(ours[:, :1])], 1) @ lifted.T
    # Measuring the chosen pairs again keeps the gradient away from all the others.
    best = references[np.arange(len(references)), likeness.reshape(len(ours), len(references), -1).argmax(-1)]
    return _squares(best - ours[:, None], xp).reshape(count, windows, -1).swapaxes(1, 2)


def _squares(cells: Any, xp: ModuleType) -> Any:
    return xp.einsum("...c,...c->...", cells, cells)


def _mean_of_three(size: int, like: Any, xp: ModuleType) -> Any:
    return xp.asarray(_neighbours(size) / 3, dtype=like.dtype, device=like.device)


@cache
def _neighbours(size: int) -> Any:
    return np.eye(size, k=-1) + np.eye(size) + np.eye(size, k=1)
