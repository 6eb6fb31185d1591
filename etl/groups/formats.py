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
from ..files import find_file
from ..tables import Header, Row, Table, plain
from . import columns, genomes
from .members import LONG_COLUMNS, Listed, checked_against_cells, read_lists, read_long
from .oma import GROUP_ROW, read_oma_groups
from .orthoxml import is_xml, origin_of
from .release import Reader, Release
from .staging import ShortRowError
from .wide import Dialect, read_wide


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
        "groups of OMA, FastOMA, OrthoFinder, Roary, Panaroo, PhyloProfile, COG or eggNOG."
    )


def _roary(table: Table, given: Release) -> Release | None:
    own = {"group": ["Gene"], "name": ["Non-unique Gene name"], "description": ["Annotation"]}
    if not (header := table.header(own, "group", "name")):
        return None

    def members(cell: str) -> list[str]:
        """Without the marks that Panaroo gives doubtful genes."""
        return [re.sub("(_len|_pseudo|_stop)+$", "", id) for id in re.findall(r"[^\s;]+", cell)]

    def name(group: str) -> str | None:
        """The first gene in `dnaA_2` or `dnaA~~~dnaB`."""
        return re.sub(r"^group_\d+$|(_\d+)?(~~~.*)?$", "", group.lstrip("~")) or None

    origin = "Roary" if "noisolates" in map(plain, header.row.cells) else "Panaroo"
    return _wide(table, header, given, origin, Dialect(members, name))


def _orthofinder(table: Table, given: Release) -> Release | None:
    hogs = {"group": ["HOG"], "family": ["OG"], "clade": ["Gene Tree Parent Clade"]}
    if table.header(hogs, *hogs):
        header = table.header({role: hogs[role] for role in ("group", "family")}, "group")
    elif header := table.header({"group": ["Orthogroup"]}, "group"):
        header = None if _long_header(table) else header
    elif header := columns.find_header(table):  # Before version 2.3, the ids had no name.
        ids = [row.cells[0] for row in table.top if row.line > header.row.line]
        is_old = not header.row.cells[0] and all(re.fullmatch(r"OG\d{7}", id) for id in ids)
        header = header if is_old else None
    dialect = Dialect(lambda cell: [id for id in map(str.strip, cell.split(",")) if id])
    return header and _wide(table, header, given, "OrthoFinder", dialect)


def _phyloprofile(table: Table, given: Release) -> Release | None:
    own = {"group": ["geneID"], "genome": ["ncbiID"], "member": ["orthoID"]}
    if header := table.header(own, *own):
        return given.read_by("table", partial(read_long, table, header))
    header = table.header({"group": ["geneID"]}, "group")
    if not header or not re.fullmatch(r"ncbi\d+", header.row.filled[-1], re.IGNORECASE):
        return None

    def members(cell: str) -> list[str]:
        """Scores follow the id, each after a hash."""
        return [] if cell.upper().startswith("NA#") else [cell.partition("#")[0]]

    return _wide(table, header, given, "table", Dialect(members))


def _cog(table: Table, given: Release) -> Release | None:
    """NCBI's `cog-24.cog.csv`: a row per protein and COG, without a header."""
    rows = [row for row in table.top if re.fullmatch(r"(ar)?COG\d+", row.cell(6), re.IGNORECASE)]
    if 2 * len(rows) <= len(table.top) or not rows[0].cell(3).isdecimal():
        return None
    header = Header(Row(rows[0].line - 1, [""] * 20), {"group": 6, "genome": 1, "member": 2})
    given = given.with_optional(
        genomes=_beside(table.path, r"cog\.csv.*", "org.csv"),
        names=_beside(table.path, r"cog\.csv.*", "def.tab"),
    )
    return given.read_by("COG", partial(read_long, table, header))


