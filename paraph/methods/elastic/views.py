"""The two views of a signature. Each has a network of its name, which gives descriptors for its windows."""

from collections.abc import Callable
from dataclasses import dataclass

from paraph.arrays import Floats, Pixels
from paraph.methods.elastic.frames import make_frame
from paraph.methods.elastic.outline import trace_outline
from paraph.methods.elastic.sliding import path_costs, window_costs


@dataclass(frozen=True)
class View:
    picture: Callable[[Pixels, tuple[Floats, Floats]], Floats]  # the network's input, from a sheet and its frame's axes
    costs: Callable[[Floats, Floats], Floats]


VIEWS = {
    "shape": View(lambda sheet, axes: make_frame(sheet, axes)[None], window_costs),
    "hand": View(lambda sheet, axes: trace_outline(sheet, axes)[:, None], path_costs),
}
