import numpy as np
import pytest
from model_data import simulate

from phylovault.models import cross_validated_scores, grouped_folds, make_model, mean_auprc
from phylovault.models.ensemble import ridge
from phylovault.models.ensemble.features import learn_views, similarity
from phylovault.models.ensemble.smoothing import fit_smoother

X, Y, EDGES = simulate(90, noise=0.2)
X[1] = X[2] = X[0]
PACKED = np.packbits(X, axis=1)
VIEWS = learn_views(PACKED, X.shape[1])


def fit():
    return ridge.fit_ridge(VIEWS, PACKED, Y, map, lambda share: None)


def plain_ridge(known, row):
    """Solve afresh on the rows `known`, around the mean of the other profiles."""
    features = VIEWS.features(PACKED)
    kernel = similarity(features, features).astype(float)
    by_profile = np.vstack([Y[:3].mean(axis=0), Y[3:]])
    mean = np.delete(by_profile, max(row - 2, 0), axis=0).mean(axis=0)
    system = kernel[np.ix_(known, known)] + ridge.PENALTY * np.eye(len(known))
    return mean + kernel[row, known] @ np.linalg.solve(system, Y[known] - mean)


def test_left_out_scores_equal_those_of_refitting_without_the_profile(monkeypatch):
    monkeypatch.setattr(ridge, "PANEL", 25)
    _, scores = fit()
    rows = np.arange(len(X))
    for row in 3, 40, 89:
        np.testing.assert_allclose(scores[row], plain_ridge(np.delete(rows, row), row), atol=1e-4)
    np.testing.assert_allclose(scores[1], plain_ridge(rows[3:], 1), atol=1e-4)


def test_profiles_that_are_not_solved_score_as_new_ones_and_have_the_poorest_labels(monkeypatch):
    monkeypatch.setattr(ridge, "MAX_SOLVED", 60)
    model, scores = fit()
    rest = np.setdiff1d(np.arange(3, len(X)), model.first_rows)
    new = ridge.predict_ridge(model, VIEWS, PACKED, PACKED[rest], map)
    np.testing.assert_allclose(scores[rest], new, atol=0.005)
    assert len(rest) == 28
    assert Y[rest].mean() < Y[model.first_rows].mean() / 1.5


def test_a_rows_own_labels_barely_move_its_smoothed_scores():
    scores, changed = fit()[1][2:], Y[2:].copy()
    changed[7] = ~changed[7]
    smoothed, again = (fit_smoother(scores, labels, map)[1] for labels in (Y[2:], changed))
    # They reach it through the terms' means alone, and its neighbours directly.
    assert np.abs(again - smoothed)[7].max() < 3 / len(scores) < np.abs(again - smoothed).max()


def test_a_large_snapshot_is_cut_and_each_profile_finds_its_part(monkeypatch):
    monkeypatch.setattr(ridge, "MAX_PART", 22)
    monkeypatch.setattr(ridge, "PANEL", 10)
    model, _ = fit()
    assert np.bincount(model.parts).tolist() == [22] * 4
    # At a training profile of its own, ridge scores its labels minus penalty × coefficients.
    single = model.first_rows > 0
    rows = model.first_rows[single]
    scores = ridge.predict_ridge(model, VIEWS, PACKED, PACKED[rows], map)
    expected = Y[rows] - ridge.PENALTY * model.coefficients[single]
    np.testing.assert_allclose(scores, expected, atol=0.005)


def test_identical_profiles_do_not_give_away_their_own_labels():
    random = np.random.default_rng(0)
    profiles, labels = X[random.integers(90, size=900)], random.random((900, 12)) < 0.3
    scores = make_model("best", trees=30, seed=0).fit(profiles, labels).oob_scores_
    assert mean_auprc(labels, scores) < labels.mean() + 0.03


def test_the_ensemble_beats_the_forest():
    profiles, labels, edges = simulate(600, 80, noise=0.33)
    folds = grouped_folds(profiles, None, 2)
    models = (make_model(kind, trees=100, edges=edges, seed=0) for kind in ("forest", "best"))
    forest, best = (cross_validated_scores(model, profiles, labels, folds) for model in models)
    assert mean_auprc(labels, best) > mean_auprc(labels, forest)


def test_an_unknown_model_is_named():
    with pytest.raises(ValueError, match="Choose forest or best"):
        make_model("svm")


def test_two_profiles_give_no_more_than_the_prevalence():
    _, labels, edges = simulate(1200, noise=0.2)
    profiles = np.arange(len(labels))[:, None] % 2 == [0, 1]
    model = make_model("best", trees=40, edges=edges, seed=0).fit(profiles, labels)
    assert mean_auprc(labels, model.oob_scores_) < 1.1 * np.mean(labels)
