"""Windows that slide. The networks are trained through this same code, on PyTorch's tensors."""

from types import ModuleType
from typing import Any

import numpy as np


def keys_of(windows: Any, xp: ModuleType = np) -> Any:
    """From references (..., r, windows, channels) to what `best_matches` searches: one more channel holds |b|²."""
    return xp.concatenate([-2 * windows, _squares(windows)], -1)


def best_matches(questioned: Any, keys: Any, xp: ModuleType = np) -> tuple[Any, Any]:
    """Each window's nearest window anywhere along each reference's outline, and the squared distance to it.

    Takes the windows (..., n, channels) and the keys of r references, and gives two arrays of (..., r, n). Two of the
    channels are the window's place, so sliding far costs more.
    """
    # The squared distance is |a|² - 2ab + |b|². One matrix product gives the last two terms for every pair.
    squares = _squares(questioned)
    partial = xp.concatenate([questioned, xp.ones_like(squares)], -1)[..., None, :, :] @ keys.mT
    places = partial.argmin(-1)
    least = (np.take_along_axis if xp is np else xp.take_along_dim)(partial, places[..., None], -1)[..., 0]
    return places, (least + squares.mT).clip(0)


def _squares(windows: Any) -> Any:
    return (windows[..., None, :] @ windows[..., None])[..., 0]
