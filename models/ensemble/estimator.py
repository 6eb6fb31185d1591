"""The most accurate model: two ridge regressions and two forests, combined by a small network."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from ..base import Block, Size, Task, TermScorer, joined
from ..evaluation.folds import NO_FOLD, folds_of_repeats
from ..forest.estimator import HierarchicalForest
from ..inputs import Packed, check_count, distinct_rows, row_blocks
from ..ontology import cap_by_ancestors, close_edges
from ..threads import Map, threads
from .features import Views, learn_views
from .repeats import Repeats
from .ridge import MAX_PART, MAX_SOLVED, Ridge, fit_ridge, predict_ridge
from .smoothing import N_LANDMARKS, Smoother, fit_smoother
from .stacking import Evidence, Network, blend, combine, fit_network

Array = np.ndarray

# The second forest asks whether a row is among the top 30%, 8% or 1.5% for a term.
RANK_QUANTILES = (0.7, 0.92, 0.985)
# With more rows the forests add less to the ridge, and get fewer trees, down to this share.
ROWS_FOR_ALL_TREES, LEAST_SHARE_OF_TREES = 3000, 0.2


class StackedEnsemble(TermScorer):
    """Kernel ridge and the paper's forest, the same two on their scores, and a network on all four.

    Each stage learns from scores that those before it made without the row's profile.

    Parameters
    ----------
    n_estimators : the most trees in each forest.
    term_weights : as for `HierarchicalForest`.
    edges : (child, ancestor) pairs of term columns. No term scores above an ancestor.
    random_state : on one machine, the same seed gives the same scores whatever `n_jobs`.
    n_jobs : threads; None means 1, and -1 all cores.

    Attributes
    ----------
    oob_scores_ : float32, groups × terms, from leave-one-out and out-of-bag scores.
    """

    kind = "best"
    cost_of_repeats = 0.0

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        term_weights: Any = None,
        edges: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.term_weights = term_weights
        self.edges = edges
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit_and_score(self, task: Task) -> Iterator[Block]:
        labels = self._index(task)
        rows = np.arange(len(labels))
        own = replace(task, profiles=self._profiles, labels=self._labels)
        folds = folds_of_repeats(self._profiles.bits)
        scores = self._fit(replace(own, training=rows, scored=rows), labels, folds)

        repeats = np.flatnonzero(folds != NO_FOLD)
        self._unseen = task.training[repeats], scores[repeats]
        self.repeats_, shifted = Repeats.fit(self._profiles.bits, labels, scores, repeats)
        scores[repeats] = cap_by_ancestors(shifted, self.edges_)
        del labels
        for block in row_blocks(len(task.scored), task.n_terms, max(scores.size, 1 << 24)):
            rows = task.scored[block]
            found = scores[np.minimum(task.training.searchsorted(rows), len(scores) - 1)]
            if (new := ~np.isin(rows, task.training)).any():
                found[new] = self.predict_proba(task.profiles[rows[new]])
            yield rows, found

    def score_repeats(self, task: Task, folds: Array) -> Iterator[Block]:
        yield self._unseen

    def predict_proba(self, X: Any) -> Array:
        profiles = self._new_profiles(X)
        forest = self.forest_.set_params(n_jobs=self.n_jobs).predict(profiles)
        with self._threads() as run:
            ridge = predict_ridge(self.ridge_, self.views_, self._profiles.bits, profiles.bits, run)
            ranks = self._ranks(ridge, forest)
            second = self.second_forest_.set_params(n_jobs=self.n_jobs).predict(ranks)
            smoothed = self.smoother_.predict(ridge) if self.smoother_ else ridge
            evidence = Evidence(ridge, forest, second, smoothed, _breadth(profiles))
            scores = combine(self.network_, evidence, self._prevalence, self.edges_, run)
        if self.repeats_:
            rows, shifted = self.repeats_.predict(self._profiles.bits, self._labels, profiles.bits)
            scores[rows] = cap_by_ancestors(shifted, self.edges_)
        return scores

    def memory_needed(self, size: Size) -> int:
        n_solved, n_features = min(size.n_rows, MAX_SOLVED), min(5 * size.n_genomes, 2768)
        part = n_solved * (2 * n_solved + 4 * n_features) + 20 * size.n_terms * MAX_PART
        rows = size.n_rows * (22 * size.n_terms + 4 * N_LANDMARKS)
        forest = self._forest(size.n_rows).memory_needed(size)
        return 40 * size.n_genomes**2 + min(part, 20 * rows) + rows + 2 * forest

    def to_arrays(self) -> dict[str, Array]:
        check_is_fitted(self, "network_")
        stages = {
            "forest": self.forest_.to_arrays(),
            "second_forest": self.second_forest_.to_arrays(),
            "views": self.views_._asdict(),
            "ridge": self.ridge_._asdict(),
            "smoother": self.smoother_._asdict() if self.smoother_ else {},
            "repeats": self.repeats_._asdict() if self.repeats_ else {},
            "network": self.network_._asdict(),
        }
        return {"edges": self.edges_, "cuts": self.cuts_, "ranks": self.ranks_} | {
            f"{stage}.{name}": array
            for stage, arrays in stages.items()
            for name, array in arrays.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], X: Any, Y: Any) -> Self:
        def stage(name: str) -> dict[str, Array]:
            keys = [key for key in arrays if key.startswith(f"{name}.")]
            return {key.removeprefix(f"{name}."): arrays[key] for key in keys}

        forest = HierarchicalForest.from_arrays(stage("forest"), X, Y)
        model = cls(forest.n_estimators, edges=arrays["edges"])
        model._index(Task.of(X, Y))
        model.forest_, model.cuts_, model.ranks_ = forest, arrays["cuts"], arrays["ranks"]
        ranks = Packed(model.ranks_, model.cuts_.size)
        model.second_forest_ = HierarchicalForest.from_arrays(stage("second_forest"), ranks, Y)
        model.views_, model.ridge_ = Views(**stage("views")), Ridge(**stage("ridge"))
        # A run of format 1 has none, and its network does not ask for one.
        model.smoother_ = Smoother(**stage("smoother")) if stage("smoother") else None
        model.repeats_ = Repeats(**stage("repeats")) if stage("repeats") else None
        model.network_ = Network(**stage("network"))
        return model

    def _index(self, task: Task) -> Array:
        self._profiles, self._labels = task.profiles[task.training], task.labels[task.training]
        labels = self._labels.toarray()
        self.n_features_in_ = task.profiles.n_columns
        self._prevalence = (labels.sum(axis=0) / len(labels)).astype(np.float32)
        self.edges_ = close_edges(self.edges, task.n_terms)
        return labels

    def _fit(self, task: Task, labels: Array, folds: Array) -> Array:
        """Each row's scores, made without any row of its profile."""
        seeds = check_random_state(self.random_state).randint(2**31, size=3).tolist()
        packed = self._profiles.bits
        first, profile_of_row = distinct_rows(packed)
        self.forest_ = self._forest(len(labels), term_weights=self.term_weights)
        self.second_forest_ = self._forest(
            len(labels), term_weights=1 / (self._prevalence + 0.01), min_samples_leaf=5
        )
        with self._threads() as run:
            self.views_ = learn_views(packed[first], self.n_features_in_)
            self.ridge_, ridge = fit_ridge(self.views_, packed, labels, run, task.part(0.7).advance)
            forest = _held_out(self.forest_, seeds[0], task.part(0.1), folds, ridge)
            sample = first[:: len(first) // 5000 + 1]
            self.cuts_ = np.quantile(blend(ridge[sample], forest[sample]), RANK_QUANTILES, axis=0)
            ranks = self._ranks(ridge, forest)
            self.ranks_, on_ranks = ranks.bits, replace(task.part(0.1), profiles=ranks)
            second = _held_out(self.second_forest_, seeds[1], on_ranks, folds, forest)
            self.smoother_, smoothed = fit_smoother(ridge[first], labels[first], run)
            smoothed = smoothed[profile_of_row]
            evidence = Evidence(ridge, forest, second, smoothed, _breadth(self._profiles))
            terms = self._prevalence, self.edges_
            self.network_ = fit_network(evidence, labels, *terms, seeds[2], run)
            task.advance(0.1)
            return combine(self.network_, evidence, *terms, run)

    def _forest(self, n_rows: int, **settings: Any) -> HierarchicalForest:
        most = check_count("n_estimators", self.n_estimators)
        share = np.clip(ROWS_FOR_ALL_TREES / n_rows, LEAST_SHARE_OF_TREES, 1)
        trees = min(most, max(ceil(share * most), 30))
        return HierarchicalForest(trees, n_jobs=self.n_jobs, **settings)

    def _ranks(self, ridge: Array, forest: Array) -> Packed:
        bits = np.empty((len(ridge), -(-self.cuts_.size // 8)), np.uint8)
        for rows in row_blocks(*ridge.shape):
            above = blend(ridge[rows], forest[rows])[:, None] > self.cuts_
            bits[rows] = np.packbits(above.reshape(len(above), -1), axis=1)
        return Packed(bits, self.cuts_.size)

    @contextmanager
    def _threads(self) -> Iterator[Map]:
        with threadpool_limits(1, "blas"), threads(self.n_jobs) as run:
            yield run


def _held_out(
    forest: HierarchicalForest, seed: int, task: Task, folds: Array, fallback: Array
) -> Array:
    """Fit a forest, and score each row without its profile. Rows without a score get `fallback`."""
    scores = joined(forest.set_params(random_state=seed).fit_and_score(task))
    for rows, unseen in forest.score_repeats(task.part(0), folds):
        scores[rows] = unseen
    np.copyto(scores, fallback, where=np.isnan(scores))
    return scores


def _breadth(profiles: Packed) -> Array:
    return np.bitwise_count(profiles.bits).sum(axis=1, dtype=np.float32)
