"""Tables that list members: by genome (OrthoFinder, Roary), by group (OMA standalone) or by row."""

import re
from collections import Counter
from itertools import chain
from pathlib import Path

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import GENOME_NAMES, GROUP_NAMES, MEMBER_NAMES, TOTALS, Header, Row, Table, is_named
from .staging import (
    BadRowError,
    ShortRowError,
    check_width,
    count_repeated_groups,
    count_repeats,
    parsed_rows,
    stage_rows,
)

# A row of `staged_members`: line, group, genome and member.
Member = tuple[int, str, str | None, str | None]

LONG_COLUMNS = {
    "group": GROUP_NAMES,
    "member": MEMBER_NAMES,
    "genome": GENOME_NAMES,
    "count": ("count", "copies", "present", "presence", "value", "n"),
}
_NOT_GENOMES = (
    *(*TOTALS, "sum", "index", "Unnamed: 0", "name", "description", "annotation", "function"),
    *("note", "notes", "remark", "remarks", "comment", "comments"),
    # Roary's and Panaroo's
    *("Non-unique Gene name", "No. isolates", "No. sequences", "Avg sequences per isolate", "QC"),
    *("Genome Fragment", "Order within Fragment"),
    *("Accessory Fragment", "Accessory Order with Fragment"),
    *("Min group size nuc", "Max group size nuc", "Avg group size nuc"),
)


def genome_columns(table: Table, header: Header) -> dict[int, str]:
    """The columns that are neither the reader's own, nor remarks, nor an unnamed row index."""
    names, own = header.row.cells, header.columns.values()
    columns = [
        at
        for at, name in enumerate(names)
        if at not in own and not is_named(name, _NOT_GENOMES) and (name or at > min(own))
    ]
    genomes = {at: names[at] for at in columns if names[at]}
    place = f"{table.path} line {header.row.line}"
    if repeated := [name for name, count in Counter(genomes.values()).items() if count > 1]:
        raise InputError(f"{place}: several columns are named {listing(repeated)}. Rename them.")
    if not genomes:
        raise InputError(f"{place}: the header names no genome.")
    for at in set(columns) - genomes.keys():
        if any(row.cell(at) for row in table.top if row.line > header.row.line):
            raise InputError(f"{place}: column {at + 1} has values but no name. Name its genome.")
    return genomes


def read_by_genome(table: Table, header: Header, between: str, load: Load) -> list[str]:
    """A row per group and a column per genome, whose cells list members, `between` them."""
    genomes, split = genome_columns(table, header), re.compile(between).split
    families = []

    def parse(row: Row) -> list[Member]:
        # Editors trim the empty cells that end a row, so a short row alone is no fault.
        is_cut = len(row.cells) < header.width and table.breaks_off_in(row)
        check_width(row, header, least=header.width * is_cut)
        group = header.cell(row, "group")
        found: list[Member] = [
            (row.line, group, genome, member)
            for at, genome in genomes.items()
            if (cell := row.cell(at))
            for member in filter(None, map(str.strip, split(cell)))
        ]
        if not group or not found:
            raise BadRowError("expected a group and its members")
        if family := header.cell(row, "family"):
            families.append((group, family, len(found)))
        return found

    rows = parsed_rows(load, table, table.rows(header.row), parse)
    stage_rows(load, "staged_members", chain.from_iterable(rows))
    stage_rows(load, "staged_families", families)
    count_repeated_groups(load, table.path)
    return list(genomes.values())


def read_by_group(table: Table, load: Load) -> None:
    """OMA standalone: a row per group, whose members are written `genome:id`."""

    def parse(row: Row) -> list[Member]:
        found = [cell.partition(":") for cell in row.filled[1:]]
        if not (row.cells[0] and found and all(genome and name for genome, _, name in found)):
            raise ShortRowError("expected a group, then members written genome:id")
        return [(row.line, row.cells[0], genome, name.strip()) for genome, _, name in found]

    rows = parsed_rows(load, table, table.rows(), parse)
    stage_rows(load, "staged_members", chain.from_iterable(rows))
    count_repeated_groups(load, table.path)


def read_long(table: Table, header: Header, load: Load) -> set[str]:
    """A row per member, or without a member column, per genome that holds the group."""
    needed = [name for name in ("group", "member", "genome") if name in header.columns]
    genomes = set()

    def parse(row: Row) -> Member:
        check_width(row, header)
        if missing := [name for name in needed if not header.cell(row, name)]:
            raise ShortRowError(f"the {missing[0]} is missing")
        group, member, genome, count = (header.cell(row, name) for name in LONG_COLUMNS)
        if (present := is_present(count) if "count" in header.columns else True) is None:
            raise BadRowError(f"{count!r} is not 0, 1 or a count")
        genomes.add(genome)
        return (
            (row.line, group, genome or None, member or None)
            if present
            else (row.line, group, None, None)
        )

    stage_rows(load, "staged_members", parsed_rows(load, table, table.rows(header.row), parse))
    count_repeats(load, "staged_members", "group_id, genome, member")
    return genomes - {""}


def is_present(cell: str) -> bool | None:
    """What a count or a mark says; None if the cell is neither."""
    word = cell.lower()
    if count := re.fullmatch(r"\+?([0-9]+)(?:[.,]0+)?(?:e\+?0+)?", word):
        return bool(count[1].strip("0"))
    if re.fullmatch(r"[1-9][0-9]{0,2}([., '][0-9]{3})+|[1-9]([.,][0-9]+)?e\+?[0-9]+", word):
        return True
    if word in ("true", "yes", "y", "t", "x", "+", "present"):
        return True
    return False if word in ("", "false", "no", "n", "f", "-", "absent") else None


def place_members(load: Load, path: Path, orthoxml: Path) -> None:
    """Give members without a genome the one that an OrthoXML file declares for them."""
    for line, member in sorted(load.session.rows("groups/place_members")):
        load.kept -= 1
        load.reject(path, line, f"{member} is not in exactly one genome of {orthoxml.name}", member)
