"""Tables that give groups a name and a description: a user's, COG's, eggNOG's and OMA's."""

import re
from pathlib import Path

from ...common.errors import InputError
from ...warehouse.ingest.loading import Load
from ..tables import GROUP_NAMES, Header, Row, Table, is_missing
from .staging import ShortRowError, count_repeats, match_groups, parsed_rows, stage_rows

NAME_COLUMNS = {
    "name": ("name", "group name", "symbol", "gene name", "gene", "preferred name"),
    "description": (
        *("description", "group description", "desc", "family desc", "annotation", "function"),
        *("product", "definition", "protein name", "protein"),
    ),
}
_COLUMNS = {"group": (*GROUP_NAMES, "id"), **NAME_COLUMNS}
_CATEGORIES = re.compile("[A-Z]{1,6}")


def text_or_none(cell: str) -> str | None:
    return None if is_missing(cell) else cell


def add_names(load: Load, path: Path) -> None:
    """Stage the names of a table, for the groups that their own file leaves without."""
    table = Table(path, free_text=True)
    header = _header(table)

    def parse(row: Row) -> tuple[object, ...] | None:
        group, name, description = (header.cell(row, role) for role in _COLUMNS)
        if not group:
            raise ShortRowError("the group is missing")
        about = text_or_none(name), text_or_none(description)
        return (row.line, group, *about) if any(about) else None

    stage_rows(load, "added_names", parsed_rows(load, table, table.rows(header.row), parse))
    count_repeats(load, "added_names", "group_id, name, description")
    match_groups(load, path, "added_names")


def _header(table: Table) -> Header:
    header = table.header(_COLUMNS, "group")
    if header and len(header.columns) > 1 and header.row.line <= table.top[:5][-1].line:
        is_prose = all(" " in header.cell(row, "name") for row in table.top[-3:])
        if is_prose and "description" not in header.columns:  # As COG's `name` is.
            columns = {"group": header.columns["group"], "description": header.columns["name"]}
            return Header(header.row, columns)
        return header
    table.refuse_sideways(_COLUMNS)
    rows = [row for row in table.top if len(row.filled) > 1]
    if not rows:
        raise InputError(f"{table.path}: expected the columns `group`, `name` and `description`.")

    def are_categories(at: int) -> bool:
        return all(_CATEGORIES.fullmatch(row.cell(at)) for row in rows)

    width = max(len(row.cells) for row in rows)
    if width in (4, 6) and are_categories(width - 2):  # eggNOG's annotations
        columns = {"group": 1, "description": width - 1}
    elif width > 2 and are_categories(1) and any(len(row.cells[1]) == 1 for row in rows):
        columns = {"group": 0, "description": 2, "name": 3}  # COG's definitions
    elif width == 2 and any(" " in row.cells[1] for row in rows):
        columns = {"group": 0, "description": 1}
    else:
        columns = {"group": 0, "name": 1, "description": 2}
    return Header(Row(rows[0].line - 1, []), columns)
