"""ISO/IEC 19794-7:2007 in its full format, bare or inside a wrapper. Numbers are big-endian."""

import io
import os

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import ConfigurationError, UnreadableError
from paraph.pen import way_up
from paraph.pen.trace import Trace, split_at_lifts

MAGIC, VERSION = b"SDI\0", b" 10\0"
LONGEST_WRAPPER = 512
CHANNELS = ("X", "Y", "Z", "VX", "VY", "AX", "AY", "T", "DT", "F", "S", "TX", "TY", "AZ", "EL", "R")
HAS_SCALE, HAS_STATISTICS, IS_CONSTANT = 0x80, 0x78, 0x04
Y_AXIS_VARIABLE = "PARAPH_ISO_Y_AXIS"


def recognises(content: bytes) -> bool:
    return MAGIC in content[:LONGEST_WRAPPER]


def read(content: bytes) -> list[Trace]:
    record = io.BytesIO(content[content.index(MAGIC) + len(MAGIC) :])
    if record.read(len(VERSION)) != VERSION:
        raise UnreadableError("Of ISO 19794-7 only the full format of 2007 (version 1.0) is read.")
    scales = _sampled_channels(record)
    if not {"X", "Y"} <= scales.keys():
        raise UnreadableError("The ISO 19794-7 record has no X and Y channels.")
    _take(record, 2)  # a reserved byte, and a flag for extended data
    limits.PEN_POINTS.check(count := int.from_bytes(_take(record, 3)))
    layout = np.dtype([(name, "u1" if name == "S" else ">u2") for name in scales])
    samples = np.frombuffer(_take(record, count * layout.itemsize), layout)
    is_metric = bool(scales["X"] and scales["Y"])
    across, down = (samples[axis] * (1000 / scales[axis] if is_metric else 1.0) for axis in "XY")
    force = samples["F"] if "F" in scales and samples["F"].any() else np.ones(count)
    strokes = split_at_lifts(np.column_stack([across, down, force]), (samples["S"] if "S" in scales else force) > 0)
    flip = (1, 1 if _y_grows_down(strokes) else -1, 1)
    return [Trace.of((stroke * flip for stroke in strokes), 1.0 if is_metric else None)]


def _sampled_channels(record: io.BytesIO) -> dict[str, float]:
    """Maps each channel that the samples contain to its scale in counts per unit, or to 0 if it has none."""
    included, scales = int.from_bytes(_take(record, 2)), {}
    for name in (name for place, name in enumerate(CHANNELS) if included & 0x8000 >> place):
        [flags], scale = _take(record, 1), 0.0
        if flags & HAS_SCALE:
            exponent, fraction = divmod(int.from_bytes(_take(record, 2)), 2048)
            scale = (1 + fraction / 2048) * 2.0 ** (exponent - 16)
        _take(record, 2 * (flags & HAS_STATISTICS).bit_count())
        if not flags & IS_CONSTANT:
            scales[name] = scale
    return scales


def _take(record: io.BytesIO, size: int) -> bytes:
    if len(taken := record.read(size)) < size:
        raise UnreadableError("The ISO 19794-7 record is cut short.")
    return taken


def _y_grows_down(strokes: list[Floats]) -> bool:
    """The standard has y growing upward, but some pads write it downward. Only the handwriting can tell which."""
    if axis := os.environ.get(Y_AXIS_VARIABLE):
        if axis not in ("up", "down"):
            raise ConfigurationError(f"{Y_AXIS_VARIABLE} must be up or down, not {axis!r}.")
        return axis == "down"
    if not any(np.ptp(stroke[:, :2], axis=0).any() for stroke in strokes):  # nothing was written
        return True
    if (grows_down := way_up.y_grows_down(strokes)) is None:
        raise UnreadableError(
            "The ISO 19794-7 record does not say whether y grows up or down, and this handwriting leaves it unsure. "
            f"Set {Y_AXIS_VARIABLE} once for your pad: to up if it follows the standard, or else to down."
        )
    return grows_down
