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
from ..threads import Map

Array = np.ndarray

N_HIDDEN, N_EPOCHS, STEPS_PER_EPOCH = 24, 6, 300
# The most true pairs, and false pairs, that the network learns from.
MAX_TRUE, MAX_FALSE = 120_000, 240_000
# With this many true pairs the network has half the say; the plain mean has the rest.
HALF_TRUST = 10_000


class Evidence(NamedTuple):
    """What the first stages say about some rows."""

    ridge: Array
    forest: Array
    second_forest: Array
    smoothed: Array
    breadth: Array  # genomes per profile

    def rows(self, chosen: slice) -> Evidence:
        return Evidence(*(part[chosen] for part in self))


class Network(NamedTuple):
    hidden: Array  # for the first so many features; the last row is the bias
    output: Array  # the last item is the bias
    trust: Array
    offsets: Array = np.zeros(1, np.float32)  # per term, added to the output


def blend(ridge: Array, forest: Array) -> Array:
    return 0.7 * ridge + 0.3 * forest


def fit_network(
    evidence: Evidence, labels: Array, prevalence: Array, edges: Array, seed: int, run: Map
) -> Network:
    """Learn from held-out evidence. A frequent term's true pairs are thinned the most."""
    counts = labels.sum(axis=0)
    n_true, n_false = counts.sum(), labels.size - counts.sum()
    if min(n_true, n_false) < 100:
        return Network(np.zeros((1, 1)), np.zeros(2), np.array(0.0))
    shares = np.sqrt(counts + 1)
    true_rates = np.minimum(MAX_TRUE * shares / shares.sum() / (counts + 1), 1)
    false_rate = min(1, MAX_FALSE / n_false)

    def sample(rows: slice) -> tuple[Array, Array]:
        draws = np.random.default_rng([seed, rows.start]).random(labels[rows].shape, np.float32)
        kept = np.nonzero(draws < np.where(labels[rows], true_rates, false_rate))
        return _features(evidence.rows(rows), prevalence, edges, kept).T, labels[rows][kept]

    samples = zip(*run(sample, row_blocks(len(labels), 8 * labels.shape[1])), strict=True)
    features, truth = map(np.concatenate, samples)
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 1e-3
    features = ((features - mean) / spread).astype(np.float32, order="C")
    batch_size: Any = max(32, len(truth) // STEPS_PER_EPOCH)
    network = MLPClassifier(
        (N_HIDDEN,), batch_size=batch_size, learning_rate_init=0.006, random_state=seed
    )
    for _ in range(N_EPOCHS):
        network.partial_fit(features, truth, classes=[False, True])
    weights = network.coefs_[0] / spread[:, None]
    return Network(
        np.vstack([weights, network.intercepts_[0] - mean @ weights]),
        np.append(network.coefs_[1], network.intercepts_[1]),
        np.array(n_true / (n_true + HALF_TRUST)),
        np.log(false_rate / true_rates).astype(np.float32),  # undoes the sampling
    )


def combine(
    network: Network, evidence: Evidence, prevalence: Array, edges: Array, run: Map
) -> Array:
    """The final scores, none above an ancestor's. They take the place of the ridge's."""
    hidden, output = network.hidden.astype(np.float32), network.output.astype(np.float32)
    trust = float(network.trust)

    def score(rows: slice) -> None:
        own = evidence.rows(rows)
        features = _features(own, prevalence, edges, ...)[: len(hidden) - 1]
        units = np.tensordot(hidden[:-1].T, features, 1)
        units += hidden[-1, :, None, None]
        logits = np.tensordot(output[:-1], np.maximum(units, 0, out=units), 1) + output[-1]
        plain = np.clip((2 * blend(own.ridge, own.forest) + own.second_forest) / 3, 0, 1)
        mixed = trust * expit(logits + network.offsets) + (1 - trust) * plain
        # Where a term and its ancestor disagree, neither is surely right: they meet halfway.
        raised = np.maximum(mixed, best_descendants(mixed, edges))
        own.ridge[:] = (raised + cap_by_ancestors(mixed, edges)) / 2

    list(run(score, row_blocks(len(evidence.ridge), 2 * N_HIDDEN * len(prevalence))))
    return evidence.ridge


def _features(evidence: Evidence, prevalence: Array, edges: Array, pairs: Any) -> Array:
    """Features × the chosen pairs of row and term. Stored networks rely on their order."""
    mean = blend(evidence.ridge, evidence.forest)

    def at_pairs(values: Array) -> Array:
        return np.broadcast_to(values, mean.shape)[pairs]

    def lift(scores: Array) -> Array:
        return np.arcsinh(scores[pairs] / scale)

    scale = at_pairs(prevalence + 0.003)
    features = (
        mean[pairs],
        *map(lift, evidence[:3]),
        lift(_lowest_ancestors(mean, edges)),
        lift(best_descendants(mean, edges)),
        at_pairs(np.log(prevalence + 0.001)),
        at_pairs(np.log1p(evidence.breadth)[:, None]),
        at_pairs(mean.mean(axis=1, keepdims=True)),
        at_pairs((mean - prevalence).std(axis=1, keepdims=True)),
        lift(evidence.smoothed),
        at_pairs(evidence.forest.mean(axis=1, keepdims=True)),
    )
    return np.stack(features, dtype=np.float32)


def _lowest_ancestors(scores: Array, edges: Array) -> Array:
    downwards = np.ascontiguousarray(edges[np.argsort(edges[:, 1], kind="stable"), ::-1])
    return 1 - best_descendants(1 - scores, downwards)
