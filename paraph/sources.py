"""The kinds of input that the library accepts, and how each is loaded."""

import os
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph import limits
from paraph.errors import UnreadableError

type File = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
type Source = File | Image.Image | NDArray[Any]


def load(source: Source) -> bytes | Image.Image:
    """A file's bytes, or the picture itself where the caller has decoded it already."""
    if isinstance(source, Image.Image):
        return source
    if isinstance(source, np.ndarray):
        return _picture_of(source)
    content = _read(source)
    if not content:
        raise UnreadableError("The file is empty.")
    limits.BYTES.check(len(content))
    return content


def name_of(source: Source) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _read(file: File) -> bytes:
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if isinstance(file, str | os.PathLike):
        try:
            with open(file, "rb", buffering=0) as opened:
                limits.BYTES.check(os.fstat(opened.fileno()).st_size)
                return opened.readall()
        except OSError as error:
            raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    content = file.read(limits.BYTES.most + 1) if hasattr(file, "read") else None
    if not isinstance(content, bytes):
        raise TypeError(f"Expected a path, bytes, a binary file, a PIL image or an array, not {type(file).__name__}.")
    return content


def _picture_of(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_grey, is_colour = array.ndim == 2, array.ndim == 3 and array.shape[2] in (3, 4)
    if not (is_grey or is_colour) or array.size == 0 or array.dtype.kind not in "buif":
        raise UnreadableError(f"An array of {array.dtype} with the shape {array.shape} is not a picture.")
    return Image.fromarray(to_eight_bits(array))


def to_eight_bits(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Scales so that the brightest value becomes 255, since paper is white whatever range the scanner used."""
    if array.dtype == np.uint8:
        return array
    values = np.nan_to_num(array.astype(np.float32), posinf=0).clip(0, None)
    return np.asarray(np.rint(values * (255 / (values.max() or 1))), np.uint8)
