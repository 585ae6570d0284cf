"""The judge's opinion as patches along the strokes, for a person to look at."""

from collections.abc import Sequence

import numpy as np

from paraph.arrays import Floats
from paraph.ink.ink import Ink
from paraph.methods.elastic.description import outline_of
from paraph.methods.elastic.outline import FULL_SCALE, STEPS
from paraph.methods.elastic.sheet import MARGIN_PX, cover_of, make_sheet
from paraph.methods.method import Patch

BAND_PX = 9  # on the sheet, outward from the stroke's edge
PATCH_STEPS, SMOOTHING_PATCHES = 12, 1.5
# A window's share of the verdict in log odds, and the deviation that it is shown as.
OPINIONS, DEVIATIONS = (-12, -3, 2), (2.2, 1.5, 0.9)


def patches_along(ink: Ink, by_member: Sequence[Floats]) -> list[Patch]:
    """A band beside the outline for each window, in the ink's pixels. It shows the mean of the members' shares."""
    from scipy.ndimage import gaussian_filter1d  # slow to import, and a verification does not need it

    outline, scale = outline_of(ink), make_sheet(cover_of(ink)).scale
    by_step = np.mean([np.repeat(one * len(one), STEPS // len(one)) for one in by_member], axis=0)
    shares = gaussian_filter1d(by_step[::PATCH_STEPS], SMOOTHING_PATCHES)
    edge = outline.places.T - (MARGIN_PX - 0.5)
    outward = gaussian_filter1d(outline.steps[1::-1].T * [-1, 1] / FULL_SCALE, 2, axis=0)
    moves = np.hypot(*np.diff(edge, axis=0).T)
    jumps = np.flatnonzero(moves > np.median(moves) + 3) + 1  # from one loop of the outline to the next
    patches = []
    for loop in np.split(np.arange(STEPS), jumps):
        windows = np.rint(loop / PATCH_STEPS).astype(int).clip(max=len(shares) - 1)
        for window in np.unique(windows):
            steps = loop[np.convolve(windows == window, [1, 1])[:-1] > 0]
            band = np.vstack([edge[steps], (edge[steps] + BAND_PX * outward[steps])[::-1]])
            patches.append(Patch(band / scale, float(np.interp(shares[window], OPINIONS, DEVIATIONS))))
    return patches
