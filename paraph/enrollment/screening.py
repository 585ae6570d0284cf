"""Tells how well the samples of an enrolment fit each other. It uses `elastic`, whatever the template's method."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import thresholds_for
from paraph.enrollment.specimens import Specimen, are_from_tablet
from paraph.methods.elastic.description import describe
from paraph.methods.elastic.distances import compare_each_other, features_of, usual_distances

METHOD = "elastic"
# Against one other sample alone, about 1 genuine signature in 80 scores under this, and 19 strangers in 20.
STRANGER_SCORE = -1.15
# Distances, as shares of the usual one between two signing acts.
SAME_ACT, SAME_FILE = 0.5, 0.02
TYPICAL_DISTANCE = 0.15


class Screening:
    """Samples are named by their places in the list."""

    def __init__(self, specimens: Sequence[Specimen]) -> None:
        self._specimens = specimens
        self._each_other = compare_each_other([describe(specimen.ink) for specimen in specimens])
        self._distances = np.array([comparison.overall for comparison in self._each_other])

    def fit(self, sample: int, references: Sequence[int]) -> float:
        """The score that the sample would get as a scan."""
        features = features_of(
            self._each_other[sample].among(references), usual_distances(self._each_other, references)
        )
        return float(shipped_scorer(METHOD).score(features[None], len(references), self._from_tablet(references))[0])

    def would_be_accepted(self, sample: int, references: Sequence[int]) -> bool:
        return (
            self.fit(sample, references) > thresholds_for(METHOD, len(references), self._from_tablet(references)).accept
        )

    def original_of(self, sample: int, earlier: Sequence[int]) -> int | None:
        return next((one for one in earlier if self._distances[sample, one] < SAME_FILE * TYPICAL_DISTANCE), None)

    def majority(self, samples: Sequence[int]) -> list[int] | None:
        """Those by one hand, if they are more than half."""
        pairs = [features_of(self._each_other[one].among([other]), None) for one in samples for other in samples]
        scores = shipped_scorer(METHOD).score(np.array(pairs), 1, False).reshape(len(samples), -1)
        _, hands = connected_components((scores + scores.T) / 2 > STRANGER_SCORE, directed=False)
        most = [sample for sample, hand in zip(samples, hands, strict=True) if hand == np.bincount(hands).argmax()]
        return most if 2 * len(most) > len(samples) else None

    def scans_of_traces(self, samples: Sequence[int]) -> dict[int, int]:
        """Pairs each trace with the scan of the same signing act, which is far nearer to it than any other sample."""
        distances = {pair: self._distances[pair] for pair in combinations(samples, 2)}
        usual = float(np.median([*distances.values()])) if len(samples) > 2 else TYPICAL_DISTANCE
        scan_of: dict[int, int] = {}
        for pair in sorted(distances, key=distances.__getitem__):
            trace, scan = sorted(pair, key=lambda sample: self._specimens[sample].is_scanned)
            is_mixed = self._specimens[scan].is_scanned and not self._specimens[trace].is_scanned
            if (
                is_mixed
                and distances[pair] < SAME_ACT * usual
                and trace not in scan_of
                and scan not in scan_of.values()
            ):
                scan_of[trace] = scan
        return scan_of

    def _from_tablet(self, references: Sequence[int]) -> bool:
        return are_from_tablet([self._specimens[one] for one in references])
