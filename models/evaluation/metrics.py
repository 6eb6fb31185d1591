"""Areas under precision-recall curves. Tied scores count together; NaN scores are left out."""

from typing import Any, NamedTuple

import numpy as np

from ..compiling import kernel
from ..inputs import as_booleans, as_matrix

Array = np.ndarray

CELLS_PER_SORT = 1 << 20


class Curve(NamedTuple):
    """Points of a precision-recall curve, from the highest threshold down."""

    precision: Array
    recall: Array
    threshold: Array


def auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> Array:
    """The area for each term, NaN for a term without positives among its scored rows.

    By default this is step-wise average precision, as in scikit-learn. `interpolated` gives
    the area that CLUS reports.
    """
    labels, scores = check_scores(Y, scores)
    n_rows, n_terms = scores.shape
    areas = np.empty(n_terms)
    width = max(16, CELLS_PER_SORT // max(n_rows, 1))
    columns, hits = np.empty((2, min(width, n_terms), n_rows), scores.dtype)
    for first in range(0, n_terms, width):
        n_hits = _copy_columns(scores, labels, first, columns[: n_terms - first], hits)
        for i, count in enumerate(n_hits):
            areas[first + i] = _area(*_steps(hits[i, :count], columns[i]), interpolated)
    return areas


def mean_auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> float:
    """The mean of `auprc` over the terms that have one."""
    areas = auprc(Y, scores, interpolated=interpolated)
    return float("nan") if np.isnan(areas).all() else float(np.nanmean(areas))


def pooled_auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> float:
    """The area under one curve through all pairs of group and term."""
    labels, scores = check_scores(Y, scores)
    return _area(*_steps(scores[labels], scores.flatten()), interpolated)


def precision_recall_curve(y: Any, scores: Any, points: int | None = 200) -> Curve:
    """The curve of one term, or the pooled curve of a matrix, for plotting.

    There is a point for each score of a positive, thinned to at most `points` that are evenly
    spread in recall. The curve is empty if there are no positives.
    """
    labels, scores = as_booleans(y, "y"), _as_floats(np.asarray(scores))
    if labels.shape != scores.shape:
        raise ValueError(f"y has shape {labels.shape}, but scores {scores.shape}.")
    if points is not None and points < 2:
        raise ValueError(f"A curve needs at least 2 points, not {points}.")
    thresholds, true, _, at_least = _steps(scores[labels], scores.flatten())
    if points is not None and len(true) > points:
        kept = np.unique(np.searchsorted(true, np.linspace(true[0], true[-1], points)))
        thresholds, true, at_least = thresholds[kept], true[kept], at_least[kept]
    return Curve(true / at_least, true / true.max(initial=1), thresholds)


def check_scores(Y: Any, scores: Any) -> tuple[Array, Array]:
    """Labels as booleans and scores as floats, both dense and of one shape."""
    labels = as_booleans(as_matrix(Y, "Y"), "Y")
    scores = _as_floats(np.asarray(scores))
    if labels.shape != scores.shape:
        raise ValueError(f"Y has shape {labels.shape}, but scores {scores.shape}.")
    return np.ascontiguousarray(labels), np.ascontiguousarray(scores)


def _as_floats(scores: Array) -> Array:
    return scores if scores.dtype == np.float32 else scores.astype(np.float64, copy=False)


@kernel
def _copy_columns(scores: Array, labels: Array, first: int, columns: Array, hits: Array) -> Array:
    """Transpose some terms' scores, and list those of their positives. Returns how many each has.

    Tiles that fit the cache make this several times faster than numpy's copy.
    """
    n_hits = np.zeros(len(columns), np.uint64)
    for start in range(0, len(scores), 64):
        for i in range(len(columns)):
            term, found = np.uint64(first + i), n_hits[i]
            for row in range(np.uint64(start), np.uint64(min(start + 64, len(scores)))):
                columns[i, row] = hits[i, found] = scores[row, term]
                found += np.uint64(labels[row, term])
            n_hits[i] = found
    return n_hits


def _steps(hits: Array, scores: Array) -> tuple[Array, Array, Array, Array]:
    """For each distinct score of a positive, descending: it, and the number of positives at or
    above it, of all rows above it, and of all rows at or above it. Sorts both in place.

    Sorting values is far quicker than sorting indices, and NaN sorts last.
    """
    hits.sort()
    scores.sort()
    return _walk_down(hits, scores)


@kernel
def _walk_down(hits: Array, scores: Array) -> tuple[Array, Array, Array, Array]:
    n_hits, n_scored = _count_scored(hits), _count_scored(scores)
    thresholds = np.empty(n_hits, hits.dtype)
    counts = np.empty((3, n_hits), np.int64)
    n_steps, below = 0, n_scored
    for i in range(n_hits - 1, -1, -1):
        if i > 0 and hits[i - 1] == hits[i]:
            continue
        while scores[below - 1] > hits[i]:
            below -= 1
        above = n_scored - below
        while below > 0 and scores[below - 1] == hits[i]:
            below -= 1
        thresholds[n_steps] = hits[i]
        counts[0, n_steps], counts[1, n_steps] = n_hits - i, above
        counts[2, n_steps] = n_scored - below
        n_steps += 1
    return thresholds[:n_steps], counts[0, :n_steps], counts[1, :n_steps], counts[2, :n_steps]


@kernel
def _count_scored(ascending: Array) -> int:
    count = len(ascending)
    while count > 0 and np.isnan(ascending[count - 1]):
        count -= 1
    return count


@kernel
def _area(_: Array, true: Array, above: Array, at_least: Array, interpolated: bool) -> float:
    if len(true) == 0:
        return np.nan
    area, before = 0.0, 0
    for i in range(len(true)):
        gained = true[i] - before
        if interpolated:
            # True positives step by one and false positives in proportion; from the very top
            # the first precision is flat.
            precision = before / above[i] if above[i] else true[i] / at_least[i]
            for step in range(1, gained + 1):
                rows = above[i] + (at_least[i] - above[i]) * step / gained
                area += (precision + (before + step) / rows) / 2
                precision = (before + step) / rows
        else:
            area += gained * true[i] / at_least[i]
        before = true[i]
    return area / before
