"""Any scikit-learn estimator as a model of all terms."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import get_tags

from .base import Block, Size, Task, TermScorer
from .inputs import row_blocks, unpack
from .ontology import cap_by_ancestors, close_edges
from .threads import threads

Array = np.ndarray


class ExternalModel(TermScorer):
    """Fits copies of `estimator`: one for all terms if it can take them, else one for each.

    A score is its probability, else its decision function through the logistic curve, else its
    prediction cut to between 0 and 1. No term scores above an ancestor. `random_state` seeds
    the parts that have no seed of their own. It has no out-of-bag scores, and cannot be stored.
    """

    has_out_of_bag = False

    def __init__(
        self, estimator: Any, *, edges: Any = None, random_state: Any = None, n_jobs: Any = None
    ) -> None:
        self.estimator = estimator
        self.edges = edges
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def kind(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return type(self.estimator).__name__

    def fit_and_score(self, task: Task) -> Iterator[Block]:
        self.n_features_in_ = task.profiles.n_columns
        X, Y = self._floats(task.profiles.bits[task.training]), task.labels[task.training].toarray()
        self._shares, self._edges = Y.mean(axis=0), close_edges(self.edges, task.n_terms)
        # Classifiers refuse a single class, which is all that a rare term has in some folds.
        varying = np.flatnonzero((self._shares > 0) & (self._shares < 1))
        tags = get_tags(self.estimator)
        multi_label = tags.classifier_tags and tags.classifier_tags.multi_label
        together = (multi_label or tags.target_tags.multi_output) and len(varying) > 1
        parts = [varying] if together else [*varying]

        def fit(terms: Array) -> BaseEstimator:
            estimator: Any = clone(self.estimator)
            unseeded = {
                name: self.random_state
                for name, value in estimator.get_params().items()
                if name.rpartition("__")[2] == "random_state" and value is None
            }
            kind = np.int8 if is_classifier(estimator) else np.float32
            return estimator.set_params(**unseeded).fit(X, Y[:, terms].astype(kind))

        self._fitted = []
        with threads(self.n_jobs) as run:
            for terms, estimator in zip(parts, run(fit, parts), strict=True):
                self._fitted.append((np.atleast_1d(terms), estimator))
                task.advance(1 / len(parts))
        for rows in row_blocks(len(task.scored), max(task.n_terms, self.n_features_in_)):
            yield task.scored[rows], self.predict_proba(task.profiles[task.scored[rows]])

    def predict_proba(self, X: Any) -> Array:
        profiles = self._floats(self._new_profiles(X).bits)
        scores = np.tile(self._shares.astype(np.float32), (len(profiles), 1))
        for terms, estimator in self._fitted:
            scores[:, terms] = _scores(estimator, profiles)[:, -len(terms) :]
        return cap_by_ancestors(scores.clip(0, 1), self._edges)

    def to_arrays(self) -> dict[str, Array]:
        return {}

    def memory_needed(self, size: Size) -> int:
        """Only for its inputs: what the estimator itself takes is unknown."""
        return 5 * size.n_rows * (size.n_genomes + size.n_terms)

    def _floats(self, packed: Array) -> Array:
        return unpack(packed, self.n_features_in_).astype(np.float32)


def _scores(estimator: Any, X: Array) -> Array:
    """A column for each term. For a single term, that of its absence may come first."""
    if hasattr(estimator, "predict_proba"):
        scores = estimator.predict_proba(X)
    elif hasattr(estimator, "decision_function"):
        scores = expit(estimator.decision_function(X))
    else:
        scores = estimator.predict(X)
    if isinstance(scores, list):
        return np.column_stack([classes[:, 1] for classes in scores])
    return np.reshape(scores, (len(X), -1))
