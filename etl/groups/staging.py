"""Move rows into the staging tables in bulk, and account for the rows that repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...warehouse.ingest.loading import Load

ROWS_A_BATCH = 200_000


def stage(load: Load, table: str, rows: pa.Table) -> None:
    load.session.offer(batch=rows)
    load.db.execute(f"insert into {table} from batch")
    load.db.unregister("batch")


class Batch:
    """Rows on their way to a staging table."""

    def __init__(self, load: Load, table: str) -> None:
        self._load, self._table = load, table
        self._rows: list[tuple[Any, ...]] = []

    def add(self, *row: Any) -> None:
        self._rows.append(row)
        if len(self._rows) >= ROWS_A_BATCH:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            columns = {f"c{at}": cells for at, cells in enumerate(zip(*self._rows, strict=True))}
            stage(self._load, self._table, pa.table(columns))
            self._rows.clear()


@contextmanager
def batch(load: Load, table: str) -> Iterator[Batch]:
    rows = Batch(load, table)
    yield rows
    rows.flush()


def settle_repeated_groups(load: Load, path: Path) -> None:
    """In a file with a row per group, recount the rows of groups that have several.

    Rows that disagree are all set aside: keeping the first would make the order of rows matter.
    """
    disputed = set()
    for line, group, is_repeat, differs in load.session.rows("groups/repeated_groups"):
        load.kept -= differs or is_repeat
        if differs:
            disputed.add(group)
            load.reject(path, line, f"group {group} has another row, with other content", group)
        else:
            load.duplicate += is_repeat
    if disputed:
        load.session.run("groups/drop_groups", ids=list(disputed))


def settle_repeated_members(load: Load) -> None:
    """In a file with a row per member, recount the rows that repeat another."""
    repeats = load.session.value("groups/repeated_members")
    load.kept -= repeats
    load.duplicate += repeats
