"""What a clerk should hear at enrolment, while the signer is still there."""

from collections.abc import Sequence

import cv2
import numpy as np

from paraph.ink.ink import Ink, outline_length
from paraph.specimens import Specimen

ENOUGH_REFERENCES = 3
LEAST_INTRICACY = 20.0
LEAST_FIT = 0.0

FEW = (
    f"Fewer than {ENOUGH_REFERENCES} samples say little of how this signer varies, so more scans will go to review. "
    "Five are best."
)
SIMPLE = "The signature is too simple to protect well: it is easy to imitate. Ask for a fuller one."
VARIABLE = "The samples are too variable to protect well: they would not pass as each other. Ask for new ones."
DISPUTED = "The samples do not look like one person's, so no scan will be accepted without review. Enrol again."


def warnings_about(references: Sequence[Specimen], fits: Sequence[float], is_disputed: bool) -> list[str]:
    applies = {
        FEW: len(references) < ENOUGH_REFERENCES,
        SIMPLE: np.median([intricacy(reference.ink) for reference in references]) < LEAST_INTRICACY,
        VARIABLE: not is_disputed and bool(fits) and np.median(fits) < LEAST_FIT,
        DISPUTED: is_disputed,
    }
    return [warning for warning, does in applies.items() if does]


def intricacy(ink: Ink) -> float:
    """The outline's length in radii of gyration: 7 for a straight line, 13 for a circle."""
    moments = cv2.moments(ink.mask, binaryImage=True)
    return float(outline_length(ink.mask) / np.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]))
