"""Models by name: building them, and restoring them from stored arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .estimator import TermScorer
from .forest import HierarchicalForest


def make_model(
    kind: str,
    *,
    trees: int = 500,
    term_weights: Any = None,
    edges: Any = None,
    seed: int | None = None,
    threads: int | None = None,
) -> TermScorer:
    """An unfitted model: "forest", the paper's."""
    _check_kind(kind)
    return HierarchicalForest(trees, term_weights=term_weights, random_state=seed, n_jobs=threads)


def restore_model(
    kind: str, arrays: Mapping[str, np.ndarray], X: Any, Y: Any, *, threads: int | None = None
) -> TermScorer:
    """A model that predicts as the one did that gave `to_arrays()` after `fit(X, Y)`.

    It has no `oob_scores_`: store those beside the arrays.
    """
    _check_kind(kind)
    return HierarchicalForest.from_arrays(arrays, X, Y).set_params(n_jobs=threads)


def _check_kind(kind: str) -> None:
    if kind != "forest":
        raise ValueError(f"There is no model {kind!r}. Choose 'forest'.")
