"""One look for every chart, in the report and saved for a paper."""

import io
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..common.errors import InputError
from ..warehouse.exports.tables import replacing

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#B8A900"]
INK, MUTED, GRID, ALERT = "#1F2933", "#7B8794", "#E4E7EB", "#B42318"
CHART_FORMATS = ("svg", "png", "pdf")


def new_figure(
    columns: int = 1,
    rows: int = 1,
    *,
    width: float = 9,
    height: float = 3.4,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """A figure, sized in inches, and its panels in reading order."""
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, sharex=sharex, sharey=sharey).flat)
    for panel in panels:
        panel.set_prop_cycle(color=PALETTE)
        panel.spines[["top", "right"]].set_visible(False)
        panel.spines[["left", "bottom"]].set_color(MUTED)
        panel.tick_params(color=MUTED, labelcolor=INK, labelsize=9)
        panel.grid(axis="y", color=GRID)
        panel.set_axisbelow(True)
    return figure, panels


def plain(text: object) -> str:
    """Text from the data, which matplotlib must not read as mathematics."""
    return str(text).replace("$", r"\$")


def label_simulated(figure: Figure) -> Figure:
    """Say so inside the chart, since a saved chart travels alone. Doing it twice is harmless."""
    figure.supxlabel("Simulated data", x=0.995, ha="right", color=ALERT, fontsize=9)
    return figure


def svg_text(figure: Figure, name: str = "chart") -> str:
    """An `<svg>` element. `name` keeps its clipping ids apart from others' on the same page."""
    text = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return "<svg" + text.getvalue().partition("<svg")[2]


def save_figure(figure: Figure, path: Path) -> None:
    """Write a chart in the format that the file's name ends with. Its text stays editable."""
    format = path.suffix.lower()[1:]
    if format not in CHART_FORMATS:
        raise InputError(f"{path}: a chart is saved as .svg, .png or .pdf.")
    with replacing(path) as draft, rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        figure.savefig(draft, format=format, dpi=300)
