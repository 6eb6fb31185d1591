"""Finished results: stored at once, or set down beside a locked warehouse until it is free.

A result is rows for some tables of `store`. Each table's first column is its key, and a result
replaces the rows that have its keys, so storing one twice is harmless.
"""

import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...queries import identifier
from .connection import Connection, all_beside, beside

if TYPE_CHECKING:
    import pyarrow as pa

Result = Mapping[str, "pa.Table"]

_DRAFT_SECONDS = 600  # A draft that old was left by a killed process.


def keyed(column: str, key: str, tables: Result) -> Result:
    """The tables, each with the same key in a new first column."""
    import pyarrow as pa

    return {
        name: rows.add_column(0, column, pa.repeat(key, len(rows))) for name, rows in tables.items()
    }


def store(db: Connection, result: Result) -> None:
    for table, rows in result.items():
        name = f"store.{identifier(table)}"
        key = db.execute(f"describe {name}").fetchall()[0][0]
        # Keys from all the tables, since a new result may have no rows in one of them.
        keyed_alike = [other for other in result.values() if other.column_names[0] == key]
        keys = {value for each in [rows, *keyed_alike] for value in each[key].unique().to_pylist()}
        db.execute(f"delete from {name} where {identifier(key)} in ?::varchar[]", [sorted(keys)])
        db.register("result_rows", rows)
        db.execute(f"insert into {name} by name from result_rows")
        db.unregister("result_rows")


def set_down(path: Path, result: Result) -> Path:
    import pyarrow.parquet as pq

    draft = beside(path, f"pending-{time.time_ns()}-{uuid.uuid4().hex[:8]}.draft")
    draft.mkdir()
    for table, rows in result.items():
        pq.write_table(rows, draft / f"{table}.parquet")
    return draft.rename(draft.with_suffix(""))


def waiting(path: Path) -> list[Path]:
    return [entry for entry in all_beside(path, "pending-") if entry.suffix != ".draft"]


def pick_up(db: Connection, path: Path) -> None:
    for entry in all_beside(path, "pending-"):
        with suppress(FileNotFoundError):  # A live draft is renamed at any moment.
            if entry.suffix == ".draft" and time.time() - entry.stat().st_mtime > _DRAFT_SECONDS:
                shutil.rmtree(entry)
    for folder in waiting(path):
        import pyarrow.parquet as pq

        db.begin()
        store(db, {file.stem: pq.read_table(file) for file in folder.glob("*.parquet")})
        db.commit()
        shutil.rmtree(folder)
