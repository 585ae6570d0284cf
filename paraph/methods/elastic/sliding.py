"""Windows that slide. The networks are trained through this same code, on PyTorch's tensors."""

from types import ModuleType
from typing import Any

import numpy as np


def best_matches(questioned: Any, references: Any, xp: ModuleType = np) -> tuple[Any, Any]:
    """Each window's nearest window anywhere along each reference's outline, and the squared distance to it.

    Takes (..., q, windows, channels) and (..., r, windows, channels); gives two of (..., q, r, windows). Two of the
    channels are the window's place, so sliding far costs more.
    """
    *batch, count, windows, channels = questioned.shape
    ours, theirs = questioned.reshape(*batch, -1, channels), references.reshape(*batch, -1, channels)
    # Half the squared distance is |a|²/2 - (ab - |b|²/2), so the nearest window has the largest bracket.
    likeness = ours @ theirs.mT
    likeness -= _squares(theirs, xp)[..., None, :] / 2
    likeness = likeness.reshape(*batch, count, windows, references.shape[-3], -1)
    places = likeness.argmax(-1)
    best = (np.take_along_axis if xp is np else xp.take_along_dim)(likeness, places[..., None], -1)[..., 0]
    costs = (_squares(questioned, xp)[..., None] - 2 * best).clip(0)
    return places.swapaxes(-1, -2), costs.swapaxes(-1, -2)


def _squares(windows: Any, xp: ModuleType) -> Any:
    return (windows * windows).sum(-1)
