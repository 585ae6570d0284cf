from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

from paraph.calibration.scorer import shipped_scorer
from paraph.calibration.thresholds import Rule, thresholds_for
from paraph.errors import ConfigurationError
from paraph.evaluation.fitting import fit_rules, fit_scorer
from paraph.evaluation.rates import cllr, equal_error_rate, rates_of
from paraph.evaluation.table import Table
from paraph.evaluation.trials import Kind, Trial
from paraph.evaluation.without_forgeries import fit_rejects
from paraph.results import Thresholds


def table_of(rows):
    """From (writer, kind, features)."""
    return Table.of([Trial("set", str(who), (Path("reference"),), False, Path("scan"), *rest) for who, *rest in rows])


def normal(mean, count=2000):
    return norm.ppf((np.arange(count) + 0.5) / count, mean)


@pytest.mark.parametrize(("gap", "expected"), [(0, 50), (2, 15.87), (4, 2.28), (20, 0)])
def test_the_equal_error_rate_of_two_bell_curves(gap, expected):
    assert equal_error_rate(normal(gap), normal(0)) == pytest.approx(expected, abs=0.1)


def test_knowing_nothing_costs_one_bit():
    assert cllr(np.zeros(3), np.zeros(9)) == 1
    assert cllr(np.ones(3), -np.ones(9)) == pytest.approx(np.log2(1.1))


def test_a_threshold_for_each_writer_can_be_perfect_where_one_for_all_is_not():
    kinds = (Kind.GENUINE, Kind.SKILLED)
    table = table_of([(writer, kind, np.ones(1)) for writer in "ab" for kind in kinds])
    rates = rates_of(table, np.array([4.0, 3, 2, 1]), np.array(["accept", "accept", "review", "reject"]))
    assert (rates.skilled_eer, rates.per_writer_eer, rates.random_eer) == (50, 0, None)
    assert rates.skilled_eer_interval == (0, 50)
    assert (rates.genuine_accepted, rates.genuine_rejected, rates.skilled_accepted) == (50, 0, 50)


def test_the_fitted_score_is_the_log10_likelihood_ratio():
    # For unit bell curves at +1 and -1 the natural log of the ratio is 2x, however many there are of each.
    rows = [(0, Kind.GENUINE, np.array([x])) for x in normal(1, 500)]
    rows += [(0, Kind.SKILLED, np.array([x])) for x in normal(-1)]
    scores = fit_scorer("elastic", table_of(rows)).score(np.array([[-1.0], [0], [2]]), 1, False)
    assert scores == pytest.approx(np.array([-2, 0, 4]) / np.log(10), abs=0.03)


def test_a_scorer_for_other_features_is_refused_with_the_way_out():
    earlier = replace(shipped_scorer("elastic"), classifier={"weights": [1.0] * 27, "bias": 0})
    with pytest.raises(ConfigurationError, match="Train those models again"):
        earlier.score(np.ones((1, 5)), 5, False)


def test_thresholds_let_through_the_shares_that_were_asked_for():
    table = table_of([(0, kind, np.ones(1)) for kind in (Kind.GENUINE, Kind.SKILLED) for _ in range(2000)])
    [rule] = fit_rules("elastic", table, np.concatenate([normal(2), normal(0)]), false_accept=0.01, false_reject=0.005)
    assert (rule.reject, rule.accept) == pytest.approx((2 - 2.576, 2.326), abs=0.03)


def scans_of(kinds):
    return Table.of(
        [Trial("set", "a", (Path("reference"),), False, Path(str(n)), kind, np.ones(1)) for n, kind in enumerate(kinds)]
    )


def test_a_few_genuine_scans_are_no_reason_to_reject_more():
    [rule] = fit_rejects("elastic", scans_of([Kind.GENUINE] * 20), normal(3, 20), false_reject=0.01)
    assert rule.reject == thresholds_for("elastic", 1, False).reject


@pytest.mark.parametrize("strangers", [-9, 2])
def test_without_forgeries_the_rejects_are_as_asked_and_only_strangers_raise_the_bar(strangers):
    table = scans_of([Kind.GENUINE] * 2000 + [Kind.RANDOM] * 2000)
    [rule] = fit_rejects("elastic", table, np.concatenate([normal(1), normal(strangers)]), false_reject=0.05)
    accept = max(thresholds_for("elastic", 1, False).accept, strangers + 3.09)
    assert (rule.reject, rule.accept) == pytest.approx((1 - 1.645, accept), abs=0.08)


def forgeries_around(means):
    """Thresholds for trials whose forgeries have these means, by (set, references). Genuine scores lie around 2."""
    trials = [
        Trial(name, "a", (Path("reference"),) * count, False, Path("scan"), kind, np.ones(1))
        for name, count in means
        for kind in (Kind.GENUINE, Kind.SKILLED)
        for _ in range(2000)
    ]
    scores = np.concatenate([normal(mean) for forged in means.values() for mean in (2, forged)])
    return fit_rules("elastic", Table.of(trials), scores, false_accept=0.01, false_reject=0.005)


def test_thresholds_follow_the_trend_over_the_counts_and_not_the_noise():
    means = {count: 1 / count + noise for count, noise in {1: 0, 2: 0, 3: 0.2, 5: -0.4, 10: 0.2}.items()}
    accepts = [rule.accept for rule in forgeries_around({("set", count): mean for count, mean in means.items()})]
    assert accepts == pytest.approx([1 / count + 2.326 for count in means], abs=0.1)


def test_more_references_do_not_mean_fewer_accepts_where_their_forgeries_happen_to_score_higher():
    few, many = forgeries_around({("set", 5): 0, ("set", 10): 0.5})
    assert many.accept <= few.accept


def test_easy_sets_do_not_leave_all_the_false_accepts_to_a_hard_one():
    [rule] = forgeries_around({("hard", 5): 0, ("easy", 5): -9, ("easier", 5): -9, ("easiest", 5): -9})
    assert norm.sf(rule.accept) == pytest.approx(0.024, abs=0.001)


def test_between_two_measured_counts_the_more_careful_thresholds_hold():
    rules = (Rule("elastic", 3, False, -1, 9), Rule("elastic", 5, False, -2, 8))
    assert thresholds_for("elastic", 4, False, rules) == Thresholds(-2, 9)
    assert thresholds_for("elastic", 20, False, rules) == Thresholds(-2, 8)


def test_enrolments_that_were_not_measured_get_stricter_thresholds_but_never_looser_ones():
    strict, loose = (Rule("elastic", 5, False, -1, 9),), (Rule("elastic", 5, False, -9, -8),)
    assert thresholds_for("elastic", 5, True, strict).accept == 9
    assert thresholds_for("elastic", 5, True, loose).accept == thresholds_for("elastic", 5, True).accept
    assert thresholds_for("elastic", 1, False, loose).accept == thresholds_for("elastic", 1, False).accept


def test_a_score_that_is_not_a_number_goes_to_review():
    assert Thresholds(-1, 1).decide(float("nan")) == "review"
