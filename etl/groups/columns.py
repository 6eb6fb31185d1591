"""Tell the layout of a table with a column per genome from its names and its cells."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...common.errors import InputError, listing
from ..tables import GENOME_NAMES, GROUP_NAMES, TOTALS, Header, Row, Table, is_named, plain
from .cells import (
    are_counts,
    are_measures,
    are_numeric_ids,
    are_remarks,
    is_present,
    listed_members,
    names_no_member,
)
from .names import NAME_COLUMNS

TOOLS_COLUMNS = (
    *("Total", "Gene Tree Parent Clade", "No. isolates", "No. sequences", "QC", "Inference"),
    *("Avg sequences per isolate", "Genome Fragment", "Order within Fragment"),
    *("Accessory Fragment", "Accessory Order with Fragment"),
    *("Min group size nuc", "Max group size nuc", "Avg group size nuc"),
)
_INDEX_NAMES = ("", "index", "Unnamed: 0", "...1")
_CORNERS = ("", "id", "gene", "gene id")
_OTHER_NAMES = (
    *(*TOOLS_COLUMNS, *TOTALS, *_INDEX_NAMES, *NAME_COLUMNS["name"], *NAME_COLUMNS["description"]),
    *("note", "notes", "remark", "remarks", "comment", "comments", "category", "pathway"),
    *("sum", "mean", "average", "median", "frequency", "prevalence", "occupancy", "score"),
    *("taxon", "taxon id", "tax id", "alg conn", "sp in grp", "seed ortholog cnt"),
)
_COUNTED = "(genomes?|species|taxa|strains?|isolates?|samples?|genes?|members?|proteins?|seqs?)"
_SUMMARY_NAME = re.compile(
    rf"(n|no|nr|num|number|total|count|pct|percent)?(of)?({_COUNTED}|sequences|copies|present)"
    rf"|({_COUNTED}|group|family|cluster|og|orthogroup|total|16srrna)?(size|count|length)|metadata.*"
)
_GROUP_ID = re.compile(
    r"(N\d+\.)?([a-z]*[CKNHE]?OG|OMA|PF|TIGR|IPR)[_:]?\d+(\.\d+)?|(ko:)?K\d{5}|EC:[\d.n-]+", re.I
)
_GENOME_ID = re.compile(r"([A-Z]{2}_)?GC[AF]_\d{9}.*|ncbi\d+")
_SPECIES = re.compile(r"[A-Z]([a-z]+|\.)[ _][a-z]{3,}([ _].*)?")
_NUMBERED_GROUP = re.compile(r"(group|cluster|family|fam|gene)[_ ]?\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`columns` hold the profiles, and `left_out` says why each other column does not."""

    header: Header
    columns: dict[int, str]
    left_out: dict[str, str]
    has_counts: bool
    genomes_in_rows: bool


def find_header(table: Table) -> Header | None:
    """The row that names the group column, or else the one above the first row of counts."""
    for above in [*table.commented_rows(), *table.top]:
        row = next((row for row in table.top if row.line > above.line and any(row.cells[1:])), None)
        is_comment = above.line < table.top[0].line
        if (
            not row
            or not any(above.cells[1:])
            or (is_comment and len(above.cells) != len(row.cells))
        ):
            continue
        named = [at for at, name in enumerate(above.cells) if is_named(name, GROUP_NAMES)]
        if named and 2 * len(above.cells) > len(row.filled):
            return Header(above, {"group": named[0]})
        # R writes no name above its row names.
        has_no_corner = len(above.cells) == len(row.cells) - 1 and row.cells[-1]
        names = ["", *above.cells] if has_no_corner else above.cells
        values = [is_present(cell) for cell in row.cells[1:] if cell]
        is_counts = 2 * values.count(None) <= len(values) and (
            all(v is not None for v in values) or True in values
        )
        fits = _are_data(row.cells[1:]) if is_comment else is_counts or is_named(names[0], _CORNERS)
        if fits and len(names) >= len(row.filled):
            # CAFE puts a description before the ids, and pandas the row numbers.
            is_number = is_named(names[0], _INDEX_NAMES) and row.cells[0].isdecimal()
            is_other = is_number or is_named(names[0], NAME_COLUMNS["description"])
            key = 1 if is_other and is_present(row.cells[1]) is None else 0
            return Header(Row(above.line, names), {"group": key})
    return None


def _are_data(names: Sequence[str]) -> bool:
    """Whether a supposed header is a row of counts. Taxon ids may name genomes."""
    is_numeric = None not in map(is_present, names)
    return is_numeric and (len(set(names)) < len(names) or "0" in names)


