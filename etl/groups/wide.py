"""Read a table with a column per genome, or per group, whose cells are counts or members."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...warehouse.ingest.loading import Load
from ..tables import Row, Table, is_named
from .cells import UNKNOWN, is_present, listed_members, names_no_member
from .columns import TOOLS_COLUMNS, Layout
from .names import text_or_none
from .staging import (
    BadRowError,
    check_width,
    count_repeated_rows,
    note_left_out,
    parsed_rows,
    stage,
    stage_rows,
)

CELLS_A_BATCH = 2**19


class Dialect(NamedTuple):
    """How a tool lists the members in a cell, and what name it puts into a group's id."""

    members: Callable[[str], list[str]] = listed_members
    name_in_id: Callable[[str], str | None] = lambda _: None


class _Profile(NamedTuple):
    """A row's occupied columns, with a member for each if it names them."""

    row: Row
    key: str
    columns: NDArray[np.intp]
    members: Sequence[str | None]


def read_wide(table: Table, layout: Layout, dialect: Dialect, load: Load) -> list[str]:
    """Stage the table, and give its genomes."""
    header, places, names = layout.header, list(layout.columns), list(layout.columns.values())
    width, is_run = header.width, places == list(range(places[0], places[-1] + 1))
    unknown: set[str] = set()

    def parse(row: Row) -> _Profile:
        # Editors trim the empty cells that end a row, so a short list of members is no fault.
        is_strict = layout.has_counts or (len(row.cells) < width and table.breaks_off_in(row))
        check_width(row, header, least=width * is_strict)
        cells = row.cells[places[0] : places[-1] + 1] if is_run else list(map(row.cell, places))
        if not (key := header.cell(row, "group")):
            raise BadRowError(f"the {'genome' if layout.genomes_in_rows else 'group'} is missing")
        if not any(cells):
            raise BadRowError("the row has no values")
        if layout.has_counts and (digits := _single_digits(cells)) is not None:
            return _Profile(row, key, np.flatnonzero(digits != ord("0")), ())
        unknown.update(cell for cell in set(cells) if cell.lower() in UNKNOWN)
        if not layout.has_counts:
            found = [
                (at, member)
                for at, cell in enumerate(cells)
                if cell and not names_no_member(cell)
                for member in dialect.members(cell)
            ]
            return _Profile(row, key, np.array([at for at, _ in found], int), [m for _, m in found])
        if None in (present := list(map(is_present, cells))):
            at = present.index(None)
            raise BadRowError(f"{cells[at][:40]!r} under {names[at]} is not 0, 1 or a count")
        return _Profile(row, key, np.flatnonzero(np.array(present)), ())

    keys: list[str] = []
    profiles = parsed_rows(load, table, table.rows(header.row), parse)
    while batch := list(islice(profiles, CELLS_A_BATCH // (len(places) + 10) + 1)):
        _stage_cells(load, batch, names, layout.genomes_in_rows)
        if layout.genomes_in_rows:
            keys += [profile.key for profile in batch]
        elif len(header.columns) > 1:
            stage_rows(load, "staged_names", (_about(each, layout, dialect) for each in batch))
    count_repeated_rows(load, table.path, "genome" if layout.genomes_in_rows else "group")
    is_usual = all(is_named(name, TOOLS_COLUMNS) for name in layout.left_out)
    note_left_out(load, table.path, layout.left_out, is_usual=is_usual)
    if unknown:
        load.notice(
            "cells", f"{' and '.join(sorted(unknown))} in {table.path.name} was read as absent"
        )
    if layout.genomes_in_rows:
        load.notice("layout", f"{table.path.name} was read with genomes in rows")
        stage_rows(load, "staged_members", ((None, name, None, None) for name in names))
    return keys if layout.genomes_in_rows else names


def _single_digits(cells: list[str]) -> NDArray[np.uint8] | None:
    digits = "".join(cells).encode()
    is_plain = len(digits) == len(cells) and digits.isdigit() and all(cells)
    return np.frombuffer(digits, np.uint8) if is_plain else None


def _about(profile: _Profile, layout: Layout, dialect: Dialect) -> tuple[str | None, ...]:
    name, description, family = (
        text_or_none(layout.header.cell(profile.row, role))
        for role in ("name", "description", "family")
    )
    return profile.key, dialect.name_in_id(profile.key) or name, description, family


def _stage_cells(load: Load, batch: list[_Profile], names: list[str], is_turned: bool) -> None:
    """A row without any occupied column is staged with none, so that it still counts."""
    columns = [each.columns if len(each.columns) else np.array([-1]) for each in batch]
    row, column = np.repeat(np.arange(len(batch)), list(map(len, columns))), np.concatenate(columns)
    ids = [
        pa.DictionaryArray.from_arrays(row, [each.key for each in batch]),
        pa.DictionaryArray.from_arrays(column, names, mask=column < 0),
    ]
    members = pa.nulls(len(row))
    if any(each.members for each in batch):
        members = list(chain.from_iterable(each.members or [None] for each in batch))
    lines = np.array([each.row.line for each in batch])[row]
    rows = [lines, *(ids[::-1] if is_turned else ids), members]
    stage(load, "staged_members", pa.table(rows, ["line", "group_id", "genome", "member"]))
