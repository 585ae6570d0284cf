"""Names for the kinds of array that the engine passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's type stubs return arrays of any dtype, so these aliases document the intent and do not enforce it.
Pixels: TypeAlias = NDArray[Any]  # uint8, of shape (height, width)
Floats: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[Any]
