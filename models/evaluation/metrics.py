"""Areas under precision-recall curves. Tied scores count together; NaN scores are left out."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..inputs import as_booleans, as_matrix, row_blocks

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

    def count(self, scores: Array) -> Ranking:
        """Add scores, those of positives included. They are sorted in place."""
        scores.sort()
        n_scored = _n_scored(scores)
        self.above += n_scored - scores.searchsorted(self.positives, "right")
        self.at_least += n_scored - scores.searchsorted(self.positives)
        return self

    def area(self, interpolated: bool = False) -> float:
        parts = row_blocks(len(self.positives), 8)
        total = sum(self._precisions(part, interpolated).sum() for part in parts)
        return float(total / len(self.positives)) if parts else np.nan

    def curve(self, points: int | None) -> Curve:
        first = np.flatnonzero(np.diff(self.positives, prepend=-np.inf))[::-1]
        true = len(self.positives) - first
        if points is not None and len(true) > points:
            kept = np.unique(np.searchsorted(true, np.linspace(true[0], true[-1], points)))
            first, true = first[kept], true[kept]
        return Curve(true / self.at_least[first], true / true.max(initial=1), self.positives[first])

    def _precisions(self, part: slice, interpolated: bool) -> Array:
        own, above, at_least = self.positives[part], self.above[part], self.at_least[part]
        true = len(self.positives) - self.positives.searchsorted(own)
        if not interpolated:
            return true / at_least
        # Among ties, true positives step by one and false positives in proportion.
        true_above = len(self.positives) - self.positives.searchsorted(own, "right")
        rank = len(self.positives) - np.arange(part.start, part.stop)
        stride = (at_least - above) / (true - true_above)
        rows = at_least - stride * (true - rank)
        before = np.divide(rank - 1, rows - stride, out=rank / rows, where=above > 0)
        return (before + rank / rows) / 2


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


def rank_in_blocks(
    labels: Any, blocks: list[slice], scores_of: Callable[[slice], Array], *, pooled: bool
) -> tuple[list[Ranking], Ranking]:
    """Each term's ranking, and the pooled one or an empty one, from CSR labels.

    The scores of positives come first, so all blocks of rows but the last are read twice.
    """
    found, scores = [], np.empty(0)
    for rows in blocks:
        del scores  # before the next block is read
        scores = scores_of(rows)
        found.append(scores[labels[rows].nonzero()])
    positives = np.concatenate(found)
    by_term = sparse.csr_array((positives, labels.indices, labels.indptr), labels.shape).tocsc()
    terms = [Ranking(own) for own in np.split(by_term.data, by_term.indptr[1:-1])]
    overall = Ranking(positives if pooled else positives[:0])
    for rows in reversed(blocks):
        if rows is not blocks[-1]:
            del scores
            scores = scores_of(rows)
        for ranking, column in zip(terms, columns_of(scores), strict=True):
            ranking.count(column)
        if pooled:
            overall.count(scores.ravel())
    return terms, overall


def auprc_interval(areas: Array, n_positives: Array) -> tuple[Array, Array]:
    """95% limits of each area, which is a mean over positives: Wilson's for a share of so many."""
    pull = 1.96**2 / np.maximum(n_positives, 1)
    middle, reach = areas + pull / 2, np.sqrt(pull * (areas * (1 - areas) + pull / 4))
    return (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)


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
