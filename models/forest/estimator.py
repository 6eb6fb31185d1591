"""The paper's model: a random forest whose trees predict all terms at once."""

from collections.abc import Callable, Mapping
from math import ceil, sqrt
from threading import local
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..base import Progress, TermScorer, check_count
from ..bits import genome_columns
from ..compiling import count_threads, threads
from ..inputs import distinct_rows, pack, row_blocks
from ..ontology import cap_by_ancestors
from .chains import chain_labels
from .growing import Settings, as_stripes, bootstrap, grow_levels, new_memory
from .scoring import Votes, cast_votes, finish_scores, recall_votes
from .summing import sum_votes


class HierarchicalForest(TermScorer):
    """A random forest of predictive clustering trees, as CLUS-HMC grows them.

    Parameters
    ----------
    n_estimators : trees, each grown on a bootstrap sample.
    max_features : genomes tried at each node; by default the square root of all, rounded up.
    min_samples_leaf : the least bootstrap weight of a leaf.
    term_weights : one weight per term, see `term_weights`; by default all 1.
    random_state : the same seed gives the same scores, whatever `n_jobs`.
    n_jobs : threads; None means 1, and -1 all cores.

    Attributes
    ----------
    oob_scores_ : float32, groups × terms. The mean over the trees that left a row out of
        their sample, or NaN if none did.
    trees_ : per tree, its nodes breadth first: the genome tested, or -1 for a leaf.
    seeds_ : per tree, the seed of its sample and candidates.
    """

    kind = "forest"

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        max_features: int | None = None,
        min_samples_leaf: int = 2,
        term_weights: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.term_weights = term_weights
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, Y: Any, progress: Progress | None = None) -> Self:
        """Grow the trees on profiles X and labels Y, both 0/1 with one row per group.

        `progress` is called with the number of trees finished since its last call.
        """
        n_trees = check_count("n_estimators", self.n_estimators)
        self._index(X, Y)
        settings = self._settings()
        seeds = check_random_state(self.random_state).randint(2**64, size=n_trees, dtype=np.uint64)
        n_rows, labels, columns = len(self._order), self._labels, self._columns
        stripes, trees, own = as_stripes(columns), [np.empty(0, np.int32)] * n_trees, local()

        def grow(tree: int, votes: Votes) -> None:
            if not hasattr(own, "memory"):
                own.memory = new_memory(n_rows, len(votes.terms), settings)
            state = seeds[[tree]]
            weights, rows, left_out = bootstrap(state, n_rows)
            nodes, ranges = np.empty(2 * n_rows, np.int32), np.empty((2 * n_rows, 2), np.uint32)
            inputs = columns, stripes, labels, weights, rows, settings, own.memory, state
            n_done, n_nodes, depth = 0, 1, 0
            while n_done < n_nodes:
                n_done, n_nodes, depth = grow_levels(*inputs, nodes, ranges, n_done, n_nodes, depth)
            nodes = trees[tree] = nodes[:n_nodes].copy()
            cast_votes(nodes, labels, weights, rows, ranges, columns, left_out, votes)

        self.oob_scores_ = self._mean_votes(grow, n_trees, self._order, n_rows, progress)
        self.trees_, self.seeds_ = trees, seeds
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Scores of all terms for each profile: float32, rows × terms, from the whole forest."""
        check_is_fitted(self, "trees_")
        packed = self._pack_new_profiles(X)
        first, place = distinct_rows(packed)
        new_columns = genome_columns(packed[first])

        def vote(tree: int, votes: Votes) -> None:
            nodes, state = self.trees_[tree], self.seeds_[[tree]]
            recall_votes(nodes, state, self._labels, self._columns, new_columns, votes)

        scores = self._mean_votes(vote, len(self.trees_), first, len(packed), None)
        repeats = np.setdiff1d(np.arange(len(packed)), first, assume_unique=True)
        for block in row_blocks(len(repeats), scores.shape[1]):
            scores[repeats[block]] = scores[first[place[repeats[block]]]]
        return scores

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The fitted trees as plain arrays, for `restore_model`. They hold no training data."""
        check_is_fitted(self, "trees_")
        smallest = np.int16 if self.n_features_in_ < 2**15 else np.int32
        return {
            "nodes": np.concatenate(self.trees_, dtype=smallest),
            "tree_sizes": np.array([len(nodes) for nodes in self.trees_]),
            "seeds": self.seeds_,
            "shape": np.array([len(self._order), self.n_features_in_, self._labels.n_terms]),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], X: Any, Y: Any) -> Self:
        forest = cls(len(arrays["seeds"]))
        forest._index(X, Y)
        shape = [len(forest._order), forest.n_features_in_, forest._labels.n_terms]
        if shape != arrays["shape"].tolist():
            raise ValueError(
                f"The model was fitted on {arrays['shape'].tolist()} groups, genomes and terms, "
                f"but X and Y have {shape}. Restore it with its own training data."
            )
        nodes = arrays["nodes"].astype(np.int32)
        forest.trees_ = np.split(nodes, np.cumsum(arrays["tree_sizes"])[:-1])
        forest.seeds_ = arrays["seeds"].astype(np.uint64)
        return forest

    def _index(self, X: Any, Y: Any) -> None:
        packed, self.n_features_in_ = pack(X, "X")
        packed_labels, n_terms = pack(Y, "Y")
        if len(packed) != len(packed_labels):
            raise ValueError(f"X has {len(packed)} rows, but Y has {len(packed_labels)}.")
        if 0 in (len(packed), self.n_features_in_, n_terms):
            raise ValueError("Fitting needs at least one group, one genome and one term.")
        self._order, self._labels, self._implied = chain_labels(packed_labels, n_terms)
        self._columns = genome_columns(packed[self._order])
        self.classes_ = np.arange(n_terms)

    def _settings(self) -> Settings:
        n_genomes, n_terms = self.n_features_in_, self._labels.n_terms
        tried = ceil(sqrt(n_genomes)) if self.max_features is None else self.max_features
        weights = np.ones(n_terms) if self.term_weights is None else self.term_weights
        weights = np.array(weights, np.float32) if np.shape(weights) == (n_terms,) else None
        if weights is None or not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError(
                f"term_weights must be {n_terms} numbers, one for each column of Y, none negative."
            )
        return Settings(
            n_genomes,
            min(check_count("max_features", tried), n_genomes),
            check_count("min_samples_leaf", self.min_samples_leaf),
            weights,
        )

    def _mean_votes(
        self,
        vote: Callable[[int, Votes], None],
        n_trees: int,
        places: np.ndarray,
        n_rows: int,
        progress: Progress | None,
    ) -> np.ndarray:
        """Average what `vote` fills in for each tree. Its row i becomes row `places[i]`."""
        scores = np.zeros((n_rows, self._labels.n_terms), np.float32)
        n_votes = sum_votes(vote, n_trees, self._labels, places, scores, self.n_jobs, progress)
        blocks = row_blocks(*scores.shape, least=count_threads(self.n_jobs))
        with threads(self.n_jobs) as run:
            list(run(self._finish, [scores[rows] for rows in blocks], [n_votes[r] for r in blocks]))
        return scores

    def _finish(self, scores: np.ndarray, n_votes: np.ndarray) -> None:
        finish_scores(self._labels, n_votes, scores)
        # Sums along different chains round differently, which could lift a term above an ancestor.
        cap_by_ancestors(scores, self._implied)
