"""Areas under precision-recall curves. Tied scores count together; NaN scores are left out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..inputs import as_booleans, as_matrix

Array = np.ndarray

ROWS_PER_TILE, TERMS_PER_TILE = 256, 32


class Curve(NamedTuple):
    """Points of a precision-recall curve, from the highest threshold down."""

    precision: Array
    recall: Array
    threshold: Array


class Ranking:
    """Where the positives stand among all scores, which may be counted a part at a time."""

    def __init__(self, positives: Array) -> None:
        ascending = np.sort(positives)
        self.positives = ascending[: _n_scored(ascending)]
        self.above, self.at_least = np.zeros((2, len(self.positives)), np.int64)

    def count(self, scores: Array) -> "Ranking":
        """Add scores, those of positives included. They are sorted in place."""
        scores.sort()
        n_scored = _n_scored(scores)
        self.above += n_scored - scores.searchsorted(self.positives, "right")
        self.at_least += n_scored - scores.searchsorted(self.positives)
        return self

    def area(self, interpolated: bool = False) -> float:
        if not len(self.positives):
            return np.nan
        true = self._true("left")
        if not interpolated:
            return float((true / self.at_least).mean())
        # Among ties, true positives step by one and false positives in proportion.
        rank = np.arange(len(true), 0, -1)
        stride = (self.at_least - self.above) / (true - self._true("right"))
        rows = self.at_least - stride * (true - rank)
        precision = rank / rows
        before = np.divide(rank - 1, rows - stride, out=precision.copy(), where=self.above > 0)
        return float((before + precision).mean() / 2)

    def curve(self, points: int | None) -> Curve:
        thresholds, first = (part[::-1] for part in np.unique(self.positives, return_index=True))
        true = len(self.positives) - first
        if points is not None and len(true) > points:
            kept = np.unique(np.searchsorted(true, np.linspace(true[0], true[-1], points)))
            thresholds, first, true = thresholds[kept], first[kept], true[kept]
        return Curve(true / self.at_least[first], true / true.max(initial=1), thresholds)

    def _true(self, side: Any) -> Array:
        return len(self.positives) - self.positives.searchsorted(self.positives, side)


def auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> Array:
    """The area for each term, NaN for a term without positives among its scored rows.

    By default this is step-wise average precision, as in scikit-learn. `interpolated` gives
    the area that CLUS reports.
    """
    pairs = zip(*map(columns_of, check_scores(Y, scores)), strict=True)
    return np.array([Ranking(own[y]).count(own).area(interpolated) for y, own in pairs])


def mean_auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> float:
    """The mean of `auprc` over the terms that have one."""
    areas = auprc(Y, scores, interpolated=interpolated)
    return float("nan") if np.isnan(areas).all() else float(np.nanmean(areas))


def pooled_auprc(Y: Any, scores: Any, *, interpolated: bool = False) -> float:
    """The area under one curve through all pairs of group and term."""
    labels, scores = check_scores(Y, scores)
    return Ranking(scores[labels]).count(scores.flatten()).area(interpolated)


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
    return Ranking(scores[labels]).count(scores.flatten()).curve(points)


def check_scores(Y: Any, scores: Any) -> tuple[Array, Array]:
    """Labels as booleans and scores as floats, both dense and of one shape."""
    labels = as_booleans(as_matrix(Y, "Y"), "Y")
    scores = _as_floats(np.asarray(scores))
    if labels.shape != scores.shape:
        raise ValueError(f"Y has shape {labels.shape}, but scores {scores.shape}.")
    return np.ascontiguousarray(labels), np.ascontiguousarray(scores)


def _as_floats(scores: Array) -> Array:
    return scores if scores.dtype == np.float32 else scores.astype(np.float64, copy=False)


def columns_of(matrix: Array) -> Iterator[Array]:
    """A copy of each column. Tiles that fit the cache are several times faster than `.T.copy()`."""
    for first in range(0, matrix.shape[1], TERMS_PER_TILE):
        part = matrix[:, first : first + TERMS_PER_TILE].T
        columns = np.empty(part.shape, part.dtype)
        for at in range(0, len(matrix), ROWS_PER_TILE):
            columns[:, at : at + ROWS_PER_TILE] = part[:, at : at + ROWS_PER_TILE]
        yield from columns


def _n_scored(ascending: Array) -> int:
    return int(ascending.searchsorted(ascending.dtype.type("nan")))  # NaN sorts last.
