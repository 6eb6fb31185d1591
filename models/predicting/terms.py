"""What a run knows of its terms, and which of them are worth listing for a group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

Array = np.ndarray
Relatives = dict[int, Array]

CONFIDENT = 0.5
# A term that adds less is on over a quarter of such groups, and tells a reader little.
LEAST_BITS = 2


@dataclass(frozen=True, eq=False)
class Terms:
    """The methods take and give groups × terms, and are fastest on arrays in Fortran order."""

    edges: Array  # every pair of a term and an ancestor
    aspects: Array  # a letter for each term
    prevalence: Array
    information: Array  # −log₂ of its share of the groups that have any term of its aspect
    accretion: Array
    listable: Array

    @classmethod
    def of(cls, Y: Any, edges: Any, aspects: Any = None, listable: Any = None) -> Self:
        from ..inputs import as_sparse
        from ..ontology import close_edges, information_accretion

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
        return self.information - _combine(np.maximum, known * self.information, self.ancestors)

    def capped(self, values: Array) -> Array:
        return _combine(np.minimum, values, self.ancestors)

    def raised(self, values: Array) -> Array:
        return _combine(np.fmax, values, self.descendants)

    def most_specific(self, chosen: Array) -> Array:
        kept = np.array(chosen, order="F")
        for term, below in self.descendants.items():
            kept.T[term] &= ~chosen.T[below].any(axis=0)
        return kept

    def informative(self, precisions: Array, bits: Array, new: Array) -> Array:
        """The default list: a group's confident terms, else the one expected to add the most."""
        specific = bits >= LEAST_BITS
        chosen = self.most_specific(new & specific & (precisions >= CONFIDENT))
        # A generic term comes last, and is listed only for a group that has no other.
        expected = precisions * np.where(specific, bits, (bits + 1) * np.float32(1e-6))
        best = np.where(new, expected, -1).argmax(axis=1)
        rows = np.flatnonzero(new.any(axis=1) & ~chosen.any(axis=1))
        chosen[rows, best[rows]] = True
        return chosen


def _relatives(pairs: Array) -> Relatives:
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")].astype(np.intp)
    terms, starts = np.unique(pairs[:, 0], return_index=True)
    return dict(zip(terms.tolist(), np.split(pairs[:, 1], starts)[1:], strict=True))


def _combine(how: np.ufunc, values: Array, relatives: Relatives) -> Array:
    """Each term's value, combined with those of its relatives."""
    by_term = np.ascontiguousarray(values.T)
    combined = by_term.copy()
    for term, others in relatives.items():
        how(combined[term], how.reduce(by_term[others]), out=combined[term])
    return combined.T
