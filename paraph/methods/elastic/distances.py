"""How far signatures lie from references, and how far the references lie from each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.arrays import Floats
from paraph.methods.elastic.description import Descriptions
from paraph.methods.elastic.views import VIEWS
from paraph.packing import packable

CLOSEST = 0.01  # nobody signs twice more alike than this, so a copy earns no more


@packable("elastic.comparison")
@dataclass(frozen=True, eq=False)
class Comparison:
    """One signature's window costs in each view. The first axis of each array counts the references."""

    costs: dict[str, Floats]

    @property
    def overall(self) -> Floats:
        """One distance for each reference."""
        return np.mean([costs.reshape(len(costs), -1).mean(axis=1) for costs in self.costs.values()], axis=0)

    def among(self, references: Sequence[int]) -> "Comparison":
        return Comparison({view: costs[references] for view, costs in self.costs.items()})

    def distances(self) -> Floats:
        """In logs, three a view. The first lets each window choose its own reference, as a signer mixes habits."""
        values = []
        for costs in self.costs.values():
            each = costs.reshape(len(costs), -1).mean(axis=1)
            values += [costs.min(axis=0).mean(), each.min(), each.mean()]
        return np.log(np.add(values, CLOSEST, dtype=float))


def compare(signature: Descriptions, references: Descriptions) -> Comparison:
    costs = {name: view.costs(signature[name], references[name])[0] for name, view in VIEWS.items()}
    # Sums depend on the order in memory, and that must be the same after a trip through the line's queue.
    return Comparison({name: np.ascontiguousarray(cost) for name, cost in costs.items()})


def compare_each_other(signatures: Sequence[Descriptions]) -> list[Comparison]:
    joined = Descriptions.join(signatures)
    return [compare(signature, joined) for signature in signatures]


def usual_distances(each_other: Sequence[Comparison], references: Sequence[int]) -> Floats | None:
    """The pairwise learning: each reference's distances from the rest, averaged. One reference gives none."""
    if len(references) < 2:
        return None
    left_out = [each_other[one].among([other for other in references if other != one]) for one in references]
    return np.mean([comparison.distances() for comparison in left_out], axis=0)


def features_of(comparison: Comparison, usual: Floats | None) -> Floats:
    """The fewer the references, the less their spread says, so each value comes again times their scarcity."""
    distances, scarcity = comparison.distances(), 1 / len(comparison.costs["shape"])
    spread = np.zeros(len(distances) + 1) if usual is None else np.append(usual, 1)
    return np.concatenate([distances, spread, scarcity * distances, scarcity * spread, [scarcity]])
