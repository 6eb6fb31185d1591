"""What all models share: one way to be fitted, and scikit-learn's conventions on top of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .evaluation.metrics import mean_auprc
from .inputs import Packed, as_sparse, pack

Array = np.ndarray
Progress = Callable[[int], None]
Block = tuple[Array, Array]  # rows, and their scores


@dataclass(frozen=True, eq=False)
class Task:
    """Fit on the rows `training`, and score the rows `scored` without their own labels."""

    profiles: Packed
    labels: sparse.csr_array
    training: Array  # ascending, as is `scored`
    scored: Array
    cells: int = 1 << 62  # the most scores to hold at once
    advance: Callable[[float], None] = float  # is called with each share of the work done

    @classmethod
    def of(cls, X: Any, Y: Any) -> Self:
        """The task of all rows."""
        profiles, labels = Packed(*pack(X, "X")), as_sparse(Y, "Y")
        n_rows, n_terms = np.shape(labels)
        if len(profiles) != n_rows:
            raise ValueError(f"X has {len(profiles)} rows, but Y has {n_rows}.")
        if 0 in (n_rows, profiles.n_columns, n_terms):
            raise ValueError("Fitting needs at least one group, one genome and one term.")
        return cls(profiles, labels, np.arange(n_rows), np.arange(n_rows))

    @property
    def n_terms(self) -> int:
        return np.shape(self.labels)[1]


class TermScorer(BaseEstimator):
    """A model that scores every term for every profile."""

    kind: str  # its name in `train --model`
    n_features_in_: int

    def fit_and_score(self, task: Task) -> Iterator[Block]:
        """Fit, and yield the scores of `task.scored` in order."""
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Array:
        """Scores of all terms for each profile: float32, rows × terms."""
        raise NotImplementedError

    def to_arrays(self) -> dict[str, Array]:
        """The fitted model as plain arrays, for `restore_model`."""
        raise NotImplementedError

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], X: Any, Y: Any) -> Self:
        raise NotImplementedError

    def fit(self, X: Any, Y: Any, progress: Progress | None = None) -> Self:
        """Fit on profiles X and labels Y, both 0/1 with one row per group, and set `oob_scores_`.

        The calls of `progress` add up to `n_estimators`.
        """
        task = Task.of(X, Y)
        if progress:
            task = replace(task, advance=in_steps(progress, self.get_params()["n_estimators"]))
        self.oob_scores_ = joined(self.fit_and_score(task))
        self.classes_ = np.arange(task.n_terms)
        return self

    def predict(self, X: Any) -> Array:
        """The scores of `predict_proba`: terms are ranked, and no one threshold suits them all."""
        return self.predict_proba(X)

    def score(self, X: Any, Y: Any) -> float:
        """Mean per-term AUPRC."""
        return mean_auprc(Y, self.predict_proba(X))

    def _new_profiles(self, X: Any) -> Packed:
        check_is_fitted(self, "n_features_in_")
        packed, n_genomes = pack(X, "X")
        if n_genomes != self.n_features_in_:
            raise ValueError(
                f"X has {n_genomes} genomes, but the model was fitted on {self.n_features_in_}."
            )
        return Packed(packed, n_genomes)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


def joined(blocks: Iterator[Block]) -> Array:
    parts = [scores for _, scores in blocks]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def in_steps(progress: Progress, n_steps: int) -> Callable[[float], None]:
    """Report shares of the work as whole steps."""
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        before, done = done, done + share * n_steps
        if round(done) > round(before):
            progress(round(done) - round(before))

    return advance
