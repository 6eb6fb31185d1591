"""Grow the forests that are not stored yet, here or on a Dask cluster, and store their scores."""

import logging
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...common.errors import InputError, PhylovaultError
from ...common.progress import Advance, progress
from ...warehouse import Warehouse
from ...warehouse.storage import pending
from .cells import Cell, Scores, score_cell, software

log = logging.getLogger("phylovault")

SECONDS_BETWEEN_SAVES = 5.0
SECONDS_TO_REACH_SCHEDULER = 10

Tables = dict[str, pa.Table]
Finished = Generator[tuple[Cell, Scores], None, None]


class ClusterError(PhylovaultError):
    """A Dask cluster cannot be reached, or cannot run the cells."""


def compute_cells(
    warehouse: Warehouse, cells: Sequence[Cell], task: str, scheduler: str | None
) -> tuple[Tables, int]:
    """The cells' rows for `store.cells` and `store.cell_scores`, and how many cells were new."""
    distinct = {cell.key: cell for cell in cells}
    parts = _stored(warehouse, list(distinct))
    known = {key for part in parts for key in part["cells"]["cell"].to_pylist()}
    missing = [cell for key, cell in distinct.items() if key not in known]
    unsaved: list[Tables] = []
    due = time.monotonic() + SECONDS_BETWEEN_SAVES
    title = f"{task}: {len(missing):,} forests to grow, {len(known):,} already stored"
    with progress(title, sum(cell.effort for cell in missing)) as advance:
        finished = (
            _on_cluster(missing, scheduler, advance)
            if scheduler and missing
            else _here(missing, warehouse.threads, advance)
        )
        try:
            with closing(finished):
                for cell, scores in finished:
                    unsaved.append(_rows(cell, scores))
                    parts.append(unsaved[-1])
                    if (started := time.monotonic()) >= due:
                        warehouse.keep(_joined(unsaved))
                        unsaved.clear()
                        # Saving is slow while the file is locked, and is then done less often.
                        ended = time.monotonic()
                        due = ended + max(SECONDS_BETWEEN_SAVES, 10 * (ended - started))
        finally:
            if unsaved:
                warehouse.keep(_joined(unsaved))
    return _joined(parts), len(missing)


def _stored(warehouse: Warehouse, keys: list[str]) -> list[Tables]:
    """The cells in the warehouse, and those that wait beside it while a reader holds it."""
    with warehouse.read() as session:
        parts = [
            {
                "cells": session.arrow("studies/stored_cells", cells=keys),
                "cell_scores": session.arrow("studies/stored_scores", cells=keys),
            }
        ]
        wanted = set(keys)
        for folder in pending.waiting(warehouse.path):
            wanted -= set(parts[-1]["cells"]["cell"].to_pylist())
            if wanted and (folder / "cells.parquet").exists():
                only = [("cell", "in", wanted)]
                parts.append(
                    {
                        name: pq.read_table(folder / f"{name}.parquet", filters=only)
                        for name in parts[0]
                    }
                )
    return parts


def _rows(cell: Cell, scores: Scores) -> Tables:
    labels = cell.dataset.labels
    n_groups, n_terms = len(labels.rows), len(labels.terms)
    per_term = {
        "term": labels.terms,
        "prevalence": np.bincount(labels.Y.indices, minlength=n_terms) / n_groups,
        "auprc": pa.array(scores.auprc, mask=np.isnan(scores.auprc)),
    }
    sizes = {"n_groups": [n_groups], "n_terms": [n_terms], "seconds": [scores.seconds]}
    tables = {"cells": pa.table(sizes), "cell_scores": pa.table(per_term)}
    return dict(pending.keyed("cell", cell.key, tables))


def _joined(parts: list[Tables]) -> Tables:
    return {
        name: pa.concat_tables([part[name] for part in parts], promote_options="permissive")
        for name in parts[0]
    }


def _here(cells: list[Cell], threads: int, advance: Advance) -> Finished:
    for cell in cells:
        data, per_tree = cell.dataset, cell.effort / cell.trees
        yield (
            cell,
            score_cell(
                *(data.profiles, data.labels, cell.columns, cell.trees, cell.seed),
                threads=threads,
                progress=lambda trees, per_tree=per_tree: advance(trees * per_tree),
            ),
        )


def _on_cluster(cells: list[Cell], address: str, advance: Advance) -> Finished:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=SECONDS_TO_REACH_SCHEDULER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"no Dask scheduler answers at {address}: {error}. Check the address, which looks "
            "like tcp://HOST:8786, or leave out --scheduler to compute here."
        ) from None
    with client:
        if not client.nthreads():
            log.warning("the scheduler has no workers yet; the cells wait for them")
        send, futures = _sender(client), {}
        for cell in cells:
            data, settings = cell.dataset, (cell.columns, cell.trees, cell.seed)
            shared = send(data.profiles), send(data.labels)
            future = client.submit(_work, software(), *shared, *settings, key=f"cell-{cell.key}")
            futures[future] = cell
        for future in as_completed(list(futures), loop=client.loop):
            try:
                scores = future.result()
            except Exception as error:
                raise ClusterError(
                    f"the cluster failed on a cell: {error!r}. Check that the scheduler and its "
                    f"workers run, with phylovault {software()} and enough memory. Finished cells "
                    "are kept, so the same command resumes."
                ) from None
            advance(futures[future].effort)
            yield futures[future], scores


def _sender(client: Any) -> Callable[[Any], Any]:
    """Send each object once, as a task. Scattered data would be lost with its workers."""
    sent: dict[int, Any] = {}

    def send(data: Any) -> Any:
        if id(data) not in sent:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # "large graph"
                sent[id(data)] = client.submit(_hold, data, pure=False)
        return sent[id(data)]

    return send


def _hold(data: Any) -> Any:
    return data


def _work(version: str, *arguments: Any) -> Scores:
    if software() != version:
        raise ClusterError(f"a worker has phylovault {software()}")
    return score_cell(*arguments)
