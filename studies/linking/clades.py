"""Collapse the tree of the genomes into a few named clades, which show where groups are."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from ...common.dates import When
from ...models.links.tree import GenomeTree, presence
from ...warehouse import Pin, Warehouse
from ...warehouse.history.lookup import find_groups, group_names
from .profiles import read_profiles

SHARE_IN_TAXON = 0.8  # A clade is named for the smallest taxon that holds this much of it.
_GENUS = re.compile(r"(?:Candidatus[ _])?([A-Z][a-z]{2,})[ _]")


@dataclass(frozen=True)
class Clades:
    """`nodes` are in the tree's order. `present` counts genomes, by clades × `groups`."""

    tree: GenomeTree
    nodes: list[int]
    labels: list[str]
    groups: list[tuple[str, str | None]]
    present: np.ndarray
    tree_in_words: str
    is_simulated: bool

    @property
    def sizes(self) -> np.ndarray:
        return self.tree.size[self.nodes]


def read_clades(warehouse: Warehouse, groups: Sequence[str], most: int, pin: Pin) -> Clades:
    with warehouse.read(pin) as session:
        profiles = read_profiles(session)
        rows = list(dict.fromkeys(find_groups(session, groups)))
        names = group_names(session, rows)
        taxa = session.rows("links/lineages")
        is_simulated = session.releases_in_force()["groups"]["simulated"]
    tree = profiles.tree()
    ordered = presence(profiles.packed[rows], tree.order)
    nodes = _collapse(tree, ordered, most)
    starts = tree.start[nodes][1:]
    return Clades(
        tree,
        nodes,
        _labels(np.split(tree.order, starts), profiles.genomes, taxa),
        [names[row] for row in rows],
        np.array([part.sum(axis=0, dtype=int) for part in np.split(ordered, starts)]),
        profiles.tree_in_words(),
        is_simulated,
    )


def clade_presence(
    warehouse: Warehouse,
    groups: Sequence[str],
    *,
    most: int = 24,
    as_of: When | None = None,
    groups_as_of: When | None = None,
    profile: str | None = None,
) -> pd.DataFrame:
    """How many genomes of each clade have each group. Clades come in the order of the tree.

    Args:
        warehouse: A warehouse that holds groups. It needs no tree and no taxonomy.
        groups: Group ids, names or members.
        most: The number of clades to collapse the tree into.
        as_of, groups_as_of, profile: As in `Pin`.

    Returns:
        `group_id`, `group_name`, `clade`, `genomes` and `present`.
    """
    pin = Pin(as_of, groups_as_of=groups_as_of, profile=profile)
    clades = read_clades(warehouse, groups, most, pin)
    rows = pd.DataFrame(clades.groups, columns=["group_id", "group_name"], dtype="str")
    columns = pd.DataFrame({"clade": clades.labels, "genomes": clades.sizes})
    return rows.merge(columns, how="cross").assign(present=clades.present.T.ravel())


def _collapse(tree: GenomeTree, ordered: np.ndarray, most: int) -> list[int]:
    """Open the clade that hides the most, again and again: a large one with mixed profiles."""

    def entry(node: int) -> tuple[float, int]:
        size = tree.size[node]
        shares = ordered[tree.start[node] :][:size].mean(axis=0)
        return -(size - 1) * (np.mean(shares * (1 - shares)) + 0.01), node

    closed = [entry(len(tree.size) - 1)]
    while len(closed) < min(most, tree.n_genomes):
        _, node = heapq.heappop(closed)
        for child in tree.joins[node - tree.n_genomes].tolist():
            heapq.heappush(closed, entry(child))
    return sorted((node for _, node in closed), key=tree.start.__getitem__)


def _labels(
    clades: list[np.ndarray], genomes: list[str], taxa: list[tuple[str, list[int]]]
) -> list[str]:
    """A distinct name for each clade, from its taxon, its commonest genera or its first genome."""
    taxa_of: list[list[int]] = [[] for _ in genomes]
    for place, (_, members) in enumerate(taxa):
        for genome in members:
            taxa_of[genome].append(place)

    def label(clade: np.ndarray) -> str:
        genera = Counter(found[1] for at in clade if (found := _GENUS.match(genomes[at])))
        commonest = [genus for genus, _ in genera.most_common(2)]
        held = Counter(place for genome in clade for place in taxa_of[genome])
        if fitting := [at for at, count in held.items() if count >= SHARE_IN_TAXON * len(clade)]:
            name, members = taxa[min(fitting)]
            is_part = 2 * len(clade) < len(members) and commonest and commonest[0] not in name
            return f"{name}: {commonest[0]}{', …' * (len(genera) > 1)}" if is_part else name
        return ", ".join(commonest + ["…"] * (len(genera) > 2))

    labels = [label(clade) if len(clade) > 1 else "" for clade in clades]
    uses = Counter(labels)
    for at, clade in enumerate(clades):
        if not labels[at] or uses[labels[at]] > 1:
            labels[at] = genomes[clade.min()].replace("_", " ") + ", …" * (len(clade) > 1)
        while labels[at] in labels[:at]:  # Genomes may share a name.
            labels[at] += "′"
    return labels
