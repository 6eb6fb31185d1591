import numpy as np
import pytest
from model_data import simulate

from phylovault.models import (
    HierarchicalForest,
    PrecisionCalibrator,
    auprc,
    cross_validate,
    cross_validated_scores,
    grouped_folds,
    prevalence_scores,
    realised_precision,
)

X, Y, EDGES = simulate(2000, noise=0.25)
FOREST = HierarchicalForest(40, random_state=0)


def test_folds_keep_identical_profiles_and_families_together_and_stay_even():
    profiles = X[:100].copy()
    profiles[1] = profiles[2]
    families = ["a", "a", "b", "b", *[None] * 48, *[np.nan] * 48]
    folds = grouped_folds(profiles, families, 5, seed=0)
    assert len(set(folds[:4])) == 1
    assert np.bincount(folds).tolist() == [20] * 5
    assert (folds != grouped_folds(profiles, families, 5, seed=1)).any()


def test_too_few_distinct_profiles_cannot_be_split():
    with pytest.raises(ValueError, match="only 2 independent"):
        grouped_folds(X[:, :1], None, 3)


def test_a_folds_own_labels_touch_neither_its_scores_nor_its_precisions():
    folds = np.arange(300) % 3
    spoiled = np.where(folds[:, None] == 0, False, Y[:300])
    first, second = (cross_validate(FOREST, X[:300], y, folds, EDGES) for y in (Y[:300], spoiled))
    np.testing.assert_array_equal(np.array(first)[:, folds == 0], np.array(second)[:, folds == 0])
    scores = cross_validated_scores(FOREST, X[:300], Y[:300], folds)
    np.testing.assert_array_equal(scores, first.scores)


def test_printed_terms_are_as_precise_as_promised():
    held_out = cross_validate(FOREST, X, Y, grouped_folds(X, None, 3), EDGES)
    for result in realised_precision(Y, held_out.precisions, EDGES):
        assert result.testable
        assert result.precision >= result.threshold - 0.05


def test_safe_ancestors_do_not_raise_the_precision_of_the_term_below_them():
    truth = np.ones((400, 4), bool)
    truth[::2, 3] = False
    scores, chain = np.full(truth.shape, 0.8), [(3, 2), (2, 1), (1, 0)]
    estimates = PrecisionCalibrator.fit(truth, scores, chain)(scores[:1])
    np.testing.assert_allclose(estimates, [[1, 1, 1, 0.5]], atol=0.03)


def test_estimates_follow_the_score_and_survive_storage():
    calibrator = PrecisionCalibrator.fit(Y, FOREST.fit(X, Y).oob_scores_, EDGES)
    scores = np.repeat([[0], [0.4], [0.6], [1], [np.nan]], Y.shape[1], axis=1)
    estimates = PrecisionCalibrator.from_arrays(calibrator.to_arrays())(scores)
    np.testing.assert_array_equal(estimates, calibrator(scores))
    assert (np.diff(estimates[:4], axis=0) >= 0).all() and (estimates[0] < estimates[3]).all()
    assert np.isnan(estimates[4]).all()


def test_without_evidence_nothing_is_promised():
    calibrator = PrecisionCalibrator.fit(Y, np.full(Y.shape, np.nan), EDGES)
    assert not realised_precision(Y, calibrator(Y * 1.0), EDGES)[0].n_predictions


def test_the_baseline_scores_each_terms_prevalence():
    np.testing.assert_allclose(auprc(Y, prevalence_scores(Y)), Y.mean(axis=0))