def layout_of(
    table: Table, header: Header, described: Collection[str], genomes_in_rows: bool | None
) -> Layout:
    """`described` are the names, made plain, of the genomes that the user has described."""
    names, key = header.row.cells, header.columns["group"]
    sample = table.sample(header.row)
    ids = [row.cell(key) for row in sample]
    place = f"{table.path} line {header.row.line}"
    if _are_data(names[:key] + names[key + 1 :]):
        raise InputError(f"{table.path} has no header. Add a first row that names the genomes.")
    if len(ids) > 2 and set(ids) <= {"0", "1"}:
        raise InputError(f"{table.path} has no column of group ids. Add one, named `group`.")
    cells = {
        at: [row.cell(at) for row in sample]
        for at in range(len(names))
        if at not in header.columns.values() and (names[at] or at > key)
    }
    for at in [at for at in cells if not names[at]]:
        if any(cells.pop(at)):
            raise InputError(f"{place}: column {at + 1} has values but no name. Name its genome.")
    if genomes_in_rows is None:
        columns = [names[at] for at in cells if not _is_no_genome(names[at])]
        genomes_in_rows = _has_genomes_in_rows(table, names[key], ids, columns, described)

    certain = {at for at in cells if plain(names[at]) in described}
    why = {at: "by name" for at in cells.keys() - certain if _is_no_genome(names[at])}
    has_counts, others = _judge({at: cells[at] for at in cells if at not in why}, place)
    why |= {at: others[at] for at in others.keys() - certain}
    genomes = {at: names[at] for at in cells if at not in why}
    if repeated := [name for name, count in Counter(genomes.values()).items() if count > 1]:
        raise InputError(f"{place}: several columns are named {listing(repeated)}. Rename them.")
    if not genomes:
        found = listing(f"{names[at]} ({why[at]})" for at in why) or "none"
        raise InputError(f"{place}: no column holds a genome's counts or members. Others: {found}.")

    own, left_out = dict(header.columns), {}
    for at in sorted(why):
        role = next((role for role in NAME_COLUMNS if is_named(names[at], NAME_COLUMNS[role])), "")
        is_text = not (are_counts(cells[at]) and any(map(is_present, cells[at])))
        if role and role not in own and is_text and not genomes_in_rows:
            own[role] = at
        else:
            left_out[names[at]] = why[at]
    return Layout(Header(header.row, own), genomes, left_out, has_counts, genomes_in_rows)


def _is_no_genome(name: str) -> bool:
    return is_named(name, _OTHER_NAMES) or bool(_SUMMARY_NAME.fullmatch(plain(name)))


def _has_genomes_in_rows(
    table: Table, corner: str, rows: list[str], columns: list[str], described: Collection[str]
) -> bool:
    """The first sign that points one way settles it. A weak one only raises the question."""

    def most(pattern: re.Pattern[str], names: list[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(name)) for name in names) > len(names)

    signs = [
        [any(plain(name) in described for name in names) for names in (rows, columns)],
        [most(_GROUP_ID, columns), most(_GROUP_ID, rows)],
        [most(_GENOME_ID, rows), most(_GENOME_ID, columns)],
        [is_named(corner, (*GENOME_NAMES, "sequence")), is_named(corner, (*GROUP_NAMES, "gene"))],
    ]
    for in_rows, in_columns in signs:
        if in_rows != in_columns:
            return in_rows
    if most(_SPECIES, rows) > most(_SPECIES, columns) or (
        most(_NUMBERED_GROUP, columns) > most(_NUMBERED_GROUP, rows)
    ):
        raise InputError(
            f"{table.path} may have genomes in rows: its rows are {listing(rows, 3)}, and its "
            f"columns {listing(columns, 3)}. Say which, with --genomes-in-rows or "
            "--genomes-in-columns."
        )
    return False


def _judge(cells: dict[int, list[str]], place: str) -> tuple[bool, dict[int, str]]:
    """Whether the genomes' cells are counts, and the columns that hold something else."""
    why = {at: "measures" for at in cells if are_measures(cells[at])}
    counts = {at for at in cells.keys() - why if are_counts(cells[at])}
    if 2 * len(why) > len(cells):
        raise InputError(
            f"{place}: the cells are scores, not counts or members. Turn them into 0 and 1."
        )
    why |= {at: "text" for at in cells.keys() - counts - why.keys() if are_remarks(cells[at])}
    texts = cells.keys() - counts - why.keys()
    filled = [at for at in counts if any(cells[at])]
    if texts:
        has_counts = len(filled) >= len(texts) and any("0" in cells[at] for at in filled)
    else:
        has_counts = not filled or not all(are_numeric_ids(cells[at]) for at in filled)
    if has_counts:
        why |= dict.fromkeys(texts, "text")
    else:
        why |= {at: "counts" for at in filled if are_remarks(cells[at]) or "0" in cells[at]}
    rest = [at for at in cells if at not in why]
    return has_counts, why | _summaries({at: cells[at] for at in rest}, has_counts, counts)


def _summaries(cells: dict[int, list[str]], has_counts: bool, counts: set[int]) -> dict[int, str]:
    """Columns of numbers that are no genome's: sums over the others, row numbers and sizes."""
    order = list(cells)
    if len(order) < 3:
        return {}
    as_count = {cell: _number(cell) for at in counts & cells.keys() for cell in set(cells[at])}
    values = np.array(
        [
            [as_count[cell] for cell in cells[at]]
            if at in counts
            else [0 if names_no_member(cell) else len(listed_members(cell)) for cell in cells[at]]
            for at in order
        ]
    )
    edges = [at for at in sorted({*order[:3], *order[-3:]}) if at in counts]
    for size in 3, 2, 1:
        for chosen in combinations(edges, size):
            is_chosen = np.isin(order, chosen)
            rest = values[~is_chosen]
            sums = [rest.sum(axis=0).tolist(), (rest > 0).sum(axis=0).tolist()]
            # Fewer rows that add anything up could agree by chance.
            if sum(n > 1 for n in sums[1]) > 2 and all(
                column in sums for column in values[is_chosen].tolist()
            ):
                return dict.fromkeys(chosen, "sums of the others")
    if not has_counts or values.shape[1] < 5:
        return {}
    is_binary = values.max(axis=1) <= 1
    is_size = (np.median(values, axis=1) > 1) & (is_binary.sum() >= max(3, 0.6 * len(order)))
    is_index = (np.diff(values) == 1).all(axis=1)
    return {order[at]: "not 0 and 1, as the others are" for at in np.flatnonzero(is_size)} | {
        order[at]: "row numbers" for at in np.flatnonzero(is_index)
    }


def _number(cell: str) -> int:
    digits = re.sub(r"\.0+$", "", cell)
    return int(digits) if digits.isdecimal() and len(digits) < 10 else bool(is_present(cell))
