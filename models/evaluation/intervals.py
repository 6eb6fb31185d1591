"""How far metrics can be trusted: a bootstrap over groups, alone or paired."""

from typing import Any, NamedTuple

import numpy as np

from ...common.compiling import kernel
from ..inputs import check_count
from .cafa import weighted_fmax_smin
from .metrics import check_scores

Array = np.ndarray


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Difference(NamedTuple):
    """The first model's metric minus the second's, with a two-sided p-value."""

    first: float
    second: float
    value: float
    low: float
    high: float
    p_value: float


def bootstrap_metrics(
    Y: Any, scores: Any, accretion: Any, *, replicates: int = 200, seed: int = 0
) -> dict[str, Estimate]:
    """`mean_auprc`, `pooled_auprc`, `fmax` and `smin`, each with a 95% interval."""
    labels, scores = check_scores(Y, scores)
    weights = _resample(len(labels), replicates, seed)
    return {
        name: _estimate(values)
        for name, values in weighted_metrics(labels, scores, accretion, weights).items()
    }


def compare_scores(
    Y: Any, first: Any, second: Any, accretion: Any, *, replicates: int = 200, seed: int = 0
) -> dict[str, Difference]:
    """The same four metrics for two models, on the same resamples of the pairs both scored."""
    (labels, first), (_, second) = check_scores(Y, first), check_scores(Y, second)
    weights = _resample(len(labels), replicates, seed)
    unscored = np.isnan(first) | np.isnan(second)
    ours, theirs = (
        weighted_metrics(labels, np.where(unscored, np.nan, scores), accretion, weights)
        for scores in (first, second)
    )
    differences = {}
    for name in ours:
        gaps = ours[name] - theirs[name]
        errors = _errors(gaps)
        as_large = (np.abs(errors) >= abs(gaps[0])).sum()
        p_value = float((as_large + 1) / (len(errors) + 1)) if len(errors) else np.nan
        pair = float(ours[name][0]), float(theirs[name][0])
        differences[name] = Difference(*pair, *_estimate(gaps), p_value)
    return differences


def _resample(n_rows: int, replicates: int, seed: int) -> Array:
    """Row weights, rows × (1 + replicates). The first column is the data as it is."""
    random = np.random.default_rng(seed)
    weights = np.ones((1 + check_count("replicates", replicates), n_rows), np.uint8)
    for replicate in weights[1:] if n_rows else ():
        replicate[:] = np.bincount(random.integers(n_rows, size=n_rows), minlength=n_rows)
    return np.ascontiguousarray(weights.T)


def _errors(values: Array) -> Array:
    """The replicates around their own median, since repeated rows bias AUPRC upwards."""
    replicates = values[1:][~np.isnan(values[1:])]
    return replicates - np.median(replicates) if len(replicates) else replicates


def _estimate(values: Array) -> Estimate:
    errors = _errors(values)
    below, above = np.quantile(errors, [0.025, 0.975]) if len(errors) else (np.nan, np.nan)
    return Estimate(float(values[0]), float(values[0] + below), float(values[0] + above))


def weighted_metrics(
    labels: Array, scores: Array, accretion: Any, weights: Array
) -> dict[str, Array]:
    """The four metrics for each column of row weights."""
    n_terms = labels.shape[1]
    areas = np.empty((n_terms, weights.shape[1]))
    for term in range(n_terms):
        areas[term] = _weighted_areas(labels[:, term].copy(), scores[:, term].copy(), 1, weights)
    with np.errstate(invalid="ignore"):
        mean = np.nansum(areas, axis=0) / (~np.isnan(areas)).sum(axis=0)
    pooled = _weighted_areas(labels.ravel(), scores.ravel(), n_terms, weights)
    fmax, smin = weighted_fmax_smin(labels, scores, accretion, weights)
    return {"mean_auprc": mean, "pooled_auprc": pooled, "fmax": fmax, "smin": smin}


def _weighted_areas(labels: Array, scores: Array, per_row: int, weights: Array) -> Array:
    descending = np.argsort(-scores)[: len(scores) - np.isnan(scores).sum()]
    return _walk_down(labels[descending], scores[descending], descending // per_row, weights)


@kernel
def _walk_down(labels: Array, scores: Array, rows: Array, weights: Array) -> Array:
    """Average precision for all columns of weights in one pass, so that sorting is done once."""
    width = weights.shape[1]
    seen, gained = np.zeros(width, np.int64), np.zeros(width, np.int64)
    true, area = np.zeros(width), np.zeros(width)
    has_gained = False
    for i in range(len(rows)):
        row = np.uint64(rows[i])
        for column in range(width):
            seen[column] += weights[row, column]
        if labels[i]:
            has_gained = True
            for column in range(width):
                gained[column] += weights[row, column]
        if has_gained and (i + 1 == len(rows) or scores[i + 1] != scores[i]):
            has_gained = False
            for column in range(width):
                true[column] += gained[column]
                area[column] += gained[column] * true[column] / max(seen[column], 1)
                gained[column] = 0
    for column in range(width):
        area[column] /= true[column]
    return area
