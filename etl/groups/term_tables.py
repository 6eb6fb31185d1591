"""Read the terms of groups from a table, or from a mapping like pfam2go."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ...common.errors import InputError
from ...warehouse.ingest.loading import Load
from ..files import numbered_lines
from ..tables import GROUP_NAMES, TERM_NAMES, TOP_LINES, Header, Row, Table, is_missing, is_named
from .cells import is_present
from .names import NAME_COLUMNS
from .staging import BadRowError, ShortRowError, note_left_out, parsed_rows

_COLUMNS = {"group": (*GROUP_NAMES, "query", "gene", "id"), "term": TERM_NAMES}
_GO_ID = re.compile(r"(?<![a-z])GO[:_](\d+\w*)", re.IGNORECASE)
_LIST_OF_IDS = re.compile(r"\W*([PFC]:|NOT\W+)?GO[:_]\d", re.IGNORECASE)
_RELATION = (
    r"(enables|(involved|located|is.active).in|contributes.to|part.of|colocalizes.with|acts.up\w+)"
)
_NOT = rf"NOT(?:[|, _]+{_RELATION})?"
_NEGATION = re.compile(rf"({_RELATION}\|)?{_NOT}", re.IGNORECASE)
_NEGATED_ID = re.compile(rf"(?<!\w){_NOT}[|: _]+(GO[:_]\d+)", re.IGNORECASE)
# Words in the names of columns whose GO ids are not given to the group.
_ASIDE = re.compile(
    r"(?<![a-z])(not|neg\w*|with|from|parents?|child(ren)?|old|obsolete|alt|extensions?|excluded"
    r"|notes?|comments?|remarks?|definition|description)(?![a-z])",
    re.IGNORECASE,
)
# Pfam:PF00001 7tm_1 > GO:G protein-coupled receptor activity ; GO:0004930
_MAPPING = re.compile(r"\s*(?:[^\s:]+:)?(\S+)\s[^\t]*?> GO:[^\t]*;\s*(GO:\w+)\s*")

# A row's line, its group, the numbers of its terms, and of those that it denies.
Given = tuple[int, str, list[int], list[int]]


def given_rows(load: Load, file: Path) -> Iterator[Given]:
    top = islice(numbered_lines(file, quiet=True), TOP_LINES)
    if any("> GO:" in text and _MAPPING.fullmatch(text[:2000]) for _, text in top):
        return _mapping_rows(load, file)
    return _table_rows(load, Table(file))


def _mapping_rows(load: Load, file: Path) -> Iterator[Given]:
    def parse(row: Row) -> Given:
        if (found := _MAPPING.fullmatch(row.cells[0][:2000])) and (terms := _terms(found[2])):
            return row.line, found[1], terms, []
        raise ShortRowError("expected `DB:id name > GO:name ; GO:id`")

    lines = (Row(line, [text]) for line, text in numbered_lines(file) if text.strip())
    return parsed_rows(load, Table(file), (row for row in lines if row.cells[0][0] != "!"), parse)


def _table_rows(load: Load, table: Table) -> Iterator[Given]:
    """Terms are taken from the columns named so, and from any other cell that lists GO ids."""
    header = _header(table)
    names, key, sample = header.row.cells, header.columns["group"], table.sample(header.row)
    with_ids = {at for row in sample for at, cell in enumerate(row.cells) if _GO_ID.search(cell)}
    own = {at for at, name in enumerate(names) if is_named(name, TERM_NAMES)} & with_ids
    aside = {at for at, name in enumerate(names) if _ASIDE.search(name) and with_ids - {at}} - own
    flags = [at for at, name in enumerate(names) if is_named(name, ["not", "negated", "negation"])]
    # NOT is also a gene's name.
    symbols = {at for at, name in enumerate(names) if is_named(name, NAME_COLUMNS["name"])}
    named = {at for at, name in enumerate(names) if name}
    own = own or (with_ids & named) - aside

    def parse(row: Row) -> Given | None:
        cells = [
            cell
            for at, cell in enumerate(row.cells)
            if at != key
            and not is_missing(cell)
            and (at in own or at not in named or (at not in aside and _LIST_OF_IDS.match(cell)))
        ]
        text = " ".join(cells)
        if not text and (len(row.cells) > 1 or not table.breaks_off_in(row)):
            return None
        if not (terms := _terms(text)):
            error = ShortRowError if re.search(r"(^|\W)(GO?:?\d{0,6})?$", text) else BadRowError
            raise error(f"expected GO ids such as GO:0006412, found {text[:40]!r}")
        if not (group := row.cell(key)):
            raise BadRowError("the group is missing")
        denied = []
        if "not" in " ".join(row.cells).lower():
            others = (cell for at, cell in enumerate(row.cells) if at != key and at not in symbols)
            denied = _terms(" ".join(found[0] for found in _NEGATED_ID.finditer(text)))
            denied = terms if any(map(_NEGATION.fullmatch, others)) else denied
        if any(is_present(row.cell(at)) for at in flags):
            denied = terms
        return row.line, group, terms, denied

    left_out = {names[at]: "GO ids that are not the group's" for at in sorted(aside & with_ids)}
    note_left_out(load, table.path, left_out, is_usual=False)
    return parsed_rows(load, table, table.rows(header.row), parse)


def _header(table: Table) -> Header:
    """Without names of columns, the group is in the first that holds no term."""
    header = table.header(_COLUMNS, "group", "term")
    if not header:
        table.refuse_sideways(_COLUMNS)
    first = next((row for row in table.top if any(map(_GO_ID.search, row.cells))), None)
    below = [row for row in table.top if first and row.line > first.line]
    if below and all(set(row.filled[1:]) in ({"0"}, {"1"}, {"0", "1"}) for row in below):
        raise InputError(
            f"{table.path} has a column for each term. Give each group a row with its GO ids, "
            "under the header `group` and `term`."
        )
    if header:
        return header
    header = table.header(_COLUMNS, "group")
    if header and (not first or header.row.line < first.line) and len(header.row.filled) > 1:
        return header
    others = [at for at, cell in enumerate(first.cells if first else []) if not _GO_ID.search(cell)]
    if not first or not others:
        raise InputError(
            f"{table.path} line {(first or table.top[0]).line}: expected a group and its GO ids. "
            "Give each group a row, under the header `group` and `term`."
        )

    def has_no_terms(row: Row) -> bool:
        return not row.is_title and sum(not is_missing(cell) for cell in row.cells) <= 1

    above = [row for row in table.top if row.line < first.line and not has_no_terms(row)]
    is_header = above and len(above[-1].cells) == len(first.cells) and not above[-1].is_title
    row = above[-1] if is_header else Row(above[-1].line if above else 0, [""])
    return Header(row, {"group": others[0]})


def _terms(text: str) -> list[int]:
    """The numbers of the GO ids in a text; none if any of them is malformed."""
    numbers = _GO_ID.findall(text)
    if all(len(number) == 7 and number.isdecimal() for number in numbers):
        return sorted(set(map(int, numbers)))
    return []
