"""Each stored study's figure, drawn from its relations in the manner of the paper."""

import re
from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator, PercentFormatter

from ...warehouse import Session
from ..style import INK, MUTED, PALETTE, label_simulated, new_figure, plain

_TERM_SETS = {
    "snapshot": "the snapshot's terms",
    "frequent": "frequent terms",
    "always": "terms trainable throughout",
    "latest": "terms trainable in the last year",
    "prokaryotic": "prokaryotic terms",
    "listed": "listed terms",
}
_DESIGNS = {"dated": "genomes by date", "releases": "each year's release"}
_LINES: dict[str, Any] = {"random": "-", "diverse": "--"}
_MEAN = "Mean AUPRC"
_INTERVALS = "Bands or bars are 95% intervals over repeats."

_Study = Callable[[str], pd.DataFrame]  # reads one study's `summary` or `term_means`


def study_figures(session: Session) -> list[tuple[str, str, Figure]]:
    """A slug, a caption and a figure for each stored study."""
    figures = []
    for name, kind, snapshot, trees, simulated in session.rows("studies/list"):
        draw, legend = _KINDS[kind]
        figure = draw(lambda part, name=name: session.frame(f"studies/{part}", study=name))
        if simulated:
            label_simulated(figure)
        caption = [
            f"{'Simulated data. ' if simulated else ''}Study {name}"
            f"{f', on snapshot {snapshot}' if snapshot else ''}, with {trees:,} trees a forest.",
            legend,
            *session.frame("studies/findings", study=name)["sentence"],
        ]
        figures.append((slug_of(name), " ".join(caption), figure))
    return figures


def slug_of(name: str) -> str:
    """A name that is safe for a file or an HTML id."""
    return "study-" + re.sub(r"\W+", "-", name).strip("-")


