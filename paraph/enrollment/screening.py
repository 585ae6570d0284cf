"""Tells how well the samples of an enrolment fit each other. It uses `elastic`, whatever the template's method."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import thresholds_for
from paraph.copies import Imprint
from paraph.enrollment.specimens import Specimen, are_from_tablet
from paraph.methods.elastic.comparison import TYPICAL_DISTANCE
from paraph.methods.elastic.description import outline_of
from paraph.methods.elastic.pairwise import EachOther
from paraph.methods.elastic.panel import features_of

METHOD = "elastic"
# Compared with a single other sample, about 1 in 50 genuine signatures scores below this, and 98 in 100 strangers' do.
STRANGER_SCORE = -0.9
CLEAREST_SCORE = 10
# Thresholds on the distance between two samples, as shares of the typical distance between two signing acts.
MAYBE_RESCANNED, SAME_ACT, SAME_FILE = 0.9, 0.7, 0.02


class Screening:
    """Compares every sample with every other once. Its methods refer to a sample by its index in `specimens`."""

    def __init__(self, specimens: Sequence[Specimen]) -> None:
        self._specimens = specimens
        self._each_other = EachOther([outline_of(specimen.ink) for specimen in specimens])
        one_way = self._each_other.members[0].distances
        self._distances = (one_way + one_way.T) / 2
        self._pair_scores: dict[tuple[int, int], float] = {}

    def fit(self, sample: int, references: Sequence[int]) -> float:
        """The score that the sample would get if it were verified against these references."""
        features = features_of(self._each_other.cases(sample, references))
        return float(shipped_scorer(METHOD).score(features[None], len(references), self._from_tablet(references))[0])

    def would_be_accepted(self, sample: int, references: Sequence[int]) -> bool:
        return (
            self.fit(sample, references) > thresholds_for(METHOD, len(references), self._from_tablet(references)).accept
        )

    def original_of(self, sample: int, earlier: Sequence[int]) -> int | None:
        """The first of `earlier` that is the same file, or another scan of the same signing act.

        None if there is none.
        """
        return next((one for one in earlier if self._is_repeated(sample, one)), None)

    def majority(self, samples: Sequence[int]) -> list[int] | None:
        """Clusters the samples by hand, and returns the largest cluster.

        None unless that holds more than half of them.
        """
        if len(samples) == 1:
            return list(samples)
        # Agglomerative clustering. With average linkage, one sample that resembles two hands does not merge them.
        gaps = [CLEAREST_SCORE - self._pair_score(*sorted(pair)) for pair in combinations(samples, 2)]
        hands = fcluster(linkage(np.clip(gaps, 0, None), "average"), CLEAREST_SCORE - STRANGER_SCORE, "distance")
        most = [sample for sample, hand in zip(samples, hands, strict=True) if hand == np.bincount(hands).argmax()]
        return most if 2 * len(most) > len(samples) else None

    def scans_of_traces(self, samples: Sequence[int]) -> dict[int, int]:
        """Maps each trace to the scan of the same signing act, which is much nearer to it than other samples are."""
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

    def _pair_score(self, one: int, other: int) -> float:
        if (one, other) not in self._pair_scores:
            self._pair_scores[one, other] = (self.fit(one, [other]) + self.fit(other, [one])) / 2
        return self._pair_scores[one, other]

    def _is_repeated(self, sample: int, other: int) -> bool:
        distance, (ours, theirs) = self._distances[sample, other], (self._specimens[one] for one in (sample, other))
        if distance < SAME_FILE * TYPICAL_DISTANCE:
            return True
        if not (ours.is_scanned and theirs.is_scanned and distance < MAYBE_RESCANNED * TYPICAL_DISTANCE):
            return False
        return Imprint.of(ours.ink).original_among([Imprint.of(theirs.ink).code]) is not None

    def _from_tablet(self, references: Sequence[int]) -> bool:
        return are_from_tablet([self._specimens[one] for one in references])
