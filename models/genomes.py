"""Choosing subsets of genomes: at random, or for the largest diversity."""

from typing import Any

import numpy as np

from .inputs import as_booleans, as_matrix, row_blocks

Array = np.ndarray


def gene_content_distances(X: Any) -> Array:
    """Jaccard distances between genomes, by the groups they hold: genomes × genomes."""
    profiles = as_matrix(X, "X")
    n_groups, n_genomes = profiles.shape
    shared = np.zeros((n_genomes, n_genomes))
    for rows in row_blocks(n_groups, n_genomes):
        block = as_booleans(profiles[rows], "X").astype(np.float32)  # exact: a block is small
        shared += block.T @ block
    either = shared.diagonal()[:, None] + shared.diagonal() - shared
    return np.divide(either - shared, either, out=np.zeros_like(shared), where=either > 0)


def removal_order(distances: Any, annotation_counts: Any) -> Array:
    """All genomes in the order that the paper's procedure drops them; the survivor is last.

    Of the closest remaining pair, the genome with fewer annotations goes. Among equally close
    pairs the one with the earliest genomes is taken, and on equal counts the later genome goes.
    """
    counts, remaining = np.asarray(annotation_counts), _checked_distances(distances)
    if counts.shape != (len(remaining),):
        raise ValueError(f"There are {len(remaining)} genomes, but {counts.size} counts.")
    np.fill_diagonal(remaining, np.inf)
    nearest, gaps = remaining.argmin(axis=1), remaining.min(axis=1)
    kept = np.ones(len(counts), bool)
    order = []
    while len(order) < len(counts) - 1:
        first = gaps.argmin()
        second = nearest[first]
        if not kept[second]:  # A stale gap is a lower bound, so it can wait until it comes up.
            row = np.where(kept, remaining[first], np.inf)
            nearest[first], gaps[first] = row.argmin(), row.min()
            continue
        dropped = first if counts[first] < counts[second] else second
        kept[dropped], gaps[dropped] = False, np.inf
        order.append(dropped)
    return np.array([*order, kept.argmax()], np.intp)


def most_diverse(distances: Any, annotation_counts: Any, size: int) -> Array:
    """The `size` genomes that `removal_order` keeps longest, as ascending column numbers."""
    _check_size(size, len(distances))
    return np.sort(removal_order(distances, annotation_counts)[-size:])


def random_genomes(n: int, size: int, seed: Any) -> Array:
    """`size` of `n` genomes as ascending column numbers. For one seed, larger sets hold smaller."""
    _check_size(size, n)
    return np.sort(np.random.default_rng(seed).permutation(n)[:size])


def _check_size(size: int, n_genomes: int) -> None:
    if not 1 <= size <= n_genomes:
        raise ValueError(f"Cannot choose {size} of {n_genomes} genomes.")


def _checked_distances(distances: Any) -> Array:
    matrix = np.asarray(distances, float)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise ValueError(f"Distances must be a square matrix, not of shape {matrix.shape}.")
    if not np.isfinite(matrix).all():
        raise ValueError("Distances must all be finite numbers.")
    if not np.allclose(matrix, matrix.T):
        raise ValueError("Distances must be the same in both directions.")
    return np.minimum(matrix, matrix.T)
