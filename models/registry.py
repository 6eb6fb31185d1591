"""Models by name: building them, and restoring them from stored arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from .base import TermScorer
from .ensemble.estimator import StackedEnsemble
from .external import ExternalModel
from .forest.estimator import HierarchicalForest

# To add a model, subclass `TermScorer` and name the class here.
MODELS: dict[str, type[TermScorer]] = {
    model.kind: model for model in (HierarchicalForest, StackedEnsemble)
}


def make_model(
    kind: str | BaseEstimator,
    *,
    trees: int = 500,
    term_weights: Any = None,
    edges: Any = None,
    seed: int | None = None,
    threads: int | None = None,
) -> TermScorer:
    """An unfitted model: one of `MODELS` by its name, or any scikit-learn estimator.

    An estimator keeps its own settings, and takes only those that it leaves at None.
    """
    given = {"term_weights": term_weights, "edges": edges, "random_state": seed, "n_jobs": threads}
    if isinstance(kind, str):
        model = _model_class(kind)()
        given["n_estimators"] = trees
        return model.set_params(**{name: given[name] for name in given.keys() & model.get_params()})
    if not isinstance(kind, BaseEstimator) or not hasattr(kind, "fit"):
        raise ValueError(
            f"A model is {', '.join(MODELS)} or a scikit-learn estimator, such as Ridge(), "
            f"not {kind!r}."
        )
    model = kind.copy() if isinstance(kind, tuple(MODELS.values())) else ExternalModel(kind)
    unset = {name for name, value in model.get_params(deep=False).items() if value is None}
    return model.set_params(**{name: given[name] for name in given.keys() & unset})


def restore_model(
    kind: str, arrays: Mapping[str, np.ndarray], X: Any, Y: Any, *, threads: int | None = None
) -> TermScorer:
    """A model that predicts as the one did that gave `to_arrays()` after `fit(X, Y)`.

    It has no `oob_scores_`: store those beside the arrays.
    """
    return _model_class(kind).from_arrays(arrays, X, Y).set_params(n_jobs=threads)


def _model_class(kind: str) -> type[TermScorer]:
    if kind not in MODELS:
        raise ValueError(f"There is no model {kind!r}. Choose {' or '.join(MODELS)}.")
    return MODELS[kind]
