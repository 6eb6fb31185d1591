"""A table of groups by genomes that holds 0 and 1, or counts."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import GENOME_NAMES, GROUP_NAMES, Header, Row, Table, is_named
from .members import genome_columns, is_present
from .staging import BadRowError, check_width, count_repeated_groups, parsed_rows, stage

_GROUP_LIKE = re.compile(
    r"(N\d+\.)?([a-z]*[CKNH]?OG|OMA|PF|K|group|cluster)[_:]?\d+", re.IGNORECASE
)
_CELLS_A_BATCH = 2**23

_is_present = lru_cache(4096)(is_present)


def find_header(table: Table) -> Header | None:
    """The row above the first one that is mostly counts, or the one that names the group column."""
    for above, row in zip(table.top, table.top[1:], strict=False):
        values = [_is_present(cell) for cell in row.cells[1:] if cell]
        is_counts = values and 2 * values.count(None) <= len(values)
        named = (at for at, name in enumerate(above.cells) if is_named(name, GROUP_NAMES))
        group = next(named, None)
        if group is not None and len(above.filled) > 1 and (is_counts or not values):
            return Header(above, {"group": group})
        if is_counts and len(above.filled) >= len(row.filled) - 1 and any(above.cells[1:]):
            # R writes no name above its row names.
            has_no_corner = len(above.cells) == len(row.cells) - 1 and row.cells[-1]
            cells = ["", *above.cells] if has_no_corner else above.cells
            return Header(Row(above.line, cells), {"group": 0})
    return None


def check_orientation(table: Table, header: Header, genomes: Collection[str]) -> None:
    """Refuse a table without a header, or with genomes as rows. `genomes` are those described."""
    at = header.columns["group"]
    columns = header.row.cells.copy()
    corner = columns.pop(at)
    rows = [row.cell(at) for row in table.top if row.line > header.row.line]
    if len(columns) > len(set(columns)) and None not in map(_is_present, columns):
        raise InputError(f"{table.path} has no header. Add a first row that names the genomes.")
    if len(rows) > 2 and set(rows) <= {"0", "1"}:
        raise InputError(f"{table.path} has no column of group ids. Add one, named `group`.")
    if set(rows) & set(genomes) and not set(columns) & set(genomes):
        raise table.on_its_side(f"its rows ({listing(rows, 3)}) are genomes")
    if is_named(corner, GENOME_NAMES):
        raise table.on_its_side(f"its first column is {corner!r}, where the groups belong")
    if all(map(_GROUP_LIKE.fullmatch, filter(None, columns))) and not any(
        map(_GROUP_LIKE.fullmatch, rows)
    ):
        raise table.on_its_side(f"its columns ({listing(columns, 3)}) look like groups")


def read_matrix(table: Table, header: Header, load: Load) -> list[str]:
    genomes = genome_columns(table, header)
    columns, names, width = list(genomes), list(genomes.values()), header.width
    is_run = columns == list(range(columns[0], columns[-1] + 1))

    def parse(row: Row) -> tuple[int, str, NDArray[np.bool_]]:
        check_width(row, header, least=width)
        cells = (
            row.cells[columns[0] : columns[-1] + 1] if is_run else [row.cells[at] for at in columns]
        )
        if not (group := header.cell(row, "group")):
            raise BadRowError("the group is missing")
        if (profile := _profile(cells)) is None:
            at = list(map(_is_present, cells)).index(None)
            raise BadRowError(f"{cells[at]!r} under {names[at]} is not 0, 1 or a count")
        if not any(cells):
            raise BadRowError("the row has no values")
        return row.line, group, profile

    rows = parsed_rows(load, table, table.rows(header.row), parse)
    while batch := list(islice(rows, _CELLS_A_BATCH // len(columns) + 1)):
        _stage(load, batch, names)
    count_repeated_groups(load, table.path)
    return names


def _profile(cells: list[str]) -> NDArray[np.bool_] | None:
    digits = "".join(cells).encode()
    if len(digits) == len(cells) and digits.isdigit() and all(cells):
        return np.frombuffer(digits, np.uint8) != ord("0")
    values = list(map(_is_present, cells))
    return None if None in values else np.array(values)


def _stage(load: Load, rows: list[tuple[int, str, NDArray[np.bool_]]], genomes: list[str]) -> None:
    """A last column without a genome keeps the empty groups."""
    lines, groups, profiles = zip(*rows, strict=True)
    matrix = np.array(profiles)
    row, column = np.nonzero(np.column_stack([matrix, ~matrix.any(axis=1)]))
    staged = {
        "line": np.array(lines)[row],
        "group_id": pa.DictionaryArray.from_arrays(row, groups),
        "genome": pa.DictionaryArray.from_arrays(column, genomes, mask=column == len(genomes)),
        "member": pa.nulls(len(row), pa.string()),
    }
    stage(load, "staged_members", pa.table(staged))
