"""Run tasks on an existing Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

lazy from distributed import as_completed

from ..common.errors import InputError, PhylovaultError
from .source import source_digest

log = logging.getLogger("phylovault")
T = TypeVar("T")

SECONDS_TO_REACH_SCHEDULER = 10


class ClusterError(PhylovaultError):
    """A Dask cluster cannot be reached, or cannot run the tasks."""


def on_cluster[T](
    address: str,
    work: Callable[..., T],
    tasks: Iterable[tuple[Any, ...]],
    shared: Iterable[object] = (),
) -> Generator[tuple[int, T]]:
    """Each task's position and `work(*task)`, as they finish.

    `shared` names the large objects among the tasks' arguments, which are sent only once.
    """
    with _client(address) as client:
        # Sent as tasks, since scattered data would be lost with its workers.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "large graph"
            distinct = {id(each): each for each in shared}
            sent = {key: client.submit(_hold, each, pure=False) for key, each in distinct.items()}
        positions = {}
        for position, task in enumerate(tasks):
            arguments = [sent.get(id(each), each) for each in task]
            positions[client.submit(_work, _version(), work, *arguments, pure=False)] = position
        for future in as_completed(list(positions), loop=client.loop):
            try:
                result = future.result()
            except Exception as error:
                raise ClusterError(
                    f"the cluster failed on a task: {error!r}. Check that the scheduler and its "
                    "workers run, with this version of phylovault and enough memory."
                ) from None
            yield positions.pop(future), result


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=SECONDS_TO_REACH_SCHEDULER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"no Dask scheduler answers at {address}: {error}. Check the address, which looks "
            "like tcp://HOST:8786, or leave out --scheduler to compute here."
        ) from None
    if not client.nthreads():
        log.warning("the scheduler has no workers yet; the tasks wait for them")
    return client


def _hold[T](data: T) -> T:
    return data


def _version() -> str:
    return source_digest("models/**/*.py", "studies/**/*.py")


def _work[T](version: str, work: Callable[..., T], *arguments: Any) -> T:
    if _version() != version:
        raise ClusterError("a worker has another version of phylovault")
    return work(*arguments)
