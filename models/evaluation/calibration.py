"""Turning scores into the precision that a reader can expect."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import isotonic_regression

from ..inputs import row_blocks
from ..ontology import best_descendants, close_edges, most_specific
from .metrics import check_scores

Array = np.ndarray

N_LEVELS = 250
MIN_TESTABLE = 100


class PrecisionCalibrator:
    """A rising map from score to estimated precision, shared by all terms.

    An estimate is the lower of two shares of correct held-out predictions: among all with about
    that score, and among those that would be printed if that score were the cut-off. The second
    matters because only the most specific terms are printed: that drops the safe ancestors and
    keeps the least certain term of each branch.
    """

    def __init__(self, precisions: Any) -> None:
        self.precisions = np.asarray(precisions, np.float32)

    @classmethod
    def fit(cls, Y: Any, scores: Any, edges: Any) -> Self:
        """Learn from scores that were made without their rows' labels, such as `oob_scores_`."""
        labels, scores = check_scores(Y, scores)
        pairs = close_edges(edges, labels.shape[1])
        # By level and truth: all pairs, and the change in printed pairs as the cut-off passes.
        at_level, covered = np.zeros((2, N_LEVELS, 2))
        for rows in row_blocks(*labels.shape):
            levels, scored = _levels(scores[rows]), ~np.isnan(scores[rows])
            below = np.minimum(best_descendants(levels, pairs), levels)
            at_level += _tabulate(levels[scored], labels[rows][scored])
            covered += _tabulate(below[scored], labels[rows][scored])
        printed = (at_level - covered)[::-1].cumsum(axis=0)[::-1]

        nearby = _cautious_share(_pool_until_rising(at_level))
        as_printed = np.where(printed.any(axis=1), _cautious_share(printed), 1)
        as_printed[0] = 1  # a cut-off of 0 prints every leaf of the ontology
        # A cut-off that prints too few to judge is at least as good as the lower ones.
        enough = printed.sum(axis=1) >= MIN_TESTABLE
        enough[0] = False
        lower = np.maximum.accumulate(np.where(enough, as_printed, 0))
        as_printed = np.where(enough, as_printed, np.maximum(as_printed, lower))
        as_printed = np.minimum.accumulate(as_printed[::-1])[::-1]
        return cls(np.minimum(np.maximum.accumulate(nearby), as_printed))

    def __call__(self, scores: Any) -> Array:
        """The estimated precision of each score, as float32; NaN stays NaN."""
        scores = np.asarray(scores)
        return np.where(np.isnan(scores), np.float32("nan"), self.precisions[_levels(scores)])

    def to_arrays(self) -> dict[str, Array]:
        return {"precisions": self.precisions}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(arrays["precisions"])


class RealisedPrecision(NamedTuple):
    threshold: float
    n_predictions: int
    precision: float
    testable: bool  # whether there are at least 100 predictions


def realised_precision(
    Y: Any, precisions: Any, edges: Any, thresholds: Sequence[float] = (0.5, 0.7, 0.9)
) -> list[RealisedPrecision]:
    """How many of the most specific terms that meet each estimated precision are correct."""
    labels, precisions = check_scores(Y, precisions)
    results = []
    for threshold in thresholds:
        correct = labels[most_specific(precisions >= threshold, edges)]
        share = float(correct.mean()) if len(correct) else np.nan
        results.append(
            RealisedPrecision(threshold, len(correct), share, len(correct) >= MIN_TESTABLE)
        )
    return results


def _levels(scores: Array) -> Array:
    return np.fmin(np.fmax(scores * N_LEVELS, 0), N_LEVELS - 1).astype(np.uint8)


def _tabulate(levels: Array, labels: Array) -> Array:
    return np.bincount(levels * np.int16(2) + labels, minlength=2 * N_LEVELS).reshape(-1, 2)


def _pool_until_rising(counts: Array) -> Array:
    """Give each level the counts of its block of the isotonic regression."""
    pooled, used = np.zeros_like(counts), np.flatnonzero(counts.any(axis=1))
    if len(used):
        totals = counts[used].sum(axis=1)
        blocks = isotonic_regression(counts[used, 1] / totals, weights=totals).blocks
        pooled[used] = np.add.reduceat(counts[used], blocks[:-1]).repeat(np.diff(blocks), axis=0)
    return pooled


def _cautious_share(counts: Array) -> Array:
    """A pseudocount of one error keeps a few correct predictions from giving precision 1."""
    return counts[:, 1] / (counts.sum(axis=1) + 1)
