"""A small network that weighs several models' scores for one group and term.

All terms share it, so rare terms profit from what frequent ones teach. Besides the scores it sees
those of the term's ancestors and descendants, the term's prevalence and the profile's breadth.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from ..inputs import row_blocks
from ..ontology import best_descendants, cap_by_ancestors

Array = np.ndarray

N_HIDDEN, N_EPOCHS, STEPS_PER_EPOCH = 24, 10, 400
# The most true pairs, and false pairs, that the network learns from.
MAX_TRUE, MAX_FALSE = 250_000, 500_000
# With this many true pairs the network has half the say; the plain mean has the rest.
HALF_TRUST = 10_000
N_FEATURES = 10


class Evidence(NamedTuple):
    """What the first stages say about some rows."""

    ridge: Array
    forest: Array
    second_forest: Array
    breadth: Array  # genomes per profile

    def rows(self, chosen: slice) -> "Evidence":
        return Evidence(*(part[chosen] for part in self))


class Network(NamedTuple):
    hidden: Array  # the last row is the bias
    output: Array  # the last item is the bias
    trust: Array


def blend(ridge: Array, forest: Array) -> Array:
    return 0.7 * ridge + 0.3 * forest


def fit_network(
    evidence: Evidence, labels: Array, prevalence: Array, edges: Array, seed: int
) -> Network:
    """Learn from held-out evidence."""
    n_true = int(labels.sum())
    n_false = labels.size - n_true
    if min(n_true, n_false) < 100:
        return Network(np.zeros((N_FEATURES + 1, 1)), np.zeros(2), np.array(0.0))
    random = np.random.default_rng(seed)
    true_rate, false_rate = min(1, MAX_TRUE / n_true), min(1, MAX_FALSE / n_false)
    samples = []
    for rows in row_blocks(len(labels), labels.shape[1] * N_FEATURES):
        kept = random.random(labels[rows].shape) < np.where(labels[rows], true_rate, false_rate)
        samples.append(
            (_features(evidence.rows(rows), prevalence, edges)[kept], labels[rows][kept])
        )
    features, truth = (np.concatenate(parts) for parts in zip(*samples, strict=True))

    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    batch_size: Any = max(32, len(truth) // STEPS_PER_EPOCH)
    network = MLPClassifier(
        (N_HIDDEN,),
        batch_size=batch_size,
        learning_rate_init=0.004,
        random_state=seed,
    )
    features = (features - mean) / spread
    for _ in range(N_EPOCHS):
        network.partial_fit(features, truth, classes=[False, True])
    weights = network.coefs_[0] / spread[:, None]
    bias = network.intercepts_[1][0] + np.log(false_rate / true_rate)  # undoes the sampling
    return Network(
        np.vstack([weights, network.intercepts_[0] - mean @ weights]),
        np.append(network.coefs_[1], bias),
        np.array(n_true / (n_true + HALF_TRUST)),
    )


def combine(network: Network, evidence: Evidence, prevalence: Array, edges: Array) -> Array:
    """The final scores, none above an ancestor's."""
    hidden, output = network.hidden.astype(np.float32), network.output.astype(np.float32)
    scores, trust = np.empty(evidence.ridge.shape, np.float32), float(network.trust)
    for rows in row_blocks(len(scores), len(prevalence) * N_HIDDEN):
        own = evidence.rows(rows)
        units = np.maximum(_features(own, prevalence, edges) @ hidden[:-1] + hidden[-1], 0)
        plain = np.clip((2 * blend(own.ridge, own.forest) + own.second_forest) / 3, 0, 1)
        mixed = trust * expit(units @ output[:-1] + output[-1]) + (1 - trust) * plain
        # Where a term and its ancestor disagree, neither is surely right: they meet halfway.
        raised = np.maximum(mixed, best_descendants(mixed, edges))
        scores[rows] = (raised + cap_by_ancestors(mixed, edges)) / 2
    return scores


def _features(evidence: Evidence, prevalence: Array, edges: Array) -> Array:
    """Rows × terms × N_FEATURES."""
    mean = blend(evidence.ridge, evidence.forest)
    downwards = np.ascontiguousarray(edges[np.argsort(edges[:, 1], kind="stable"), ::-1])
    lowest_ancestor = 1 - best_descendants(1 - mean, downwards)
    scores = *evidence[:3], lowest_ancestor, best_descendants(mean, edges)
    features = np.broadcast_arrays(
        mean,
        *(np.arcsinh(score / (prevalence + 0.003)) for score in scores),
        np.log(prevalence + 0.001),
        np.log1p(evidence.breadth)[:, None],
        mean.mean(axis=1, keepdims=True),
        (mean - prevalence).std(axis=1, keepdims=True),
    )
    return np.stack(features, axis=-1, dtype=np.float32)
