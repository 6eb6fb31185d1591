"""Logistic regression on pairs of group and term."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
lazy from sklearn.linear_model import LogisticRegression

Array = np.ndarray
Cells = tuple[Array, Array]

MOST_TRUE, MOST_FALSE = 15_000, 40_000
PRINTED_WEIGHT = 2
CELLS_IN_CACHE = 2**15


@dataclass(frozen=True, eq=False)
class Pairs:
    """`expand` makes features of `variables`, each of which broadcasts to groups × terms."""

    variables: Sequence[Array]
    expand: Callable[..., Iterable[Array]]

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*(variable.shape for variable in self.variables))

    def probabilities(self, weights: Array) -> Array:
        """The last weight is the intercept."""
        found = np.full(self.shape, -weights[-1], np.float32, order="F")
        step = CELLS_IN_CACHE // max(len(found), 1) + 1
        for start in range(0, found.shape[1], step):
            terms = slice(start, start + step)
            against = found[:, terms]
            some = (each[..., terms] if each.shape[-1] > 1 else each for each in self.variables)
            for weight, feature in zip(weights[:-1], self.expand(*some), strict=True):
                against -= weight * feature
            against[:] = 1 / (1 + np.exp(np.minimum(against, 30)))
        return found

    def fit(
        self, truth: Array, among: Array, printed: Callable[[Array], Array] | None = None
    ) -> Array:
        """Weights learnt from the pairs `among`.

        Printing picks each group's highest estimates, and so their errors too. So the fit is
        repeated with more weight on the pairs that `printed` takes from the first.
        """
        (true, true_share), (false, false_share) = (
            _sample(among & truth, MOST_TRUE),
            _sample(among & ~truth, MOST_FALSE),
        )
        samples = [(true, 1.0), (false, true_share / false_share)]
        weights = self._regress(truth, samples)
        if printed:
            shown, _ = _sample(printed(self.probabilities(weights)), MOST_FALSE)
            weights = self._regress(truth, [*samples, (shown, PRINTED_WEIGHT)])
        return weights

    def _regress(self, truth: Array, samples: list[tuple[Cells, float]]) -> Array:
        cells = tuple(np.concatenate([cells for cells, _ in samples], axis=1))
        chosen = (np.broadcast_to(each, self.shape)[cells] for each in self.variables)
        features = np.array(list(self.expand(*chosen)), float).T
        if not len(features):
            return np.append(np.zeros(features.shape[1]), -3).astype(np.float32)
        mean, spread = features.mean(axis=0), features.std(axis=0) + 0.1
        counts = [np.full(len(rows), weight) for (rows, _), weight in samples]
        # One true and one false pair of average features keep a tiny sample from certainty.
        model = LogisticRegression(alpha=1 / 0.3, solver="newton-cholesky", tol=1e-6).fit(
            np.vstack([features - mean, 0 * mean, 0 * mean]) / spread,
            np.append(truth[cells], [True, False]),
            np.concatenate([*counts, [1, 1]]),
        )
        slopes = model.coef_[0] / spread
        return np.append(slopes, model.intercept_ - mean @ slopes).astype(np.float32)


def logit(shares: Array, margin: float) -> Array:
    """Log odds, of shares that are kept `margin` away from 0 and 1. NaN counts as 0."""
    kept = np.fmin(np.fmax(shares, 0), 1) * np.float32(1 - 2 * margin) + np.float32(margin)
    return np.log(kept / (1 - kept))


def _sample(chosen: Array, most: int) -> tuple[Cells, float]:
    """At most so many of the chosen cells, and their share of them all."""
    places, share = np.flatnonzero(chosen.T), 1.0
    if len(places) > most:
        share = most / len(places)
        places = np.sort(np.random.default_rng(0).choice(places, most, replace=False))
    columns, rows = np.divmod(places, len(chosen))
    return (rows, columns), share
