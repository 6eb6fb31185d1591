"""Load groups from one file, whose format is told from its content."""

import re
from collections.abc import Iterable
from dataclasses import replace as with_fields
from difflib import SequenceMatcher
from functools import partial
from os import PathLike
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Loaded
from ..files import AnyPath, existing_file
from ..tables import GENOME_NAMES, GROUP_NAMES, Header, Table, is_named, plain
from . import genomes as genome_tables
from . import matrix
from .accessions import MEMBER_NAMES
from .members import read_by_genome, read_by_group, read_singly
from .oma import GROUP_ROW, read_oma_groups, release_day
from .orthoxml import is_xml, origin_of
from .release import Release

_SINGLY = {
    "group": GROUP_NAMES,
    "member": MEMBER_NAMES,
    "genome": GENOME_NAMES,
    "count": ("count", "copies", "present", "presence", "value", "n"),
}


def load_groups(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day,
    genomes: AnyPath | None = None,
    accessions: AnyPath | None = None,
    pairs: AnyPath | Iterable[AnyPath] = (),
    paralogs: AnyPath | Iterable[AnyPath] = (),
    orthoxml: AnyPath | None = None,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load a release of groups from a table or from OrthoXML.

    `genomes` and `accessions` are tables that describe the genomes and the members. `pairs` of
    orthologs, `paralogs` (files, or folders of them) and the HOGs in `orthoxml` widen the profiles.
    """
    genomes_file, accessions_file, hogs = (
        existing_file(each) if each else None for each in (genomes, accessions, orthoxml)
    )
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name its file of groups, or use `load oma`.")
    release = recognise(existing_file(path), genomes_file, hogs)
    release = with_fields(
        release,
        genomes=genomes_file or release.genomes,
        accessions=accessions_file,
        orthologs=pair_files(pairs),
        paralogs=pair_files(paralogs),
        orthoxml=release.orthoxml or hogs,
    )
    return release.load(warehouse, release_day(date), replace=replace, skip_bad_rows=skip_bad_rows)


def pair_files(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    files = []
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        folder = Path(path).expanduser()
        if not folder.is_dir():
            files.append(existing_file(path))
        elif inside := [file for file in sorted(folder.glob("[!.]*")) if file.is_file()]:
            files += inside
        else:
            raise InputError(f"{folder} holds no files of pairs.")
    return files


def recognise(path: Path, genomes: Path | None = None, hogs: Path | None = None) -> Release:
    if is_xml(path):
        if hogs and not hogs.samefile(path):
            raise InputError(f"{path} is OrthoXML already, so leave out --orthoxml.")
        return Release(origin_of(path), orthoxml=path)
    table = Table(path)
    release = _tool_output(table) or _member_list(table, hogs) or _own_table(table, genomes)
    if not release:
        first = table.top[0]
        raise InputError(
            f"{path} is in no known format of groups, or has no rows below its header: line "
            f"{first.line} has {listing((cell[:40] for cell in first.filled), 4)}. Give a table "
            "with a row per group, a column per genome and 0 or 1 in each cell, OrthoXML, or the "
            "groups of OMA, FastOMA, OrthoFinder, Roary or Panaroo."
        )
    return release


def _tool_output(table: Table) -> Release | None:
    path, rows = table.path, table.top[:5]
    if "orthologousmatrix" in plain(path.name):
        raise InputError(f"{path} does not name its groups. Load OrthologousGroups.txt instead.")
    if header := table.header({"group": ["Gene"], "_": ["Non-unique Gene name"]}, "group", "_"):
        origin = "Roary" if "noisolates" in map(plain, header.row.cells) else "Panaroo"
        return _by_genome(origin, table, header, r"[\t; ]")
    hierarchical = {"group": ["HOG"], "family": ["OG"], "clade": ["Gene Tree Parent Clade"]}
    header = table.header(hierarchical, *hierarchical)
    if header or (header := table.header({"group": ["Orthogroup"]}, "group")):
        counts = matrix.find_header(table)
        if counts and counts.row.line == header.row.line and len(header.columns) == 1:
            matrix.check_orientation(table, counts, ())
            return Release(
                "OrthoFinder", path, partial(matrix.read_matrix, table=table, header=counts)
            )
        if not any(is_named(name, MEMBER_NAMES + GENOME_NAMES) for name in header.row.cells):
            return _by_genome("OrthoFinder", table, header, ",")
    if any(re.fullmatch(r"OMA\d+", row.cells[0]) and ":" in row.cell(1) for row in rows):
        return Release("OMA standalone", path, partial(read_by_group, table=table))
    if re.match(GROUP_ROW, " ".join(rows[0].filled)) or (
        sum(bool(re.match(GROUP_ROW, " ".join(row.filled))) for row in rows) > 1
        and not table.header({"group": GROUP_NAMES, "member": MEMBER_NAMES}, "group", "member")
    ):
        return Release("OMA", path, partial(read_oma_groups, path=path))
    return None


def _by_genome(origin: str, table: Table, header: Header, between: str) -> Release:
    read = partial(read_by_genome, table=table, header=header, between=between)
    return Release(origin, table.path, read)


def _member_list(table: Table, hogs: Path | None) -> Release | None:
    header = table.header(_SINGLY, "group", "member") or table.header(_SINGLY, "group", "genome")
    if not header:
        return None
    read = partial(read_singly, table=table, header=header)
    if "genome" in header.columns:
        return Release("table", table.path, read)
    hogs = hogs or _orthoxml_beside(table.path)
    return Release(origin_of(hogs), table.path, read, orthoxml=hogs)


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


def _own_table(table: Table, genomes: Path | None) -> Release | None:
    described = genome_tables.find_header(table)
    if described and described.row.line <= table.top[:2][-1].line and "taxon" in described.columns:
        if genomes and not genomes.samefile(table.path):
            raise InputError(f"{table.path} is a table of genomes. Give the table of groups first.")
        is_omas = any("OMA" in text for _, text in table.comments)
        return Release("OMA" if is_omas else "table", genomes=table.path)
    if header := matrix.find_header(table):
        names = {cell for row in Table(genomes).top for cell in row.cells[:1]} if genomes else ()
        matrix.check_orientation(table, header, names)
        return Release("table", table.path, partial(matrix.read_matrix, table=table, header=header))
    table.refuse_sideways(_SINGLY)
    return None
