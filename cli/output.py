"""Where a command's table goes, and in which format."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

lazy import pandas as pd
lazy import pyarrow as pa

lazy from ..warehouse import Pin, Session, Warehouse
lazy from ..warehouse.exports.tables import as_relation, format_of, write_table
lazy from ..warehouse.storage.connection import Connection, Relation, Resources
lazy from ..warehouse.storage.session import user_errors

ROWS_ON_A_TERMINAL = 500


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"
    parquet = "parquet"


@dataclass(frozen=True)
class Output:
    format: Format | None = None
    path: Path | None = None

    @property
    def is_text_table(self) -> bool:
        return self._chosen_format() == Format.table

    def _chosen_format(self) -> str:
        return self.format or (format_of(self.path) if self.path else Format.table)

    def write(self, rows: pd.DataFrame | pa.Table | dict[str, Any]) -> None:
        with self.writer() as write, Resources(threads=1).connect() as db:
            write(db, as_relation(db, rows))

    write_arrow = write_row = write

    def write_query(
        self,
        warehouse: Warehouse,
        query: str,
        params: Mapping[str, Any] | None = None,
        pin: Pin | None = None,
    ) -> None:
        """Run a user's query straight into the output, with no DataFrame between."""
        with self.writer() as write, warehouse.read(pin) as session, user_errors():
            write(session.db, session.db.sql(session.checked(query), params=params or None))

    def write_answer(
        self, warehouse: Warehouse, ask: Callable[[Session], Relation], pin: Pin | None = None
    ) -> None:
        with self.writer() as write, warehouse.read(pin) as session:
            write(session.db, ask(session))

    @contextmanager
    def writer(self) -> Iterator[Callable[[Connection, Relation], None]]:
        """Printing waits for the end of the block, so that a pager keeps no warehouse locked."""
        chosen = self._chosen_format()
        if self.path:
            yield partial(write_table, path=self.path, format=chosen)
            return
        most = ROWS_ON_A_TERMINAL if chosen == Format.table and sys.stdout.isatty() else None
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "output")
            yield partial(write_table, path=file, format=chosen, most_rows=most)
            with file.open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)
        sys.stdout.flush()
