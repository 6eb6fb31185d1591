"""`check`: audit the invariants that every other part of the warehouse relies on."""

from collections.abc import Callable, Iterator
from functools import partial

import duckdb
import pandas as pd

from ..common.errors import WarehouseError
from ..common.progress import progress
from ..queries import sql_text
from .ingest.intervals import fact_columns
from .snapshots import read_snapshot
from .storage.file import WarehouseFile
from .storage.session import Session
from .storage.sources import ANNOTATIONS, SOURCES

# Tables whose first column is a key, so that it has one version at a time.
_KEYED = {"terms", "term_successors", "proteins", "cited_terms", "taxa"}

Audit = Callable[[], list[str]]


def check(warehouse: WarehouseFile) -> pd.DataFrame:
    """One row per audit: whether it passed and, if not, what it found."""
    with warehouse.read() as session:
        audits = dict(_audits(session))
        found = []
        with progress("Checking", len(audits)) as advance:
            for name, audit in audits.items():
                try:
                    faults = audit()
                except duckdb.InterruptException, duckdb.OutOfMemoryException:
                    raise
                except (WarehouseError, duckdb.Error) as error:
                    faults = [str(error).splitlines()[0]]
                found.append((name, not faults, "; ".join(faults) or None))
                advance(1)
    return pd.DataFrame(found, columns=["check", "ok", "problem"])


def _audits(session: Session) -> Iterator[tuple[str, Audit]]:
    def faults(query: str, **params: str | None) -> list[str]:
        return [fault for (fault,) in session.db.execute(query, params).fetchall()]

    def intervals(source: str, table: str) -> list[str]:
        columns = fact_columns(session.db, table)
        identity = columns[: 1 if table in _KEYED else None]
        names = {"columns": ", ".join(columns), "identity": ", ".join(identity)}
        lines = session.db.execute("select line, 'line_no = ' || line_no from store.lines")
        return [
            fault
            for line, within in (lines.fetchall() if source == ANNOTATIONS else [(None, "true")])
            for fault in faults(
                sql_text("check/intervals").format(table=table, within=within, **names),
                source=source,
                line=line,
            )
        ]

    def snapshot(name: str) -> list[str]:
        read_snapshot(session, name)  # Raises unless the content still gives its hash.
        return []

    yield "row accounting", partial(faults, sql_text("check/accounting"))
    yield "references", partial(faults, sql_text("check/references"))
    for source, tables in SOURCES.items():
        for table in tables.versioned:
            yield f"intervals of {table}", partial(intervals, source, table)
        for table in tables.per_release:
            query = sql_text("check/strays").format(table=table)
            yield f"releases of {table}", partial(faults, query, source=source)
    for name, *_ in session.rows("snapshot/list"):
        yield f"hash of snapshot {name}", partial(snapshot, name)
