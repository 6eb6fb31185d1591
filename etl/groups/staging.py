"""Move rows into the staging tables in bulk, and account for each row of a file."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from ...common.errors import InputError, listing
from ...queries import sql_text
from ...warehouse.ingest.loading import Load
from ..tables import Header, Row, Table

log = logging.getLogger("phylovault")

ROWS_A_BATCH = 50_000

Parsed = TypeVar("Parsed")


class BadRowError(Exception):
    """Why a row is malformed."""


class ShortRowError(BadRowError):
    """A row lacks something, as it would if the file broke off in it."""


def parsed_rows[Parsed](
    load: Load, table: Table, rows: Iterable[Row], parse: Callable[[Row], Parsed | None]
) -> Iterator[Parsed]:
    """Count each row: as rejected if `parse` raises, filtered if it gives None, else kept."""
    row = None
    for row in rows:
        load.read += 1
        try:
            parsed = parse(row)
        except BadRowError as error:
            reject = table.reject_cut if isinstance(error, ShortRowError) else table.reject
            reject(load, row, str(error))
            continue
        if parsed is None:
            load.filtered += 1
        else:
            load.kept += 1
            yield parsed
    if row is None:
        raise no_rows(table.path)


def check_width(row: Row, header: Header, *, least: int = 0) -> None:
    width = len(header.row.cells)
    if len(row.cells) < least or any(row.cells[width:]):
        error = ShortRowError if len(row.cells) < least else BadRowError
        raise error(f"found {len(row.cells)} columns, expected {width}")


def stage(load: Load, table: str, rows: pa.Table) -> None:
    load.session.offer(batch=rows)
    load.db.execute(f"insert into {table} from batch")


def batches(rows: Iterable[tuple[Any, ...]]) -> Iterator[pa.Table]:
    rows = iter(rows)
    while batch := list(islice(rows, ROWS_A_BATCH)):
        yield pa.table({f"c{at}": cells for at, cells in enumerate(zip(*batch, strict=True))})


def stage_rows(load: Load, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
    for batch in batches(rows):
        stage(load, table, batch)


def count_repeated_rows(load: Load, path: Path, kind: str) -> None:
    """In a file with a row per `kind`, group or genome, recount the ids that have several rows.

    Rows that disagree are all set aside: keeping the first would make the order of rows matter.
    """
    key = "group_id" if kind == "group" else kind
    repeats = load.session.execute(sql_text("groups/repeated_rows").format(key=key)).fetchall()
    for line, name, differs in repeats:
        load.kept -= 1
        if differs:
            load.reject(path, line, f"{kind} {name} has another row, with other content", name)
        else:
            load.duplicate += 1


def count_repeats(load: Load, table: str, columns: str) -> None:
    """Recount the staged lines that add nothing to earlier ones."""
    query = sql_text("groups/repeated_lines").format(table=table, columns=columns)
    [(repeats,)] = load.db.execute(query).fetchall()
    load.kept -= repeats
    load.duplicate += repeats


def match_groups(load: Load, path: Path, table: str) -> None:
    """Give the rows of `table` the ids of the staged groups, and filter the others."""
    query = sql_text("groups/match_groups").format(table=table)
    [(unmatched, matched, theirs, ours)] = load.session.execute(query).fetchall()
    load.kept -= unmatched
    load.filtered += unmatched
    if not matched:
        raise InputError(
            f"the ids in {path} join nothing: it has {listing(theirs or ['none'])}, and the "
            f"groups are {listing(ours or ['none'])}. Nothing was loaded."
        )


def note_left_out(load: Load, path: Path, columns: Mapping[str, str], *, is_usual: bool) -> None:
    """Name the columns that were not read. A notice, which stays, is for the unusual ones."""
    if columns and is_usual:
        log.info("columns of %s left out: %s", path.name, listing(columns, 15))
    elif columns:
        reasons = listing((f"{name} ({why})" for name, why in columns.items()), 15)
        load.notice("columns", f"columns of {path.name} left out: {reasons}")


def joins_no_member(load: Load, what: str) -> InputError:
    some = load.db.sql("select member from numbered_members limit 3").fetchall()
    members = listing(name for (name,) in some)
    found = f"the members are named like {members}" if members else "the groups name no members"
    return InputError(f"{what} join nothing: {found}. Nothing was loaded.")


def no_rows(path: Path) -> InputError:
    return InputError(f"{path} is empty: it has no data rows. Nothing was loaded.")
