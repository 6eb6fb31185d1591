"""The score of a pair: how alike two groups' changes are, and how many neighbours they share."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..threads import Map
from .changes import LENGTH, ROWS_PER_BLOCK, Changes, blocks, effective_changes
from .significance import Chance, class_samples, classify, grades
from .tree import Array, GenomeTree, count_genomes, reference_rows

NEIGHBOURS = 32
NEIGHBOUR_DECAY = 8  # A neighbour's weight falls by e over this many ranks.
NEIGHBOUR_SCALE = 1000  # Weights are whole numbers, for the same reason as vectors.
FEW_CHANGES = 20  # A pair that rests on fewer is easily alike by chance, and scores lower.


class Groups(NamedTuple):
    """What scoring needs of some groups, but for their vectors, which are too large to keep."""

    rows: Array
    neighbours: Array  # The nearest reference profiles, and their weights.
    weights: Array
    lengths: Array
    support: Array
    grades: Array

    def part(self, which: slice) -> Groups:
        return Groups(*(column[which] for column in self))

    @staticmethod
    def joined(parts: Iterable[Groups]) -> Groups:
        return Groups(*map(np.concatenate, zip(*parts, strict=True)))


class Scorer:
    """Scores pairs of rows of `packed`. A pair's result is the same in whatever company."""

    def __init__(self, packed: Array, tree: GenomeTree, spread: Map = map) -> None:
        self.packed = packed
        counts = count_genomes(packed)
        self.changes = Changes(tree, packed[reference_rows(packed, counts, tree.n_genomes)])
        self.n_changes = np.concatenate([*spread(tree.count_changes, blocks(packed, 2048))])
        self.classes = classify(counts / tree.n_genomes, self.n_changes)

    def vectors(self, rows: Array) -> Array:
        return self.changes.vectors(self.packed[rows])

    def chance(self, rows: Array) -> Chance:
        """What `compare` needs for the p-values of pairs that hold one of these groups."""
        samples = class_samples(self.classes)
        vectors = self.vectors(np.concatenate(samples))
        by_class = np.split(vectors, np.cumsum([len(sample) for sample in samples])[:-1])
        return Chance(by_class, np.flatnonzero(np.bincount(self.classes[rows])))

    def with_neighbours(self, rows: Array) -> Groups:
        vectors = self.vectors(rows)
        products = vectors @ self.changes.reference.T
        count = min(NEIGHBOURS, products.shape[1])
        nearest = np.argpartition(products, -count, axis=1)[:, -count:]
        products = np.take_along_axis(products, nearest, axis=1)
        order = np.argsort(-products, axis=1, kind="stable")
        cosines = np.take_along_axis(products, order, axis=1).clip(0) / LENGTH**2
        decay = np.exp(-np.arange(count) / NEIGHBOUR_DECAY)
        weights = np.rint(NEIGHBOUR_SCALE * np.sqrt(cosines) * decay)
        n_changes = effective_changes(vectors)
        # 1 is the vector's own. Another 1 keeps a few weak neighbours from making a high score.
        squares = np.square(weights).sum(axis=1) / NEIGHBOUR_SCALE**2 + 2
        return Groups(
            rows,
            np.take_along_axis(nearest, order, axis=1).astype(np.int16),
            weights.astype(np.int16),
            np.sqrt(squares).astype(np.float32),
            np.sqrt(n_changes / (n_changes + FEW_CHANGES)).astype(np.float32),
            grades(vectors),
        )

    def compare(self, ours: Groups, others: Groups, chance: Chance) -> Iterator[tuple[Array, ...]]:
        """A block of `others` at a time: its rows, and its scores and levels by rows × ours."""
        vectors = self.vectors(ours.rows)
        weights = np.zeros((len(self.changes.reference), len(ours.rows)), np.float32)
        weights[ours.neighbours, np.arange(len(ours.rows))[:, None]] = ours.weights
        for start in range(0, len(others.rows), ROWS_PER_BLOCK):
            block = others.part(slice(start, start + ROWS_PER_BLOCK))
            products = self.vectors(block.rows) @ vectors.T
            scores = products / LENGTH**2 + _shared(block, weights) / NEIGHBOUR_SCALE**2
            scores /= block.lengths[:, None] * ours.lengths
            scores *= np.minimum(block.support[:, None], ours.support)
            classes = self.classes[block.rows, None], self.classes[ours.rows]
            levels = chance.levels(products, classes, block.grades[:, None] + ours.grades)
            yield block.rows, scores, levels


def _shared(groups: Groups, weights: Array) -> Array:
    """The groups' few weights times a full table of others', in pieces that fit the cache."""
    own = blocks(groups.weights[:, None].astype(np.float32), 8)
    theirs = (weights[neighbours] for neighbours in blocks(groups.neighbours, 8))
    return np.concatenate([*map(np.matmul, own, theirs, strict=True)])[:, 0]
