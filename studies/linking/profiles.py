"""The profiles of a groups release, as bits, and the tree of its genomes."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from ...common.errors import InputError
from ...models.links.changes import blocks
from ...models.links.tree import GenomeTree, SpeciesTree, count_genomes, genome_tree
from ...queries import sql_text
from ...warehouse.history.lookup import require_groups
from ...warehouse.storage.session import Session

BYTES_PER_READ = 2**23


@dataclass(frozen=True)
class Profiles:
    """`packed` has a row for each group number, and a bit for each of the `genomes`."""

    packed: np.ndarray
    genomes: list[str]
    species: SpeciesTree

    @property
    def n_on_tree(self) -> int:
        return int(np.count_nonzero(self.species.nodes >= 0))

    def varies(self, rows: np.ndarray) -> np.ndarray:
        """Which of these groups some genomes have and others lack. At least one must."""
        counts = [count_genomes(self.packed[part]) for part in blocks(rows, 2**14)]
        varies = np.concatenate(counts) % len(self.genomes) > 0
        if not varies.any():
            raise InputError(
                "a group that is in every genome, or in none, is never gained or lost, and so has "
                "no partners. Ask about another."
            )
        return varies

    def tree(self) -> GenomeTree:
        with threadpool_limits(1):  # So that no rounding depends on the threads.
            return genome_tree(self.packed, len(self.genomes), self.species)

    def tree_in_words(self) -> str:
        n_lacking = len(self.genomes) - self.n_on_tree
        if not self.n_on_tree:
            return "a tree derived from the profiles"
        placed = f", with {n_lacking:,} more genomes placed by their profiles" if n_lacking else ""
        return f"the loaded species tree{placed}"


def count_groups_and_genomes(session: Session) -> tuple[int, int]:
    require_groups(session)
    return session.value("links/n_groups"), len(session.rows("links/genomes"))


def read_profiles(session: Session) -> Profiles:
    n_groups, n_genomes = count_groups_and_genomes(session)
    packed = np.zeros((n_groups, width := -(-n_genomes // 8)), np.uint8)
    query, step = sql_text("links/profiles").format(last_bit=8 * width - 1), BYTES_PER_READ // width
    for start in range(0, n_groups, step):
        if found := session.execute(query, start=start, stop=start + step).fetchall():
            rows, bits = zip(*found, strict=True)
            packed[list(rows)] = np.frombuffer(b"".join(bits), np.uint8).reshape(-1, width)
    names, nodes = zip(*session.rows("links/genomes"), strict=True)
    parents = np.array(session.rows("links/tree"), int).ravel()
    return Profiles(packed, list(names), SpeciesTree(parents, np.array(nodes)))
