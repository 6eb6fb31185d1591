"""Species trees: read from Newick, as arrays."""

import io
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..common.errors import InputError
from .files import open_text

_QUOTED_LABEL = re.compile(r"""'[^']*'|\[[^]]*\]|"([^"]*)\"""")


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
        return bool(re.match(r"\s*(\[[^]]*\]\s*)*\(", text.read(4096)))


def read_tree(path: Path) -> Tree:
    """The one tree of a Newick file."""
    parents, lengths, labels = [], [], []
    waiting = [(_parse(path), -1)]
    while waiting:
        node, parent = waiting.pop()
        waiting += [(child, len(labels)) for child in reversed(node.clades)]
        parents.append(parent)
        lengths.append(node.branch_length)
        labels.append("" if node.clades else node.name or "")
    if not np.isfinite([length or 0 for length in lengths[1:]]).all():
        raise InputError(f"{path} has a branch whose length is not a finite number.")
    return Tree(np.array(parents, np.int32), np.array(lengths, float), labels)


def _parse(path: Path) -> Any:
    from Bio.Phylo import NewickIO

    with open_text(path, quiet=True) as file:
        text = _QUOTED_LABEL.sub(_in_single_quotes, file.read())
    try:
        trees = list(NewickIO.parse(io.StringIO(text)))
    except (NewickIO.NewickError, ValueError) as error:
        raise InputError(f"{path} is truncated, or is not a Newick tree: {error}") from None
    if len(trees) != 1:
        raise InputError(f"{path} holds {len(trees)} trees. Keep one.")
    return trees[0].root


def _in_single_quotes(label: re.Match[str]) -> str:
    """OMA writes labels in double quotes, which Newick does not know."""
    return label[0] if label[1] is None else "'" + label[1].replace("'", "''") + "'"
