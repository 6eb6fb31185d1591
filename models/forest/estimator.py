"""The paper's model: a random forest whose trees predict all terms at once."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import ceil, sqrt
from threading import local
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..base import Block, Size, Task, TermScorer
from ..evaluation.folds import NO_FOLD
from ..inputs import check_count, distinct_rows, pack, row_blocks
from ..ontology import cap_by_ancestors
from ..threads import threads
from .bits import genome_columns
from .growing import Settings, Tree, grow_tree, new_memory
from .labels import Labels, shorten_labels
from .scoring import Votes, add_votes, cast_votes, finish_scores, recall_tree

Array = np.ndarray

RECALL_COST = 0.15  # of recalling a tree, as a share of the time to grow it
TREES_PER_TASK = 10  # on a cluster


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
    cost_of_repeats = 1.5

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

    def fit_and_score(self, task: Task) -> Iterator[Block]:
        """Trees score the first block of rows as they grow, and are recalled for the others."""
        n_trees = check_count("n_estimators", self.n_estimators)
        training = self._index(task)
        settings, own = self._settings(), local()
        random = check_random_state(self.random_state)
        self.seeds_ = random.randint(2**64, size=n_trees, dtype=np.uint64)
        self.trees_ = [np.empty(0)] * n_trees
        data = self._columns, self._labels, settings

        def grow(number: int) -> Tree:
            if not hasattr(own, "memory"):
                own.memory = new_memory(self._labels, settings)
            tree = grow_tree(self.seeds_[[number]], *data, own.memory)
            self.trees_[number] = _compact(tree, settings)
            return tree

        blocks = row_blocks(len(task.scored), task.n_terms, task.cells)
        step = 1 / n_trees / (1 + RECALL_COST * (len(blocks) - (not task.cluster)))
        if task.cluster:
            batches = np.array_split(np.arange(n_trees), ceil(n_trees / TREES_PER_TASK))
            tasks = [(self.seeds_[batch], *data) for batch in batches]
            for at, trees in task.cluster(_grow_trees, tasks, [*data]):
                self.trees_[batches[at][0] : batches[at][-1] + 1] = trees
                task.advance(step * len(trees))
        place = np.full(len(task.profiles), -1)
        place[training] = np.arange(len(training))
        for block in blocks:
            rows, is_grown = task.scored[block], block.start or task.cluster
            tree_of, share = (self._recall, RECALL_COST * step) if is_grown else (grow, step)
            advance = partial(task.advance, share)
            yield rows, self._mean_votes(tree_of, task.profiles.bits[rows], place[rows], advance)

    def score_repeats(self, task: Task, folds: Array) -> Iterator[Block]:
        """Rows get as many trees as leave one out of bag; a few rows, which matter less, fewer."""
        share = np.clip(3 * np.mean(folds != NO_FOLD), 0.1, 1 / np.e)
        trees = min(self.n_estimators, max(ceil(share * self.n_estimators), 10))
        return TermScorer.score_repeats(self.copy(n_estimators=trees), task, folds)

    def memory_needed(self, size: Size) -> int:
        bits = size.n_rows * (2 * size.n_genomes + 3 * size.n_terms) // 8
        trees = 3 * self.n_estimators * size.n_rows  # 2 bytes a node, and copies to store them
        per_thread = 200 * size.n_rows + 16 * size.n_labels
        return bits + trees + 24 * size.n_labels + effective_n_jobs(self.n_jobs or 1) * per_thread

    def predict_proba(self, X: Any) -> Array:
        packed = self._new_profiles(X).bits
        first, place = distinct_rows(packed)
        return self._mean_votes(self._recall, packed[first], np.full(len(first), -1), int)[place]

    def to_arrays(self) -> dict[str, Array]:
        check_is_fitted(self, "trees_")
        return {
            "nodes": np.concatenate(self.trees_),
            "tree_sizes": np.array([len(nodes) for nodes in self.trees_]),
            "seeds": self.seeds_,
            "shape": np.array(self._shape),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], X: Any, Y: Any) -> Self:
        forest = cls(len(arrays["seeds"]))
        forest._index(Task.of(X, Y))
        if forest._shape != arrays["shape"].tolist():
            raise ValueError(
                f"The model was fitted on {arrays['shape'].tolist()} groups, genomes and terms, "
                f"but X and Y have {forest._shape}. Restore it with its own training data."
            )
        forest.trees_ = np.split(arrays["nodes"], np.cumsum(arrays["tree_sizes"])[:-1])
        forest.seeds_ = arrays["seeds"].astype(np.uint64)
        return forest

    def _index(self, task: Task) -> Array:
        """Take in the training rows. Returns them in the order in which trees number them."""
        order, self._labels, self._implied = shorten_labels(*pack(task.labels[task.training], "Y"))
        self._columns = genome_columns(task.profiles.bits[task.training[order]])
        self.n_features_in_ = task.profiles.n_columns
        self._shape = [len(order), self.n_features_in_, task.n_terms]
        return task.training[order]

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

    def _recall(self, number: int) -> Tree:
        return recall_tree(
            self.trees_[number], self.seeds_[[number]], self._columns, self._shape[0]
        )

    def _mean_votes(
        self,
        tree_of: Callable[[int], Tree],
        packed: Array,
        place: Array,
        advance: Callable[[], Any],
    ) -> Array:
        """`place` is each row's among the training rows, or -1. No tree scores its sample."""
        labels, columns, is_new = self._labels, genome_columns(packed), place < 0
        scores = np.zeros((len(packed), labels.n_terms), np.float32)
        n_votes = np.zeros(len(packed), np.float32)

        def vote(number: int) -> Votes:
            tree = tree_of(number)
            left_out = np.flatnonzero((tree.weights[place] == 0) | is_new)
            return cast_votes(tree, labels, columns, left_out)

        def finish(rows: slice) -> None:
            finish_scores(labels, n_votes[rows], scores[rows])
            # Rounding in sums over different bases could lift a term above an ancestor.
            cap_by_ancestors(scores[rows], self._implied)

        with threads(self.n_jobs) as run:
            for votes in run(vote, range(len(self.trees_))):
                add_votes(votes, scores, n_votes)  # in the trees' order, whatever the threads
                advance()
            list(run(finish, row_blocks(*scores.shape)))
        return scores


def _grow_trees(seeds: Array, columns: Array, labels: Labels, settings: Settings) -> list[Array]:
    """What a cluster's worker runs."""
    data = columns, labels, settings, new_memory(labels, settings)
    return [_compact(grow_tree(seed, *data), settings) for seed in seeds[:, None]]


def _compact(tree: Tree, settings: Settings) -> Array:
    return tree.nodes.astype(np.int16 if settings.n_genomes < 2**15 else np.int32)
