import _thread
import io
import itertools
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from model_data import simulate
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict

from phylovault.models import HierarchicalForest, make_model, mean_auprc, restore_model
from phylovault.models.base import Task

X, Y, EDGES = simulate()
KINDS = ["forest", "best"]


def model(kind, **settings):
    return make_model(kind, **{"trees": 20, "edges": EDGES, "seed": 0, **settings})


@pytest.fixture(scope="module", params=KINDS)
def fitted(request):
    return model(request.param).fit(X, Y)


def test_held_out_scores_beat_prevalence(fitted):
    assert fitted.oob_scores_.dtype == np.float32
    assert mean_auprc(Y, fitted.oob_scores_) > Y.mean() + 0.25


def test_held_out_scores_learn_nothing_from_shuffled_labels(fitted):
    shuffled = np.random.default_rng(0).permutation(Y)
    scores = clone(fitted).fit(X, shuffled).oob_scores_
    assert mean_auprc(shuffled, scores) < Y.mean() + 0.04


def test_threads_do_not_change_a_bit(fitted):
    threaded = clone(fitted).set_params(n_jobs=3).fit(X, Y)
    np.testing.assert_array_equal(threaded.oob_scores_, fitted.oob_scores_)
    np.testing.assert_array_equal(threaded.predict_proba(X), fitted.predict_proba(X))


def test_scores_are_frequencies_that_never_exceed_an_ancestors(fitted):
    for scores in fitted.oob_scores_, fitted.predict_proba(~X):
        assert not (scores[:, EDGES[:, 0]] > scores[:, EDGES[:, 1]]).any()
        assert 0 <= np.nanmin(scores) <= np.nanmax(scores) <= 1


def test_a_stored_model_predicts_the_same(fitted):
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **fitted.to_arrays())
    stored.seek(0)
    restored = restore_model(fitted.kind, np.load(stored), X, sparse.csr_array(Y), threads=2)
    np.testing.assert_array_equal(restored.predict_proba(~X), fitted.predict_proba(~X))
    with pytest.raises(ValueError, match="its own training data"):
        restore_model(fitted.kind, fitted.to_arrays(), X[1:], Y[1:])


def test_a_row_scores_the_same_alone_as_among_others(fitted):
    np.testing.assert_allclose(fitted.predict(X[7:8]), fitted.predict(X)[7:8], atol=1e-4)
    assert fitted.predict(X[:0]).shape == (0, Y.shape[1])


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_scikit_learn_can_cross_validate(fitted, method):
    scores = cross_val_predict(fitted, X, Y, cv=2, method=method)
    assert mean_auprc(Y, scores) > Y.mean() + 0.2


@pytest.mark.parametrize("convert", [np.float64, np.asfortranarray, sparse.csc_matrix])
def test_any_spelling_of_zeros_and_ones_gives_the_same(fitted, convert):
    again = clone(fitted).fit(convert(X), convert(Y))
    np.testing.assert_array_equal(again.oob_scores_, fitted.oob_scores_)


def test_progress_adds_up_to_the_trees(fitted):
    steps = []
    clone(fitted).fit(X, Y, steps.append)
    assert sum(steps) == 20


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_groups", [1, 2, 7])
@pytest.mark.parametrize("fill", [False, True])
def test_tiny_and_constant_data_still_fit(kind, n_groups, fill):
    profiles, labels = np.full((n_groups, 3), fill), np.tile([1, 0], (n_groups, 1))
    scores = model(kind, edges=None).fit(profiles, labels).predict(profiles)
    np.testing.assert_allclose(scores, labels, atol=0.01)


def test_a_seed_gives_these_trees_on_every_machine():
    counts = np.arange(200 * 20).reshape(200, 20) ** 2
    forest = HierarchicalForest(3, random_state=5).fit(counts % 101 < 40, counts[:, :6] % 89 < 30)
    assert [(len(nodes), int(nodes.sum())) for nodes in forest.trees_] == [
        (113, 420),
        (119, 572),
        (113, 471),
    ]


def test_blocks_of_rows_score_as_the_whole_does():
    forest = HierarchicalForest(50, random_state=0).fit(X[:200], Y[:200])
    task = replace(Task.of(X, Y), training=np.arange(200), cells=70 * Y.shape[1])
    rows, scores = zip(*clone(forest).set_params(n_jobs=3).fit_and_score(task), strict=True)
    assert [*map(len, rows)] == [64, 64, 64, 64, 44]
    expected = np.vstack([forest.oob_scores_, forest.predict(X[200:])])
    np.testing.assert_array_equal(np.vstack(scores), expected)


def test_an_error_on_one_thread_leaves_no_other_waiting():
    calls, before = itertools.count(), set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        HierarchicalForest(500, n_jobs=3).fit(X, Y, lambda _: 1 / (next(calls) - 5))
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_an_interrupt_stops_a_threaded_fit():
    finished = []

    def interrupt_once(n_trees):
        finished.append(n_trees)
        if len(finished) == 1:
            threading.Timer(0, _thread.interrupt_main).start()

    with pytest.raises(KeyboardInterrupt):
        HierarchicalForest(100_000, n_jobs=2).fit(X, Y, interrupt_once)
    assert len(finished) < 100_000


@pytest.mark.parametrize(
    ("settings", "profiles", "labels", "message"),
    [
        ({}, X * 2, Y, "X must hold only 0 and 1, but it holds 2"),
        ({}, X, np.where(Y, 1, np.nan), "Y must hold only 0 and 1"),
        ({}, X, Y[:, 0], "one row per group"),
        ({}, X, Y[1:], "300 rows, but Y has 299"),
        ({}, X[:0], Y[:0], "at least one group"),
        ({"n_estimators": 0}, X, Y, "n_estimators"),
        ({"max_features": 0.5}, X, Y, "max_features"),
        ({"term_weights": [1.0]}, X, Y, "14 numbers"),
        ({"term_weights": -np.ones(14)}, X, Y, "none negative"),
    ],
)
def test_bad_input_is_named(settings, profiles, labels, message):
    with pytest.raises(ValueError, match=message):
        HierarchicalForest(**settings).fit(profiles, labels)


def test_predicting_needs_a_fit_on_the_same_genomes(fitted):
    with pytest.raises(NotFittedError):
        clone(fitted).predict(X)
    with pytest.raises(ValueError, match="39 genomes"):
        fitted.predict(X[:, 1:])


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, phylovault.models; assert not {'numba', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
