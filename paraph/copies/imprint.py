from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from paraph.arrays import Floats, Indices, Pixels
from paraph.copies import rings, sketch
from paraph.copies.alignment import AS_IT_LIES, View, turned_by, unit
from paraph.finding.thumbnails import scaled
from paraph.ink.ink import Ink
from paraph.packing import packable

WORKING_AREA_PX = 30_000
SIDE_PX = 120  # wider than a code reaches, to leave room for turning and moving
SPAN = 5.75  # standard deviations of the ink
EVENING = 0.7  # 1 would give every signature the same spread each way

# Cosines between two codes, set on the training writers.
SAME_AS_ONE, SAME_AMONG_MANY = 0.87, 0.9  # each further code is one more chance of a false flag
RINGS_WORTH_ALIGNING, RINGS_ALIKE = 0.7, 0.9
SKETCH_WORTH_ALIGNING = 0.3

MANY_CODES = 100
RING_TRIES, CODES_PER_EXTRA_TRY, SKETCH_TRIES = 4, 64, 2


@packable("imprint")
@dataclass(frozen=True, eq=False)
class Imprint:
    """Where the strokes lie, with size and position taken out. It is legible, so only its code may be kept."""

    picture: Pixels

    @classmethod
    def of(cls, ink: Ink) -> "Imprint":
        small = scaled(ink.mask, min(1, np.sqrt(WORKING_AREA_PX / ink.mask.size)))
        moments = cv2.moments(small)
        mass = moments["m00"] + 1e-6
        centre = np.array([moments["m10"], moments["m01"]]) / mass
        spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / mass
        _, variances, axes = cv2.eigen(spread + 1e-3 * np.eye(2))
        evened = np.maximum(variances, variances[0] / 200) ** EVENING
        steps = axes.T @ (np.sqrt(evened * np.sqrt(variances.prod() / evened.prod())) * axes) * SPAN / SIDE_PX
        to_small = np.column_stack([steps, centre - steps.sum(axis=1) * (SIDE_PX - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(cv2.GaussianBlur(small, (5, 5), 0.9), to_small, (SIDE_PX, SIDE_PX), flags=flags)
        return cls(picture)

    @property
    def code(self) -> bytes:
        """What is kept of it: too few numbers to draw the signature from."""
        parts = (view.codes(AS_IT_LIES) for view in (self._sketch, self._rings))
        return b"".join(np.rint(part * 127 / np.abs(part).max(initial=1e-9)).astype(np.int8) for part in parts)

    def original_among(self, codes: Sequence[bytes]) -> int | None:
        """The place of the first code that this is a copy of, whichever way up either is."""
        level = np.interp(np.log(len(codes) or 1), (0, np.log(MANY_CODES)), (SAME_AS_ONE, SAME_AMONG_MANY))
        is_same = self.likeness(codes) > level
        return int(is_same.argmax()) if is_same.any() else None

    def likeness(self, codes: Sequence[bytes]) -> Floats:
        """The cosine to each code's sketch after aligning to it, or 0 where that was not worth trying."""
        likeness = np.zeros(len(codes))
        for size in set(map(len, codes)):
            places = [place for place, code in enumerate(codes) if len(code) == size]
            table = np.frombuffer(b"".join([codes[place] for place in places]), np.int8).reshape(-1, size)
            # Codes from the time of template format 2 have no rings.
            likely, poses = self._poses_by_rings(table) if size > sketch.BYTES else self._poses_by_sketch(table)
            if len(likely):
                sketches = _unit_rows(table[likely, : sketch.BYTES])
                _, likeness[np.take(places, likely)] = self._sketch.align(poses, sketches, SAME_AS_ONE)
        return likeness

    def _poses_by_rings(self, table: Pixels) -> tuple[Indices, Floats]:
        """The rows that may be originals, and how this lies on each."""
        others = _unit_rows(table[:, sketch.BYTES :])
        likely, poses, cosines = rings.best_poses(self._rings, others, RING_TRIES + len(table) // CODES_PER_EXTRA_TRY)
        likely, poses = likely[cosines > RINGS_WORTH_ALIGNING], poses[cosines > RINGS_WORTH_ALIGNING]
        if len(likely):
            poses, cosines = self._rings.align(poses, others[likely], RINGS_ALIKE)
        best = _best(cosines, RINGS_ALIKE, SKETCH_TRIES)
        return likely[best], poses[best]

    def _poses_by_sketch(self, table: Pixels) -> tuple[Indices, Floats]:
        """Slower than by rings, and lost when the ink's middle has moved by more than a stroke's width."""
        turns, cosines = sketch.best_turns(self._sketch, _unit_rows(table))
        likely = _best(cosines, SKETCH_WORTH_ALIGNING, SKETCH_TRIES)
        return likely, turned_by(turns[likely])

    @cached_property
    def _sketch(self) -> View:
        return sketch.view_of(self.picture)

    @cached_property
    def _rings(self) -> View:
        return rings.view_of(self.picture)


def _unit_rows(table: Pixels) -> Floats:
    return unit(table.astype(np.float32))


def _best(cosines: Floats, least: float, most: int) -> Indices:
    places = np.argsort(-cosines, kind="stable")[:most]
    return places[cosines[places] > least]
