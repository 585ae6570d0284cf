"""Serialises templates and the messages between steps, as msgpack with NumPy arrays and registered dataclasses."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import msgpack
import numpy as np

ARRAY, RECORD = 1, 2

_types: dict[str, type] = {}
_names: dict[type, str] = {}


def packable[Record](name: str) -> Callable[[type[Record]], type[Record]]:
    """Registers a dataclass for packing. If it is part of a template, `name` and its fields are a stored format."""

    def register(record: type[Record]) -> type[Record]:
        _types[name], _names[record] = record, name
        return record

    return register


def pack(value: object) -> bytes:
    return bytes(msgpack.packb(value, default=_encode))


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, ext_hook=_decode)


def _encode(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return msgpack.ExtType(ARRAY, pack([value.dtype.str, value.shape, value.tobytes()]))
    values = {field.name: getattr(value, field.name) for field in fields(value)}
    return msgpack.ExtType(RECORD, pack([_names[type(value)], values]))


def _decode(code: int, packed: bytes) -> object:
    if code == ARRAY:
        dtype, shape, content = unpack(packed)
        return np.frombuffer(content, dtype).reshape(shape)
    name, values = unpack(packed)
    return _types[name](**values)
