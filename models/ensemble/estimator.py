"""The most accurate model: kernel ridge and two forests, combined by a small network."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from ..base import Block, Size, Task, TermScorer
from ..forest.estimator import HierarchicalForest
from ..inputs import as_booleans, as_matrix, check_count, pack, row_blocks, unpack
from ..ontology import cap_by_ancestors, close_edges
from ..threads import Map, threads
from .features import Views, learn_views
from .ridge import Ridge, fit_ridge, predict_ridge
from .stacking import Evidence, Network, blend, combine, fit_network

Array = np.ndarray

# The second forest asks whether a row is among the top 30%, 8% or 1.5% for a term.
RANK_QUANTILES = (0.7, 0.92, 0.985)


class StackedEnsemble(TermScorer):
    """Kernel ridge and the paper's forest, a forest on their scores, and a network on all three.

    Each stage learns from the held-out scores of those before it.

    Parameters
    ----------
    n_estimators : trees in each forest.
    term_weights : as for `HierarchicalForest`.
    edges : (child, ancestor) pairs of term columns. No term scores above an ancestor.
    random_state : on one machine, the same seed gives the same scores whatever `n_jobs`.
    n_jobs : threads; None means 1, and -1 all cores.

    Attributes
    ----------
    oob_scores_ : float32, groups × terms, from leave-one-out and out-of-bag scores.
    """

    kind = "best"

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
        own = self._fit(task.profiles[task.training], task.labels[task.training], task.advance)
        scores = own[np.minimum(task.training.searchsorted(task.scored), len(own) - 1)]
        if (new := ~np.isin(task.scored, task.training)).any():
            scores[new] = self.predict_proba(task.profiles[task.scored[new]])
        yield task.scored, scores

    def memory_needed(self, size: Size) -> int:
        return 30 * size.n_rows * size.n_terms + 4 * min(size.n_rows, 16_384) ** 2

    def _fit(self, X: Any, Y: Any, advance: Callable[[float], None]) -> Array:
        n_trees = check_count("n_estimators", self.n_estimators)
        seeds = check_random_state(self.random_state).randint(2**31, size=3).tolist()
        labels = self._index(X, Y)
        self.edges_ = close_edges(self.edges, labels.shape[1])

        self.forest_ = HierarchicalForest(
            n_trees, term_weights=self.term_weights, random_state=seeds[0], n_jobs=self.n_jobs
        ).fit(X, Y, lambda trees: advance(0.2 * trees / n_trees))
        with self._threads() as run:
            self.views_ = learn_views(self._packed, self.n_features_in_)
            self.ridge_, (ridge, twins, twin_ridge) = fit_ridge(
                self.views_, self._packed, labels, run, lambda share: advance(0.7 * share)
            )
            forest = _take_held_out(self.forest_, ridge)
            # Among rows with one profile, the lowest held-out score gives away the row that has
            # the term. So later stages learn only from scores that saw no row of the profile.
            twin_forest, forest[twins] = forest[twins], ridge[twins]
            self.cuts_ = np.column_stack(
                [
                    np.quantile(blend(*pair), RANK_QUANTILES)
                    for pair in zip(ridge.T, forest.T, strict=True)
                ]
            )
            ranks = self._ranks(ridge, forest)
            self.ranks_ = np.packbits(ranks, axis=1)
            self.second_forest_ = HierarchicalForest(
                n_trees,
                min_samples_leaf=5,
                term_weights=1 / (self._prevalence + 0.01),
                random_state=seeds[1],
                n_jobs=self.n_jobs,
            ).fit(ranks, labels, lambda trees: advance(0.1 * trees / n_trees))
            del ranks
            second = _take_held_out(self.second_forest_, forest)
            second[twins] = ridge[twins]
            evidence = Evidence(ridge, forest, second, _breadth(self._packed))
            self.network_ = fit_network(evidence, labels, self._prevalence, self.edges_, seeds[2])
            scores = combine(self.network_, evidence, self._prevalence, self.edges_)
            # What the other rows of a profile add bypasses the network, for the same reason.
            shift = blend(twin_ridge, twin_forest) - ridge[twins]
            scores[twins] = np.clip(scores[twins] + shift, 0, 1)
            return cap_by_ancestors(scores, self.edges_)

    def predict_proba(self, X: Any) -> Array:
        """Scores of all terms for each profile: float32, rows × terms."""
        check_is_fitted(self, "network_")
        packed = self._new_profiles(X).bits
        forest = self.forest_.set_params(n_jobs=self.n_jobs).predict(X)
        with self._threads() as run:
            ridge = predict_ridge(self.ridge_, self.views_, self._packed, packed, run)
            ranks = self._ranks(ridge, forest)
            second = self.second_forest_.set_params(n_jobs=self.n_jobs).predict(ranks)
            evidence = Evidence(ridge, forest, second, _breadth(packed))
            return combine(self.network_, evidence, self._prevalence, self.edges_)

    def to_arrays(self) -> dict[str, Array]:
        """The fitted model as plain arrays, for `restore_model`."""
        check_is_fitted(self, "network_")
        stages = {
            "forest": self.forest_.to_arrays(),
            "second_forest": self.second_forest_.to_arrays(),
            "views": self.views_._asdict(),
            "ridge": self.ridge_._asdict(),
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
        labels = model._index(X, Y)
        model.edges_, model.cuts_, model.ranks_ = arrays["edges"], arrays["cuts"], arrays["ranks"]
        ranks = unpack(model.ranks_, model.cuts_.size)
        model.forest_ = forest
        model.second_forest_ = HierarchicalForest.from_arrays(stage("second_forest"), ranks, labels)
        model.views_, model.ridge_ = Views(**stage("views")), Ridge(**stage("ridge"))
        model.network_ = Network(**stage("network"))
        return model

    def _index(self, X: Any, Y: Any) -> Array:
        self._packed, self.n_features_in_ = pack(X, "X")
        labels = as_booleans(as_matrix(Y, "Y"), "Y")
        self._prevalence = (labels.sum(axis=0) / max(len(labels), 1)).astype(np.float32)
        self.classes_ = np.arange(labels.shape[1])
        return labels

    def _ranks(self, ridge: Array, forest: Array) -> Array:
        ranks = np.empty((len(ridge), *self.cuts_.shape), bool)
        for rows in row_blocks(*ridge.shape):
            ranks[rows] = blend(ridge[rows], forest[rows])[:, None] > self.cuts_
        return ranks.reshape(len(ridge), self.cuts_.size)

    @contextmanager
    def _threads(self) -> Iterator[Map]:
        with threadpool_limits(1, "blas"), threads(self.n_jobs) as run:
            yield run


def _take_held_out(forest: HierarchicalForest, fallback: Array) -> Array:
    """Move the out-of-bag scores out of a forest, filling in rows that no tree left out."""
    scores = vars(forest).pop("oob_scores_")
    np.copyto(scores, fallback, where=np.isnan(scores))
    return scores


def _breadth(packed: Array) -> Array:
    return np.bitwise_count(packed).sum(axis=1, dtype=np.float32)
