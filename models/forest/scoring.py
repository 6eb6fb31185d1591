"""Scoring rows with grown trees.

Leaves store nothing. Their term frequencies are counted from the training rows when they are
needed, for a few trees at a time, so that a forest takes a few bytes a node.
"""

from typing import NamedTuple

import numpy as np

from ..bits import bit_of
from ..compiling import kernel
from .chains import Labels
from .growing import LEAF, bootstrap
from .simd import prefetch

Array = np.ndarray

TREES_FETCHED_AHEAD = 3
NO_VOTE = 2**32 - 1


class Votes(NamedTuple):
    """What one tree says about some rows."""

    spans: Array  # per row: the range of `terms` that is its leaf's; or NO_VOTE twice
    terms: Array
    frequencies: Array


@kernel
def send_down(nodes: Array, columns: Array, rows: Array) -> Array:
    """Sort `rows` so that those reaching each node are a range. Returns the ranges."""
    ranges = np.empty((len(nodes), 2), np.uint32)
    ranges[0, 0], ranges[0, 1] = 0, len(rows)
    child = 1
    for node, genome in enumerate(nodes):
        if genome != LEAF:
            start, end = ranges[node, 0], ranges[node, 1]
            middle, column = np.uint64(start), columns[genome]
            for i in range(start, end):  # Quicker than `partition`, which keeps their order.
                row = rows[i]
                rows[i], rows[middle] = rows[middle], row
                middle += bit_of(column, np.uint64(row))
            ranges[child, 0], ranges[child, 1] = start, middle
            ranges[child + 1, 0], ranges[child + 1, 1] = middle, end
            child += 2
    return ranges


@kernel
def recall_votes(
    nodes: Array, state: Array, labels: Labels, columns: Array, new_columns: Array, votes: Votes
) -> None:
    """Fill `votes` for new rows, from a stored tree and the seed of its sample."""
    weights, rows, _ = bootstrap(state, len(labels.set_of_row))
    ranges, targets = send_down(nodes, columns, rows), np.arange(len(votes.spans), dtype=np.uint32)
    cast_votes(nodes, labels, weights, rows, ranges, new_columns, targets, votes)


@kernel
def cast_votes(
    nodes: Array,
    labels: Labels,
    weights: Array,
    rows: Array,
    ranges: Array,
    target_columns: Array,
    targets: Array,
    votes: Votes,
) -> None:
    """Fill `votes` from the leaves that targets reach. Only listed terms are counted."""
    target_ranges = send_down(nodes, target_columns, targets)
    counts = np.zeros(labels.n_terms, np.uint32)
    used = np.uint64(0)
    for leaf in range(len(nodes)):
        if nodes[leaf] != LEAF or target_ranges[leaf, 0] == target_ranges[leaf, 1]:
            continue
        first, leaf_weight = used, 0
        for i in range(ranges[leaf, 0], ranges[leaf, 1]):
            label_set, weight = labels.set_of_row[rows[i]], weights[rows[i]]
            leaf_weight += weight
            for j in range(labels.starts[label_set], labels.starts[label_set + 1]):
                term = votes.terms[used] = labels.terms[j]
                used += np.uint64(counts[term] == 0)
                counts[term] += weight
        for j in range(first, used):
            votes.frequencies[j] = np.float32(counts[votes.terms[j]]) / np.float32(leaf_weight)
            counts[votes.terms[j]] = 0
        for i in range(target_ranges[leaf, 0], target_ranges[leaf, 1]):
            votes.spans[targets[i], 0], votes.spans[targets[i], 1] = first, used


@kernel
def add_votes(
    batch: Votes, places: Array, scores: Array, n_votes: Array, start: int, stop: int
) -> None:
    """Add the votes of a batch of trees, stacked on a first axis, to some rows of `scores`.

    Each row sums its trees in their order, so threads cannot change the rounding.
    """
    for row in range(start, stop):
        place = np.uint64(places[row])
        sums, n_cast = scores[place], 0
        for tree in range(len(batch.spans)):
            ahead = min(tree + TREES_FETCHED_AHEAD, len(batch.spans) - 1)
            prefetch(batch.terms[ahead], batch.spans[ahead, row, 0])
            prefetch(batch.frequencies[ahead], batch.spans[ahead, row, 0])
            first, last = batch.spans[tree, row, 0], batch.spans[tree, row, 1]
            n_cast += first != NO_VOTE
            terms, frequencies = batch.terms[tree], batch.frequencies[tree]
            for j in range(np.uint64(first), np.uint64(last)):
                sums[terms[j]] += frequencies[j]
        n_votes[place] += n_cast  # Only once, since other threads write right beside it.


@kernel
def finish_scores(labels: Labels, n_votes: Array, scores: Array) -> None:
    """Turn sums over listed terms into means over all terms."""
    for row in range(len(scores)):
        for term in labels.rarest_first:
            if labels.bases[term] < labels.n_terms:
                scores[row, term] += scores[row, labels.bases[term]]
        for term in range(labels.n_terms):
            scores[row, term] = min(scores[row, term], n_votes[row]) / n_votes[row]
