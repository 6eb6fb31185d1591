"""Orthologs and paralogs from the nesting of hierarchical orthologous groups.

Two genes of a family are orthologs if they part at a speciation, and paralogs if at a duplication.
A set of genomes is one long integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...common.progress import progress
from ...warehouse.ingest.loading import Load
from .presence import Kinship, Presence
from .staging import ROWS_A_BATCH, joins_no_member

# Root, place of the parent in the family, is a duplication, genome and groups of a gene.
Node = tuple[int, int, bool, int | None, list[int] | None]


def mark_kin(load: Load, path: Path, presence: Presence) -> None:
    """Mark the genomes of the members' relatives. Families without a member count as filtered."""
    kept, unrelated = load.session.rows("groups/join_families")[0]
    if not kept:
        raise joins_no_member(load, f"the genes in {path}, by name and genome,")
    load.kept -= unrelated
    load.filtered += unrelated
    with progress("Finding orthologs and paralogs", kept) as advance:
        for _, nodes in groupby(_nodes(load), itemgetter(0)):
            family = list(nodes)
            everyone, orthologs = _relatives(family)
            for group, genomes in orthologs.items():
                presence.mark_set(Kinship.ORTHOLOG, group, genomes)
                presence.mark_set(Kinship.PARALOG, group, everyone)
            advance(sum(node[3] is not None for node in family))


def _nodes(load: Load) -> Iterator[Any]:
    result = load.session.run("groups/family_nodes")
    while rows := result.fetchmany(ROWS_A_BATCH):
        yield from rows


def _relatives(family: Sequence[Node]) -> tuple[int, dict[int, int]]:
    """The genomes of a whole family, and for each group in it those of its members' orthologs."""
    below = [0 if genome is None else 1 << genome for _, _, _, genome, _ in family]
    in_two_children = [0] * len(family)
    for place in range(len(family) - 1, 0, -1):
        parent = family[place][1]
        in_two_children[parent] |= below[parent] & below[place]
        below[parent] |= below[place]

    outside = [0] * len(family)  # The orthologs that all genes below a node have outside it.
    orthologs: dict[int, int] = defaultdict(int)
    for place in range(1, len(family)):
        _, parent, _, _, groups = family[place]
        outside[place] = outside[parent]
        if not family[parent][2]:
            outside[place] |= (below[parent] ^ below[place]) | in_two_children[parent]
        for group in groups or ():
            orthologs[group] |= outside[place]
    return below[0], orthologs
