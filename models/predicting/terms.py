"""What a run knows of its terms, and which of them are worth listing for a group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

lazy from ..inputs import as_sparse
lazy from ..ontology import close_edges, information_accretion

Array = np.ndarray
Relatives = dict[int, Array]
Steps = list[tuple[Array, Array]]

CONFIDENT = 0.5
# A term that adds less is on over a quarter of such groups, and tells a reader little.
LEAST_BITS = 2


@dataclass(frozen=True, eq=False)
class Terms:
    """The methods take and give groups × terms, and are fastest on arrays in Fortran order."""

    edges: Array  # every pair of a term and an ancestor, sorted
    aspects: Array  # a letter for each term
    prevalence: Array
    information: Array  # −log₂ of its share of the groups that have any term of its aspect
    accretion: Array
    listable: Array

    @classmethod
    def of(cls, Y: Any, edges: Any, aspects: Any = None, listable: Any = None) -> Self:
        labels = as_sparse(Y, "Y")
        n_rows, n_terms = labels.shape
        aspects = np.full(n_terms, "") if aspects is None else np.array(list(aspects), str)
        counts = np.bincount(labels.indices, minlength=n_terms)
        totals = {a: np.count_nonzero(labels @ (aspects == a)) for a in set(aspects)}
        return cls(
            close_edges(edges, n_terms),
            aspects,
            (counts / n_rows).astype(np.float32),
            np.log2([(totals[a] + 1) for a in aspects] / (counts + 1), dtype=np.float32),
            information_accretion(labels, edges, aspects).astype(np.float32),
            np.ones(n_terms, bool) if listable is None else np.asarray(listable, bool),
        )

    def __len__(self) -> int:
        return len(self.aspects)

    @cached_property
    def ancestors(self) -> Relatives:
        return _relatives(self.edges)

    @cached_property
    def descendants(self) -> Relatives:
        return _relatives(self.edges[:, ::-1])

    def bits(self, known: Array) -> Array:
        """Each term's information, less that of its most informative `known` ancestor or itself."""
        return self.information - _combine(np.maximum, known * self.information, self._downwards)

    def capped(self, values: Array) -> Array:
        return _combine(np.minimum, values, self._downwards)

    def raised(self, values: Array) -> Array:
        return _combine(np.fmax, values, self._upwards)

    def most_specific(self, chosen: Array) -> Array:
        below = np.zeros(chosen.T.shape, bool)
        for terms, children in self._upwards:
            below[terms] |= below[children] | chosen.T[children]
        return chosen & ~below.T

    def informative(self, precisions: Array, bits: Array, new: Array) -> Array:
        """The default list: a group's confident terms, else the one expected to add the most."""
        specific = bits >= LEAST_BITS
        chosen = self.most_specific(new & specific & (precisions >= CONFIDENT))
        # A generic term comes last, and is listed only for a group that has no other.
        expected = precisions * np.where(specific, bits, (bits + 1) * np.float32(1e-6))
        expected = np.where(new, expected, -1)
        is_best = new & (expected == np.fmax.reduce(expected, axis=1, keepdims=True))
        # Among equals, the term with the most ancestors.
        order = np.argsort(np.bincount(self.edges[:, 0], minlength=len(self)), kind="stable")
        ranks = (is_best * (np.argsort(order).astype(np.int32) + 1)).max(axis=1)
        rows = np.flatnonzero((ranks > 0) & ~chosen.any(axis=1))
        chosen[rows, order[ranks[rows] - 1]] = True
        return chosen

    @cached_property
    def _parents(self) -> Array:
        """The edges that no two others imply."""
        child, ancestor = self.edges.T.astype(np.intp)
        counts = np.bincount(child, minlength=len(self))
        first = np.arange(len(child)).repeat(counts[ancestor])
        second = (counts.cumsum() - counts)[ancestor[first]] + _places_among_equals(first)
        implied = child[first] * len(self) + ancestor[second]
        return self.edges[~np.isin(child * len(self) + ancestor, implied)].astype(np.intp)

    @cached_property
    def _downwards(self) -> Steps:
        return _steps(self._parents, len(self))

    @cached_property
    def _upwards(self) -> Steps:
        return _steps(self._parents[:, ::-1], len(self))


def _relatives(pairs: Array) -> Relatives:
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")].astype(np.intp)
    terms, starts = np.unique(pairs[:, 0], return_index=True)
    return dict(zip(terms.tolist(), np.split(pairs[:, 1], starts)[1:], strict=True))


def _places_among_equals(ascending: Array) -> Array:
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)


def _steps(pairs: Array, n_terms: int) -> Steps:
    """Pairs of term and relative, in batches: no term twice, and each after its relative."""
    terms, relatives = pairs[np.argsort(pairs[:, 0], kind="stable")].T
    depths = np.zeros(n_terms, int)
    while (depths[terms] <= depths[relatives]).any():
        np.maximum.at(depths, terms, depths[relatives] + 1)
    batch = depths[terms] * n_terms + _places_among_equals(terms)
    order = np.argsort(batch, kind="stable")
    batches = np.split(order, np.flatnonzero(np.diff(batch[order])) + 1)
    return [(terms[each], relatives[each]) for each in batches]


def _combine(how: np.ufunc, values: Array, steps: Steps) -> Array:
    """Each term's value, combined with those of all that its steps lead to."""
    by_term = np.array(values.T, order="C")
    for terms, relatives in steps:
        by_term[terms] = how(by_term[terms], by_term[relatives])
    return by_term.T
