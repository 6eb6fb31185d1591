"""What models need of the ontology: term weights, and the order between terms."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from ..common.compiling import in_place_kernel
from .inputs import as_booleans, as_matrix, pack, row_blocks
from .simd import PART, load, minimum, new_vectors, store

Term = TypeVar("Term", bound=Hashable)

DECAY = 0.75


def term_weights[Term: Hashable](parents: Mapping[Term, Sequence[Term]]) -> dict[Term, float]:
    """Weigh each term 0.75 × the mean weight of its parents. A term without parents weighs 1."""
    weights: dict[Term, float] = {}
    try:
        for term in TopologicalSorter(parents).static_order():
            above = {parent: weights[parent] for parent in parents.get(term, ())}
            weights[term] = DECAY * fmean(above.values()) if above else 1.0
    except CycleError as error:
        cycle = " → ".join(map(str, error.args[1]))
        raise ValueError(f"The ontology has a cycle: {cycle}.") from None
    return weights


def close_edges(edges: Any, n_terms: int) -> np.ndarray:
    """All (child, ancestor) pairs of term columns that follow from `edges`, sorted."""
    pairs = np.asarray([] if edges is None else edges)
    if pairs.size == 0:
        return np.empty((0, 2), np.uint32)
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        raise ValueError("edges must be an integer array of (child, ancestor) pairs.")
    if pairs.min() < 0 or pairs.max() >= n_terms:
        raise ValueError(f"edges must name term columns from 0 to {n_terms - 1}.")
    child, ancestor = pairs[pairs[:, 0] != pairs[:, 1]].T
    under = sparse.csr_array((np.ones(len(child), bool), (child, ancestor)), (n_terms, n_terms))
    while (wider := under + under @ under).nnz > under.nnz:
        under = wider
    if under.diagonal().any():
        raise ValueError(f"edges have a cycle through term column {under.diagonal().argmax()}.")
    return np.column_stack(under.sorted_indices().nonzero()).astype(np.uint32)


def most_specific(selected: Any, edges: Any) -> np.ndarray:
    """Of the terms selected for each row, those with no selected descendant, as booleans."""
    chosen = as_booleans(as_matrix(selected, "selected"), "selected")
    pairs = close_edges(edges, chosen.shape[1])
    return chosen & (best_descendants(chosen.view(np.uint8), pairs) == 0)


def best_descendants(scores: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The highest score below each term, or 0. `edges` must come from `close_edges`."""
    best = np.zeros(scores.shape, scores.dtype)
    starts = np.searchsorted(edges[:, 0], np.arange(scores.shape[1] + 1)).astype(np.uint32)
    for rows in row_blocks(*scores.shape):
        _raise_ancestors(np.ascontiguousarray(scores[rows]), starts, edges, best[rows])
    return best


@in_place_kernel
def _raise_ancestors(
    scores: np.ndarray, starts: np.ndarray, edges: np.ndarray, best: np.ndarray
) -> None:
    for row in range(len(scores)):
        for term, score in enumerate(scores[row]):
            if score > 0:
                for i in range(starts[term], starts[term + 1]):
                    best[row, edges[i, 1]] = max(best[row, edges[i, 1]], score)


def information_accretion(Y: Any, edges: Any, aspects: Any = None) -> np.ndarray:
    """The bits that each term adds to its parents: −log₂ P(term | all its parents).

    The roots are not among the columns, so a term just below one is measured against the rows
    with any term of its aspect. `aspects` names each term's; without it all share one. One
    added row with every term keeps the result finite.
    """
    labels = as_matrix(Y, "Y")
    n_terms = labels.shape[1]
    pairs = close_edges(edges, n_terms)
    aspects = np.zeros(n_terms) if aspects is None else np.asarray(aspects)
    if aspects.shape != (n_terms,):
        raise ValueError(f"aspects must name one aspect for each of the {n_terms} terms.")
    columns = pack(labels.T, "Y")[0]
    roots = {name: np.bitwise_or.reduce(columns[aspects == name]) for name in set(aspects)}
    bits = np.empty(n_terms)
    for term, aspect in enumerate(aspects):
        given = roots[aspect] & np.bitwise_and.reduce(columns[pairs[pairs[:, 0] == term, 1]])
        n_given, n_with = np.bitwise_count([given, given & columns[term]]).sum(axis=1)
        bits[term] = np.log2((n_given + 1) / (n_with + 1))
    return bits


def cap_by_ancestors(scores: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Lower each score, in place, to its ancestors' lowest. `edges` must hold all ancestors."""
    pairs = np.ascontiguousarray(edges, np.uint32)
    tile = new_vectors(scores.shape[1], scores.dtype, PART)
    for rows in row_blocks(*scores.shape):
        _cap(scores[rows], pairs, tile, tile["lanes"])
    return scores


@in_place_kernel
def _cap(scores: np.ndarray, edges: np.ndarray, tile: np.ndarray, cells: np.ndarray) -> None:
    """A few rows at a time are turned on their side, so that an edge caps them all at once.

    `cells` is the tile as numbers.
    """
    for first in range(0, len(scores), PART):
        rows = scores[first : first + PART]
        for term in range(len(tile)):
            for row in range(len(rows)):
                cells[term, row] = rows[row, term]
        for i in range(len(edges)):
            store(tile, edges[i, 0], minimum(load(tile, edges[i, 0]), load(tile, edges[i, 1])))
        for term in range(len(tile)):
            for row in range(len(rows)):
                rows[row, term] = cells[term, row]
