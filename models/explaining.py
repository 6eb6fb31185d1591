"""The evidence behind one prediction."""

from typing import Any, NamedTuple

import numpy as np

from .inputs import as_booleans, as_matrix, pack, row_blocks
lazy from .base import TermScorer

Array = np.ndarray


class Neighbours(NamedTuple):
    rows: Array
    similarity: Array


class Associations(NamedTuple):
    """For each genome, how its presence goes with a term."""

    correlation: Array
    share_with_term: Array  # of the groups with the term, the share that the genome holds
    share_without_term: Array


def similar_profiles(X: Any, profile: Any, count: int = 10, *, among: Any = None) -> Neighbours:
    """The rows of X most like `profile` by Jaccard similarity, best first; ties by row.

    `among` is a mask of the rows to consider, such as those with a term, or all but the query.
    """
    packed, n_genomes = pack(X, "X")
    query = np.packbits(_check_profile(profile, n_genomes))
    rows = np.arange(len(packed))
    if among is not None:
        rows = rows[_check_mask(among, len(packed), "among")]
    similarity = jaccard(packed[rows], query)
    best = np.argsort(-similarity, kind="stable")[:count]
    return Neighbours(rows[best], similarity[best])


def jaccard(packed: Array, profile: Array) -> Array:
    """The similarity of packed profiles to one more."""
    shared = np.bitwise_count(packed & profile).sum(axis=1, dtype=np.uint32)
    either = np.bitwise_count(packed | profile).sum(axis=1, dtype=np.uint32)
    return shared / np.maximum(either, 1)


def term_associations(X: Any, y: Any) -> Associations:
    """Which genomes matter for a term over all groups. `y` is the term's column of labels."""
    profiles = as_matrix(X, "X")
    has_term = _check_mask(y, profiles.shape[0], "y")
    with_term, overall = np.zeros((2, profiles.shape[1]))
    for rows in row_blocks(*profiles.shape):
        block = as_booleans(profiles[rows], "X")
        with_term += block[has_term[rows]].sum(axis=0)
        overall += block.sum(axis=0)
    return associations_of(with_term, overall, has_term)


def associations_of(with_term: Array, overall: Array, has_term: Array) -> Associations:
    """The same from counts: the groups that each genome holds, with the term and in all."""
    n_rows, n_with = len(has_term), float(has_term.sum())
    spread = np.sqrt(n_with * (n_rows - n_with) * overall * (n_rows - overall))
    return Associations(
        (n_rows * with_term - n_with * overall) / np.maximum(spread, 1),
        with_term / max(n_with, 1),
        (overall - with_term) / max(n_rows - n_with, 1),
    )


def genome_effects(model: TermScorer, profile: Any, term: int, clades: Any = None) -> Array:
    """How much of one profile's score for a term rests on each genome, or on each clade.

    `clades` is a clades × genomes 0/1 matrix; by default each genome stands alone. An effect is
    the score minus the score with the clade emptied or, if it holds no member, filled. So a
    positive effect means that the presence or absence as observed speaks for the term.
    """
    observed = _check_profile(profile, model.n_features_in_)
    members = np.eye(len(observed), dtype=bool) if clades is None else as_booleans(clades, "clades")
    if members.ndim != 2 or members.shape[1] != len(observed):
        raise ValueError(f"clades must have one column for each of the {len(observed)} genomes.")
    is_empty = ~(members & observed).any(axis=1, keepdims=True)
    scores = model.predict_proba(np.vstack([observed, np.where(members, is_empty, observed)]))
    return scores[0, term] - scores[1:, term]


def _check_profile(profile: Any, n_genomes: int) -> Array:
    observed = as_booleans(profile, "profile").ravel()
    if len(observed) != n_genomes:
        raise ValueError(f"The profile has {len(observed)} genomes, not {n_genomes}.")
    return observed


def _check_mask(mask: Any, n_rows: int, name: str) -> Array:
    chosen = as_booleans(mask, name).ravel()
    if len(chosen) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but {name} has {len(chosen)}.")
    return chosen
