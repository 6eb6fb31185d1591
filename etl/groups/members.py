"""Tables that list members: by genome (OrthoFinder, Roary), by group (OMA standalone) or singly."""

import re
from collections import Counter
from pathlib import Path

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import TOTALS, Header, Table, is_named
from .staging import batch, settle_repeated_groups, settle_repeated_members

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


def read_by_genome(load: Load, table: Table, header: Header, between: str) -> list[str]:
    """A row per group and a column per genome, whose cells list members, `between` them."""
    genomes = genome_columns(table, header)
    width, split = header.width, re.compile(between).split
    with batch(load, "staged_members") as members, batch(load, "staged_families") as families:
        for row in table.rows(header.row):
            load.read += 1
            group = header.cell(row, "group")
            # Editors trim the empty cells that end a row, so a short row alone is no fault.
            if any(row.cells[width:]) or (len(row.cells) < width and table.breaks_off_in(row)):
                table.reject_ragged(load, row, header.row)
                continue
            found = [
                (genome, member)
                for at, genome in genomes.items()
                if (cell := row.cell(at))
                for member in filter(None, map(str.strip, split(cell)))
            ]
            if not group or not found:
                table.reject(load, row, "expected a group and its members")
                continue
            load.kept += 1
            for genome, member in found:
                members.add(row.line, group, genome, member)
            if family := header.cell(row, "family"):
                families.add(group, family, len(found))
    settle_repeated_groups(load, table.path)
    return list(genomes.values())


def read_by_group(load: Load, table: Table) -> None:
    """OMA standalone: a row per group, whose members are written `genome:id`."""
    with batch(load, "staged_members") as members:
        for row in table.rows():
            load.read += 1
            found = [cell.partition(":") for cell in row.filled[1:]]
            if row.cells[0] and found and all(genome and name for genome, _, name in found):
                load.kept += 1
                for genome, _, name in found:
                    members.add(row.line, row.cells[0], genome, name.strip())
            else:
                table.reject_cut(load, row, "expected a group, then members written genome:id")
    settle_repeated_groups(load, table.path)


def read_singly(load: Load, table: Table, header: Header) -> set[str]:
    """A row per member, or without a member column, per genome that holds the group."""
    needed = [name for name in ("group", "member", "genome") if name in header.columns]
    absent_from = set()
    with batch(load, "staged_members") as members:
        for row in table.rows(header.row):
            load.read += 1
            group, genome = header.cell(row, "group"), header.cell(row, "genome")
            present = is_present(header.cell(row, "count")) if "count" in header.columns else True
            if any(row.cells[len(header.row.cells) :]):
                table.reject_ragged(load, row, header.row)
            elif missing := [name for name in needed if not header.cell(row, name)]:
                table.reject_cut(load, row, f"the {missing[0]} is missing")
            elif present is None:
                table.reject(load, row, f"{header.cell(row, 'count')!r} is not 0, 1 or a count")
            elif present:
                load.kept += 1
                members.add(row.line, group, genome or None, header.cell(row, "member") or None)
            else:
                load.kept += 1
                absent_from.add(genome)
                members.add(row.line, group, None, None)
    settle_repeated_members(load)
    return absent_from - {""}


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
    load.session.run("groups/place_members")
    for line, member in sorted(load.session.rows("groups/unplaced_members")):
        load.kept -= 1
        load.reject(path, line, f"{member} is not in exactly one genome of {orthoxml.name}", member)
