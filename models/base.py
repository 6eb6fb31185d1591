"""What all models share: one way to be fitted, and scikit-learn's conventions on top of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .evaluation.folds import NO_FOLD
from .evaluation.metrics import mean_auprc
from .inputs import Packed, as_sparse, pack, row_blocks

Array = np.ndarray
Progress = Callable[[int], None]
Block = tuple[Array, Array]  # rows, and their scores
# Takes a function, its tuples of arguments, and the large objects among those. Yields each
# task's position and result, in any order.
Cluster = Callable[[Callable[..., Any], list[tuple], list[Any]], Iterator[tuple[int, Any]]]


class Size(NamedTuple):
    n_rows: int  # for training
    n_genomes: int
    n_terms: int
    n_labels: int


@dataclass(frozen=True, eq=False)
class Task:
    """Fit on the rows `training`, and score the rows `scored` without their own labels."""

    profiles: Packed
    labels: sparse.csr_array
    training: Array  # ascending, as is `scored`
    scored: Array
    cells: int = 1 << 62  # the most scores to hold at once
    advance: Callable[[float], None] = lambda _: None  # gets each share of the work done
    cluster: Cluster | None = None

    @classmethod
    def of(cls, X: Any, Y: Any) -> Self:
        """The task of all rows."""
        profiles, labels = Packed(*pack(X, "X")), as_sparse(Y, "Y")
        n_rows, n_terms = labels.shape
        if len(profiles) != n_rows:
            raise ValueError(f"X has {len(profiles)} rows, but Y has {n_rows}.")
        if 0 in (n_rows, profiles.n_columns, n_terms):
            raise ValueError("Fitting needs at least one group, one genome and one term.")
        return cls(profiles, labels, np.arange(n_rows), np.arange(n_rows))

    @property
    def n_terms(self) -> int:
        return self.labels.shape[1]

    def part(self, share: float) -> Self:
        """The same task, counted as a share of this one's work."""
        return replace(self, advance=lambda done: self.advance(share * done))

    def folds(self, fold_of_row: Array) -> list[Self]:
        """For each fold of the training rows, the task of scoring it from the others."""
        numbers = np.setdiff1d(fold_of_row, [NO_FOLD])
        return [
            replace(
                self.part(1 / len(numbers)),
                training=self.training[fold_of_row != number],
                scored=self.training[fold_of_row == number],
            )
            for number in numbers
        ]


class TermScorer(BaseEstimator):
    """A model that scores every term for every profile."""

    kind: str  # its name in `train --model`
    has_out_of_bag = True  # else a task must not score its training rows
    cost_of_repeats = 4.0  # the time of `score_repeats` if all rows repeat, against that of a fit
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

    def memory_needed(self, size: Size) -> int:
        """Bytes, besides the task's own arrays and one block of scores."""
        raise NotImplementedError

    def score_repeats(self, task: Task, folds: Array) -> Iterator[Block]:
        """After `fit_and_score`: scores of the `folds_of_repeats`, with their profile unseen.

        Out-of-bag scores of such rows come in part from the others with the same profile.
        """
        for fold in task.folds(folds):
            if len(fold.training):
                yield from self.copy().fit_and_score(fold)
            else:  # All rows have one profile.
                for rows in row_blocks(len(fold.scored), task.n_terms):
                    own = fold.scored[rows]
                    yield own, np.full((len(own), task.n_terms), np.nan, np.float32)

    def copy(self, **changes: Any) -> Self:
        """An unfitted model with the same settings, but for these."""
        return cast("Self", clone(self)).set_params(**changes)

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