def _eggnog(table: Table, given: Release) -> Release | None:
    """A level, a group, two counts, and members written `taxon.id` in one of the next two cells."""
    row = table.top[len(table.top) // 2]
    lists = [at for at in (4, 5) if re.match(r"\d+\.[^,\s]+(,\d+\.|$)", row.cell(at))]
    if not lists or not (row.cell(2) + row.cell(3)).isdecimal() or _long_header(table):
        return None

    def listed(row: Row) -> Listed:
        members = [(id.partition(".")[0], id) for id in row.cell(lists[0]).split(",")]
        is_whole = str(len(members)) in row.cells[2:4] or not table.breaks_off_in(row)
        if not is_whole or not all(taxon.isdecimal() and taxon != id for taxon, id in members):
            raise ShortRowError("expected a level, a group, two counts and members as taxon.id")
        return row.cells[1], list(members)

    given = given.with_optional(names=_beside(table.path, r"members\.tsv.*", "annotations.tsv"))
    return given.read_by("eggNOG", partial(read_lists, table, listed))


def _oma_standalone(table: Table, given: Release) -> Release | None:
    if "orthologousmatrix" in plain(table.path.name):
        raise InputError(f"{table.path} does not name its groups. Load OrthologousGroups.txt.")
    if not any(re.fullmatch(r"OMA\d+", r.cells[0]) and ":" in r.cell(1) for r in table.top[:5]):
        return None

    def listed(row: Row) -> Listed:
        found = [cell.partition(":") for cell in row.filled[1:]]
        if not (row.cells[0] and found and all(genome and name for genome, _, name in found)):
            raise ShortRowError("expected a group, then members written genome:id")
        return row.cells[0], [(genome, name.strip()) for genome, _, name in found]

    return given.read_by("OMA standalone", partial(read_lists, table, listed))


def _oma(table: Table, given: Release) -> Release | None:
    fits = [bool(re.match(GROUP_ROW, " ".join(row.filled))) for row in table.top[:5]]
    has_header = table.header(LONG_COLUMNS, "group", "member") or (
        len({len(row.cells) for row in table.top}) == 1 and len(table.top[0].filled) > 1
    )
    if fits[0] or (sum(fits) > 1 and not has_header):
        return given.read_by("OMA", partial(read_oma_groups, table.path))
    return None


def _lists_without_genomes(table: Table, given: Release) -> Release | None:
    """OrthoFinder's `Orthogroups.txt`, and the tables of FastOMA before version 0.2."""
    first = table.top[0]
    is_listed = re.match(
        r"OG\d+: |(H?OG)[:_]\w+\t[^\t]*,[^\t]*$", table.separator.join(first.cells)
    )
    if not is_listed:
        return None

    def listed(row: Row) -> Listed:
        group, *ids = re.findall(r"[^\s,'\[\]]+", " ".join(row.cells)) or [""]
        if not ids:
            raise ShortRowError("expected a group and its members")
        return group.removesuffix(":"), [(None, id) for id in ids]

    return _placed_by_orthoxml(table, given, partial(read_lists, table, listed))


def _long_table(table: Table, given: Release) -> Release | None:
    """Also FastOMA's tables, which leave the genomes to the run's OrthoXML file."""
    if not (header := _long_header(table)):
        return None
    read = partial(read_long, table, header)
    if "genome" in header.columns:
        return given.read_by("table", read)
    return _placed_by_orthoxml(table, given, read)


def _genomes_alone(table: Table, given: Release) -> Release | None:
    header = genomes.find_header(table)
    if not header or header.row.line > table.top[:2][-1].line or "taxon" not in header.columns:
        return None
    if sum(map(str.isdecimal, table.top[-1].cells)) > 3:  # Genomes in rows, with their profiles.
        return None
    if given.genomes and not given.genomes.samefile(table.path):
        raise InputError(f"{table.path} is a table of genomes. Give the table of groups first.")
    origin = "OMA" if any("OMA" in text for _, text in table.comments) else "table"
    return replace(given, origin=origin, groups=None, genomes=table.path)


def _profile_table(table: Table, given: Release) -> Release | None:
    header = columns.find_header(table)
    return header and _wide(table, header, given, "table", Dialect())


# Tried in this order: the more particular a layout, the earlier.
FORMATS: list[Callable[[Table, Release], Release | None]] = [
    *(_roary, _phyloprofile, _cog, _eggnog, _oma_standalone, _orthofinder, _oma),
    *(_lists_without_genomes, _long_table, _genomes_alone, _profile_table),
]


def _wide(table: Table, header: Header, given: Release, origin: str, dialect: Dialect) -> Release:
    described = genomes.plain_names(given.genomes) if given.genomes else ()
    layout = columns.layout_of(table, header, described, given.genomes_in_rows)
    return given.read_by(origin, partial(read_wide, table, layout, dialect))


def _long_header(table: Table) -> Header | None:
    header = table.header(LONG_COLUMNS, "group", "member")
    header = header or table.header(LONG_COLUMNS, "group", "genome")
    return header and checked_against_cells(table, header)


def _beside(path: Path, ending: str, other: str) -> Path | None:
    name, count = re.subn(ending, other, path.name)
    return find_file(path.parent, name) if count else None


def _placed_by_orthoxml(table: Table, given: Release, read: Reader) -> Release:
    """With the only OrthoXML file in the folder, or the one whose name is most like the table's."""
    likeness = {
        file: SequenceMatcher(a=file.name, b=table.path.name).find_longest_match().size
        for file in table.path.parent.iterdir()
        if re.search(r"^[^.].*\.orthoxml(\.(gz|bz2|xz))?$", file.name, re.IGNORECASE)
    }
    best = sorted(file for file in likeness if likeness[file] == max(likeness.values()))
    if not given.orthoxml and len(best) != 1:
        found = f"several lie beside it ({listing(best)})" if best else "none is beside it"
        raise InputError(
            f"{table.path} names no genomes, so it needs the run's OrthoXML file, and {found}. "
            "Give it with --orthoxml, or add a `genome` column. Of OrthoFinder, load "
            "Orthogroups.tsv. To add members to a table of profiles, use --members."
        )
    hogs = given.orthoxml or best[0]
    return replace(given, orthoxml=hogs).read_by(origin_of(hogs), read)
