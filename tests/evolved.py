"""Simulated families that are gained and lost along a tree, each on its own."""

import numpy as np

PREVALENCES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)


def random_tree(n_tips, rng):
    """Parents, with parents first, branch lengths and tips, of a tree that splits at random."""
    parents, tips = [-1], [0]
    while len(tips) < n_tips:
        parents += [tips.pop(rng.integers(len(tips)))] * 2
        tips += [len(parents) - 2, len(parents) - 1]
    return np.array(parents), rng.lognormal(-3, 1, len(parents)), np.array(tips)


def evolve(parents, lengths, tips, n_families, rng, prevalences=PREVALENCES, rates=(0.2, 20)):
    """Families × tips, without those that no tip or every tip has."""
    prevalence = rng.choice(prevalences, n_families)
    rate = np.exp(rng.uniform(*np.log(rates), n_families))
    states = rng.random((len(parents), n_families)) < prevalence
    for node in range(1, len(parents)):
        is_kept = rng.random(n_families) < np.exp(-rate * lengths[node])
        states[node, is_kept] = states[parents[node], is_kept]
    X = states[tips].T
    return X[X.any(axis=1) & ~X.all(axis=1)]


def newick(parents, labels):
    children = [[] for _ in parents]
    for node in range(len(parents) - 1, 0, -1):
        text = f"({','.join(children[node])})" if children[node] else labels[node]
        children[parents[node]].append(text)
    return f"({','.join(children[0])});"
