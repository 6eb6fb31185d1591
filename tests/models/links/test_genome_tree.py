"""The tree of the genomes, and contrasts on it."""

import numpy as np
import pytest
from evolved import evolve, random_tree
from scipy.cluster.hierarchy import linkage

from phylovault.models.links.tree import GenomeTree, SpeciesTree, _placed, genome_tree


def clades_of(tree):
    return {
        frozenset(tree.order[start:][:size].tolist())
        for start, size in zip(tree.start, tree.size, strict=True)
    }


def tree_of(X, parents=None, nodes=None):
    species = parents and SpeciesTree(np.array(parents), np.array(nodes))
    return genome_tree(np.packbits(X, axis=1), X.shape[1], species)


def test_without_a_species_tree_the_clades_are_wards():
    rng = np.random.default_rng(0)
    X = np.unique(evolve(*random_tree(30, rng), 3000, rng), axis=0)
    assert clades_of(tree_of(X)) == clades_of(
        GenomeTree(linkage(X.T.astype(float), "ward")[:, :2].astype(int))
    )


@pytest.mark.parametrize("seed", range(5))
def test_every_clade_of_a_species_tree_is_kept_whatever_the_profiles_say(seed):
    rng = np.random.default_rng(seed)
    parents = [-1] + [
        rng.integers(node) for node in range(1, 40)
    ]  # Polytomies and single children.
    nodes = rng.choice([node for node in range(40) if node not in parents], 30)
    below = [set(np.flatnonzero(nodes == node).tolist()) for node in range(40)]
    for node in range(39, 0, -1):
        below[parents[node]] |= below[node]
    tree = tree_of(rng.random((50, 30)) < 0.5, parents, nodes)
    assert {frozenset(clade) for clade in below if clade} <= clades_of(tree)
    assert sorted(tree.order) == list(range(30))


def test_a_clade_that_the_tree_lacks_stays_together_beside_its_nearest_genome():
    content = (np.arange(10) < np.array([0, 10, 6, 2, 4])[:, None]).astype(np.float32)
    # Alone, the third genome would be nearer to the second than to the first.
    assert _placed(content, np.array([1, 2, -1, -1, -1])).tolist() == [1, 2, 1, 1, 1]


def test_a_tree_that_holds_no_genome_is_as_none():
    X = np.random.default_rng(0).random((50, 9)) < 0.5
    assert clades_of(tree_of(X, [-1, 0, 0], [-1] * 9)) == clades_of(tree_of(X))


def test_a_contrast_is_the_difference_between_sister_clades_shares():
    X = np.random.default_rng(0).random((20, 300)) < 0.95  # Counts pass what a byte holds.
    tree = tree_of(X)
    shares = np.array(
        [
            X[:, tree.order[start:][:size]].mean(axis=1)
            for start, size in zip(tree.start, tree.size, strict=True)
        ]
    )
    expected = shares[tree.joins[:, 0]] - shares[tree.joins[:, 1]]
    assert tree.contrasts(np.packbits(X, axis=1)) == pytest.approx(expected.T, abs=1e-6)
