"""A signature's normalised picture, the code that is stored for it, and the search for its original among codes."""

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
SIDE_PX = 120  # wider than the area that a code samples, to leave room for rotation and shift
SPAN = 5.75  # the picture's side, in standard deviations of the ink
EVENING = 0.7  # the degree of whitening: 1 would give every signature the same variance along both axes

# Thresholds on the cosine similarity of two codes, chosen on the training writers.
SAME_AS_ONE, SAME_AMONG_MANY = 0.87, 0.9  # stricter among many codes, as each may give a false match
RINGS_WORTH_ALIGNING, RINGS_ALIKE = 0.7, 0.9
SKETCH_WORTH_ALIGNING = 0.3

MANY_CODES = 100
RING_TRIES, CODES_PER_EXTRA_TRY, SKETCH_TRIES = 4, 64, 2


@packable("imprint")
@dataclass(frozen=True, eq=False)
class Imprint:
    """A signature's picture, normalised for size and position. It is legible, so only its `code` may be stored."""

    picture: Pixels

    @classmethod
    def of(cls, ink: Ink) -> Imprint:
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
        """The only part that is stored. It has too few numbers for the signature to be reconstructed from it."""
        parts = (view.codes(AS_IT_LIES) for view in (self._sketch, self._rings))
        return b"".join(np.rint(part * 127 / np.abs(part).max(initial=1e-9)).astype(np.int8) for part in parts)

    def original_among(self, codes: Sequence[bytes]) -> int | None:
        """The index of the first code that this signature is a copy of, at any rotation. None if there is none."""
        level = np.interp(np.log(len(codes) or 1), (0, np.log(MANY_CODES)), (SAME_AS_ONE, SAME_AMONG_MANY))
        is_same = self.likeness(codes) > level
        return int(is_same.argmax()) if is_same.any() else None

    def likeness(self, codes: Sequence[bytes]) -> Floats:
        """The cosine similarity to each code's sketch after alignment. Shape (codes,).

        It is 0 for the codes that the coarse search has ruled out.
        """
        likeness = np.zeros(len(codes))
        for size in set(map(len, codes)):
            places = [place for place, code in enumerate(codes) if len(code) == size]
            table = np.frombuffer(b"".join([codes[place] for place in places]), np.int8).reshape(-1, size)
            # Codes that were stored with template format 2 have only the sketch, and no rings.
            likely, poses = self._poses_by_rings(table) if size > sketch.BYTES else self._poses_by_sketch(table)
            if len(likely):
                sketches = _unit_rows(table[likely, : sketch.BYTES])
                _, likeness[np.take(places, likely)] = self._sketch.align(poses, sketches, SAME_AS_ONE)
        return likeness

    def _poses_by_rings(self, table: Pixels) -> tuple[Indices, Floats]:
        """The coarse search. Returns the indices of the rows that may be originals, and a pose for each."""
        others = _unit_rows(table[:, sketch.BYTES :])
        likely, poses, cosines = rings.best_poses(self._rings, others, RING_TRIES + len(table) // CODES_PER_EXTRA_TRY)
        likely, poses = likely[cosines > RINGS_WORTH_ALIGNING], poses[cosines > RINGS_WORTH_ALIGNING]
        if len(likely):
            poses, cosines = self._rings.align(poses, others[likely], RINGS_ALIKE)
        best = _best(cosines, RINGS_ALIKE, SKETCH_TRIES)
        return likely[best], poses[best]

    def _poses_by_sketch(self, table: Pixels) -> tuple[Indices, Floats]:
        """The coarse search for codes without rings.

        It is slower, and misses copies whose centroid has moved by more than a stroke's width.
        """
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
