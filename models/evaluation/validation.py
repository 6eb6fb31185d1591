"""Cross-validation in which near copies of a group cannot sit on both sides."""

from collections.abc import Iterator
from heapq import heapreplace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.base import clone

from ..base import Progress, TermScorer
from ..inputs import as_booleans, as_matrix, check_count, distinct_rows, pack
from .calibration import PrecisionCalibrator

Array = np.ndarray


class HeldOut(NamedTuple):
    """For each row, from a model and a calibration that saw none of its fold's labels."""

    scores: Array
    precisions: Array


def grouped_folds(X: Any, families: Any, k: int, seed: int | None = 0) -> Array:
    """Each row's fold, from 0 to k − 1. Identical profiles and rows of one family share one.

    `families` gives an id for each row, or is None. A row whose id is None or NaN has no family.
    """
    check_count("The number of folds", k, least=2)
    first, profile_of_row = distinct_rows(pack(X, "X")[0])
    n_rows = len(profile_of_row)
    same_family = np.arange(n_rows) if families is None else _first_of_family(families, n_rows)
    ends = np.tile(np.arange(n_rows), 2), np.append(first[profile_of_row], same_family)
    links = sparse.coo_array((np.ones(2 * n_rows, bool), ends), (n_rows, n_rows))
    n_clusters, cluster_of_row = connected_components(links, directed=False)
    if n_clusters < k:
        raise ValueError(
            f"Cannot make {k} folds: identical profiles and families leave only {n_clusters} "
            "independent sets of groups. Use fewer folds or more genomes."
        )
    sizes = np.bincount(cluster_of_row)
    shuffled = np.random.default_rng(seed).permutation(n_clusters)
    fold_of_cluster, smallest_first = np.empty(n_clusters, np.intp), [(0, f) for f in range(k)]
    for cluster in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        size, fold = smallest_first[0]
        heapreplace(smallest_first, (size + int(sizes[cluster]), fold))
        fold_of_cluster[cluster] = fold
    return fold_of_cluster[cluster_of_row]


def _first_of_family(families: Any, n_rows: int) -> list[int]:
    if len(families) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but there are {len(families)} family ids.")
    first: dict[Any, int] = {}
    return [
        row if family is None or family != family else first.setdefault(family, row)
        for row, family in enumerate(families)
    ]


def cross_validated_scores(
    model: TermScorer, X: Any, Y: Any, folds: Any, progress: Progress | None = None
) -> Array:
    """Each row's scores from a copy of `model` fitted on the other folds."""
    scores = np.empty(np.shape(Y), np.float32)
    for held_out, predicted, _, _ in _fit_folds(model, X, Y, folds, progress):
        scores[held_out] = predicted
    return scores


def cross_validate(
    model: TermScorer, X: Any, Y: Any, folds: Any, edges: Any, progress: Progress | None = None
) -> HeldOut:
    """`cross_validated_scores`, and precisions calibrated inside each training fold."""
    scores, precisions = np.empty(np.shape(Y), np.float32), np.empty(np.shape(Y), np.float32)
    for held_out, predicted, labels, out_of_bag in _fit_folds(model, X, Y, folds, progress):
        scores[held_out] = predicted
        precisions[held_out] = PrecisionCalibrator.fit(labels, out_of_bag, edges)(predicted)
    return HeldOut(scores, precisions)


def _fit_folds(
    model: TermScorer, X: Any, Y: Any, folds: Any, progress: Progress | None
) -> Iterator[tuple[Array, Array, Any, Array]]:
    X, Y, folds = as_matrix(X, "X"), as_matrix(Y, "Y"), np.asarray(folds)
    if folds.shape != X.shape[:1] or folds.shape != Y.shape[:1] or len(np.unique(folds)) < 2:
        raise ValueError("folds must put each row of X and Y in one of at least two folds.")
    for fold in np.unique(folds):
        held_out, training = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        fitted: Any = clone(model)
        fitted.fit(X[training], Y[training], progress)
        yield held_out, fitted.predict_proba(X[held_out]), Y[training], fitted.oob_scores_


def prevalence_scores(Y: Any, n_rows: int | None = None) -> Array:
    """The baseline that gives every row each term's share of the rows of Y (a read-only view)."""
    labels = as_booleans(as_matrix(Y, "Y"), "Y")
    shape = len(labels) if n_rows is None else n_rows, labels.shape[1]
    return np.broadcast_to(labels.mean(axis=0).astype(np.float32), shape)
