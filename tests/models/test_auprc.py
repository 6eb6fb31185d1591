import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from phylovault.models import auprc, mean_auprc, pooled_auprc, precision_recall_curve


def tied_scores(seed, dtype=np.float32):
    random = np.random.default_rng(seed)
    Y = random.random((150, 20)) < 0.2
    return Y, np.round(random.random(Y.shape) + 0.3 * Y - 0.5, 1 + seed % 2).astype(dtype)


def plain_interpolated(y, scores):
    points, true, false = [], 0, 0
    for threshold in sorted(set(scores), reverse=True):
        new_true, new_false = y[scores >= threshold].sum(), (~y)[scores >= threshold].sum()
        for step in range(1, new_true - true):
            points.append((true + step, false + step * (new_false - false) / (new_true - true)))
        true, false = new_true, new_false
        points.append((true, false))
    hits, misses = np.array(points).T
    precision = hits / (hits + misses)
    return np.trapezoid([precision[0], *precision], [0, *hits / true])


@pytest.mark.parametrize(("seed", "dtype"), [(0, np.float32), (1, np.float32), (2, np.float64)])
def test_areas_equal_their_references(seed, dtype):
    Y, scores = tied_scores(seed, dtype)
    given = scores.copy()
    expected = metrics.average_precision_score(Y, scores, average=None)
    np.testing.assert_allclose(auprc(Y, scores), expected)
    pooled = metrics.average_precision_score(Y, scores, average="micro")
    assert pooled_auprc(Y, scores) == pytest.approx(pooled)
    expected = list(map(plain_interpolated, Y.T, scores.T, strict=True))
    np.testing.assert_allclose(auprc(Y, scores, interpolated=True), expected)
    np.testing.assert_array_equal(scores, given)


@pytest.mark.parametrize("seed", range(3))
def test_ties_count_together_in_any_row_order(cases, seed):
    table = pd.read_csv(cases / "auprc-ties/scores.tsv", sep="\t")
    table = table.pivot(index="group", columns="term").sample(frac=1, random_state=seed)
    Y, scores = table["label"].fillna(0), table["score"]
    np.testing.assert_allclose(auprc(Y, scores), [0.1, 0.7333, np.nan], atol=1e-4)
    np.testing.assert_allclose(
        auprc(Y, scores, interpolated=True), [0.1, 0.8222, np.nan], atol=1e-4
    )


def test_a_row_never_left_out_is_not_scored_as_zero(cases):
    votes = pd.read_csv(cases / "oob-never-left-out/votes.tsv", sep="\t")
    votes["score"] = votes["score"].where(votes["in_bag"] == 0)
    groups = votes.groupby("group").mean()
    assert mean_auprc(groups[["label"]], groups[["score"]]) == 1
    assert pooled_auprc(groups[["label"]], groups[["score"]]) == 1
    assert mean_auprc(groups[["label"]], groups[["score"]].fillna(0)) == 0.75


def test_nothing_to_score_gives_nan():
    assert np.isnan(mean_auprc([[1], [0]], [[np.nan], [np.nan]]))
    assert np.isnan(pooled_auprc(np.zeros((0, 2)), np.zeros((0, 2))))
    assert len(precision_recall_curve([0, 0], [0.1, 0.2]).recall) == 0


def test_a_thinned_curve_lies_on_the_full_one_and_keeps_its_ends():
    Y, scores = tied_scores(1)
    precision, recall, thresholds = metrics.precision_recall_curve(Y.ravel(), scores.ravel())
    curve = precision_recall_curve(Y, scores, points=10)
    places = np.searchsorted(thresholds, curve.threshold)
    np.testing.assert_allclose(curve.precision, precision[places])
    np.testing.assert_allclose(curve.recall, recall[places])
    assert (len(curve.recall), curve.threshold[0], curve.recall[-1]) == (10, scores[Y].max(), 1)


def test_shapes_must_agree():
    with pytest.raises(ValueError, match="shape"):
        auprc(np.ones((3, 2)), np.ones((2, 3)))
