"""The score of a pair: how alike two groups' changes are, and how many neighbours they share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from . import significance
from .changes import LENGTH, Changes, blocks
from .tree import Array, GenomeTree, count_genomes, reference_rows

Map = Callable[..., Iterator[Any]]

NEIGHBOURS = 32
NEIGHBOUR_DECAY = 8  # A neighbour's weight falls by e over this many ranks.
NEIGHBOUR_SCALE = 1000  # Weights are whole numbers, for the same reason as vectors.


class Groups(NamedTuple):
    """Some groups, each with its nearest reference profiles and their weights."""

    rows: Array
    neighbours: Array
    weights: Array

    def part(self, which: slice) -> "Groups":
        return Groups(*(column[which] for column in self))

    @staticmethod
    def joined(parts: Iterable["Groups"]) -> "Groups":
        return Groups(*map(np.concatenate, zip(*parts, strict=True)))


class Scorer:
    """Scores pairs of rows of `packed`. A pair's result is the same in whatever company."""

    def __init__(self, packed: Array, tree: GenomeTree, spread: Map = map) -> None:
        self.packed = packed
        counts = count_genomes(packed)
        self.changes = Changes(tree, packed[reference_rows(packed, counts, tree.n_genomes)])
        self.n_changes = np.concatenate([*spread(tree.count_changes, blocks(packed, 2048))])
        self.classes = significance.classify(counts / tree.n_genomes, self.n_changes)

    def vectors(self, rows: Array) -> Array:
        return self.changes.vectors(self.packed[rows])

    def chance(self, rows: Array) -> significance.Chance:
        """What `compare` needs for the p-values of pairs that hold one of these groups."""
        samples = significance.class_samples(self.classes)
        vectors = self.vectors(np.concatenate(samples))
        by_class = np.split(vectors, np.cumsum([len(sample) for sample in samples])[:-1])
        return significance.Chance(by_class, np.flatnonzero(np.bincount(self.classes[rows])))

    def with_neighbours(self, rows: Array) -> Groups:
        products = self.vectors(rows) @ self.changes.reference.T
        count = min(NEIGHBOURS, products.shape[1])
        nearest = np.argpartition(products, -count, axis=1)[:, -count:]
        products = np.take_along_axis(products, nearest, axis=1)
        order = np.argsort(-products, axis=1, kind="stable")
        cosines = np.take_along_axis(products, order, axis=1).clip(0) / LENGTH**2
        weights = NEIGHBOUR_SCALE * np.sqrt(cosines) * np.exp(-np.arange(count) / NEIGHBOUR_DECAY)
        neighbours = np.take_along_axis(nearest, order, axis=1)
        return Groups(rows, neighbours.astype(np.int16), np.rint(weights).astype(np.int16))

    def compare(
        self, ours: Groups, others: Groups, chance: significance.Chance
    ) -> Iterator[tuple[Array, ...]]:
        """A block of `others` at a time: its rows, and its scores and levels by rows × ours."""
        vectors = self.vectors(ours.rows)
        grades = significance.grades(vectors)
        weights = np.zeros((len(self.changes.reference), len(ours.rows)), np.float32)
        weights[ours.neighbours, np.arange(len(ours.rows))[:, None]] = ours.weights
        for places in blocks(np.arange(len(others.rows))):
            block = others.part(slice(places[0], places[-1] + 1))
            theirs = self.vectors(block.rows)
            products = theirs @ vectors.T
            shared = np.concatenate(
                [
                    (their_weights[:, None].astype(np.float32) @ weights[neighbours])[:, 0]
                    for neighbours, their_weights in zip(
                        blocks(block.neighbours, 8), blocks(block.weights, 8), strict=True
                    )
                ]
            )
            scores = products / LENGTH**2 + shared / NEIGHBOUR_SCALE**2
            scores /= _lengths(block)[:, None] * _lengths(ours)
            classes = self.classes[block.rows, None], self.classes[ours.rows]
            both = significance.grades(theirs)[:, None] + grades
            yield block.rows, scores, chance.levels(products, classes, both)


def _lengths(groups: Groups) -> Array:
    squares = np.square(groups.weights / NEIGHBOUR_SCALE).sum(axis=1)
    # 1 is the vector's own. Another 1 keeps a few weak neighbours from making a high score.
    return np.sqrt(squares + 2).astype(np.float32)
