"""Cross-validation, and the baseline."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base import Task, TermScorer, joined
from ..inputs import as_sparse
from .calibration import PrecisionCalibrator

Array = np.ndarray


class HeldOut(NamedTuple):
    """For each row, from a model and a calibration that saw none of its fold's labels."""

    scores: Array
    precisions: Array


def cross_validated_scores(model: TermScorer, X: Any, Y: Any, folds: Any) -> Array:
    """Each row's scores from a copy of `model` fitted on the other folds."""
    scores = np.empty(np.shape(Y), np.float32)
    for fold in _fold_tasks(X, Y, folds):
        scores[fold.scored] = joined(model.copy().fit_and_score(fold))
    return scores


def cross_validate(model: TermScorer, X: Any, Y: Any, folds: Any, edges: Any) -> HeldOut:
    """`cross_validated_scores`, and precisions calibrated inside each training fold."""
    scores, precisions = np.empty(np.shape(Y), np.float32), np.empty(np.shape(Y), np.float32)
    for fold in _fold_tasks(X, Y, folds):
        own = joined(model.copy().fit_and_score(replace(fold, scored=np.arange(len(scores)))))
        calibrator = PrecisionCalibrator.fit(fold.labels[fold.training], own[fold.training], edges)
        scores[fold.scored], precisions[fold.scored] = (
            own[fold.scored],
            calibrator(own[fold.scored]),
        )
    return HeldOut(scores, precisions)


def _fold_tasks(X: Any, Y: Any, folds: Any) -> list[Task]:
    task = Task.of(X, Y)
    if np.shape(folds) != task.training.shape or len(np.unique(folds)) < 2:
        raise ValueError("folds must put each row of X and Y in one of at least two folds.")
    return task.folds(np.unique(folds, return_inverse=True)[1])


def prevalence_scores(Y: Any, n_rows: int | None = None) -> Array:
    """The baseline that gives every row each term's share of the rows of Y (a read-only view)."""
    labels: Any = as_sparse(Y, "Y")
    shares = (labels.sum(axis=0) / labels.shape[0]).astype(np.float32)
    return np.broadcast_to(shares, (labels.shape[0] if n_rows is None else n_rows, len(shares)))
