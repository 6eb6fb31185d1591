"""Scoring rows with grown trees.

Leaves store nothing. Their term frequencies are counted from the training rows when they are
needed, for a few trees at a time, so that a forest takes a few bytes a node.
"""

from typing import NamedTuple

import numpy as np

from .bits import partition
from .compiling import kernel
from .growing import LEAF, Labels

Array = np.ndarray

NO_VOTE = 2**32 - 1


class Votes(NamedTuple):
    """What one tree says about some rows."""

    spans: Array  # per row: the range of `terms` that is its leaf's; or NO_VOTE twice
    terms: Array
    frequencies: Array


@kernel
def sort_by_leaf(nodes: Array, by_genome: Array, rows: Array) -> Array:
    """Send `rows` down a tree, sorting them by leaf. Returns the leaves' bounds."""
    bounds = np.zeros(len(nodes) // 2 + 2, np.int32)
    ends = np.empty(len(nodes) // 2 + 2, np.int64)
    spare = np.empty(len(rows) + 1, rows.dtype)
    depth, n_leaves, start = 0, 0, 0
    ends[0] = len(rows)
    for genome in nodes:
        if genome == LEAF:
            n_leaves += 1
            bounds[n_leaves] = start = ends[depth]
            depth -= 1
        else:
            ends[depth + 1] = partition(rows, start, ends[depth], by_genome[genome], spare)
            depth += 1
    return bounds


@kernel
def count_leaves(
    labels: Labels,
    weights: Array,
    rows: Array,
    bounds: Array,
    targets: Array,
    target_bounds: Array,
    votes: Votes,
) -> None:
    """Fill `votes` from the leaves that targets reach. Both kinds of rows are sorted by leaf."""
    counts = np.zeros(labels.n_terms, np.uint32)
    used = np.uint64(0)
    for leaf in range(len(bounds) - 1):
        if target_bounds[leaf] == target_bounds[leaf + 1]:
            continue
        first, leaf_weight = used, 0
        for i in range(bounds[leaf], bounds[leaf + 1]):
            label_set, weight = labels.set_of_row[rows[i]], weights[rows[i]]
            leaf_weight += weight
            for j in range(labels.starts[label_set], labels.starts[label_set + 1]):
                term = votes.terms[used] = labels.terms[j]
                used += np.uint64(counts[term] == 0)
                counts[term] += weight
        for j in range(first, used):
            votes.frequencies[j] = np.float32(counts[votes.terms[j]]) / np.float32(leaf_weight)
            counts[votes.terms[j]] = 0
        for i in range(target_bounds[leaf], target_bounds[leaf + 1]):
            votes.spans[targets[i], 0], votes.spans[targets[i], 1] = first, used


@kernel
def add_votes(
    batch: Votes, places: Array, scores: Array, n_votes: Array, start: int, stop: int
) -> None:
    """Add the votes of a batch of trees, stacked on a first axis, to some rows of `scores`.

    Each row sums its trees in their order, so threads cannot change the rounding, and a term
    cannot overtake its ancestor.
    """
    for row in range(start, stop):
        place = np.uint64(places[row])
        for tree in range(len(batch.spans)):
            first, last = batch.spans[tree, row, 0], batch.spans[tree, row, 1]
            n_votes[place] += first != NO_VOTE
            for j in range(first, last):
                scores[place, batch.terms[tree, j]] += batch.frequencies[tree, j]
