"""Operations along the ontology, against loops over all of a term's relatives."""

import numpy as np
import pytest

from phylovault.models.predicting.terms import Terms


@pytest.mark.parametrize("seed", range(5))
def test_values_follow_all_ancestors_and_descendants(seed):
    rng = np.random.default_rng(seed)
    edges = rng.permutation(40)[np.argwhere(np.tril(rng.random((40, 40)) < 0.03 * seed, -1))]
    terms, values = Terms.of(np.ones((1, 40), bool), edges), rng.random((6, 40))
    chosen = values > 0.6
    for term in range(40):
        above, below = terms.ancestors.get(term, []), terms.descendants.get(term, [])
        assert (terms.capped(values)[:, term] == values[:, [term, *above]].min(1)).all()
        assert (terms.raised(values)[:, term] == values[:, [term, *below]].max(1)).all()
        expected = chosen[:, term] & ~chosen[:, below].any(1)
        assert (terms.most_specific(chosen)[:, term] == expected).all()


def test_of_equally_good_terms_the_most_specific_is_listed():
    terms = Terms.of(np.ones((1, 3), bool), np.array([(1, 2), (2, 0)]))
    listed = terms.informative(np.full((1, 3), 0.2), np.full((1, 3), 3), np.ones((1, 3), bool))
    assert listed.tolist() == [[False, True, False]]
