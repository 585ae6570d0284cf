"""Names for the kinds of array that the engine passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs return arrays of any type, so these name the intent and not the dtype.
Pixels: TypeAlias = NDArray[Any]  # uint8, height x width
Floats: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[Any]
