"""Which terms a labelled group will gain, learnt from what such groups gained before."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.sparse import csr_array, vstack

from .logistic import Pairs, logit
from .terms import Terms

Array = np.ndarray
type Sparse = csr_array  # As a field's type, the class itself would be imported at once.
ScoresOf = Callable[[Array], Array]

YEARS = 4  # A new term's precision is its chance to be a label so much later.
# The coming years differ from the past ones, so log odds keep this share of their spread.
PERSISTENCE = 0.8
# Where no date shows what was gained, this share of the most specific labels stands for it.
HIDDEN_SHARE = 0.15
# One release's dates miss over half of the gains of terms that weaker evidence supported: a weak
# row goes once it is confirmed, and electronic rows bear the day of their last run. In log odds:
MISSED_BY_ROW_DATES = 0.9
SUPPORTED = 11  # its place among the `_features`
MOST_PREDICTORS = 512
RIDGE_PENALTY = 30
CELLS_TO_FIT, LEAST_GROUPS_TO_FIT = 2**20, 1_500


class Past(NamedTuple):
    """Some labelled groups as they were: each matrix has their `rows` × terms."""

    rows: Array
    labels: Sparse
    support: Sparse
    gained: Sparse
    years: float
    is_from_row_dates: bool = False

    @classmethod
    def unchanged(cls, labels: Sparse, rows: Array) -> Self:
        nothing = labels[rows] > labels[rows]
        return cls(rows, labels[rows], nothing.astype(np.float32), nothing, YEARS)

    def with_hidden_labels(self, terms: Terms) -> Self:
        """Some most specific labels count as gained, with the ancestors that only they imply."""
        cells = terms.edges[:, 0], terms.edges[:, 1]
        above = csr_array((np.ones(len(terms.edges), bool), cells), (len(terms), len(terms)))
        kept = (self.labels > self.labels @ above).sorted_indices()
        kept.data &= np.random.default_rng(0).random(kept.nnz) >= HIDDEN_SHARE
        earlier = kept + kept @ above
        return self._replace(labels=earlier, gained=self.gained + (self.labels > earlier))


class Cooccurrence(NamedTuple):
    """A ridge regression of each term on the commonest others."""

    predictors: Array
    slopes: Array  # terms × predictors
    intercepts: Array
    prevalence: Array

    @classmethod
    def fit(cls, labels: Sparse, terms: Terms) -> Self:
        counts = np.bincount(labels.indices, minlength=len(terms))
        mean = counts / max(np.count_nonzero(np.diff(labels.indptr)), 1)
        predictors = np.sort(np.argsort(-counts, kind="stable")[:MOST_PREDICTORS])
        ones = labels.astype(np.float32)
        covariance = (ones[:, predictors].T @ ones).toarray() - np.outer(counts[predictors], mean)
        inverse = np.linalg.inv(covariance[:, predictors] + RIDGE_PENALTY * np.eye(len(predictors)))
        slopes = covariance.T @ inverse
        # A term that is still to be gained has no known descendant, so these may not speak for it.
        for term, own in enumerate(slopes):
            barred = np.flatnonzero(np.isin(predictors, [term, *terms.descendants.get(term, ())]))
            own -= np.linalg.solve(inverse[np.ix_(barred, barred)], own[barred]) @ inverse[barred]
        fitted = slopes, mean - slopes @ mean[predictors], mean
        return cls(predictors, *(each.astype(np.float32) for each in fitted))

    def variables(
        self, terms: Terms, scores: Array, known: Array, support: Array, bits: Array
    ) -> list[Array]:
        """What `_features` is made of, but for the term's rate of gain."""
        expected = self.slopes @ known.T[self.predictors].astype(np.float32)
        aspects, aspect_of = np.unique(terms.aspects, return_inverse=True)
        counts = np.array([known.T[terms.aspects == a].sum(0, np.float32) for a in aspects])
        return [
            logit(scores, 0.005),
            logit(expected.T + self.intercepts, 0.02),
            logit(self.prevalence, 0.005),
            np.log1p(bits),
            support,
            np.log1p(counts)[aspect_of].T,
            np.log1p(counts.sum(axis=0))[:, None],
        ]


class GainModel(NamedTuple):
    """A logistic regression, shared by all terms, and how often each term was gained."""

    weights: Array
    rates: Array

    @classmethod
    def fit(
        cls, terms: Terms, labels: Sparse, past: Past, scores_of: ScoresOf, *, ranking: bool
    ) -> Self:
        """For `ranking`, the chance of each term given that the group gains any; else its own."""
        others = np.setdiff1d(np.arange(labels.shape[0]), past.rows)
        cooccurrence = Cooccurrence.fit(vstack([past.labels, labels[others]], "csr"), terms)
        usable = np.diff(past.labels.indptr) > 0
        places = np.flatnonzero(usable & (np.diff(past.gained.indptr) > 0) if ranking else usable)
        n_gained, n_open = past.gained[places].sum(0), len(places) - past.labels[places].sum(0)
        places = some_rows(places, max(CELLS_TO_FIT // len(terms), LEAST_GROUPS_TO_FIT))
        known, support, gained = (
            matrix[places].toarray(order="F") for matrix in (past.labels, past.support, past.gained)
        )
        scores, bits = np.asfortranarray(scores_of(past.rows[places])), terms.bits(known)
        variables = cooccurrence.variables(terms, scores, known, support, bits)
        # A group's own gains must not count in the rates that are to predict them.
        folds = np.arange(len(places)) % 5
        own = np.array([(gained[folds == f].sum(0), (~known[folds == f]).sum(0)) for f in range(5)])
        rates = _rates(n_gained - own[:, 0], n_open - own[:, 1]).T[:, folds].T
        pairs, new = Pairs([*variables, rates], _features), ~known & terms.listable
        if ranking:
            return cls(pairs.fit(gained, ~known), _rates(n_gained, n_open))

        weights = pairs.fit(gained, ~known, lambda found: terms.informative(found, bits, new))
        typical = logit(np.array(0.15 * past.years / YEARS, np.float32), 0.001)
        weights *= PERSISTENCE
        weights[-1] += (1 - PERSISTENCE) * typical + np.log(YEARS / past.years)
        weights[SUPPORTED] += MISSED_BY_ROW_DATES * past.is_from_row_dates
        return cls(weights, _rates(n_gained, n_open))

    def __call__(self, variables: list[Array], known: Array) -> Array:
        """Each term's chance; 1 for the known ones."""
        found = Pairs([*variables, self.rates], _features).probabilities(self.weights)
        return np.maximum(found, known)


def some_rows(rows: Array, most: int) -> Array:
    """A seeded sample, in order."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def _rates(n_gained: Array, n_open: Array) -> Array:
    return np.log((n_gained + 1) / (n_open + 5)).astype(np.float32)


def _features(
    score: Array,
    cooccurring: Array,
    prevalence: Array,
    bits: Array,
    support: Array,
    in_aspect: Array,
    in_all: Array,
    rate: Array,
) -> Iterator[Array]:
    yield from (score, score * score, cooccurring, prevalence, bits, in_aspect, in_all, rate)
    first_of_aspect, supported = in_aspect == 0, support > 0
    yield from (first_of_aspect, first_of_aspect * score, support, supported)
    yield from (supported * other for other in (score, prevalence, bits))
