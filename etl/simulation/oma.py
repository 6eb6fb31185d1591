"""The files of one OMA release. Group numbers and protein ids hold for that release only."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .chance import Chance
from .formats import NOTICE, oma_groups_header, oma_uniprot_header, write_lines, write_oma_species
from .genes import Family, Protein
from .species import Genome

FIRST_YEAR_OF_HOGS = 2015
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def write_oma(
    folder: Path, chance: Chance, genomes: list[Genome], families: list[Family], year: int
) -> None:
    """Write the December release before a year, with the accessions and taxa of its day."""
    genomes = [genome for genome in genomes if genome.born <= year]
    known = {
        family: [protein for protein in family.proteins if protein.genome.born <= year]
        for family in families
    }
    ids = {protein: protein.oma_id(year) for proteins in known.values() for protein in proteins}
    groups = [group for family in families for group in _groups(family, known[family], year)]
    chance.shuffle(groups)
    groups.sort(key=len, reverse=True)

    lines = oma_groups_header(f"Dec {year - 1}", len(groups), sum(map(len, groups)), len(genomes))
    for number, group in enumerate(groups, start=1):
        fingerprint = "".join(chance.choices(AMINO_ACIDS, k=7)) if number % 9 else "n/a"
        lines.append("\t".join([str(number), fingerprint, *(ids[member] for member in group)]))
    write_lines(folder / "oma-groups.txt.gz", lines)

    species = [(genome.code, genome.taxon(year - 1), genome.node.name) for genome in genomes]
    write_oma_species(folder, year - 1, species)
    write_lines(folder / "oma-uniprot.txt.gz", oma_uniprot_header() + sorted(_mapping(ids, year)))
    numbers = {member: number for number, group in enumerate(groups, start=1) for member in group}
    write_lines(folder / "oma-pairs.txt.gz", _pairs(known, ids, numbers))
    if year >= FIRST_YEAR_OF_HOGS:
        write_lines(folder / "oma-hogs.orthoXML.gz", _hogs(known, ids, genomes, year))


def _groups(family: Family, proteins: list[Protein], year: int) -> list[list[Protein]]:
    members = [protein for protein in proteins if protein.role == "member"]
    half = len(members) // 2
    groups = [members[:half], members[half:]] if year in family.apart else [members]
    return [group for group in groups if len(group) >= 2]


def _mapping(ids: dict[Protein, str], year: int) -> Iterator[str]:
    """Accessions, secondary ones and entry names. A few proteins match nothing in UniProt."""
    for protein, oma_id in ids.items():
        if protein.number % 40:
            yield f"{oma_id}\t{protein.first_accession}"
            if protein.renamed < year:
                yield f"{oma_id}\t{protein.later_accession}"
            if protein.genome.studied:
                yield f"{oma_id}\tSIM{protein.number}_{protein.genome.code}"


def _pairs(
    known: dict[Family, list[Protein]], ids: dict[Protein, str], numbers: dict[Protein, int]
) -> Iterator[str]:
    """Enough pairs to link each family's orthologs; all of them would be ten times as many."""
    yield f"# {NOTICE}"
    yield "# Format: Protein 1<tab>Protein 2<tab>Orthology type<tab>OMA group (if any)"
    for proteins in known.values():
        members = [protein for protein in proteins if protein.role == "member"]
        for one, other in pairwise(members):
            shared = numbers.get(one, "") if numbers.get(one) == numbers.get(other) else ""
            yield f"{ids[one]}\t{ids[other]}\t1:1\t{shared}"
        for protein in proteins:
            if protein.role == "ortholog" and members:
                pair = [ids[protein], ids[members[protein.number % len(members)]]]
                yield f"{min(pair)}\t{max(pair)}\t1:n\t"


def _hogs(
    known: dict[Family, list[Protein]], ids: dict[Protein, str], genomes: list[Genome], year: int
) -> Iterator[str]:
    keys = {protein: key for key, protein in enumerate(ids, start=1)}
    genes: dict[Genome, list[str]] = {genome: [] for genome in genomes}
    for protein, key in keys.items():
        genes[protein.genome].append(f'<gene id="{key}" protId="{ids[protein]}"/>')

    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f"<!-- {NOTICE} -->"
    yield (
        '<orthoXML xmlns="http://orthoXML.org/2011/" origin="OMA" '
        f'originVersion="Dec {year - 1}" version="0.3">'
    )
    for genome in genomes:
        yield f'<species name="{genome.node.name}" NCBITaxId="{genome.taxon(year - 1)}">'
        yield '<database name="simulated" version="1"><genes>'
        yield from genes[genome]
        yield "</genes></database></species>"
    yield "<groups>"
    for family, proteins in known.items():
        orthologs = [f'<geneRef id="{keys[each]}"/>' for each in proteins if each.role != "paralog"]
        paralogs = [f'<geneRef id="{keys[each]}"/>' for each in proteins if each.role == "paralog"]
        if len(orthologs) < 2:
            continue
        yield f'<orthologGroup id="HOG:{family.number:07}">'
        yield '<property name="TaxRange" value="cellular organisms"/>'
        if paralogs:
            yield from ("<paralogGroup>", "<orthologGroup>", *orthologs, "</orthologGroup>")
            yield from (*paralogs, "</paralogGroup>")
        else:
            yield from orthologs
        yield "</orthologGroup>"
    yield "</groups>"
    yield "</orthoXML>"