def _where(frame: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for column, value in values.items():
        frame = frame.loc[frame[column] == value]
    return frame


def _first_set(summary: pd.DataFrame) -> pd.DataFrame:
    return _where(summary, term_set=summary["term_set"].iloc[0])


def _title(panel: Axes, rows: pd.DataFrame) -> None:
    name = _TERM_SETS[rows["term_set"].iloc[0]]
    panel.set_title(f"{name.capitalize()} ({rows['n_terms'].iloc[0]:,})", fontsize=10, loc="left")


def _line(panel: Axes, rows: pd.DataFrame, x: str, colour: str, style: str) -> None:
    rows = rows.sort_values(x)
    panel.plot(rows[x], rows["mean_auprc"], style, color=colour, marker="o", markersize=3.5)
    low, high = (rows[end].fillna(rows["mean_auprc"]) for end in ("low", "high"))
    panel.fill_between(rows[x], low, high, color=colour, alpha=0.18, linewidth=0)


def _legend(figure: Figure, colours: dict[str, str], *more: Any) -> None:
    handles = [Patch(color=colour, label=plain(label)) for label, colour in colours.items()]
    handles += more
    compact: dict[str, Any] = {"ncols": 7, "columnspacing": 1, "handletextpad": 0.5, "fontsize": 9}
    figure.legend(handles=handles, loc="outside upper left", frameon=False, **compact)


def _selection_keys() -> list[Line2D]:
    return [Line2D([], [], linestyle=line, color=INK, label=name) for name, line in _LINES.items()]


def _growth(study: _Study) -> Figure:
    summary, means = study("summary"), study("term_means")
    sets, crossed = summary["term_set"].unique(), _where(_first_set(summary), arm="crossed")
    rows = len(sets) + bool(len(crossed))
    figure, panels = new_figure(1, rows, height=0.5 + 2.1 * rows)
    arms = [arm for arm in _DESIGNS if (summary["arm"] == arm).any()]
    for panel, term_set in zip(panels, sets, strict=False):
        for place, arm in enumerate(arms):
            years = _where(summary, term_set=term_set, arm=arm)
            scores = _where(means, term_set=term_set, arm=arm).groupby("genome_year")["auprc"]
            step = years["genome_year"].diff().min() if len(years) > 1 else 1
            width = 0.86 * step / len(arms)
            shift = (place - (len(arms) - 1) / 2) * width
            for year, values in zip(years["genome_year"], scores, strict=True):
                _violin(panel, values[1].to_numpy(), year + shift, 0.95 * width, PALETTE[place])
            panel.plot(years["genome_year"] + shift, years["mean_auprc"], "o", color=INK, ms=4)
        years = _where(summary, term_set=term_set, arm=arms[0])
        ticks = [f"{row['genome_year']}\n{row['n_genomes']:,}" for row in years.to_dict("records")]
        panel.set_xticks(years["genome_year"], ticks, fontsize=8)
        panel.set(ylabel="AUPRC", ylim=(-0.02, 0.02 + means["auprc"].max()))
        _title(panel, years)
    panels[len(sets) - 1].set_xlabel("Year, and its genomes")
    if len(crossed):
        _crossing(panels[-1], crossed)
    _legend(figure, {_DESIGNS[arm]: PALETTE[place] for place, arm in enumerate(arms)})
    return figure


def _violin(panel: Axes, values: np.ndarray, x: float, width: float, colour: str) -> None:
    if np.ptp(values) > 0:  # Equal scores have no density, and the dot shows them.
        parts: Any = panel.violinplot(values, [x], widths=width, showextrema=False)
        parts["bodies"][0].set(facecolor=colour, alpha=0.55)


def _crossing(panel: Axes, crossed: pd.DataFrame) -> None:
    for (year, rows), colour in zip(crossed.groupby("genome_year"), cycle(PALETTE[2:])):
        x, y = rows["annotation_year"], rows["mean_auprc"]
        panel.plot(x, y, "o-", color=colour, markersize=4, label=f"genomes of {year}")
    panel.set_xticks(crossed["annotation_year"].unique())
    panel.set(xlabel="Year of the annotations", ylabel=_MEAN, ylim=(0, None))
    panel.set_title("Genomes of one year with annotations of another", fontsize=10, loc="left")
    panel.legend(frameon=False, fontsize=8)


def _annotations(study: _Study) -> Figure:
    summary = study("summary")
    sets = summary["term_set"].unique()
    figure, panels = new_figure(len(sets), height=3.8, sharey=True)
    colours = dict(zip(sorted(summary["n_genomes"].unique()), cycle(PALETTE)))
    for panel, term_set in zip(panels, sets, strict=True):
        rows = _where(summary, term_set=term_set)
        for _, line in rows.groupby(["n_genomes", "selection"]):
            size, selection = line["n_genomes"].iloc[0], line["selection"].iloc[0]
            _line(panel, line, "fraction", colours[size], _LINES.get(selection, "-"))
        whole = _where(rows, selection="all")
        panel.plot(whole["fraction"], whole["mean_prevalence"], ":", color=MUTED)
        panel.set_xticks(rows["fraction"].unique())
        panel.xaxis.set_major_formatter(PercentFormatter(1, 0))
        panel.set_xlabel("Annotations kept")
        _title(panel, rows)
    panels[0].set(ylabel=_MEAN, ylim=(0, None))
    labelled = {f"{size:,} genomes": colour for size, colour in colours.items()}
    guessing = Line2D([], [], linestyle=":", color=MUTED, label="guessing")
    _legend(figure, labelled, *_selection_keys(), guessing)
    return figure


def _curves(study: _Study) -> Figure:
    """Against the genome count on a linear scale, as in the paper, and on a logarithmic one."""
    figure, panels = new_figure(2, height=3.8, sharey=True)
    rows = _first_set(study("summary"))
    colours = dict(zip(rows["arm"].unique(), cycle(PALETTE)))
    for panel in panels:
        for arm, colour in colours.items():
            curve = _where(rows, arm=arm)
            for selection, style in _LINES.items():
                line = curve.loc[curve["selection"].isin([selection, "all"])]
                _line(panel, line, "n_genomes", colour, style)
            enough = 0.95 * _where(curve, selection="all")["mean_auprc"].iloc[0]
            panel.axhline(enough, color=colour, linestyle=":", linewidth=1)
    sizes = sorted(rows["n_genomes"].unique())
    # The full count is often too close to the size before it for both to be written.
    ticks = [size for size in sizes if size * 1.45 < sizes[-1]] + sizes[-1:]
    panels[1].set_xscale("log")
    panels[1].set_xticks(ticks, [f"{size:,}" for size in ticks])
    panels[1].xaxis.set_minor_locator(NullLocator())
    panels[0].set(xlabel="Genomes", ylabel=_MEAN, ylim=(0, None))
    panels[1].set_xlabel("Genomes, on a logarithmic scale")
    _title(panels[0], rows)
    within = Line2D([], [], linestyle=":", color=INK, label="95% of the full score")
    _legend(figure, colours, *_selection_keys(), within)
    return figure


def _clades(study: _Study) -> Figure:
    rows = _first_set(study("summary"))
    own = rows.loc[rows["selection"].isin(["clade", "list"])].sort_values("n_genomes")
    figure, [panel] = new_figure(height=1.5 + 0.42 * len(own))
    for place, selection in enumerate(("the set itself", "random", "diverse")):
        others = _where(rows, selection=selection).set_index("arm")
        points, marker, colour = (
            others.loc[own["arm"]] if place else own,
            "Do^"[place],
            PALETTE[place],
        )
        heights = np.arange(len(own)) + 0.17 * (1 - place)
        margin = (points["high"] - points["mean_auprc"]).fillna(0)
        panel.errorbar(
            points["mean_auprc"], heights, xerr=margin, fmt=marker, color=colour, label=selection
        )
    full = _where(rows, selection="all").iloc[0]
    label = f"all {full['n_genomes']:,} genomes"
    panel.axvline(full["mean_auprc"], color=INK, linestyle=":", label=label)
    names = [f"{plain(row['arm'])} ({row['n_genomes']:,})" for row in own.to_dict("records")]
    panel.set_yticks(range(len(own)), names)
    panel.set(xlabel=_MEAN, xlim=(0, None), ylim=(-0.6, len(own) - 0.4))
    _legend(figure, {}, *panel.get_legend_handles_labels()[0])
    return figure


def _strains(study: _Study) -> Figure:
    means = study("term_means")
    by_size = means.groupby(means["n_genomes"] - means["n_strains"])
    figure, panels = new_figure(by_size.ngroups, height=3.8, sharey=True)
    for panel, (size, rows) in zip(panels, by_size, strict=True):
        counts = [rows["n_strains"].max(), 0]
        boxes = panel.boxplot(
            [_where(rows, n_strains=count)["auprc"] for count in counts],
            tick_labels=[f"with {counts[0]}\nstrains", "without"],
            widths=0.6,
            patch_artist=True,
            showmeans=True,
            meanprops={"marker": "o", "markerfacecolor": INK, "markeredgecolor": INK, "ms": 4},
            medianprops={"color": INK},
            flierprops={"marker": ".", "markersize": 2, "markeredgecolor": MUTED},
        )
        for box, colour in zip(boxes["boxes"], PALETTE, strict=False):
            box.set(facecolor=colour, alpha=0.55)
        panel.set_title(f"{size} random genomes", fontsize=10)
    panels[0].set(ylabel="AUPRC", ylim=(0, None))
    return figure


_KINDS: dict[str, tuple[Callable[[_Study], Figure], str]] = {
    "growth": (
        _growth,
        "Violins spread the terms' AUPRC in each year, and dots are their means. A term on too "
        "few groups to be trained scores 0.",
    ),
    "annotations": (
        _annotations,
        "Mean AUPRC with a share of the annotations. A term left on too few groups to be trained "
        f"scores 0. Frequent terms are on at least twice that number. {_INTERVALS}",
    ),
    "genomes": (_curves, f"Mean AUPRC by the number of genomes, with fixed labels. {_INTERVALS}"),
    "clades": (_clades, f"Each set of genomes beside others of its size. {_INTERVALS}"),
    "open-world": (
        _curves,
        f"Mean AUPRC by the number of genomes, with more or less complete labels. {_INTERVALS}",
    ),
    "strains": (
        _strains,
        "Boxes spread the terms' AUPRC, each averaged over repeats, and dots are their means.",
    ),
}
