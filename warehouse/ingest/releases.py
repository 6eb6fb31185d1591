"""Drop a loaded release, or move it to another line."""

from ...common.dates import Day, parse_day
from ...common.errors import InputError, WarehouseError, listing
from ...common.progress import progress
from ..storage.file import WarehouseFile
from ..storage.session import Session, choice
from ..storage.sources import ANNOTATIONS, LABEL_SOURCES, RECORDS, SOURCES
from .intervals import Span
from .lines import line_name
from .tool_proteins import join_members

_OTHER_NAMES = {"oma": "groups", "annotations": ANNOTATIONS}


def drop_release(
    warehouse: WarehouseFile, source: str, day: Day, *, line: str | None = None
) -> None:
    """Remove a release, leaving what loading only the others would have left.

    Args:
        warehouse: The warehouse that holds it.
        source: Its source, as in `releases`.
        day: Its date.
        line: Its line, if several have a release of that date.
    """
    with warehouse.write() as session:
        span = _find(session, source, day, line)
        refuse_if_pinned(span)
        with progress(f"Dropping {span.source} {span.date}", None):
            span.erase()
            if span.source == ANNOTATIONS:
                join_members(span, dropped=True)
            session.run("lines/drop_empty")


def move_release(
    warehouse: WarehouseFile, source: str, day: Day, *, to: str, line: str | None = None
) -> None:
    """Move a release to another line, leaving what loading it there would have left.

    Args:
        warehouse: The warehouse that holds it.
        source: `goa` or `group-terms`.
        day: Its date.
        to: The line to move it to. A new line takes over the old one's taxon scope.
        line: Its present line, if several have a release of that date.
    """
    with warehouse.write() as session:
        old = _find(session, source, day, line)
        if old.source not in LABEL_SOURCES:
            raise InputError(f"only {' and '.join(LABEL_SOURCES)} have lines, not {old.source}.")
        new = Span(session, old.source, old.date)
        new.place(line_name(session, to))
        if new.line == old.line:
            return
        if new.is_loaded:
            raise WarehouseError(
                f"the line {new.line} has a release of {new.date} already. Nothing was changed."
            )
        if (
            old.source == ANNOTATIONS
            and not old.run("lines/copy_scope", to=new.line).fetchall()[0][0]
        ):
            raise WarehouseError(
                f"the lines {old.line} and {new.line} have different taxon scopes, so the release "
                "would look like a mass withdrawal or gain. Move it to a new line."
            )
        tables = SOURCES[old.source]
        with progress(f"Moving {old.source} {old.date}", len(tables.versioned)) as advance:
            for table in tables.versioned:
                new.set_state(table, old.statement("load/state", table))
                advance(1)
            for table in (*tables.per_release, *RECORDS):
                moved = f"* replace (? as {RECORDS.get(table, 'line')}) {old.rows_of(table)}"
                session.db.execute(f"insert into store.{table} select {moved}", [new.line])
            old.erase()
            join_members(new, dropped=True)
            session.run("lines/drop_empty")


def _find(session: Session, source: str, day: Day, line: str | None) -> Span:
    source = choice("source", _OTHER_NAMES.get(source.lower(), source), SOURCES)
    span = Span(session, source, parse_day(day))
    loaded = span.run("lines/releases", line=line).fetchall()
    found = [name for name, release in loaded if release == span.date]
    if not found:
        of_line = f" in the line {line}" if line else ""
        dates = listing(sorted({release for _, release in loaded}), 30) or "none"
        raise WarehouseError(
            f"there is no {source} release of {span.date}{of_line}. Loaded: {dates}."
        )
    if len(found) > 1:
        raise InputError(
            f"the lines {listing(found)} each have a release of {span.date}. Name one with --line."
        )
    span.place(found[0])
    return span


def refuse_if_pinned(span: Span) -> None:
    """Refuse to change a taxonomy release that defines a line's scope."""
    for line, taxon in span.run("lines/pinning").fetchall():
        raise WarehouseError(
            f"the taxonomy of {span.date} defines the scope of the line {line} (taxon {taxon}), so "
            "it must stay while that line does. Load a newer taxonomy under its own date."
        )
