"""The tree of the genomes, drawn beside the profiles of some groups."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, QuadMesh
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...common.dates import When
from ...common.errors import listing
from ...warehouse import Pin, Warehouse
from ...warehouse.history.lookup import group_names
from ..style import INK, MUTED, PALETTE, label_simulated, plain
from .clades import Clades, read_clades
from .partners import Links

MOST_CLADES, MOST_ASKED, MOST_PARTNERS = 66, 12, 40
LONGEST_LABEL = 48
INCHES_PER_CELL = 0.15


def plot_profiles(
    warehouse: Warehouse,
    groups: Sequence[str],
    *,
    marked: int = 1,
    title: str | None = None,
    as_of: When | None = None,
    groups_as_of: When | None = None,
    profile: str | None = None,
) -> Figure:
    """The tree beside the groups' profiles, with clades collapsed where they hide the least.

    Args:
        warehouse: A warehouse that holds groups. It needs no tree and no taxonomy.
        groups: Group ids, names or members, in the order of the columns.
        marked: How many of the first groups to set apart in colour, such as a query's.
        title: The heading.
        as_of, groups_as_of, profile: As in `Pin`.
    """
    pin = Pin(as_of, groups_as_of=groups_as_of, profile=profile)
    clades = read_clades(warehouse, groups, MOST_CLADES, pin)
    n_clades, n_groups = clades.present.shape
    widths = 1.5, max(1.4 * INCHES_PER_CELL * n_groups, 1.5)
    size = sum(widths) + 3.4, INCHES_PER_CELL * n_clades + 2.6
    figure = Figure(figsize=size, layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=widths)
    _draw_tree(left, clades)
    _draw_profiles(right, clades, marked)
    about = f"{clades.tree.n_genomes:,} genomes on {clades.tree_in_words}"
    figure.suptitle(plain(f"{title}\n{about}" if title else about), color=INK, fontsize=10)
    return label_simulated(figure) if clades.is_simulated else figure


def plot_links(warehouse: Warehouse, found: Links, pin: Pin) -> Figure:
    """A query's groups and their partners. Of a large query, those with the best partners."""
    pairs = np.load(found.files[0])[:MOST_PARTNERS]
    asked = list(dict.fromkeys([*pairs["group"].tolist(), *found.asked.tolist()]))[:MOST_ASKED]
    rows = asked + pairs["partner"].tolist()
    with warehouse.read(pin) as session:
        names = group_names(session, rows)
    query = listing((names[row][1] or names[row][0] for row in asked), 3)
    if len(found.asked) > len(asked):
        query = f"{len(found.asked):,} groups, of which {len(asked)} are shown"
    return plot_profiles(
        warehouse,
        [names[row][0] for row in rows],
        marked=len(asked),
        title=f"The groups that evolve with {query}",
        groups_as_of=found.release,
        profile=pin.profile,
    )


def _draw_tree(panel: Axes, clades: Clades) -> None:
    """A cladogram. A collapsed clade is a wedge, as long as the logarithm of its size."""
    tree, lines = clades.tree, []
    places = {node: (0.0, float(row)) for row, node in enumerate(clades.nodes)}
    for node, children in enumerate(tree.joins.tolist(), tree.n_genomes):
        if children[0] in places:
            (x0, y0), (x1, y1) = (places[child] for child in children)
            places[node] = (x := min(x0, x1) - 1), (y0 + y1) / 2
            lines.append([(x0, y0), (x, y0), (x, y1), (x1, y1)])
    panel.add_collection(LineCollection(lines, color=MUTED, linewidth=0.7))
    depth = -places[len(tree.size) - 1][0]
    lengths = np.log(clades.sizes) / np.log(max(clades.sizes.max(), 2)) * depth / 5
    for row, length in enumerate(lengths):
        panel.fill([0, length, length], [row, row - 0.4, row + 0.4], color=MUTED, linewidth=0)
    panel.set_xlim(-1.02 * depth, lengths.max() + depth / 100)
    panel.axis("off")


def _draw_profiles(panel: Axes, clades: Clades, marked: int) -> None:
    shares = clades.present / clades.sizes[:, None]
    rows, columns = map(np.arange, shares.shape)

    def draw(shown: np.ndarray, colour: str) -> QuadMesh:
        shades = LinearSegmentedColormap.from_list("", ["#F3F5F7", colour])
        cells = np.where(shown, shares, np.nan)
        edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        # The root keeps a few genomes in a large clade from looking like none.
        norm = PowerNorm(0.7, 0, 1)
        return panel.pcolormesh(*edges, cells, cmap=shades, norm=norm, edgecolor="w", linewidth=0.5)

    draw(columns < marked, PALETTE[1])
    mesh = draw(columns >= marked, PALETTE[0])
    names = [f"{name}  {id}" if name else id for id, name in clades.groups]
    panel.set_xticks(columns, map(_shortened, names), rotation=90, fontsize=8)
    for label in panel.get_xticklabels()[:marked]:
        label.set_fontweight("bold")
    labels = [
        _shortened(label) + f"  ({size:,})" * bool(size > 1)
        for label, size in zip(clades.labels, clades.sizes, strict=True)
    ]
    panel.set_yticks(rows, labels, fontsize=7.5)
    panel.set_ylim(len(rows) - 0.5, -0.5)
    panel.tick_params(length=0, labelcolor=INK, labeltop=True, labelbottom=False, labelright=True)
    panel.spines[:].set_visible(False)
    key = panel.figure.colorbar(
        mesh,
        location="bottom",
        fraction=0.02,
        pad=0.01,
        format=PercentFormatter(1),
        ticks=[0, 0.5, 1],
    )
    key.set_label("Share of the clade's genomes that have the group", fontsize=8, color=INK)
    key.ax.tick_params(labelsize=8, labelcolor=INK)


def _shortened(text: str) -> str:
    return plain(text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…")
