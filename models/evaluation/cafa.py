"""Fmax and Smin, the group-centred measures of the CAFA challenges.

Pass the columns of one aspect. Rows without a true term among them are left out, as in CAFA,
and so is any pair whose score is NaN.
"""

from typing import Any

import numpy as np

from ...common.compiling import kernel
from ..inputs import row_blocks
from .metrics import check_scores

Array = np.ndarray

THRESHOLDS = np.arange(0.01, 1, 0.01)


def fmax(Y: Any, scores: Any) -> float:
    """The best harmonic mean, over thresholds, of mean precision and mean recall per group.

    Precision is averaged over the groups that have a prediction at the threshold.
    """
    labels, scores = check_scores(Y, scores)
    once = np.ones((len(labels), 1), np.uint8)
    return float(weighted_fmax_smin(labels, scores, None, once)[0][0])


def smin(Y: Any, scores: Any, accretion: Any) -> float:
    """The least distance, over thresholds, of the bits missed and the bits wrongly claimed.

    `accretion` is each term's `information_accretion`, usually taken from the training labels.
    """
    labels, scores = check_scores(Y, scores)
    once = np.ones((len(labels), 1), np.uint8)
    return float(weighted_fmax_smin(labels, scores, accretion, once)[1][0])


def weighted_fmax_smin(
    labels: Array, scores: Array, accretion: Any, weights: Array
) -> tuple[Array, Array]:
    """Fmax and Smin for each column of row weights. Without `accretion` each term is one bit."""
    n_terms = labels.shape[1]
    bits = np.ones(n_terms) if accretion is None else np.array(accretion, float)
    if bits.shape != (n_terms,):
        raise ValueError(f"accretion must hold one number for each of the {n_terms} terms.")
    sums = np.zeros((weights.shape[1], 6, len(THRESHOLDS)))
    for rows in row_blocks(len(labels), sums[0].size):
        sums += np.tensordot(weights[rows].T, _row_measures(labels[rows], scores[rows], bits), 1)
    n_rows, n_covered, precision, recall, missed, claimed = sums.transpose(1, 0, 2)
    with np.errstate(invalid="ignore"):
        precision, recall = precision / np.maximum(n_covered, 1), recall / n_rows
        harmonic = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
        distance = np.hypot(missed, claimed) / n_rows
    # Thresholds at which nothing is predicted do not compete, unless there is no other.
    silent = (n_covered == 0) & n_covered.any(axis=1, keepdims=True)
    return harmonic.max(axis=1), np.where(silent, np.inf, distance).min(axis=1)


@kernel
def _row_measures(labels: Array, scores: Array, bits: Array) -> Array:
    """Per row and threshold: whether the row counts, whether it has a prediction, its precision
    and recall, and the bits it misses and wrongly claims."""
    n_thresholds = len(THRESHOLDS)
    measures = np.zeros((len(labels), 6, n_thresholds))
    for row in range(len(labels)):
        # By truth, and by the number of thresholds that a score reaches.
        counts, amounts = np.zeros((2, n_thresholds + 1)), np.zeros((2, n_thresholds + 1))
        for term, score in enumerate(scores[row]):
            if not np.isnan(score):
                reached = np.searchsorted(THRESHOLDS, score, side="right") if score >= 0.01 else 0
                counts[int(labels[row, term]), reached] += 1
                amounts[int(labels[row, term]), reached] += bits[term]
        n_true, missed = counts[1].sum(), amounts[1].sum()
        hits = predicted = claimed = 0.0
        for i in range(n_thresholds - 1 if n_true else -1, -1, -1):
            hits += counts[1, i + 1]
            predicted += counts[0, i + 1] + counts[1, i + 1]
            missed -= amounts[1, i + 1]
            claimed += amounts[0, i + 1]
            measures[row, 0, i], measures[row, 1, i] = 1, predicted > 0
            measures[row, 2, i], measures[row, 3, i] = hits / max(predicted, 1), hits / n_true
            measures[row, 4, i], measures[row, 5, i] = missed, claimed
    return measures
