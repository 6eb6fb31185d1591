"""Three views of a profile, and the similarity of two profiles over them.

Genomes are far from independent, so counting shared genomes mostly counts strains. One view
evens that out by whitening. The other two cluster the genomes into a tree, and ask which clades
hold a member at all: once by overall gene content, which follows phylogeny, and once by whitened
content, which gives more say to its finer patterns.
"""

from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from ..inputs import row_blocks, unpack

Array = np.ndarray

N_COMPONENTS, MAX_PROFILES = 768, 16_384
# Per tree: the components it is built from, the power of their variance, and the clades kept.
TREES = ((None, 0.5, 1200), (300, 0.25, 800))
# Per view: its share of the similarity, and how fast that falls with the angle between profiles.
SHARES, SHARPNESS = (0.3, 0.4, 0.3), (1.5, 2.0, 2.0)


class Views(NamedTuple):
    genome_means: Array
    projection: Array  # genomes × components
    clades: Array  # packed bits, clades × genomes
    clade_means: Array
    clade_scales: Array
    n_first_tree: Array

    def features(self, packed: Array) -> list[Array]:
        """For each view, one unit vector per profile."""
        whitened = self._whiten(packed, None)
        reached = _reached(packed, unpack(self.clades, len(self.genome_means)))
        by_clade = (reached - self.clade_means) * self.clade_scales
        return [unit(view) for view in (whitened, *np.hsplit(by_clade, [self.n_first_tree]))]

    def leading_axes(self, packed: Array, count: int) -> Array:
        """A short and cheap unit vector per profile."""
        return unit(self._whiten(packed, count))

    def _whiten(self, packed: Array, count: int | None) -> Array:
        centred = unpack(packed, len(self.genome_means)) - self.genome_means
        return centred @ self.projection[:, :count].astype(np.float32)


def similarity(first: list[Array], second: list[Array]) -> Array:
    """The kernel between two sets of profiles, given as their `features`."""
    total = np.zeros((len(first[0]), len(second[0])), np.float32)
    for ours, theirs, share, sharpness in zip(first, second, SHARES, SHARPNESS, strict=True):
        part = ours @ theirs.T
        part *= sharpness
        part += log(share) - sharpness
        total += np.exp(part, out=part)
    return total


def learn_views(packed: Array, n_genomes: int) -> Views:
    """Learn the views from profiles alone."""
    packed = packed[:: len(packed) // MAX_PROFILES + 1]
    blocks = [packed[rows] for rows in row_blocks(len(packed), n_genomes)]
    products = np.zeros((n_genomes, n_genomes))
    for block in blocks:
        present = unpack(block, n_genomes).astype(np.float32)
        products += present.T @ present
    means = products.diagonal() / len(packed)
    covariance = products / len(packed) - np.outer(means, means)
    scales = (np.sqrt(covariance.diagonal()) + 1e-3) ** -0.5
    variances, axes = eigh((covariance * np.outer(scales, scales)).astype(np.float32), driver="evd")
    variances, axes = np.maximum(variances[::-1], 1e-6), axes[:, ::-1]
    projection = (scales[:, None] * axes * variances**-0.25)[:, :N_COMPONENTS]

    trees = [
        _strongest_clades((axes * variances**power)[:, :n_components], n_clades)
        for n_components, power, n_clades in TREES
    ]
    clades, lengths = (np.concatenate(parts) for parts in zip(*trees, strict=True))
    clade_means = sum(_reached(block, clades).sum(axis=0) for block in blocks) / len(packed)
    return Views(
        means.astype(np.float32),
        projection.astype(np.float16),
        np.packbits(clades, axis=1),
        np.asarray(clade_means, np.float32),
        np.sqrt(lengths).astype(np.float32),
        np.array(len(trees[0][0])),
    )


def _strongest_clades(places: Array, n_clades: int) -> tuple[Array, Array]:
    """Cluster genomes by the angles between `places`; return clades and their branch lengths.

    Heights are cubed, so that deep branches count for far more than those between strains.
    """
    n_genomes, directions = len(places), unit(places)
    distances = squareform(np.maximum(1 - directions @ directions.T, 0), checks=False)
    members = np.eye(2 * n_genomes - 1, n_genomes, dtype=bool)
    heights, lengths = np.zeros(len(members)), np.zeros(len(members))
    merges = linkage(distances, "average") if n_genomes > 1 else np.empty((0, 4))
    for clade, (first, second, distance, _) in enumerate(merges, n_genomes):
        children = [int(first), int(second)]
        members[clade], heights[clade] = members[children].any(axis=0), distance**3
        lengths[children] = np.maximum(heights[clade] - heights[children], 0)
    kept = np.argsort(-lengths, kind="stable")[:n_clades]
    return members[kept], lengths[kept]


def _reached(packed: Array, clades: Array) -> Array:
    """Whether each profile has a member in each clade."""
    presence = unpack(packed, clades.shape[1]).astype(np.float32)
    return np.asarray(presence @ sparse.csr_array(clades, dtype=np.float32).T) > 0


def unit(vectors: Array) -> Array:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.ascontiguousarray(vectors / lengths)
