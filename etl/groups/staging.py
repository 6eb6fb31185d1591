"""Move rows into the staging tables in bulk, and account for each row of a file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import Header, Row, Table

ROWS_A_BATCH = 100_000

Parsed = TypeVar("Parsed")


class BadRowError(Exception):
    """Why a row is malformed."""


class ShortRowError(BadRowError):
    """A row lacks something, as it would if the file broke off in it."""


def parsed_rows(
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


def count_repeated_groups(load: Load, path: Path) -> None:
    """In a file with a row per group, recount the rows of groups that have several.

    Rows that disagree are all set aside: keeping the first would make the order of rows matter.
    """
    for line, group, is_repeat, differs in load.session.rows("groups/repeated_groups"):
        load.kept -= differs or is_repeat
        if differs:
            load.reject(path, line, f"group {group} has another row, with other content", group)
        else:
            load.duplicate += is_repeat


def count_repeats(load: Load, table: str, columns: str) -> None:
    """Recount the staged rows that repeat another."""
    query = f"select count(*) - count(distinct ({columns})) from {table}"
    [(repeats,)] = load.db.execute(query).fetchall()
    load.kept -= repeats
    load.duplicate += repeats


def joins_no_member(load: Load, what: str) -> InputError:
    some = load.db.sql("select member from numbered_members limit 3").fetchall()
    members = listing(name for (name,) in some)
    found = f"the members are named like {members}" if members else "the groups name no members"
    return InputError(f"{what} join nothing: {found}. Nothing was loaded.")


def no_rows(path: Path) -> InputError:
    return InputError(f"{path} is empty: it has no data rows. Nothing was loaded.")
