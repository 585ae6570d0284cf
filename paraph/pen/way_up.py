"""Infers from the handwriting whether y grows downward or upward.

The cues include that people press harder on downstrokes, and draw most loops counterclockwise.
"""

from collections.abc import Sequence

import numpy as np

from paraph.arrays import Floats

# The weights of two logistic regressions, of shape (2, 16), from `python -m benchmarks.way_up`. The first is fitted to
# real handwriting, and the second also to copies of it that are slanted to the left. Each one alone is confidently
# wrong about some writers.
WEIGHTS = np.array(
    [
        [9.2, -4.5, -9.7, -5.7, 3.4, -1.8, 9.7, 12.3, 24.5, 14.4, -5.9, 3.2, 14.2, -1.9, -5.7, 3.0],
        [14.3, 1.0, -5.2, -5.7, -2.4, -5.6, 4.7, 7.9, 25.3, -10.6, -5.7, 3.4, 18.0, -1.4, -6.3, 5.4],
    ]
)
SURE_LOG_ODDS = 4.0
TINY = 1e-9


def y_grows_down(strokes: Sequence[Floats]) -> bool | None:
    """None unless both regressions are confident and agree. Also None without pressure, where they err too often."""
    if not np.ptp(np.concatenate(strokes)[:, 2]):
        return None
    return verdict_of(WEIGHTS @ cues_in(strokes))


def verdict_of(log_odds: Floats) -> bool | None:
    return True if log_odds.min() > SURE_LOG_ODDS else False if log_odds.max() < -SURE_LOG_ODDS else None


def cues_in(strokes: Sequence[Floats]) -> Floats:
    """The regressions' features, of shape (16,), from strokes of shape (points, 3).

    Each changes its sign when y does.
    """
    steps = np.concatenate([np.diff(stroke[:, :2], axis=0) for stroke in strokes]) @ (1, 1j)
    x, y, pressure = np.concatenate([(stroke[1:] + stroke[:-1]) / 2 for stroke in strokes]).T
    lengths = np.abs(steps) + TINY
    shares, directions = lengths / lengths.sum(), steps / lengths
    across = _standardised(x, shares)
    depth = _standardised(y - across * (shares @ (across * y)), shares)  # the distance from the fitted line of writing
    harmonics = directions ** np.arange(1, 7)[:, None]
    pressing, lingering = shares * (pressure / (shares @ pressure + TINY) - 1), 1 / len(shares) - shares
    turns = (directions[1:] * directions[:-1].conj()).imag * np.minimum(lengths[1:], lengths[:-1])
    turns /= np.abs(turns).sum() + TINY
    return np.hstack(
        [
            harmonics.imag @ shares,
            harmonics[:2].imag @ lingering,
            harmonics[:2].imag @ pressing,
            harmonics[:2].real @ (shares * depth),
            pressing @ depth,
            np.tanh(shares @ depth**3),
            turns.sum(),
            turns @ directions[1:].real,
        ]
    )


def _standardised(values: Floats, shares: Floats) -> Floats:
    centred = values - shares @ values
    return centred / np.sqrt(shares @ centred**2 + TINY)
