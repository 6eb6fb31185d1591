"""Finished results: stored at once, or saved beside a locked warehouse until it is free.

A result is rows for some tables of `store`. Each table's first column is its key, and a result
replaces the rows that have its keys, so storing one twice is harmless.
"""

import glob
import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from ...queries import identifier
from .connection import Connection, all_beside, beside

# Rows too many for memory come as a Parquet file.
Result = Mapping[str, "pa.Table | Path"]

_DRAFT_SECONDS = 600  # A draft that old was left by a killed process.


def keyed(column: str, key: str, tables: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """The tables, each with the same key in a new first column."""
    return {
        name: rows.add_column(0, column, pa.repeat(key, len(rows))) for name, rows in tables.items()
    }


def store(db: Connection, result: Result) -> None:
    new = {
        f"store.{identifier(table)}": db.read_parquet(glob.escape(str(rows)))
        if isinstance(rows, Path)
        else db.from_arrow(rows)
        for table, rows in result.items()
    }
    key_of = {table: identifier(db.table(table).columns[0]) for table in new}
    # Keys from all the tables, since a new result may have no rows in one of them.
    keys: dict[str, set[str]] = {key: set() for key in key_of.values()}
    for table, rows in new.items():
        keys[key_of[table]].update(
            key for (key,) in rows.select(key_of[table]).distinct().fetchall()
        )
    for table, rows in new.items():
        key = key_of[table]
        db.execute(f"delete from {table} where {key} in ?::varchar[]", [sorted(keys[key])])
        db.register("result_rows", rows)
        db.execute(f"insert into {table} by name from result_rows")
        db.unregister("result_rows")


def save(path: Path, result: Result) -> Path:
    draft = beside(path, f"pending-{time.time_ns()}-{uuid.uuid4().hex[:8]}.draft")
    draft.mkdir()
    for table, rows in result.items():
        if isinstance(rows, Path):
            shutil.move(rows, draft / f"{table}.parquet")
        else:
            pq.write_table(rows, draft / f"{table}.parquet")
    return draft.rename(draft.with_suffix(""))


def waiting(path: Path) -> list[Path]:
    return [entry for entry in all_beside(path, "pending-") if entry.suffix != ".draft"]


def store_waiting(db: Connection, path: Path) -> None:
    for entry in all_beside(path, "pending-"):
        with suppress(FileNotFoundError):  # A live draft is renamed at any moment.
            if entry.suffix == ".draft" and time.time() - entry.stat().st_mtime > _DRAFT_SECONDS:
                shutil.rmtree(entry)
    for folder in waiting(path):
        db.begin()
        store(db, {file.stem: file for file in folder.glob("*.parquet")})
        db.commit()
        shutil.rmtree(folder)
