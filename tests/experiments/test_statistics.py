import numpy as np
import pytest
from scipy import stats

from experiments.statistics import Metric, assign_folds, paired_bootstrap, precision_recall_f

METRIC = Metric(("P", "R", "F"), precision_recall_f)


def test_counts_are_summed_before_they_are_divided():
    assert METRIC([(1, 1, 1), (2, 3, 5)]).tolist() == [0.75, 0.5, 0.6]
    assert METRIC([(0, 0, 0)]).tolist() == [0, 0, 0]


def test_folds_are_even_and_follow_names_not_order():
    names = [f"d{n}" for n in range(23)]
    folds = assign_folds(names, 5, seed=1)
    assert sorted(np.bincount(folds)) == [4, 4, 5, 5, 5]
    assert assign_folds(names[::-1], 5, seed=1).tolist() == folds[::-1].tolist()
    assert assign_folds(names, 5, seed=2).tolist() != folds.tolist()


def test_the_bootstrap_agrees_with_scipy():
    random = np.random.default_rng(0)
    gold = random.integers(1, 20, 80)
    right = random.binomial(gold, random.random(80))
    better = right + random.binomial(gold - right, 0.1)

    def gain(better, right, gold):
        return (better.sum() - right.sum()) / gold.sum()

    theirs = stats.bootstrap((better, right, gold), gain, paired=True, method="percentile", rng=0)
    system, reference = (np.stack([counts, gold, gold], 1) for counts in (better, right))
    ours = paired_bootstrap(METRIC, system, reference, resamples=9999, seed=0)
    assert ours.estimate == pytest.approx(gain(better, right, gold))
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.002)
