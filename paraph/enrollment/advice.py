"""Warnings for the clerk at enrolment, while the signer is still there to sign again."""

from collections.abc import Sequence

import cv2
import numpy as np

from paraph.enrollment.specimens import Specimen
from paraph.ink.ink import Ink
from paraph.ink.quality import Flaw
from paraph.methods.elastic.sheet import make_sheet

ENOUGH_REFERENCES = 3
FEWEST_BENDS = 50
BEND_TOLERANCE_PX = 4.7
LEAST_FIT = 0.0

FEW = (
    f"Fewer than {ENOUGH_REFERENCES} samples say little of how this signer varies, so more scans will go to review. "
    "Five are best."
)
SIMPLE = "The signature is too simple to protect well: it is easy to imitate. Ask for a fuller one."
VARIABLE = "The samples are too variable to protect well: they would not pass as each other. Ask for new ones."
POOR = "The samples are {}, so more scans will go to review. Scan at 200 dpi or more, and sign with a fine pen."
DISPUTED = "The samples do not look like one person's, so no scan will be accepted without review. Start afresh."


def warnings_about(
    references: Sequence[Specimen], fits: Sequence[float], is_disputed: bool, flaw: Flaw | None
) -> list[str]:
    applies = {
        POOR.format(flaw): flaw is not None,
        FEW: len(references) < ENOUGH_REFERENCES,
        SIMPLE: np.median([bends(reference.ink) for reference in references]) < FEWEST_BENDS,
        VARIABLE: not is_disputed and bool(fits) and np.median(fits) < LEAST_FIT,
        DISPUTED: is_disputed,
    }
    return [warning for warning, does in applies.items() if does]


def bends(ink: Ink) -> int:
    """Measures complexity as the corners of a polygon that follows the contour: 6 for a tick, over 100 for a name."""
    mask = cv2.threshold(make_sheet(ink.mask).cover, 100, 255, cv2.THRESH_BINARY)[1]
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return sum(len(cv2.approxPolyDP(outline, BEND_TOLERANCE_PX, closed=True)) for outline in outlines)
