"""Folds in which near copies of a group cannot sit on both sides."""

from heapq import heapreplace
from math import ceil
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..inputs import check_count, distinct_rows, pack

Array = np.ndarray

NO_FOLD = -1
MOST_LEFT_OUT = 0.2  # The share of all rows in one fold of repeated profiles.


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
    return _even_folds(cluster_of_row, k, seed)


def folds_of_repeats(packed: Array) -> Array:
    """A fold for each row that shares its profile with another, and NO_FOLD for the rest."""
    profile_of_row = distinct_rows(packed)[1]
    repeated = np.bincount(profile_of_row)[profile_of_row] > 1
    folds = np.full(len(packed), NO_FOLD)
    clusters = np.unique(profile_of_row[repeated], return_inverse=True)[1]
    folds[repeated] = _even_folds(clusters, ceil(repeated.mean() / MOST_LEFT_OUT), seed=0)
    return folds


def _even_folds(cluster_of_row: Array, k: int, seed: int | None) -> Array:
    sizes = np.bincount(cluster_of_row)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of_cluster, smallest_first = np.empty(len(sizes), np.intp), [(0, f) for f in range(k)]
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
