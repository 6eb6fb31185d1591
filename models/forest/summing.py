"""Sum the votes of trees on several threads, always in the trees' order.

A thread holds the votes of a batch of trees, which stay in its own cache, and then adds them to the
scores a block of rows at a time, each block right after the batch before.
"""

from collections.abc import Callable
from itertools import chain
from threading import Event, Lock, local

import numpy as np

from ..base import Progress
from ..compiling import count_threads, threads
from ..inputs import row_blocks
from .chains import Labels
from .scoring import NO_VOTE, Votes, add_votes

Array = np.ndarray

# Each row of scores is fetched once a batch. That is slow for large scores, so there a batch may
# take half their size instead.
BYTES_PER_BATCH = 1 << 25
MAX_TREES_PER_BATCH = 16


def sum_votes(
    vote: Callable[[int, Votes], None],
    n_trees: int,
    labels: Labels,
    places: Array,
    scores: Array,
    n_jobs: int | None,
    progress: Progress | None = None,
) -> Array:
    """Add what `vote` fills in for its row i to `scores[places[i]]`. Returns each row's votes."""
    n_rows, workers = len(places), count_threads(n_jobs)
    capacity = int(np.diff(labels.starts)[labels.set_of_row].sum()) + 1
    fitting = max(BYTES_PER_BATCH, scores.nbytes // 2) // (8 * (capacity + n_rows))
    n_rounds = -(-n_trees // (workers * min(max(fitting, 1), MAX_TREES_PER_BATCH)))
    batches = np.array_split(np.arange(n_trees), min(workers * n_rounds, n_trees))
    blocks = row_blocks(n_rows, labels.n_terms, least=2 * workers)
    added = [[Event() for _ in blocks] for _ in batches]
    n_votes, own, reporting, ended = np.zeros(len(scores), np.float32), local(), Lock(), Event()

    def add_batch(number: int) -> None:
        if not hasattr(own, "votes"):
            own.votes = _new_votes(len(batches[0]), n_rows, capacity, labels)
        votes = Votes(*(part[: len(batches[number])] for part in own.votes))
        votes.spans.fill(NO_VOTE)
        for tree, *slot in zip(batches[number], *votes, strict=True):
            if ended.is_set():
                return
            vote(tree, Votes(*slot))
            if progress:
                with reporting:
                    progress(1)
        for block, rows in enumerate(blocks):
            if number:
                added[number - 1][block].wait()
            add_votes(votes, places, scores, n_votes, rows.start, rows.stop)
            added[number][block].set()

    try:
        with threads(n_jobs) as run:
            list(run(add_batch, range(len(batches))))
    finally:  # After an error or Ctrl-C, no thread may go on or be left waiting.
        for event in chain([ended], *added):
            event.set()
    return n_votes


def _new_votes(n_trees: int, n_rows: int, capacity: int, labels: Labels) -> Votes:
    return Votes(
        np.empty((n_trees, n_rows, 2), np.uint32),
        np.empty((n_trees, capacity), labels.terms.dtype),
        np.empty((n_trees, capacity), np.float32),
    )
