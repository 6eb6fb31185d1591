"""A second ridge regression, on what the first stage predicts for all of a group's terms.

Groups with unlike profiles can have like predictions, and then tell of each other's terms. The
similarity is taken to a sample of landmarks only, so that the cost is linear in the groups.
"""

from typing import NamedTuple

import numpy as np

from ..inputs import row_blocks
from ..threads import Map
from .features import unit

Array = np.ndarray

N_AXES, N_LANDMARKS, SHARPNESS, PENALTY = 80, 768, 3.0, 3.0


class Smoother(NamedTuple):
    means: Array  # per term
    axes: Array  # terms × axes
    landmarks: Array  # landmarks × axes
    coefficients: Array  # landmarks × terms

    def similarities(self, scores: Array) -> Array:
        return np.exp(SHARPNESS * (unit((scores - self.means) @ self.axes) @ self.landmarks.T - 1))

    def predict(self, scores: Array) -> Array:
        return self.means + self.similarities(scores) @ self.coefficients


def fit_smoother(scores: Array, labels: Array, run: Map) -> tuple[Smoother, Array]:
    """From a row of held-out scores for each profile: the model, and its leave-one-out scores."""
    means = labels.mean(axis=0, dtype=np.float32)
    spreads = np.sqrt(means * (1 - means) + np.float32(1e-6))
    sample = (scores[:: len(scores) // (2 * N_LANDMARKS) + 1] - means) / spreads
    variances, mixes = (part[..., -N_AXES:] for part in np.linalg.eigh(sample @ sample.T))
    axes = sample.T @ mixes * np.maximum(variances, 1e-3) ** -0.65 / spreads[:, None]
    landmarks = scores[:: len(scores) // N_LANDMARKS + 1]
    smoother = Smoother(means, axes, unit((landmarks - means) @ axes), np.empty(0))
    variances, mixes = np.linalg.eigh(smoother.similarities(landmarks))
    whitening = mixes / np.sqrt(np.maximum(variances, 1e-3))

    blocks = row_blocks(len(scores), 4 * N_LANDMARKS)
    features = list(run(lambda rows: smoother.similarities(scores[rows]) @ whitening, blocks))
    pairs = list(zip(features, blocks, strict=True))
    products = sum(run(lambda own: own.T @ own, features))
    inverse = np.linalg.inv(products + PENALTY * np.eye(len(landmarks), dtype=np.float32))
    weights = inverse @ sum(run(lambda pair: pair[0].T @ (labels[pair[1]] - means), pairs))
    left_out = np.empty_like(scores)

    def leave_out(pair: tuple[Array, slice]) -> None:
        own, rows = pair
        leverage = ((own @ inverse) * own).sum(axis=1, keepdims=True)
        left_out[rows] = (means + own @ weights - leverage * labels[rows]) / (1 - leverage)

    list(run(leave_out, pairs))
    return smoother._replace(coefficients=whitening @ weights), left_out
