"""Load GO terms that are given for groups directly: tables, and mappings like pfam2go."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...queries import sql_text
from ...warehouse import Warehouse
from ...warehouse.ingest.lines import compare_group_terms
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ...warehouse.storage.sources import GROUP_TERMS
from ..files import AnyPath, existing_file, numbered_lines, says_simulated
from ..tables import GROUP_NAMES, TERM_NAMES, TOP_LINES, Row, Table, is_missing, is_named
from .staging import BadRowError, ShortRowError, count_repeats, parsed_rows, stage_rows

log = logging.getLogger("phylovault")

_COLUMNS = {"group": (*GROUP_NAMES, "query", "gene", "id"), "term": TERM_NAMES}
_GO_ID = re.compile(r"(?<![a-z])GO[:_](\d+\w*)", re.IGNORECASE)
# Pfam:PF00001 7tm_1 > GO:G protein-coupled receptor activity ; GO:0004930
_MAPPING = re.compile(r"\s*(?:[^\s:]+:)?(\S+)\s[^\t]*?> GO:[^\t]*;\s*(GO:\w+)\s*")

# A row's line, its group, and the numbers of its terms.
Given = tuple[int, str, list[int]]


def load_group_terms(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day,
    line: str | None = None,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load terms for the groups of the release in force on `date`, be it loaded yet or not."""
    file = existing_file(path)

    def fill(load: Load) -> None:
        load.simulated = says_simulated(file)
        rows = _mapping_rows(load, file) if _is_mapping(file) else _table_rows(load, Table(file))
        load.db.execute(
            "create temp table staged_terms (line bigint, group_id varchar, terms integer[])"
        )
        stage_rows(load, "staged_terms", rows)
        count_repeats(load, "staged_terms", "group_id, terms")
        load.check_rows([file], skip_bad_rows)
        if not load.kept:
            raise InputError(f"{file} gives no group a GO id. Nothing was loaded.")
        pairs = sql_text("groups/given_terms")
        load.choose_line(
            partial(compare_group_terms, load.session, load.request, pairs), GROUP_TERMS
        )
        load.set_rows("given_terms", pairs)
        _tell_share(load, file)

    return load_release(
        warehouse,
        GROUP_TERMS,
        date,
        [file],
        fill,
        line=line,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
    )


def _is_mapping(file: Path) -> bool:
    top = islice(numbered_lines(file, quiet=True), TOP_LINES)
    return any("> GO:" in text and _MAPPING.fullmatch(text[:2000]) for _, text in top)


def _mapping_rows(load: Load, file: Path) -> Iterator[Given]:
    def parse(row: Row) -> Given:
        if (found := _MAPPING.fullmatch(row.cells[0][:2000])) and (terms := _terms(found[2])):
            return row.line, found[1], terms
        raise ShortRowError("expected `DB:id name > GO:name ; GO:id`")

    lines = (Row(line, [text]) for line, text in numbered_lines(file) if text.strip())
    return parsed_rows(load, Table(file), (row for row in lines if row.cells[0][0] != "!"), parse)


def _table_rows(load: Load, table: Table) -> Iterator[Given]:
    group_column, term_columns, rows = _layout(table)

    def parse(row: Row) -> Given | None:
        group = row.cell(group_column)
        cells = [row.cell(at) for at in term_columns] or [
            cell for at, cell in enumerate(row.cells) if at != group_column
        ]
        text = " ".join(cell for cell in cells if not is_missing(cell))
        if not text and (len(row.cells) > 1 or not table.breaks_off_in(row)):
            return None
        if not (terms := _terms(text)):
            error = ShortRowError if re.search(r"(^|\W)(GO?:?\d{0,6})?$", text) else BadRowError
            raise error(f"expected GO ids such as GO:0006412, found {text[:40]!r}")
        if not group:
            raise BadRowError("the group is missing")
        return row.line, group, terms

    return parsed_rows(load, table, rows, parse)


def _layout(table: Table) -> tuple[int, list[int], Iterator[Row]]:
    """The group's column, the terms' columns (none stands for all others) and the data rows."""
    if header := table.header(_COLUMNS, "group", "term"):
        names = header.row.cells
        columns = [at for at, name in enumerate(names) if is_named(name, TERM_NAMES)]
        # Terms may run on into columns without a name.
        overflows = not any(names[columns[-1] + 1 :]) and len(header.row.filled) == 2
        has_ids = any(_GO_ID.search(row.cell(at)) for row in table.top for at in columns)
        chosen = columns if has_ids and not overflows else []
        return header.columns["group"], chosen, table.rows(header.row)
    table.refuse_sideways(_COLUMNS)
    first = next((row for row in table.top if any(map(_GO_ID.search, row.cells))), None)
    others = [at for at, cell in enumerate(first.cells if first else []) if not _GO_ID.search(cell)]
    if not first or not others:
        raise InputError(
            f"{table.path} line {(first or table.top[0]).line}: expected a group and its GO ids. "
            "Give each group a row, under the header `group` and `term`."
        )
    below = [row for row in table.top if row.line > first.line]
    if below and all(set(row.filled[1:]) in ({"0"}, {"1"}, {"0", "1"}) for row in below):
        raise InputError(
            f"{table.path} has a column for each term. Give each group a row with its GO ids, "
            "under the header `group` and `term`."
        )
    start = next(
        row.line
        for row in table.top
        if row is first or (len(row.cells) == 2 and row.cells[1] and is_missing(row.cells[1]))
    )
    return others[0], [], table.rows(start=start)


def _terms(text: str) -> list[int]:
    """The numbers of the GO ids in a text; none if any of them is malformed."""
    numbers = _GO_ID.findall(text)
    if all(len(number) == 7 and number.isdecimal() for number in numbers):
        return sorted(set(map(int, numbers)))
    return []


def _tell_share(load: Load, file: Path) -> None:
    release, named, joined, theirs, ours = load.session.rows("groups/given_share", day=load.date)[0]
    if release is None:
        log.info("no groups are loaded yet; these terms will apply once they are")
    elif joined:
        log.info(
            "%s of the %s groups in %s (%.1f%%) are in the groups release of %s",
            *(f"{joined:,}", f"{named:,}", file.name, 100 * joined / named, release),
        )
    else:
        problem = (
            f"the ids in {file} join nothing: it names groups such as {listing(theirs)}, "
            f"and the groups release of {release} has {listing(ours or ['none'])}."
        )
        if release == load.date:
            raise InputError(f"{problem} Nothing was loaded. Use that release's ids.")
        log.warning("%s They apply once their own groups are loaded for %s.", problem, load.date)
