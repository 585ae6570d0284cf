"""The pictures that the networks see. Size, position and the pen's shade are gone from them."""

import cv2
import numpy as np

from paraph.arrays import Floats, Pixels

SHEET_AREA_PX = 56_000
SHEET_SPAN = (4.2, 4.6)  # standard deviations of the ink, across and down
SHEET_LONGEST_PX = 1024

FRAME_SIZE = (288, 144)
FRAME_SPAN = (4.6, 5.2)
EQUALISATION = 0.5  # 0 scales evenly; 1 gives every column and row the same amount of ink
DENSITY_BINS = 128
DENSITY_REACH = 0.75  # frames, each way from the centre
DENSITY_BORDERS = np.linspace(-DENSITY_REACH, DENSITY_REACH, DENSITY_BINS + 1)
DENSITY_KERNEL = cv2.getGaussianKernel(31, 5).ravel()


def make_sheet(mask: Pixels) -> Pixels:
    """The ink at its true proportions, scaled so that every signature covers the same area."""
    spans = [
        max(_moments(profile)[1], 1) * span for profile, span in zip(_edge_profiles(mask), SHEET_SPAN, strict=True)
    ]
    scale = min(np.sqrt(SHEET_AREA_PX / np.prod(spans)), SHEET_LONGEST_PX / max(mask.shape))
    # Halving is exact and fast, unlike area averaging by an arbitrary factor.
    while scale < 0.5 and min(mask.shape) > 2:
        mask, scale = cv2.pyrDown(mask), 2 * scale
    size = [max(1, round(side * scale)) for side in mask.shape[::-1]]
    return cv2.resize(cv2.GaussianBlur(mask, (3, 3), 0.45 / min(scale, 1)), size, interpolation=cv2.INTER_LINEAR)


def frame_axes(sheet: Pixels) -> tuple[Floats, Floats]:
    """The sheet's x for each column of the frame, and its y for each row. Crowded parts get more room."""
    across, down = map(_equalised_axis, _edge_profiles(sheet), FRAME_SPAN, FRAME_SIZE)
    return across, down


def make_frame(sheet: Pixels, axes: tuple[Floats, Floats]) -> Floats:
    """The sheet stretched to a fixed size, so that the same stroke of two signatures falls in about one place."""
    blur_x, blur_y = (0.4 * (axis[-1] - axis[0]) / len(axis) for axis in axes)
    smooth = cv2.GaussianBlur(sheet, (5, 5), sigmaX=blur_x, sigmaY=blur_y)
    columns, rows = axes[0][None].repeat(len(axes[1]), 0), axes[1][:, None].repeat(len(axes[0]), 1)
    return cv2.remap(smooth, columns, rows, cv2.INTER_LINEAR).astype(np.float32) / 255


def _edge_profiles(ink: Pixels) -> tuple[Floats, Floats]:
    """Edges in each column and row. Unlike the ink's area, they do not grow with the pen's width."""
    edges = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8), borderValue=0)
    across, down = (cv2.reduce(edges, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel() + 1e-6 for axis in (0, 1))
    return across, down


def _moments(profile: Floats) -> tuple[float, float]:
    places, total = np.arange(len(profile)), profile.sum()
    mean = places @ profile / total
    return mean, np.sqrt((places - mean) ** 2 @ profile / total)


def _equalised_axis(profile: Floats, span: float, size: int) -> Floats:
    mean, deviation = _moments(profile)
    borders = mean + DENSITY_BORDERS * span * max(deviation, 1)
    ink = np.diff(np.interp(borders, np.arange(len(profile)) + 0.5, profile.cumsum(), left=0)) / profile.sum()
    room = EQUALISATION * np.convolve(ink, DENSITY_KERNEL, "same")
    room += (1 - EQUALISATION) * 2 * DENSITY_REACH / DENSITY_BINS
    reached = np.concatenate([[0], room.cumsum()]) - room.sum() / 2
    wanted = ((np.arange(size) + 0.5) / size - 0.5) * (1 + 0.1 * EQUALISATION)
    return np.asarray(np.interp(wanted, reached, borders), np.float32)
