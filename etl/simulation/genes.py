"""Gene families, gained and lost in modules along the species tree.

The families of a module share their functions and, but for noise, their genomes. That is the
signal which phylogenetic profiling looks for.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, cycle
from string import ascii_uppercase, digits

from .chance import NEVER, Chance
from .ontology import ASPECTS, MODULE_DEPTH, Term
from .species import Genome, Tree

FAMILIES = 2000
FAMILIES_A_MODULE = 16
GAIN, LOSS = 0.04, 0.13  # of a module, on each branch of the tree
DROPOUT, TRANSFER = 0.3, 0.025  # of one family, in each species
STRAYS = 0.2  # families that evolve apart from the others of their function
FIRST_YEAR_OF_LONG_ACCESSIONS = 2015


@dataclass(frozen=True, eq=False)
class Protein:
    genome: Genome
    number: int
    role: str  # a member of its family's group, or only an ortholog or paralog of the members
    first_accession: str
    later_accession: str
    renamed: int  # the year in which its first accession becomes secondary

    def accession(self, year: int) -> str:
        return self.later_accession if year >= self.renamed else self.first_accession

    def oma_id(self, year: int) -> str:
        return f"{self.genome.code}{self.number + 3 * (year >= self.genome.updated):05}"


@dataclass(frozen=True, eq=False)
class Family:
    number: int
    functions: list[Term]
    proteins: list[Protein]
    apart: range  # the years in which OMA makes two groups of it


def evolve_families(chance: Chance, tree: Tree, terms: list[Term], size: float) -> list[Family]:
    choices = {
        aspect: [term for term in terms if term.aspect == aspect and term.depth == MODULE_DEPTH]
        for aspect in ASPECTS
    }
    turns = [cycle(chance.sample(each, len(each))) for each in choices.values()]
    accessions = _accessions()
    genes = Counter[Genome]()

    def protein(genome: Genome) -> Protein:
        genes[genome] += 1
        role = chance.choices(("member", "ortholog", "paralog"), cum_weights=(84, 94, 100))[0]
        tail = "SIM0" * (genome.born >= FIRST_YEAR_OF_LONG_ACCESSIONS)
        first, renamed = next(accessions) + tail, chance.change(0.02, after=genome.born)
        later = first if renamed == NEVER else next(accessions) + tail
        return Protein(genome, genes[genome], role, first, later, renamed)

    families: list[Family] = []
    for _ in range(max(round(FAMILIES * size / FAMILIES_A_MODULE), 1)):
        module, functions = _spread(chance, tree), [next(turn) for turn in turns]
        for _ in range(FAMILIES_A_MODULE):
            species = _spread(chance, tree) if chance.happens(STRAYS) else module
            own = [
                term if chance.happens(0.85) else chance.choice(choices[term.aspect])
                for term in functions
            ]
            own = [chance.choice(term.children) if chance.happens(0.4) else term for term in own]
            proteins = [protein(genome) for genome in _carriers(chance, tree, species)]
            families.append(Family(len(families) + 1, own, proteins, _years_apart(chance)))
    return families


def _spread(chance: Chance, tree: Tree) -> set[int]:
    """The clades that hold something gained and lost from the root down; never only a few."""
    species = {genome.species for genome in tree.genomes}
    while True:
        holders: set[int] = set()
        for clade in tree.clades:
            if chance.happens(1 - LOSS if clade.parent in holders else GAIN):
                holders.add(clade.taxon)
        if 0.06 * len(species) <= len(holders & species) <= 0.3 * len(species):
            return holders


def _carriers(chance: Chance, tree: Tree, holders: set[int]) -> Iterator[Genome]:
    """The genomes with one family of a module. Strains nearly all follow their species."""
    has: dict[int, bool] = {}
    for genome in tree.genomes:
        if genome.species not in has:
            has[genome.species] = chance.happens(
                1 - DROPOUT if genome.species in holders else TRANSFER
            )
        if has[genome.species] and chance.happens(0.95):
            yield genome


def _years_apart(chance: Chance) -> range:
    """Most families stay one group; some are split one year, and some start split and merge."""
    year = chance.change(0.06)
    return range(year, NEVER) if year == NEVER or chance.happens(0.5) else range(year)


def _accessions() -> Iterator[str]:
    """Accessions of UniProt's pattern, from the end of the alphabet."""
    symbols = digits + ascii_uppercase
    for number in count():
        number, last = divmod(number, 10)
        number, fifth = divmod(number, 36)
        number, fourth = divmod(number, 36)
        number, third = divmod(number, 26)
        first, second = divmod(number, 10)
        middle = ascii_uppercase[third] + symbols[fourth] + symbols[fifth]
        yield f"{ascii_uppercase[-1 - first]}{second}{middle}{last}"
