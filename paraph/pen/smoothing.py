"""Turns a pad's raw samples into a smooth path, by a low-pass filter and splines (steps 2 and 3 of Zimmer and Ling)."""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace
from paraph.units import PX_PER_MM

LOW_PASS_SIGMA_PX = 0.12 * PX_PER_MM
LOW_PASS_REACH = 6  # the filter's radius, in samples
SPEED_REACH = 2  # the radius over which speed is measured, in samples
SKELETON_STEP_PX = 2.0

# A signature's radius is the root-mean-square distance of its path from its centre.
USUAL_RADIUS_MM = 13.0
BELIEVABLE_RADIUS_MM = (2.0, 60.0)
WIDEST_MM = 400.0
LONGEST_PATH_MM = 20_000.0


class Skeleton(NamedTuple):
    """The smoothed path, with evenly spaced points.

    Each stroke has the shape (points, 4): x and y in pixels at 300 dpi, then pressure and speed on an arbitrary scale.
    """

    strokes: list[Floats]
    is_true_size: bool  # False if the pad's unit was unknown, so that the signature was scaled to a typical size


def trace_skeleton(trace: Trace) -> Skeleton | None:
    """Scales, smooths and resamples a trace. Returns None if the pen never moved."""
    radius = _radius(trace.strokes)
    if radius == 0:
        return None
    unit = trace.mm_per_unit or 0.0
    is_true_size = BELIEVABLE_RADIUS_MM[0] <= radius * unit <= BELIEVABLE_RADIUS_MM[1]
    px_per_unit = PX_PER_MM * (unit if is_true_size else USUAL_RADIUS_MM / radius)
    corner = np.concatenate(trace.strokes).min(axis=0) * (1, 1, 0)
    strokes = [(stroke - corner) * (px_per_unit, px_per_unit, 1) for stroke in trace.strokes]
    if max(stroke[:, :2].max() for stroke in strokes) > WIDEST_MM * PX_PER_MM:
        raise UnreadableError("The pen data has points far away from the rest of the signature.")
    if sum(distance_along(stroke)[-1] for stroke in strokes) > LONGEST_PATH_MM * PX_PER_MM:
        raise UnreadableError(f"The pen travels more than {LONGEST_PATH_MM / 1000:.0f} m, which no signature does.")
    return Skeleton([resample(low_pass(_with_speed(stroke))) for stroke in strokes], is_true_size)


def distance_along(stroke: Floats) -> Floats:
    """The arc length from the stroke's start to each of its points. Shape (points,)."""
    return np.concatenate([[0], np.hypot(*np.diff(stroke[:, :2], axis=0).T).cumsum()])


def low_pass(stroke: Floats, sigma_px: float = LOW_PASS_SIGMA_PX) -> Floats:
    """A Gaussian filter over arc length. Unlike a filter over time, it gives the same result at any sampling rate."""
    along = distance_along(stroke)
    near = np.arange(len(stroke))[:, None] + np.arange(-LOW_PASS_REACH, LOW_PASS_REACH + 1)
    near = near.clip(0, len(stroke) - 1)
    weights = np.exp(-0.5 * ((along[near] - along[:, None]) / sigma_px) ** 2)
    return np.einsum("nk,nkc->nc", weights, stroke[near]) / weights.sum(axis=1, keepdims=True)


def resample(stroke: Floats) -> Floats:
    """Evenly spaced points on a spline through the samples."""
    stroke = stroke[np.diff(distance_along(stroke), prepend=-1) > 1e-3]
    if len(stroke) < 2:
        return stroke
    along = distance_along(stroke)
    # Each tangent comes from the two neighbours alone, because a global spline overshoots where the pen turns back.
    spline = CubicHermiteSpline(along, stroke, np.gradient(stroke, along, axis=0))
    points = spline(np.linspace(0, along[-1], max(2, round(along[-1] / SKELETON_STEP_PX) + 1)))
    points[:, 2:] = points[:, 2:].clip(0, None)
    return points


def _with_speed(stroke: Floats) -> Floats:
    """Appends a column for speed. Pads sample at a constant rate, so it is the distance between samples."""
    along, samples = distance_along(stroke), np.arange(len(stroke))
    before, after = (samples - SPEED_REACH).clip(min=0), (samples + SPEED_REACH).clip(max=len(stroke) - 1)
    return np.column_stack([stroke, (along[after] - along[before]) / np.maximum(after - before, 1)])


def _radius(strokes: tuple[Floats, ...]) -> float:
    """The path's radius of gyration. It is weighted by arc length, since a resting pen produces many samples."""
    if not any(distance_along(stroke)[-1] for stroke in strokes):
        return 0.0
    starts = np.concatenate([stroke[:-1, :2] for stroke in strokes])
    steps = np.concatenate([np.diff(stroke[:, :2], axis=0) for stroke in strokes])
    lengths, middles = np.hypot(*steps.T), starts + steps / 2
    offsets = middles - np.average(middles, axis=0, weights=lengths)
    return float(np.sqrt(np.average((offsets**2).sum(axis=1) + lengths**2 / 12, weights=lengths)))
