"""Grow the forests that are not stored yet, here or on a Dask cluster, and store their scores."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...common.progress import Advance, progress
from ...warehouse import Warehouse
from ...warehouse.storage import pending
from ..cluster import on_cluster
from .cells import Cell, Scores, score_cell

SECONDS_BETWEEN_SAVES = 5.0
_TABLES = ("cells", "cell_scores")

Tables = dict[str, pa.Table]
Finished = Generator[tuple[Cell, Scores]]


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
        parts = [{name: session.arrow(f"studies/{name}", cells=keys) for name in _TABLES}]
        wanted = set(keys)
        for folder in pending.waiting(warehouse.path):
            wanted -= set(parts[-1]["cells"]["cell"].to_pylist())
            if wanted and (folder / "cells.parquet").exists():
                read = partial(pq.read_table, filters=[("cell", "in", wanted)])
                parts.append({name: read(folder / f"{name}.parquet") for name in _TABLES})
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
        for name in _TABLES
    }


def _here(cells: list[Cell], threads: int, advance: Advance) -> Finished:
    for cell in cells:
        per_tree = cell.effort / cell.trees
        yield cell, score_cell(*cell.arguments, threads, lambda n, step=per_tree: advance(n * step))


def _on_cluster(cells: list[Cell], address: str, advance: Advance) -> Finished:
    tasks = [cell.arguments for cell in cells]
    shared = [data for profiles, labels, *_ in tasks for data in (profiles, labels)]
    for position, scores in on_cluster(address, score_cell, tasks, shared):
        advance(cells[position].effort)
        yield cells[position], scores
