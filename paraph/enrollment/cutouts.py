"""Signatures that are already cut out, as samples in a session file. So what a clerk approved is what is enrolled."""

import base64
import io
from codecs import BOM_UTF8
from typing import Annotated, Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from paraph import limits
from paraph.enrollment.specimens import Specimen
from paraph.errors import UnreadableError
from paraph.ink.ink import Ink
from paraph.ink.lifting import lift_ink
from paraph.pen import Trace
from paraph.results import Box

DAMAGED = "A cutout in the session is damaged."
Stroke = Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(min_length=1)]


class Cutout(BaseModel):
    file: Annotated[str, Field(max_length=255)]  # the name of the file that it was cut from
    png: str  # in Base64: the paper's grey levels, with the ink's mask as their alpha channel
    dpi: Annotated[float, Field(gt=0, lt=10**5)] | None = None
    strokes: Annotated[list[Stroke], Field(min_length=1)] | None = None  # in the picture's pixels, of a pen file

    @classmethod
    def of(cls, specimen: Specimen, file: str) -> Cutout:
        ink = specimen.ink
        Image.fromarray(np.dstack([~ink.darkness, ink.mask])).save(png := io.BytesIO(), "PNG")
        strokes = specimen.strokes and [stroke.tolist() for stroke in specimen.strokes]
        return cls(file=file, png=base64.b64encode(png.getvalue()).decode(), dpi=ink.dpi, strokes=strokes)

    def picture(self) -> Image.Image:
        """Its pixels are not decoded yet."""
        return Image.open(io.BytesIO(base64.b64decode(self.png)), formats=["PNG"])

    def specimen(self) -> Specimen | None:
        grey, alpha = map(np.asarray, self.picture().convert("LA").split())
        mask, size = np.where(alpha, 255, 0).astype(np.uint8), grey.shape[::-1]
        if lift_ink(mask) is None:
            return None
        ink = Ink(mask, ~grey, self.dpi, Box(1, 0, 0, *size))
        if self.strokes is None:
            return Specimen(ink)
        trace = Trace.of(np.clip(stroke, 0, size) for stroke in self.strokes)
        return Specimen(ink, [stroke[:, :2] for stroke in trace.strokes], is_scanned=False)


class _Sample(BaseModel):
    cutout: Cutout | None = None


class _Session(BaseModel):
    format: Literal["paraph-session"]
    samples: list[_Sample]


def cutouts_in(content: bytes) -> dict[int, Cutout]:
    """By their places among the samples. Any file but a session has none."""
    if b'"paraph-session"' not in content or b'"cutout"' not in content:
        return {}
    try:
        samples = _Session.model_validate_json(content.removeprefix(BOM_UTF8)).samples
    except ValidationError:
        raise UnreadableError(DAMAGED) from None
    return {place: sample.cutout for place, sample in enumerate(samples) if sample.cutout}


def specimens_of(cutouts: dict[int, Cutout]) -> dict[int, Specimen | None]:
    try:
        limits.PIXELS.check(sum(int(np.prod(cutout.picture().size)) for cutout in cutouts.values()))
        return {place: cutout.specimen() for place, cutout in cutouts.items()}
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise UnreadableError(DAMAGED) from None
