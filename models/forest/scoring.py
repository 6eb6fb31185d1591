"""Scoring rows with grown trees.

Leaves store nothing. Their term frequencies are counted from the training rows when they are
needed, so that a forest takes a few bytes a node.
"""

from typing import NamedTuple

import numpy as np

from ...common.compiling import in_place_kernel
from .bits import bit_of
from .growing import LEAF, Tree, bootstrap
from .labels import Labels

Array = np.ndarray


class Votes(NamedTuple):
    """What one tree says about some rows."""

    rows: Array
    spans: Array  # per row: the range of `terms` that is its leaf's
    terms: Array
    frequencies: Array


def recall_tree(nodes: Array, seed: Array, columns: Array, n_rows: int) -> Tree:
    """A stored tree with its sample, drawn again from its seed."""
    weights, rows = bootstrap(seed.copy(), n_rows)
    nodes, ranges = nodes.astype(np.int32), np.empty((len(nodes), 2), np.uint32)
    _send_down(nodes, columns, rows, ranges)
    return Tree(nodes, weights, rows, ranges)


def cast_votes(tree: Tree, labels: Labels, columns: Array, rows: Array) -> Votes:
    """The tree's votes for `rows` of the profiles `columns`. Only listed terms are counted."""
    size, ranges = labels.n_listed + 1, np.empty((len(tree.nodes), 2), np.uint32)
    spans, terms = np.empty((len(rows), 2), np.uint32), np.empty(size, labels.terms.dtype)
    votes = Votes(rows.astype(np.uint32), spans, terms, np.empty(size, np.float32))
    _send_down(tree.nodes, columns, votes.rows, ranges)
    _count_leaves(tree, labels, ranges, votes, np.zeros(labels.n_terms, np.uint32))
    return votes


@in_place_kernel
def _send_down(nodes: Array, columns: Array, rows: Array, ranges: Array) -> None:
    """Sort `rows` so that those reaching each node are a range."""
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


@in_place_kernel
def _count_leaves(tree: Tree, labels: Labels, ranges: Array, votes: Votes, counts: Array) -> None:
    used = np.uint64(0)
    for leaf, genome in enumerate(tree.nodes):
        if genome != LEAF or ranges[leaf, 0] == ranges[leaf, 1]:
            continue
        first, leaf_weight = used, 0
        for i in range(tree.ranges[leaf, 0], tree.ranges[leaf, 1]):
            label_set, weight = labels.set_of_row[tree.rows[i]], tree.weights[tree.rows[i]]
            leaf_weight += weight
            for j in range(labels.starts[label_set], labels.starts[label_set + 1]):
                term = votes.terms[used] = labels.terms[j]
                used += np.uint64(counts[term] == 0)
                counts[term] += weight
        for j in range(first, used):
            votes.frequencies[j] = np.float32(counts[votes.terms[j]]) / np.float32(leaf_weight)
            counts[votes.terms[j]] = 0
        for i in range(ranges[leaf, 0], ranges[leaf, 1]):
            votes.spans[i, 0], votes.spans[i, 1] = first, used


@in_place_kernel
def add_votes(votes: Votes, scores: Array, n_votes: Array) -> None:
    for i, row in enumerate(votes.rows):
        sums = scores[row]
        n_votes[row] += 1
        for j in range(np.uint64(votes.spans[i, 0]), np.uint64(votes.spans[i, 1])):
            sums[votes.terms[j]] += votes.frequencies[j]


@in_place_kernel
def finish_scores(labels: Labels, n_votes: Array, scores: Array) -> None:
    """Turn sums over listed terms into means over all terms."""
    for row in range(len(scores)):
        for term in labels.rarest_first:
            if labels.bases[term] < labels.n_terms:
                scores[row, term] += scores[row, labels.bases[term]]
        for term in range(labels.n_terms):
            scores[row, term] = min(scores[row, term], n_votes[row]) / n_votes[row]
