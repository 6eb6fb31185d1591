from itertools import combinations

import numpy as np
import pytest
from model_data import simulate
from scipy.spatial.distance import pdist, squareform

from phylovault.models import gene_content_distances, most_diverse, random_genomes, removal_order


def test_distances_are_jaccard():
    X = simulate()[0]
    X[:, :2] = False
    np.testing.assert_allclose(gene_content_distances(X), squareform(pdist(X.T, "jaccard")))


@pytest.mark.parametrize("seed", range(20))
def test_removal_follows_the_papers_procedure_through_ties(seed):
    random = np.random.default_rng(seed)
    distances, counts = squareform(random.integers(6, size=105)), random.integers(3, size=15)
    kept, order = list(range(15)), []
    while len(kept) > 1:
        first, second = min(combinations(kept, 2), key=lambda pair: distances[pair])
        order.append(first if counts[first] < counts[second] else second)
        kept.remove(order[-1])
    assert removal_order(distances, counts).tolist() == order + kept
    assert most_diverse(distances, counts, 4).tolist() == sorted(order[-3:] + kept)


def test_random_sets_are_seeded_and_nested():
    assert set(random_genomes(50, 5, 1)) < set(random_genomes(50, 20, 1))
    assert set(random_genomes(50, 5, 1)) != set(random_genomes(50, 5, 2))


@pytest.mark.parametrize(
    ("distances", "size", "message"),
    [
        ([[0, 1], [1, 0]], 3, "3 of 2"),
        ([[0, 1], [2, 0]], 1, "both directions"),
        ([[0, np.nan], [np.nan, 0]], 1, "finite"),
        ([[0, 1, 2], [1, 0, 2]], 1, "square"),
    ],
)
def test_bad_requests_are_named(distances, size, message):
    with pytest.raises(ValueError, match=message):
        most_diverse(distances, [1, 1], size)
