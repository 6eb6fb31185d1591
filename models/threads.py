"""Work on several threads, with results in the order of the tasks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

lazy from joblib import effective_n_jobs

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@contextmanager
def threads(n_jobs: int | None) -> Iterator[Map]:
    """Yield a `map` that runs only a few tasks ahead, so that results do not pile up."""
    workers = n_jobs or 1
    if workers < 0:
        workers = effective_n_jobs(workers)
    pool = ThreadPoolExecutor(workers)

    def run(work: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        started = deque()
        for task in tasks:
            started.append(pool.submit(work, task))
            if len(started) > 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

    try:
        yield map if workers == 1 else run
    finally:  # On Ctrl-C, tasks that have not begun are dropped.
        pool.shutdown(wait=False, cancel_futures=True)
