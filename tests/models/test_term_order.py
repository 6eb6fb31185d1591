import numpy as np
import pytest

from phylovault.models import most_specific, term_weights
from phylovault.models.ontology import cap_by_ancestors, close_edges


def test_a_term_weighs_three_quarters_of_its_parents_mean():
    weights = term_weights({"c": ["a", "b", "b"], "b": ["a"]})
    assert weights == {"a": 1, "b": 0.75, "c": 0.75 * (1 + 0.75) / 2}


def test_depth_is_no_limit():
    assert term_weights({i: [i + 1] for i in range(2000)})[0] / 0.75**2000 == pytest.approx(1)


def test_a_cycle_is_named():
    with pytest.raises(ValueError, match="cycle: a → b → a"):
        term_weights({"a": ["b"], "b": ["a"]})


def test_most_specific_drops_every_ancestor_of_a_selected_term():
    selected = [[1, 1, 1, 1], [1, 0, 1, 0], [1, 0, 0, 0]]
    kept = most_specific(selected, [(2, 1), (1, 0), (3, 0), (3, 3)])
    assert kept.tolist() == [[0, 0, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]]


@pytest.mark.parametrize(
    ("edges", "message"), [([(0, 1), (1, 0)], "cycle"), ([(0, 2)], "0 to 1"), ([0, 1], "pairs")]
)
def test_bad_edges_are_named(edges, message):
    with pytest.raises(ValueError, match=message):
        most_specific([[1, 1]], edges)


@pytest.mark.parametrize("n_rows", [1, 16, 37])
def test_a_capped_score_is_the_lowest_of_the_term_and_its_ancestors(n_rows):
    random = np.random.default_rng(n_rows)
    edges = close_edges([(term, random.integers(term)) for term in range(1, 20)], 20)
    scores = random.random((n_rows, 20), np.float32)
    scores[0] = np.nan
    lowest = [scores[:, [term, *edges[edges[:, 0] == term, 1]]].min(axis=1) for term in range(20)]
    np.testing.assert_array_equal(cap_by_ancestors(scores.copy(), edges), np.transpose(lowest))
