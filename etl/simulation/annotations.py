"""What is known of the proteins' functions in each year, as the rows of a GAF."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from .chance import NEVER, Chance
from .formats import DEFAULT_RELATIONS, gaf_header, gaf_version
from .genes import Family, Protein
from .ontology import MODULE_DEPTH, Term

UNKNOWN_FAMILIES = 0.12  # never annotated, so left to predict
FAMOUS_FAMILIES = 0.3  # found by several pipelines, so their proteins have many annotations
EXPERIMENTS = ["IDA", "IDA", "IMP", "IMP", "IPI", "IGI", "IEP", "EXP"]

# Each pipeline's GO_REF in the three eras, then its legacy reference, with/from and assigner.
PIPELINES = {
    "interpro": ((2, 2, 2), "GOA:interpro|", "InterPro:IPR9{:05}", "InterPro"),
    "enzyme": ((3, 3, 3), "GOA:spec|", "EC:9.9.9.{}", "UniProt"),
    "keyword": ((4, 38, 43), "GOA:spkw|", "UniProtKB-KW:KW-{:04}", "UniProt"),
    "location": ((23, 40, 44), "GOA:spsl|", "UniProtKB-SubCell:SL-{:04}", "UniProt"),
    "rule": ((20, 20, 104), "GOA:hamap|", "UniRule:UR9{:08}", "UniProt"),
}
TRUSTED = {
    "P": ["interpro", "keyword"],
    "F": ["interpro", "enzyme", "keyword"],
    "C": ["interpro", "location"],
}


class Claim(NamedTuple):
    """That a protein has a term, over some years, for one reason."""

    protein: Protein
    family: int
    term: Term
    since: int
    until: int
    basis: str  # a pipeline or an evidence code
    negated: bool = False


def make_claims(chance: Chance, families: list[Family], terms: list[Term]) -> list[Claim]:
    mistakes = [term for term in terms if term.depth == MODULE_DEPTH]
    claims: list[Claim] = []
    for family in families:
        if chance.happens(UNKNOWN_FAMILIES):
            continue
        famous = chance.happens(FAMOUS_FAMILIES)
        for term in family.functions:
            if famous or chance.happens(0.75):
                since = chance.birth(0.3)
                pipeline = chance.choice(TRUSTED[term.aspect])
                until = chance.change(0.04, after=since)
                claims += _predictions(chance, family, term, since, until, pipeline)
            if famous:
                pipeline = chance.choice(["rule", *TRUSTED[term.aspect]])
                broader = term.parent or term
                claims += _predictions(chance, family, broader, chance.birth(0.3), NEVER, pipeline)
            claims += _experiments(chance, family, term)
        if chance.happens(0.12):
            since = chance.birth(0.5)
            until = chance.change(0.7, after=since)
            claims += _predictions(chance, family, chance.choice(mistakes), since, until, "keyword")
    return claims


def _predictions(
    chance: Chance, family: Family, term: Term, since: int, until: int, pipeline: str
) -> Iterator[Claim]:
    """A pipeline's rule reaches most of a family at once."""
    reach = chance.triangular(0.5, 1, 1)
    for protein in family.proteins:
        if protein.role != "paralog" and chance.random() < reach:
            born = max(since, protein.genome.born)
            yield Claim(protein, family.number, term, born, until, pipeline)


def _experiments(chance: Chance, family: Family, term: Term) -> Iterator[Claim]:
    """Curated rows. Some start as a weaker code, and a few say what a protein does not do."""
    for protein in family.proteins:
        if chance.happens(0.4 if protein.genome.studied else 0.01):
            since = max(chance.birth(0.25), protein.genome.born)
            confirmed = chance.change(0.2, after=since)
            if confirmed != NEVER:
                weaker = chance.choice(["ISS", "TAS", "NAS"])
                withdrawn = confirmed if family.number % 2 else NEVER
                yield Claim(protein, family.number, term, since, withdrawn, weaker)
                since = confirmed
            until, code = chance.change(0.05, after=since), chance.choice(EXPERIMENTS)
            yield Claim(protein, family.number, term, since, until, code, chance.happens(0.03))


def gaf_lines(claims: list[Claim], day: date) -> list[str]:
    """One release, in the format and with the references of its era."""
    year, version = day.year, gaf_version(day.year)
    database = "UniProt" if year <= 2007 else "UniProtKB"
    end = "" if version == "1.0" else "\t\t"
    recomputed = f"{day - timedelta(days=3):%Y%m%d}"
    pipelines = {name: _pipeline(name, year) for name in PIPELINES}
    rows = set()
    for protein, family, term, since, until, basis, negated in claims:
        if not since <= year < until or not (cited := term.cited(year)):
            continue
        if basis in pipelines:
            reason, assigner = pipelines[basis]
            reason, dated = reason.format(family), recomputed
        else:
            reason = f"PMID:{99_000_000 + family}\t{basis}\t"
            dated, assigner = f"{since - 1}{family % 12 + 1:02}15", "UniProt"
        qualifier = DEFAULT_RELATIONS[term.aspect] if version == "2.2" else ""
        if negated:
            qualifier = f"NOT|{qualifier}".rstrip("|")
        genome = protein.genome
        locus = f"{genome.code}_{protein.number:04}"
        symbol = f"sim{family}" if genome.studied or year >= genome.updated else locus
        about = f"Simulated protein of family {family}\t{locus}"
        source = f"taxon:{genome.taxon(year)}\t{dated}\t{assigner}{end}"
        fact = f"{qualifier}\t{cited}\t{reason}\t{term.aspect}"
        rows.add(
            f"{database}\t{protein.accession(year)}\t{symbol}\t{fact}\t{about}\tprotein\t{source}"
        )
        if year >= 2017 and basis == "IPI" and family % 10 == 0:
            name = f"simulated complex {family}"
            rows.add(
                f"ComplexPortal\tCPX-9{family:05}\t{name}\t{fact}\t{name}\t\tprotein_complex\t{source}"
            )
    return gaf_header(day) + sorted(rows)


def _pipeline(name: str, year: int) -> tuple[str, str]:
    """A template for reference, evidence and with/from; and the assigner."""
    references, legacy, with_from, assigner = PIPELINES[name]
    era = 0 if year <= 2011 else 1 if year <= 2020 else 2
    reference = f"{legacy * (year <= 2009)}GO_REF:{references[era]:07}"
    if era == 0:
        with_from = with_from.replace("UniProtKB-KW", "SP_KW").replace("UniProtKB-SubCell", "SP_SL")
    if name == "rule" and era < 2:
        with_from = "HAMAP:MF_9{:04}"
    return f"{reference}\tIEA\t{with_from}", assigner
