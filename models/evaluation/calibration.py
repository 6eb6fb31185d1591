"""The precision that a reader can expect of the terms predicted for a group without labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from ..predicting.logistic import Pairs, logit
from ..predicting.terms import CONFIDENT, Terms
lazy from ..ontology import most_specific
lazy from .metrics import check_scores

Array = np.ndarray

MIN_TESTABLE = 100
LEVELS = 256  # of the square root of a score
FOLDS = 5


@dataclass(frozen=True, eq=False)
class PrecisionCalibrator:
    """Estimates precision from a score, the term's prevalence, and how well its scores hold up."""

    terms: Terms
    table: Array  # terms × levels of the score

    @classmethod
    def fit(cls, Y: Any, scores: Any, edges: Any) -> Self:
        """Learn from scores that were made without their rows' labels, such as `oob_scores_`.

        Args:
            Y: Labels, groups × terms.
            scores: Their held-out scores. NaN is left out.
            edges: (child, ancestor) pairs of term columns, or a run's `Terms`.
        """
        labels, scores = map(np.asfortranarray, check_scores(Y, scores))
        terms = edges if isinstance(edges, Terms) else Terms.of(labels, edges)
        scored = ~np.isnan(scores)
        excess = np.where(scored, scores - terms.prevalence, 0)
        products = excess * (labels - terms.prevalence), excess * excess
        sums = np.array([[each[fold::FOLDS].sum(0) for fold in range(FOLDS)] for each in products])
        # A group's own labels must not count for its scores, which matters for rare terms.
        others = _reliability(*(sums.sum(1, keepdims=True) - sums))
        others = others.T[:, np.arange(len(labels)) % FOLDS].T

        def printed(precisions: Array) -> Array:
            new = scored & terms.listable
            by_default = terms.informative(precisions, terms.information, new)
            return by_default | terms.most_specific(new & (precisions >= CONFIDENT))

        weights = _pairs(terms, scores, others).fit(labels, scored, printed)
        grid = np.linspace(0, 1, LEVELS, dtype=np.float32)[:, None] ** 2
        table = _pairs(terms, grid, _reliability(*sums.sum(1))).probabilities(weights)
        return cls(terms, _rising(table.T, _levels(terms.prevalence)[:, None]))

    def __call__(self, scores: Any) -> Array:
        """The estimated precision of each score, groups × terms. NaN stays NaN."""
        scores = np.asfortranarray(scores, np.float32)
        places = _levels(scores) + np.arange(len(self.terms), dtype=np.int32) * LEVELS
        return np.where(np.isnan(scores), scores, self.terms.capped(self.table.take(places.T).T))

    def to_arrays(self) -> dict[str, Array]:
        terms = {field.name: getattr(self.terms, field.name) for field in fields(Terms)}
        return terms | {"table": self.table}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        terms = Terms(*(arrays[field.name] for field in fields(Terms)))
        return cls(terms, arrays["table"])


def _levels(scores: Array) -> Array:
    return (np.sqrt(np.fmin(np.fmax(scores, 0), 1)) * (LEVELS - 1) + 0.5).astype(np.uint8)


def _rising(table: Array, typical: Array) -> Array:
    """Far from a term's `typical` level, scores are few and the fit may turn the wrong way."""
    middle, levels = np.take_along_axis(table, typical, axis=1), np.arange(LEVELS)
    above = np.maximum.accumulate(np.where(levels > typical, table, middle), axis=1)
    below = np.minimum.accumulate(np.where(levels < typical, table, middle)[:, ::-1], axis=1)
    return np.ascontiguousarray(np.where(levels > typical, above, below[:, ::-1]))


def _reliability(covariance: Array, variance: Array) -> Array:
    """The slope of a term's labels on its scores, drawn towards 1."""
    return ((covariance + 3) / (variance + 3)).astype(np.float32)


def _pairs(terms: Terms, scores: Array, reliability: Array) -> Pairs:
    return Pairs([logit(scores, 0.001), logit(terms.prevalence, 0.0001), reliability], _features)


def _features(score: Array, prevalence: Array, reliability: Array) -> Iterator[Array]:
    yield from (score, prevalence, score * prevalence, reliability)
    yield reliability * (score - prevalence)
    yield prevalence * np.maximum(score, -1.5)
    for knot in (-3, -1.5, 0, 1.5):
        yield np.maximum(score, knot)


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
