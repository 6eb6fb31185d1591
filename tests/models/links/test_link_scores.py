"""Scores and p-values of pairs, on simulated families."""

import numpy as np
import pytest
from evolved import evolve, random_tree
from scipy.stats import false_discovery_control

from phylovault.etl.trees import read_tree
from phylovault.models.links import search
from phylovault.models.links.changes import LENGTH
from phylovault.models.links.scoring import FEW_CHANGES, NEIGHBOUR_DECAY, NEIGHBOURS, Scorer
from phylovault.models.links.significance import P_VALUES, q_values
from phylovault.models.links.tree import SpeciesTree, genome_tree


def scorer_of(X, species=None):
    packed = np.packbits(X, axis=1)
    return Scorer(packed, genome_tree(packed, X.shape[1], species))


def everyone(scorer):
    rows = np.arange(len(scorer.packed))
    return scorer, scorer.chance(rows), scorer.with_neighbours(rows), slice(0, None)


def assert_p_values_are_honest(parents, lengths, tips, is_loaded, rng):
    X = evolve(parents, lengths, tips, 1200, rng)
    scorer = scorer_of(X, SpeciesTree(parents, tips) if is_loaded else None)
    pairs = search.every_pair(*everyone(scorer)).table
    p_values, bands = (
        P_VALUES[pairs["level"]],
        np.digitize(X.mean(axis=1), [0.03, 0.2, 0.5, 0.8, 0.97]),
    )
    for band in range(6):
        holds = bands[pairs["group"]] == band, bands[pairs["partner"]] == band
        for chosen in (np.logical_or(*holds), np.logical_and(*holds)):
            assert 0.03 < np.mean(p_values[chosen] < 0.05) < 0.07, band
    assert np.mean(p_values < 1e-4) < 2e-4
    assert np.sum(false_discovery_control(p_values) < 0.05) <= 2


@pytest.mark.parametrize("is_loaded", [True, False])
def test_a_twentieth_of_unrelated_pairs_pass_at_every_prevalence(is_loaded):
    rng = np.random.default_rng(0)
    assert_p_values_are_honest(*random_tree(300, rng), is_loaded, rng)


@pytest.mark.parametrize("is_loaded", [True, False])
def test_so_they_do_along_a_real_tree(real_data, is_loaded):
    rng = np.random.default_rng(0)
    tree = read_tree(real_data / "eggnog-2013/species-tree.nwk.gz")
    tips = rng.choice(np.flatnonzero(tree.labels), 800)  # Some genomes share a tip.
    assert_p_values_are_honest(tree.parents, tree.lengths, tips, is_loaded, rng)


@pytest.fixture(scope="module")
def scorer():
    rng = np.random.default_rng(1)
    X = evolve(*random_tree(120, rng), 700, rng)
    return scorer_of(np.vstack([X, X[:5]]))  # The copies make ties.


def test_a_score_is_the_cosine_of_changes_and_neighbours_together(scorer):
    vectors = scorer.vectors(np.arange(len(scorer.packed))) / LENGTH
    cosines = vectors @ scorer.changes.reference.T / LENGTH
    ranks = np.argsort(np.argsort(-cosines, axis=1), axis=1)
    weights = np.sqrt(cosines.clip(0)) * np.exp(-ranks / NEIGHBOUR_DECAY) * (ranks < NEIGHBOURS)
    features = np.hstack([vectors, weights])
    features /= np.sqrt(np.square(features).sum(axis=1, keepdims=True) + 1)
    pairs = search.every_pair(*everyone(scorer)).table
    fewer = np.minimum.outer(*[1 / (vectors**4).sum(axis=1)] * 2)
    scores = features @ features.T * np.sqrt(fewer / (fewer + FEW_CHANGES))
    expected = scores[np.triu_indices(len(vectors), 1)]
    assert np.quantile(np.abs(pairs["score"] - expected), 0.999) < 1e-3


def test_q_values_are_benjamini_and_hochbergs(scorer):
    pairs, counts = search.every_pair(*everyone(scorer))
    found = q_values(counts, len(pairs))[pairs["level"]]
    np.testing.assert_allclose(found, false_discovery_control(P_VALUES[pairs["level"]]))
    assert found.min() < 0.001


def test_every_search_gives_a_pair_the_same_score_and_p_value(scorer):
    pairs, counts = search.every_pair(*everyone(scorer))
    best, best_counts = search.best_pairs(*everyone(scorer), top=7)
    assert (best_counts == counts).all()
    for group in (0, 300, len(scorer.packed) - 1):
        own = pairs[(pairs["group"] == group) | (pairs["partner"] == group)].tolist()
        own = [(group, one + other - group, *rest) for one, other, *rest in own]
        expected = sorted(own, key=lambda pair: (-pair[2], pair[1]))[:7]
        assert best[best["group"] == group].tolist() == expected
        assert search.partners_of_query(scorer, np.array([group]), 7).table.tolist() == expected


def test_a_short_list_holds_nearly_all_of_the_best_partners(scorer, monkeypatch):
    monkeypatch.setattr(search, "LEAST_SHORTLIST", 70)
    best = search.best_pairs(*everyone(scorer), top=5).table
    found = [search.partners_of_query(scorer, np.array([group]), 5).table for group in range(20)]
    assert len({*np.concatenate(found).tolist()} & {*best.tolist()}) >= 90


def test_changing_together_counts_and_sharing_one_clade_does_not():
    rng = np.random.default_rng(2)
    parents, lengths, tips = random_tree(200, rng)
    X = evolve(parents, lengths, tips, 600, rng)
    tree = genome_tree(np.packbits(X, axis=1), 200, SpeciesTree(parents, tips))
    node = np.abs(tree.size - 50).argmin()
    clade = np.isin(np.arange(200), tree.order[tree.start[node] :][: tree.size[node]])
    mobile = evolve(parents, lengths, tips, 1, rng, prevalences=[0.3], rates=(8, 8))[0]
    planted = np.array([mobile, mobile, clade, clade]) ^ (rng.random((4, 200)) < 0.04)
    scorer = scorer_of(np.vstack([planted, X]), SpeciesTree(parents, tips))
    pairs, counts = search.every_pair(*everyone(scorer))
    significant = pairs[q_values(counts, len(pairs))[pairs["level"]] < 0.05]
    assert significant[["group", "partner"]].tolist() == [(0, 1)]
    assert search.partners_of_query(scorer, np.array([0]), 1).table["partner"] == 1
