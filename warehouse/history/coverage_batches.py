"""Count the coverage of many releases while reading their annotations once.

The method is described in `queries/coverage/define.sql`.
"""

from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from ..storage.session import Session

DAYS_A_BATCH = 16


def count_days(session: Session, days: list[date]) -> Iterator[pa.Table]:
    """The coverage on each day in turn. The session's variables say how to split it."""
    session.run("coverage/places" if session.get("by_taxon") else "coverage/no_places")
    session.run("coverage/define")
    size = DAYS_A_BATCH if session.get("evidence") else 1  # A condition may depend on the day.
    for first in range(0, len(days), size):
        batch = days[first : first + size]
        _stage_proteins(session, batch)
        for day_nos in _eras(session, batch, "groups"):
            session.run("coverage/groups")
            for day_no in day_nos:
                session.set(as_of=batch[day_no], day_no=day_no)
                yield _count_parts(session)


def _stage_proteins(session: Session, batch: list[date]) -> None:
    session.set(batch=batch, as_of=batch[0])
    session.run("warehouse/joins_as_written")
    session.run("coverage/select")
    session.db.execute("reset disabled_optimizers")  # For small tables DuckDB's own order is best.
    for _ in _eras(session, batch, "go"):
        session.run("coverage/ontology")
    for day_no, day in enumerate(batch):
        session.set(as_of=day, day_no=day_no)
        session.run("coverage/exceptions")
    session.run("warehouse/joins_as_written")
    session.run("coverage/proteins")


def _eras(session: Session, batch: list[date], source: str) -> Iterator[list[int]]:
    """Pin each release of a source in turn, and give the places of the days that it serves."""
    for (day_nos,) in session.rows("coverage/eras", source=source):
        session.set(as_of=batch[day_nos[0]], era=sum(1 << day_no for day_no in day_nos))
        yield day_nos


def _count_parts(session: Session) -> pa.Table:
    parts = [part for (part,) in session.rows("coverage/parts")]
    tables = []
    for part in parts or [""]:
        session.set(part=part)
        tables.append(session.arrow("coverage/count"))
    return pa.concat_tables(tables).slice(0, None if parts else 0)
