"""Documents that need several signers, each with a signature of their own."""

from collections.abc import Sequence

import numpy as np

from paraph.results import Decision, Result

STANDING = {Decision.ACCEPT: 1e6, Decision.REVIEW: 1e3, Decision.REJECT: 0}


def pair_up(results: Sequence[Sequence[Result]], need: int) -> list[tuple[int, int]]:
    """Takes each signer's result for each signature. Gives up to `need` (signer, signature) pairs, the best first."""
    worth = np.array([[STANDING[result.decision] + (result.score or 0) for result in row] for row in results])
    if worth.size == 0:
        return []
    if len(results) == 1:  # as in the library, and without the wait for SciPy
        return [(0, int(np.argmax([result.score or 0 for result in results[0]])))]
    from scipy.optimize import linear_sum_assignment

    pairs = np.column_stack(linear_sum_assignment(worth, maximize=True)).tolist()
    return sorted(map(tuple, pairs), key=lambda pair: -worth[pair])[:need]
