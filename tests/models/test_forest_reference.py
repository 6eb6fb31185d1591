"""The compiled forest against a slow, obvious one that draws the same random numbers."""

import numpy as np
import pytest
from model_data import simulate

from phylovault.models import HierarchicalForest


class SplitMix:
    def __init__(self, seed):
        self.state = int(seed)

    def below(self, bound):
        self.state = z = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return (z >> 32) * bound >> 32


def plain_tree(X, Y, term_weights, max_features, min_leaf, seed, nodes):
    """Each row's leaf frequencies, and its bootstrap weight.

    Splits can tie, so this follows `nodes` and asserts that each is one the rules allow.
    """
    random, genomes, nodes = SplitMix(seed), list(range(X.shape[1])), iter(nodes)
    weights = np.bincount([random.below(len(X)) for _ in X], minlength=len(X)).astype(float)
    scores = np.empty(Y.shape)

    def quality(rows):
        return term_weights @ (weights[rows] @ Y[rows]) ** 2 / weights[rows].sum()

    def children(rows):
        gains = {}
        for genome in genomes[:max_features]:
            sides = rows[X[rows, genome]], rows[~X[rows, genome]]
            if min(weights[side].sum() for side in sides) >= min_leaf:
                gains[genome] = quality(sides[0]) + quality(sides[1]) - quality(rows)
        best, chosen = max(gains.values(), default=0), next(nodes)
        if best < 1e-9:
            assert chosen == -1
            scores[rows] = weights[rows] @ Y[rows] / weights[rows].sum()
            return []
        assert gains[chosen] == pytest.approx(best, rel=1e-4)
        return [rows[X[rows, chosen]], rows[~X[rows, chosen]]]

    level = [np.arange(len(X))]
    while level:
        for i in range(max_features):
            other = i + random.below(len(genomes) - i)
            genomes[i], genomes[other] = genomes[other], genomes[i]
        level = [child for rows in level for child in children(rows)]
    assert next(nodes, None) is None
    return scores, weights


@pytest.mark.parametrize(
    ("n_groups", "n_genomes", "max_features", "min_leaf", "n_trees"),
    [
        (200, 30, 6, 2, 4),
        (1100, 75, 9, 5, 2),  # more than one stripe of rows
        (60, 1, 1, 1, 3),
        (120, 50, 46, 2, 1),
        (120, 150, 70, 1, 2),  # more candidates than lanes
        (70_000, 5, 3, 2, 1),  # more weight than 16 bits can count
    ],
)
def test_forest_equals_its_plain_reference(n_groups, n_genomes, max_features, min_leaf, n_trees):
    X, Y, _ = simulate(n_groups, n_genomes, seed=n_groups)
    X[:, 0] |= np.arange(n_groups) % 50 > 0
    # The forest numbers rows in the order of their labels before it draws samples.
    order = np.lexsort(Y.T[::-1])
    X, Y = X[order], Y[order]
    term_weights = np.random.default_rng(0).random(Y.shape[1])
    forest = HierarchicalForest(
        n_trees,
        max_features=max_features,
        min_samples_leaf=min_leaf,
        term_weights=term_weights,
        random_state=1,
    ).fit(X, Y)

    trees = [
        plain_tree(X, Y, term_weights, max_features, min_leaf, seed, nodes)
        for seed, nodes in zip(forest.seeds_, forest.trees_, strict=True)
    ]
    scores = np.array([scores for scores, _ in trees])
    left_out = np.array([weights == 0 for _, weights in trees])[..., None]
    with np.errstate(invalid="ignore"):
        out_of_bag = (scores * left_out).sum(axis=0) / left_out.sum(axis=0)
    assert np.isnan(out_of_bag).any()
    np.testing.assert_allclose(forest.oob_scores_, out_of_bag, atol=1e-6)
    np.testing.assert_allclose(forest.predict_proba(X), scores.mean(axis=0), atol=1e-6)
