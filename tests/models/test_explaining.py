import numpy as np
import pytest
from model_data import simulate
from scipy.spatial.distance import cdist

from phylovault.models import (
    HierarchicalForest,
    genome_effects,
    similar_profiles,
    term_associations,
)

X, Y, _ = simulate()


def test_neighbours_are_the_closest_allowed_rows():
    found = similar_profiles(X, X[0], 5, among=Y[:, 3])
    similarity = 1 - cdist(X[:1], X, "jaccard")[0]
    assert Y[found.rows, 3].all()
    np.testing.assert_allclose(found.similarity, similarity[found.rows])
    np.testing.assert_allclose(found.similarity, np.sort(similarity[Y[:, 3]])[::-1][:5])


def test_associations_are_correlations_and_shares():
    found = term_associations(X, Y[:, 3])
    np.testing.assert_allclose(found.correlation, np.corrcoef(Y[:, 3], X.T)[0, 1:], atol=1e-12)
    np.testing.assert_allclose(found.share_with_term, X[Y[:, 3]].mean(axis=0))
    np.testing.assert_allclose(found.share_without_term, X[~Y[:, 3]].mean(axis=0))


def test_effects_find_the_presence_and_the_absence_that_decide():
    y = X[:, 4] & ~X[:, 9]
    forest = HierarchicalForest(30, random_state=0).fit(X, y[:, None])
    effects = genome_effects(forest, X[y][0], 0)
    assert set(np.argsort(-effects)[:2]) == {4, 9}
    clades = np.eye(40)[[4, 20]] + np.eye(40)[[5, 21]]
    decisive, idle = genome_effects(forest, X[y][0], 0, clades)
    assert decisive > 0.3 > abs(idle)


def test_a_profile_must_cover_the_genomes():
    with pytest.raises(ValueError, match="39 genomes, not 40"):
        similar_profiles(X, X[0, 1:])
