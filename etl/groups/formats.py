"""Tell the format of a file of groups from its content.

To add a format, write a function that recognises it and names its reader, and list it in FORMATS.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from ...common.errors import InputError, listing
from ..tables import GENOME_NAMES, MEMBER_NAMES, Table, is_named, plain
from . import genomes, matrix
from .members import LONG_COLUMNS, read_by_genome, read_by_group, read_long
from .oma import GROUP_ROW, read_oma_groups
from .orthoxml import is_xml, origin_of
from .release import Release


def recognise(given: Release) -> Release:
    """The release that the user's files make, with its origin and its reader."""
    path = given.groups
    assert path
    if is_xml(path):
        if given.orthoxml and not given.orthoxml.samefile(path):
            raise InputError(f"{path} is OrthoXML already, so leave out --orthoxml.")
        return replace(given, origin=origin_of(path), groups=None, orthoxml=path)
    table = Table(path)
    for recognised in FORMATS:
        if release := recognised(table, given):
            return release
    table.refuse_sideways(LONG_COLUMNS)
    first = table.top[0]
    raise InputError(
        f"{path} is in no known format of groups, or has no rows below its header: line "
        f"{first.line} has {listing((cell[:40] for cell in first.filled), 4)}. Give a table "
        "with a row per group, a column per genome and 0 or 1 in each cell, OrthoXML, or the "
        "groups of OMA, FastOMA, OrthoFinder, Roary or Panaroo."
    )


def _roary(table: Table, given: Release) -> Release | None:
    header = table.header({"group": ["Gene"], "name": ["Non-unique Gene name"]}, "group", "name")
    if not header:
        return None
    origin = "Roary" if "noisolates" in map(plain, header.row.cells) else "Panaroo"
    return given.read_by(origin, partial(read_by_genome, table, header, r"[\t; ]"))


def _orthofinder(table: Table, given: Release) -> Release | None:
    hogs = {"group": ["HOG"], "family": ["OG"], "clade": ["Gene Tree Parent Clade"]}
    header = table.header(hogs, *hogs) or table.header({"group": ["Orthogroup"]}, "group")
    if not header:
        return None
    counts = matrix.find_header(table)
    if counts and counts.row.line == header.row.line and len(header.columns) == 1:
        matrix.check_orientation(table, counts, ())
        return given.read_by("OrthoFinder", partial(matrix.read_matrix, table, counts))
    if any(is_named(name, MEMBER_NAMES + GENOME_NAMES) for name in header.row.cells):
        return None
    return given.read_by("OrthoFinder", partial(read_by_genome, table, header, ","))


def _oma_standalone(table: Table, given: Release) -> Release | None:
    if "orthologousmatrix" in plain(table.path.name):
        raise InputError(f"{table.path} does not name its groups. Load OrthologousGroups.txt.")
    if any(re.fullmatch(r"OMA\d+", row.cells[0]) and ":" in row.cell(1) for row in table.top[:5]):
        return given.read_by("OMA standalone", partial(read_by_group, table))
    return None


def _oma(table: Table, given: Release) -> Release | None:
    fits = [bool(re.match(GROUP_ROW, " ".join(row.filled))) for row in table.top[:5]]
    if fits[0] or (sum(fits) > 1 and not table.header(LONG_COLUMNS, "group", "member")):
        return given.read_by("OMA", partial(read_oma_groups, table.path))
    return None


def _long_table(table: Table, given: Release) -> Release | None:
    """Also FastOMA's tables, which leave the genomes to the run's OrthoXML file."""
    header = table.header(LONG_COLUMNS, "group", "member")
    if not (header := header or table.header(LONG_COLUMNS, "group", "genome")):
        return None
    read = partial(read_long, table, header)
    if "genome" in header.columns:
        return given.read_by("table", read)
    hogs = given.orthoxml or _orthoxml_beside(table.path)
    return replace(given, orthoxml=hogs).read_by(origin_of(hogs), read)


def _genomes_alone(table: Table, given: Release) -> Release | None:
    header = genomes.find_header(table)
    if not header or header.row.line > table.top[:2][-1].line or "taxon" not in header.columns:
        return None
    if given.genomes and not given.genomes.samefile(table.path):
        raise InputError(f"{table.path} is a table of genomes. Give the table of groups first.")
    origin = "OMA" if any("OMA" in text for _, text in table.comments) else "table"
    return replace(given, origin=origin, groups=None, genomes=table.path)


def _profile_table(table: Table, given: Release) -> Release | None:
    if not (header := matrix.find_header(table)):
        return None
    described = {row.cells[0] for row in Table(given.genomes).top} if given.genomes else ()
    matrix.check_orientation(table, header, described)
    return given.read_by("table", partial(matrix.read_matrix, table, header))


# Tried in this order: the more particular a layout, the earlier.
FORMATS: list[Callable[[Table, Release], Release | None]] = [
    *(_roary, _orthofinder, _oma_standalone, _oma),
    *(_long_table, _genomes_alone, _profile_table),
]


def _orthoxml_beside(path: Path) -> Path:
    """The only OrthoXML file in the table's folder, or the one whose name is most like its own."""
    likeness = {
        file: SequenceMatcher(a=file.name, b=path.name).find_longest_match().size
        for file in path.parent.iterdir()
        if re.search(r"^[^.].*\.orthoxml(\.(gz|bz2|xz))?$", file.name, re.IGNORECASE)
    }
    best = sorted(file for file in likeness if likeness[file] == max(likeness.values()))
    if len(best) != 1:
        found = (
            f"several lie beside it ({listing(f.name for f in best)})"
            if best
            else "none is beside it"
        )
        raise InputError(
            f"{path} names no genomes, so it needs the run's OrthoXML file, and {found}. "
            "Give it with --orthoxml, or add a `genome` column."
        )
    return best[0]
