"""Names for the kinds of array that the engine passes around."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's type stubs return arrays of any dtype, so these aliases document the intent and do not enforce it.
type Pixels = NDArray[Any]  # uint8, of shape (height, width)
type Floats = NDArray[Any]
type Indices = NDArray[Any]
