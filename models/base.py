"""What all models share: scikit-learn's conventions, and checks of their inputs."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from .evaluation.metrics import mean_auprc
from .inputs import pack

Progress = Callable[[int], None]


class TermScorer(BaseEstimator):
    """A model that scores every term for every profile."""

    kind: str
    n_features_in_: int
    oob_scores_: np.ndarray

    def fit(self, X: Any, Y: Any, progress: Progress | None = None) -> Self:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def to_arrays(self) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def predict(self, X: Any) -> np.ndarray:
        """The scores of `predict_proba`: terms are ranked, and no one threshold suits them all."""
        return self.predict_proba(X)

    def score(self, X: Any, Y: Any) -> float:
        """Mean per-term AUPRC."""
        return mean_auprc(Y, self.predict_proba(X))

    def _pack_new_profiles(self, X: Any) -> np.ndarray:
        packed, n_genomes = pack(X, "X")
        if n_genomes != self.n_features_in_:
            raise ValueError(
                f"X has {n_genomes} genomes, but the model was fitted on {self.n_features_in_}."
            )
        return packed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


def check_count(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
