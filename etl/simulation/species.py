"""The species tree, the genomes at its tips, and their taxonomy in each year."""

from dataclasses import dataclass
from itertools import count

from .chance import NEVER, Chance
from .formats import TOP_OF_TAXONOMY, Node

# Species in each phylum at size 1, by the phylum's domain.
PHYLA = [(2, 46), (2, 30), (2, 22), (2, 16), (2, 12), (2157, 6), (2759, 4)]
STRAINS = 32
RANKS = ["phylum", "class", "order", "family", "genus", "species"]
FIRST_TAXON = 9_000_001  # far above the ids that NCBI has given out
RETIRED_TAXA = 500_000  # an id that is later merged lies this far above its successor


@dataclass(frozen=True, eq=False)
class Genome:
    code: str
    node: Node
    species: int
    born: int
    updated: int  # the year in which OMA renumbers its proteins
    merged: int  # the year in which NCBI retires its first taxon id
    studied: bool  # a model organism, which draws most experiments

    def taxon(self, year: int) -> int:
        retiring = year < self.merged < NEVER
        return self.node.taxon + RETIRED_TAXA * retiring


@dataclass(frozen=True)
class Tree:
    clades: list[Node]  # from phyla down to species, parents first
    genomes: list[Genome]

    def taxonomy(self, year: int) -> tuple[list[Node], dict[int, int]]:
        """The nodes, and the merged ids with their successors."""
        known = [genome for genome in self.genomes if genome.born <= year]
        tips = [genome.node._replace(taxon=genome.taxon(year)) for genome in known]
        merged = {
            genome.node.taxon + RETIRED_TAXA: genome.node.taxon
            for genome in known
            if genome.merged <= year
        }
        return TOP_OF_TAXONOMY + self.clades + tips, merged


def grow_tree(chance: Chance, size: float) -> Tree:
    """A tree whose number of genomes grows with the square root of the size."""
    taxa = count(FIRST_TAXON)
    clades: list[Node] = []

    def branch(parent: int, depth: int, n_species: int) -> None:
        taxon, rank = next(taxa), RANKS[depth]
        clades.append(Node(taxon, parent, rank, f"Simulated {rank} {taxon - FIRST_TAXON + 1}"))
        if rank != "species":
            children = n_species if rank == "genus" else min(n_species, chance.randint(2, 3))
            for child in range(children):
                branch(taxon, depth + 1, len(range(child, n_species, children)))

    for domain, n_species in PHYLA:
        branch(domain, 0, max(round(n_species * size**0.5), 1))

    species = [node for node in clades if node.rank == "species"]
    sequenced = [(node, 1) for node in species]
    sequenced += [(species[0], strain) for strain in range(2, round(STRAINS * size**0.5) + 2)]
    genomes = []
    for number, (node, strain) in enumerate(sequenced):
        studied = strain == 1 and number % 16 == 0
        born = chance.birth(1 if studied else 0.27 if strain == 1 else 0.1)
        genomes.append(
            Genome(
                code=f"S{number + 1:04}",
                node=Node(next(taxa), node.taxon, "strain", f"{node.name} strain {strain}"),
                species=node.taxon,
                born=born,
                updated=chance.change(0.3, after=born),
                merged=chance.change(1 if number == 16 else 0.04, after=born),
                studied=studied,
            )
        )
    return Tree(clades, genomes)
