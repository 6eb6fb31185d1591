"""Small simulated profiles whose labels are closed under a small ontology."""

import numpy as np


def simulate(n_groups=300, n_genomes=40, n_terms=14, seed=0, noise=0.1):
    """X, Y and (child, ancestor) edges. Each term past the second has one or two parents."""
    random = np.random.default_rng(seed)
    is_under = np.eye(n_terms, dtype=bool)
    for term in range(2, n_terms):
        is_under[term] |= is_under[random.integers(term, size=2)].any(axis=0)
    module = random.integers(n_terms, size=n_groups)
    patterns = random.random((n_terms, n_genomes)) < 0.35
    X = patterns[module] ^ (random.random((n_groups, n_genomes)) < noise)
    stray = random.integers(n_terms, size=n_groups)
    Y = is_under[np.where(random.random(n_groups) < 0.7, module, stray)]
    return X, Y, np.argwhere(is_under & ~np.eye(n_terms, dtype=bool))
