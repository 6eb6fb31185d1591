"""A profile as a vector of its changes on the tree, so that one product compares many pairs."""

import numpy as np

from .tree import Array, GenomeTree

# Vectors have this length and whole elements. Their products are then exact in single precision,
# so no result depends on how the work is divided.
LENGTH = 4000
QUIET_JOIN = 0.03  # Added to a join's mean square, so that no single event outweighs the rest.
MOST_TRENDS = 24
ROWS_PER_BLOCK = 512


def blocks(rows: Array, size: int = ROWS_PER_BLOCK) -> list[Array]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


class Changes:
    """Weighs the contrasts as some reference profiles suggest.

    Joins at which many groups change count for less. So do the trends that many groups follow
    across joins, such as the shrinking of parasites' genomes.
    """

    def __init__(self, tree: GenomeTree, reference: Array) -> None:
        self.tree = tree
        vectors = tree.contrasts(reference)
        mean_squares = np.einsum("ij,ij->j", vectors, vectors) / max(len(vectors), 1)
        self.weights = (mean_squares + QUIET_JOIN) ** -0.5
        vectors *= self.weights
        self.trends, self.damping = _trends(_rescale(vectors))
        for start in range(0, len(vectors), ROWS_PER_BLOCK):
            self._damp(vectors[start : start + ROWS_PER_BLOCK])
        self.reference = vectors

    def vectors(self, packed: Array) -> Array:
        """Groups × joins. A profile that never changes has a vector of zeros."""
        vectors = self.tree.contrasts(packed)
        vectors *= self.weights
        return self._damp(_rescale(vectors))

    def genome_weights(self, vectors: Array) -> Array:
        """Vectors × genomes: a profile's product with these follows that of its vector."""
        tree, n = self.tree, self.tree.n_genomes
        at_joins = (self._damp(_rescale(vectors.copy())) * self.weights).T
        at_nodes = np.zeros((2 * n - 1, len(vectors)), np.float32)
        for join, (left, right) in reversed(list(enumerate(tree.joins.tolist()))):
            at_nodes[left] = at_nodes[n + join] + at_joins[join] / tree.size[left]
            at_nodes[right] = at_nodes[n + join] - at_joins[join] / tree.size[right]
        return at_nodes[:n].T

    def _damp(self, vectors: Array) -> Array:
        excess = np.rint(vectors @ self.trends * self.damping / LENGTH)
        removed = (self.trends @ excess.T).T  # In the vectors' own memory order.
        removed /= LENGTH
        vectors -= removed
        return _rescale(vectors)


def effective_changes(vectors: Array) -> Array:
    """The number of equal changes that would be as concentrated as each vector's are."""
    squares = np.square(vectors)
    fourth_powers = np.einsum("ij,ij->i", squares, squares, dtype=np.float64)
    return LENGTH**4 / np.where(fourth_powers, fourth_powers, LENGTH**4)


def _rescale(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    vectors *= (LENGTH / np.maximum(lengths, 1e-9)).astype(np.float32)[:, None]
    return np.rint(vectors, out=vectors)


def _trends(vectors: Array) -> tuple[Array, Array]:
    """The leading directions as columns, and the share of each to remove to level them."""
    n_groups, n_joins = vectors.shape
    # Among few groups, a leading direction may well be one pathway.
    count = min(MOST_TRENDS, n_groups // 100, n_joins // 4)
    if count < 2:
        return np.zeros((n_joins, 0), np.float32), np.zeros(0, np.float32)
    basis = vectors[:: n_groups // (2 * count)][: 2 * count].T
    for _ in range(3):
        basis = np.linalg.qr(vectors.T @ (vectors @ basis)).Q
    _, spreads, rotation = np.linalg.svd(vectors @ basis, full_matrices=False)
    damping = 1 - spreads[count - 1] / np.maximum(spreads[:count], 1)
    return np.rint(basis @ rotation[:count].T * LENGTH), damping
