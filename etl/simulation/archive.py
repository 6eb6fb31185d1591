"""Write one simulated world, year by year, where the publishers would have put it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ...common.errors import InputError
from . import formats
from .annotations import gaf_lines, make_claims
from .chance import Chance
from .genes import evolve_families
from .oma import write_oma
from .ontology import grow_ontology, obo_file_name, obo_lines
from .species import grow_tree

YEARS = range(2009, 2025, 3)  # six releases that span every era of the formats
FIRST_TAXONOMY = date(2014, 8, 1)


@dataclass(frozen=True)
class Archive:
    """A simulated archive. Its folder serves as the mirror of `sync`."""

    folder: Path
    years: tuple[int, ...]

    def goa_date(self, year: int) -> date:
        return date(year, 1, 10 + year % 7)

    def goa(self, year: int) -> Path:
        return self.folder / formats.GOA / formats.goa_file_name(year)

    def go(self, year: int) -> Path:
        """The ontology of 1 January."""
        return self.folder / formats.GO / f"{year}-01-01" / "ontology" / obo_file_name(year)

    def oma(self, year: int) -> Path:
        """The folder of the release of the December before."""
        return self.folder / formats.OMA / f"All.Dec{year - 1}"

    def taxonomy_date(self, year: int) -> date:
        """NCBI's archive starts in 2014, so earlier years share a later dump."""
        served = [date(each, 1, 1) for each in self.years if each > FIRST_TAXONOMY.year]
        return max(date(year, 1, 1), min(served, default=FIRST_TAXONOMY))

    def taxonomy(self, year: int) -> Path:
        return self.folder / formats.TAXONOMY / f"taxdmp_{self.taxonomy_date(year)}.zip"

    @property
    def accessions(self) -> Path:
        """Secondary accessions as of the last year; UniProt keeps no earlier list."""
        return self.folder / formats.ACCESSIONS / "sec_ac.txt"


def simulate_archive(
    folder: str | Path, *, seed: int = 0, size: float = 1.0, years: Iterable[int] = YEARS
) -> Archive:
    """Write a release of each source for each year, in the formats of that year.

    Size 1 ends with about 170 genomes and 2,000 groups. Groups grow in step with the size and
    genomes with its square root. The same arguments give the same bytes.
    """
    archive = Archive(Path(folder), tuple(sorted(set(years))))
    if not archive.years or archive.years[0] < 2000 or archive.years[-1] > 2100 or not size > 0:
        raise InputError("A simulated archive needs a size above 0 and years from 2000 to 2100.")
    chance = Chance(str(seed), archive.years)
    tree = grow_tree(chance, size)
    terms = grow_ontology(chance)
    families = evolve_families(chance, tree, terms, size)
    claims = make_claims(chance, families, terms)

    formats.write_lines(archive.folder / "README.txt", [formats.NOTICE, f"{seed=} {size=}"])
    for year in archive.years:
        formats.write_lines(archive.go(year), obo_lines(terms, date(year, 1, 1)))
        formats.write_lines(archive.goa(year), gaf_lines(claims, archive.goa_date(year)))
        _write_checksum(archive.goa(year))
        write_oma(archive.oma(year), chance, tree.genomes, families, year)
        dumped = archive.taxonomy_date(year).year
        formats.write_taxdump(archive.taxonomy(year), *tree.taxonomy(dumped))

    last = archive.years[-1]
    primaries = {
        protein.first_accession: protein.later_accession
        for family in families
        for protein in family.proteins
        if protein.renamed <= last
    }
    # One merge predates the first year, so that even the smallest archive has a list to load.
    oldest = next(protein for family in families for protein in family.proteins)
    primaries["Z9ZZZ9"] = oldest.accession(last)
    formats.write_secondary_accessions(archive.accessions, date(last, 1, 5), primaries)
    return archive


def _write_checksum(path: Path) -> None:
    digest = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
    formats.write_lines(path.with_name(f"{path.name}.md5"), [f"{digest}  {path.name}"])
