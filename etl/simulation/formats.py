"""The publishers' file formats and folder layout, as they were in each era."""

import gzip
import zipfile
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

NOTICE = "This file is simulated. It describes no real organism, protein or term."
DEFAULT_RELATIONS = {"F": "enables", "P": "involved_in", "C": "located_in"}

GOA = "ftp.ebi.ac.uk/pub/databases/GO/goa/old/UNIPROT"
GO = "release.geneontology.org"
OMA = "omabrowser.org"
TAXONOMY = "ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump_archive"
ACCESSIONS = "ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/docs"


class Node(NamedTuple):
    """A row of the taxonomy."""

    taxon: int
    parent: int
    rank: str
    name: str


TOP_OF_TAXONOMY = [
    Node(1, 1, "no rank", "root"),
    Node(131567, 1, "no rank", "cellular organisms"),
    Node(2, 131567, "superkingdom", "Bacteria"),
    Node(2157, 131567, "superkingdom", "Archaea"),
    Node(2759, 131567, "superkingdom", "Eukaryota"),
]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write text, gzipped if the name says so, with no trace of the time of writing."""
    content = "".join(f"{line}\n" for line in lines).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, 1, mtime=0) if path.suffix == ".gz" else content)


def gaf_version(year: int) -> str:
    return "1.0" if year <= 2010 else "2.0" if year <= 2015 else "2.1" if year <= 2020 else "2.2"


def gaf_header(day: date) -> list[str]:
    version = gaf_version(day.year)
    generated = f"!date-generated: {day}" if version == "2.2" else f"!Generated: {day} 09:30"
    return [f"!gaf-version: {version}", "!", f"!{NOTICE}", "!", generated, "!"]


def goa_file_name(year: int) -> str:
    """Release numbers rise with gaps, and the name changed after release 155."""
    if year >= 2017:
        return f"goa_uniprot_all.gaf.{162 + 7 * (year - 2017)}.gz"
    return f"gene_association.goa_uniprot.{max(152 - 9 * (2016 - year), 0)}.gz"


def oma_groups_header(release: str, groups: int, proteins: int, genomes: int) -> list[str]:
    return [
        f"# Orthologous groups from OMA release of {release}. {NOTICE}",
        f"# This release has {groups} groups covering {proteins} proteins from {genomes} species",
        "# Format: group number<tab>Fingerprint<tab>tab-separated list of OMA Entry IDs",
    ]


def oma_uniprot_header() -> list[str]:
    return [f"# {NOTICE}", "# Format: OMA ID<tab>UniProt ID"]


def write_oma_species(folder: Path, year: int, genomes: Iterable[tuple[str, int, str]]) -> None:
    """Write (code, NCBI taxon, name) rows. From 2023 OMA's own taxon ids come first."""
    wide = year >= 2023
    ids = "OMA Taxon ID<tab>NCBI Taxon ID<tab>GTDB genome accession" if wide else "Taxon ID"
    lines = [
        "# Mapping of OMA species codes to NCBI taxon IDs and scientific names.",
        f"# {NOTICE}",
        f"# Format: OMA code<tab>{ids}<tab>Scientific name<tab>Genome source<tab>Version/Release",
    ]
    for code, taxon, name in genomes:
        ids = f"{-100_000_000 - taxon}\t{taxon}\tRS_GCF_{taxon:09}.1" if wide else taxon
        lines.append(f"{code}\t{ids}\t{name}\tsimulated\t1")
    write_lines(folder / "oma-species.txt", lines)


def write_taxdump(path: Path, nodes: Iterable[Node], merged: Mapping[int, int]) -> None:
    """Write NCBI's zip of dump files."""
    nodes = sorted(nodes)
    unused = ("", 0, 1, 11, 1, 0, 1, 0, 0, "")
    tables = {
        "nodes.dmp": [(node.taxon, node.parent, node.rank, *unused) for node in nodes],
        "names.dmp": [(node.taxon, node.name, "", "scientific name") for node in nodes],
        "merged.dmp": sorted(merged.items()),
        "delnodes.dmp": [],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("readme.txt"), NOTICE + "\n")
        for name, rows in tables.items():
            text = "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)


def write_secondary_accessions(path: Path, day: date, primaries: Mapping[str, str]) -> None:
    preamble = [
        "-" * 76,
        f"# {NOTICE}",
        "-" * 76,
        "",
        "Description: Index of secondary accession numbers",
        "Name:        sec_ac.txt",
        f"Release:     {day.year}_01 of {day:%d-%b-%Y}",
        "",
        "Secondary AC  Primary AC",
        "____________  __________",
    ]
    write_lines(path, preamble + [f"{old:<14}{new}" for old, new in sorted(primaries.items())])
