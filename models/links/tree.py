"""A binary tree of the genomes, and the contrasts between its sister clades."""

from typing import NamedTuple

import numpy as np

Array = np.ndarray

MOST_REFERENCE_GROUPS = 3000
_ROWS_IN_CACHE = 120


class SpeciesTree(NamedTuple):
    """Each node's parent, with parents first, and each genome's node, or -1 if it has none."""

    parents: Array
    nodes: Array


class GenomeTree:
    """Node `i` is a genome below `n_genomes`, and else joins the pair `joins[i - n_genomes]`.

    `order` lists the genomes so that a node's are `order[start[node]:][:size[node]]`.
    """

    def __init__(self, joins: Array) -> None:
        self.joins = joins
        self.n_genomes = n = len(joins) + 1
        size, start, pairs = [1] * n, [0] * (2 * n - 1), joins.tolist()
        for left, right in pairs:
            size.append(size[left] + size[right])
        for node, (left, right) in reversed(list(enumerate(pairs, n))):
            start[left], start[right] = start[node], start[node] + size[left]
        self.size, self.start = np.array(size), np.array(start)
        self.order = np.argsort(start[:n])
        self._count_type = np.min_scalar_type(n)

    def contrasts(self, packed: Array) -> Array:
        """Groups × joins: the share of one sister clade that has the group, less the other's."""
        left, right = self.joins.T
        start, middle, end = self.start[left], self.start[right], (self.start + self.size)[right]
        n_left, n_right = self.size[self.joins.T, None].astype(np.float32)
        contrasts = np.empty((len(self.joins), len(packed)), np.float32)
        for first in range(0, len(packed), _ROWS_IN_CACHE):
            ordered = presence(packed[(rows := slice(first, first + _ROWS_IN_CACHE))], self.order)
            before = np.zeros((self.n_genomes + 1, ordered.shape[1]), self._count_type)
            np.cumsum(ordered, axis=0, dtype=before.dtype, out=before[1:])
            contrasts[:, rows] = (before[middle] - before[start]) / n_left
            contrasts[:, rows] -= (before[end] - before[middle]) / n_right
        return contrasts.T

    def count_changes(self, packed: Array) -> Array:
        """How often each profile switches between presence and absence, along `order`."""
        ordered = presence(packed, self.order)
        return (ordered[1:] ^ ordered[:-1]).sum(axis=0, dtype=self._count_type)


def presence(packed: Array, genomes: Array) -> Array:
    """Genomes × groups of 0 and 1, from rows as `np.packbits` gives them."""
    cells = np.ascontiguousarray(packed.T)[genomes >> 3]
    cells &= (128 >> (genomes & 7)).astype(np.uint8)[:, None]
    return np.not_equal(cells, 0, out=cells.view(bool)).view(np.uint8)


def count_genomes(packed: Array) -> Array:
    kind = np.min_scalar_type(8 * packed.shape[1])  # Narrow sums are several times as fast.
    parts = np.array_split(packed, len(packed) // 2**12 + 1)
    return np.concatenate([np.bitwise_count(part).sum(1, kind) for part in parts], dtype=int)


def reference_rows(packed: Array, counts: Array, n_genomes: int) -> Array:
    """The distinct profiles nearest to half full, which tell the most about the genomes."""
    rarer = np.minimum(counts, n_genomes - counts)
    rows: dict[bytes, int] = {}
    for row in np.argsort(-rarer, kind="stable")[: np.count_nonzero(rarer)]:
        rows.setdefault(packed[row].tobytes(), row)
        if len(rows) == MOST_REFERENCE_GROUPS:
            break
    return np.array(list(rows.values()), int)


def genome_tree(packed: Array, n_genomes: int, species: SpeciesTree | None = None) -> GenomeTree:
    """The species tree, with all that it leaves open settled by the genomes' content.

    Ward's clustering resolves polytomies and shared tips; no tree is one great polytomy. Branch
    lengths are not used, since the profiles show how much changes at each join.
    """
    rows = reference_rows(packed, count_genomes(packed), n_genomes)
    content = presence(packed[rows], np.arange(n_genomes)).astype(np.float32)
    if species is None or species.nodes.max() < 0:
        species = SpeciesTree(np.array([-1]), np.zeros(n_genomes, int))
    below: dict[int, list[int]] = {}
    for genome, node in enumerate(_placed(content, species.nodes).tolist()):
        below.setdefault(node, []).append(genome)
    joins: list[tuple[int, int]] = []
    genomes_of = [[genome] for genome in range(n_genomes)]
    for node, parent in reversed(list(enumerate(species.parents.tolist()))):
        if not (clades := below.pop(node, None)):
            continue
        pairs = [(0, 1)] if len(clades) == 2 else _ward(content, [genomes_of[c] for c in clades])
        for left, right in pairs:
            joins.append((clades[left], clades[right]))
            clades.append(len(genomes_of))
            genomes_of.append(genomes_of[clades[left]] + genomes_of[clades[right]])
            genomes_of[clades[left]] = genomes_of[clades[right]] = []
        below.setdefault(parent, []).insert(0, clades[-1])
    return GenomeTree(np.array(joins, int).reshape(-1, 2))


def _placed(content: Array, nodes: Array) -> Array:
    """Put each genome that the tree lacks with the nearest one, the nearest first.

    A placed genome takes in others, so that a clade which the tree lacks stays together.
    """
    nodes, lacking = nodes.copy(), np.flatnonzero(nodes < 0)
    if not len(lacking):
        return nodes
    counts = content.sum(axis=1)
    distances = counts[lacking, None] + counts - 2 * (content[lacking] @ content.T)
    hosts = np.where(nodes < 0, np.inf, distances).argmin(axis=1)
    gaps = distances[np.arange(len(lacking)), hosts]
    for _ in lacking:
        genome = lacking[at := gaps.argmin()]
        nodes[genome], gaps[at] = nodes[hosts[at]], np.inf
        closer = (distances[:, genome] < gaps) & (nodes[lacking] < 0)
        hosts[closer], gaps[closer] = genome, distances[closer, genome]
    return nodes


def _ward(content: Array, clades: list[list[int]]) -> list[tuple[int, int]]:
    """Join clades by Ward's rule, following chains of nearest neighbours.

    SciPy's `linkage` cannot start from clades, and takes longer to import than this takes to run.
    """
    n = len(clades)
    if n == 1:
        return []
    sizes = np.array([len(clade) for clade in clades], np.float32)
    centres = np.array([content[clade].sum(axis=0) / len(clade) for clade in clades])
    costs = centres @ centres.T
    squares = costs.diagonal().copy()
    for row in range(n):
        costs[row] = (squares[row] + squares - 2 * costs[row]) / (1 / sizes[row] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    joins, names, chain = [], list(range(n)), [0]
    while len(joins) < n - 1:
        last = chain[-1]
        nearest = int(costs[last].argmin())
        if len(chain) == 1 or costs[last, nearest] < costs[last, chain[-2]]:
            chain.append(nearest)
            continue
        kept, gone = sorted((chain.pop(), chain.pop()))
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone]
        joined -= sizes * costs[kept, gone]
        joined /= sizes[kept] + sizes[gone] + sizes
        costs[kept], costs[:, kept], costs[:, gone] = joined, joined, np.inf
        sizes[kept] += sizes[gone]
        joins.append((names[kept], names[gone]))
        names[kept] = n + len(joins) - 1
        chain = chain or [kept]
    return joins
