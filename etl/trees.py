"""Species trees: read from Newick, as arrays."""

import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from dendropy import TreeList
lazy from dendropy.utility.error import DataParseError

from ..common.errors import InputError, listing
from .files import open_text
from .tables import plain

# A comment, or a label in single or in double quotes.
_QUOTED = re.compile(r"""\[[^]]*\]?|(?<![^(),\s\]])(?:'(?:[^']|'')*+'?|"([^"]*)")""")
# What the parser would take for one length, or for a length and a tip.
_MISREAD = re.compile(r":[^:,();]*+:|:\s*\d++,\d++\s*[,)]")


class Tree(NamedTuple):
    """Nodes in preorder. The root's parent is -1, an absent length NaN; only tips have labels."""

    parents: NDArray[np.int32]
    lengths: NDArray[np.float64]
    labels: list[str]

    def between(self, tips: NDArray[np.intp]) -> NDArray[np.float64]:
        """Path lengths between tips in preorder, where those below a node are one run."""
        has_lengths = np.nan_to_num(self.lengths[1:]).any()
        # Neighbour joining can give slightly negative lengths.
        depths = np.fmax(self.lengths, 0) if has_lengths else np.ones(len(self.labels))
        depths[0] = 0
        for node in range(1, len(depths)):
            depths[node] += depths[self.parents[node]]
        meeting = np.diag(depths[tips])
        counts = np.bincount(tips, minlength=len(depths))
        starts = np.searchsorted(tips, np.arange(len(depths)))
        for node in range(len(depths) - 1, 0, -1):
            parent = self.parents[node]
            end = starts[node] + counts[node]
            own, siblings = slice(starts[node], end), slice(end, end + counts[parent])
            meeting[own, siblings] = meeting[siblings, own] = depths[parent]
            counts[parent] += counts[node]
        return depths[tips, None] + depths[tips] - 2 * meeting


def is_tree(path: Path) -> bool:
    with open_text(path, quiet=True) as text:
        return bool(re.match(r"\s*(\[[^]]*\]\s*)*\(|\s*#NEXUS", text.read(4096), re.IGNORECASE))


def read_tree(path: Path) -> Tree:
    """The one tree of a Newick or NEXUS file."""
    parents, lengths, labels = [], [], []
    waiting = [(_parse(path), -1)]
    while waiting:
        node, parent = waiting.pop()
        waiting += [(child, len(labels)) for child in reversed(node.child_nodes())]
        parents.append(parent)
        lengths.append(node.edge.length)
        labels.append(((node.taxon or node).label or "") if node.is_leaf() else "")
    if not np.isfinite([length or 0 for length in lengths[1:]]).all():
        raise InputError(f"{path} has a branch whose length is not a finite number.")
    return Tree(np.array(parents, np.int32), np.array(lengths, float), labels)


def match_labels(
    labels: Sequence[str],
    genomes: Sequence[str],
    aliases: Mapping[str, Sequence[object]],
    path: Path | str = "the tree",
) -> dict[int, int]:
    """For the position of each genome that has a label, the position of that label.

    A genome is looked for under its own name, then under its `aliases`: spelt the same, else much
    alike. A label that stands twice is nobody's. If none joins, the error names `path`.
    """
    exact, alike = defaultdict(list), defaultdict(list)
    for place, label in enumerate(labels):
        if label:
            exact[label].append(place)
            alike[plain(label)].append(place)
    places = {}
    for number, genome in enumerate(genomes):
        names = [str(name) for name in (genome, *aliases.get(genome, ())) if name]
        options = [exact[name] for name in names]
        options += [alike[plain(name)] for name in names if plain(name)]
        if unique := [found[0] for found in options if len(found) == 1]:
            places[number] = unique[0]
    if not places:
        raise InputError(
            f"the names in {path} join nothing: it has {listing(filter(None, labels), 3)}, "
            f"and the genomes are {listing(genomes, 3)}. Use the genomes' codes, names or taxon "
            "ids, or give a `tree_tip` column in the genomes table."
        )
    return places


def _parse(path: Path) -> Any:
    with open_text(path, quiet=True) as file:
        text = _QUOTED.sub(_in_single_quotes, file.read())
    if found := _MISREAD.search(_QUOTED.sub("", text)):
        raise InputError(
            f"{path} is not Newick: {found[0][:40]!r} has two lengths, or a decimal comma."
        )
    is_nexus = text.lstrip()[:6].upper() == "#NEXUS"
    # The parser calls itself at each level. That takes no room on the C stack.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + text.count("(") + text.count("["))
    try:
        trees = TreeList.get(
            data=text,
            schema="nexus" if is_nexus else "newick",
            preserve_underscores=True,
            suppress_leaf_node_taxa=not is_nexus,
            terminating_semicolon_required=False,
            extract_comment_metadata=False,
        )
    except DataParseError as error:
        raise InputError(
            f"{path} line {error.line_num}, column {error.col_num} is truncated or is not Newick: "
            f"{str(error.message)[:200].rstrip('.')}. Put names with spaces or any of "
            ",:;=() in single quotes."
        ) from None
    finally:
        sys.setrecursionlimit(limit)
    if len(trees) != 1:
        raise InputError(f"{path} holds {len(trees)} trees. Keep one.")
    return trees[0].seed_node


def _in_single_quotes(label: re.Match[str]) -> str:
    """OMA writes labels in double quotes, which Newick does not know."""
    return label[0] if label[1] is None else "'" + label[1].replace("'", "''") + "'"
