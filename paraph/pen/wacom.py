"""Wacom's Universal Ink Model 3.0 and 3.1: protocol buffers in a RIFF file. Only the strokes' splines are read.

Wacom's own library needs protobuf 3, which cannot be installed beside onnx.
"""

from functools import cache
from typing import Any

import numpy as np

from paraph import limits
from paraph.arrays import Floats
from paraph.errors import UnreadableError
from paraph.pen.trace import Trace
from paraph.units import MM_PER_INCH

MM_PER_UNIT = MM_PER_INCH / 96
RIFF_HEADER_BYTES = 12
DESCRIPTION_BYTES, COMPRESSION_BYTE = 8, 4  # in version 3.1 the HEAD chunk describes each later chunk
PRECISION_BITS = 0xF
# The fields that are needed of each message, with their numbers and types. A type in brackets is a repeated field.
SCHEMA = {
    "Object30": {"ink": (2, "Ink30")},
    "Ink30": {"strokes": (1, "[Stroke30]")},
    "Stroke30": {"x": (4, "[float]"), "y": (5, "[float]")},
    "Ink31": {"strokes": (1, "[Stroke31]")},
    "Stroke31": {"precisions": (2, "sint32"), "plain": (5, "Spline"), "steps": (6, "Steps")},
    "Spline": {"x": (1, "[float]"), "y": (2, "[float]")},
    "Steps": {"x": (1, "[sint32]"), "y": (2, "[sint32]")},
}


def recognises(content: bytes) -> bool:
    return content[:4] == b"RIFF" and content[8:12] == b"UINK"


def read(content: bytes) -> list[Trace]:
    from google.protobuf.message import DecodeError

    chunks = _chunks(content)
    head = chunks.get(b"HEAD", b"")
    try:
        if head.startswith(b"\3\0"):
            strokes, points_of = _message("Object30").FromString(chunks[b"DATA"]).ink.strokes, _points
        elif head.startswith(b"\3\1"):
            if head[4 + (list(chunks).index(b"INKD") - 1) * DESCRIPTION_BYTES + COMPRESSION_BYTE]:
                raise UnreadableError("The UIM file is compressed. Save it without compression.")
            strokes, points_of = _message("Ink31").FromString(chunks[b"INKD"]).strokes, _points_31
        else:
            raise UnreadableError("Of Wacom's UIM only the versions 3.0 and 3.1 are read.")
        limits.PEN_STROKES.check(len(strokes))
        return [Trace.of(map(points_of, strokes), MM_PER_UNIT)]
    except DecodeError, LookupError, ValueError:
        raise UnreadableError("The UIM file is damaged, or holds no ink.") from None


def _chunks(content: bytes) -> dict[bytes, bytes]:
    chunks, start = {}, RIFF_HEADER_BYTES
    while start + 8 <= len(content):
        size = int.from_bytes(content[start + 4 : start + 8], "little")
        if start + 8 + size > len(content):
            raise UnreadableError("The UIM file is cut short.")
        chunks[content[start : start + 4]] = content[start + 8 : start + 8 + size]
        start += 8 + size + size % 2
    return chunks


def _points(spline: Any, /) -> Floats:
    limits.PEN_POINTS.check(len(spline.x))
    return np.array([spline.x, spline.y], float).T


def _points_31(stroke: Any, /) -> Floats:
    if stroke.HasField("steps"):
        return _points(stroke.steps).cumsum(axis=0) / 10 ** (stroke.precisions & PRECISION_BITS)
    return _points(stroke.plain)


@cache
def _message(name: str) -> Any:
    from google.protobuf import descriptor_pb2, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="ink.proto", package="ink", syntax="proto3")
    for message_name, fields in SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for field, (number, spelling) in fields.items():
            kind, label = spelling.strip("[]"), "LABEL_REPEATED" if "[" in spelling else "LABEL_OPTIONAL"
            typed = {"type_name": f".ink.{kind}"} if kind in SCHEMA else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=field, number=number, label=label, **typed)
    return message_factory.GetMessages([file])[f"ink.{name}"]
