"""Stored runs: tables of scores, and the model as plain arrays. Nothing is pickled."""

import io
from collections.abc import Mapping
from typing import Any

lazy import numpy as np
lazy import pyarrow as pa

from ..common.errors import InputError, suggest
from .run_scores import ScoreFile
from .storage.blobs import in_parts, joined
from .storage.file import WarehouseFile
from .storage.pending import keyed
from .storage.session import Session

TABLES = (
    "runs",
    "term_scores",
    "run_curves",
    "run_calibration",
    "top_predictions",
    "run_arrays",
    "run_scores",
    "run_support",
)


def store_run(
    warehouse: WarehouseFile,
    name: str,
    tables: Mapping[str, pa.Table],
    arrays: Mapping[str, np.ndarray],
    scores: ScoreFile,
) -> None:
    buffer, ends = io.BytesIO(), []
    for array in arrays.values():
        np.save(buffer, array, allow_pickle=False)
        ends.append(buffer.tell())
    at, numbers, parts = in_parts(buffer.getbuffer(), np.diff(ends, prepend=0))
    stored = pa.table({"name": pa.array([*arrays]).take(at), "part": numbers, "data": parts})
    with scores.as_parquet(name) as path:
        warehouse.keep({**keyed("run", name, {**tables, "run_arrays": stored}), "run_scores": path})


def find_run(session: Session, name: str) -> dict[str, Any]:
    """A run's row of `runs`, by its name; or the newest of a snapshot, or of all for `latest`."""
    result = session.run("runs/find", name=str(name))
    columns, rows = [column[0] for column in result.description], result.fetchall()
    if not rows:
        names = [run for (run,) in session.db.execute("select run from runs").fetchall()]
        hint = suggest(str(name), names) if names else "Make one with `phylovault train`."
        raise InputError(f"there is no run {name!r}. {hint}")
    return dict(zip(columns, rows[0], strict=True))


def read_arrays(session: Session, run: str, prefix: str = "") -> dict[str, np.ndarray]:
    found = joined(session.rows("runs/arrays", run=run, prefix=prefix))
    return {name: np.load(io.BytesIO(data), allow_pickle=False) for name, data in found.items()}


def delete_runs(session: Session, runs: list[str]) -> None:
    for table in TABLES:
        session.db.execute(f"delete from store.{table} where run in ?::varchar[]", [runs])


def drop_run(warehouse: WarehouseFile, name: str) -> None:
    with warehouse.write() as session:
        found = find_run(session, name)["run"]
        if found != name:
            raise InputError(f"dropping takes a run's full name. Did you mean {found!r}?")
        delete_runs(session, [found])
