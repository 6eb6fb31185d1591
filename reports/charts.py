"""The report's charts. Each takes a tidy table and returns a figure."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DateFormatter, YearLocator
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator

from ..studies.style import ALERT, INK, MUTED, PALETTE, new_figure, plain
from .parts import heading

ASPECTS = {"P": "Biological process", "F": "Molecular function", "C": "Cellular component"}
EVIDENCE_CLASSES = ("experimental", "other curated", "electronic", "no data")
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9}
_TIGHT = {"columnspacing": 1, "handlelength": 0.9, "handletextpad": 0.4, "fontsize": 8.5}
_MOST_TICKS = 8


def coverage_chart(coverage: pd.DataFrame, noticed: Sequence[Any]) -> Figure:
    """`noticed` are the dates of the releases to mark."""
    kinds = [kind for kind in ("proteins", "groups", "terms") if coverage[kind].any()] or ["terms"]
    figure, panels = new_figure(len(kinds), height=3)
    for kind, panel in zip(kinds, panels, strict=True):
        days = coverage["date"]
        panel.plot(days, coverage[kind], ".--", color=MUTED, linewidth=1, label="In the release")
        panel.plot(days, coverage[f"{kind}_annotated"], "o-", markersize=4, label="Annotated")
        for day in noticed:
            panel.axvline(day, color=ALERT, linestyle=":", linewidth=1.2, label="Release notice")
        _title(panel, kind.capitalize())
        _count_axis(panel)
        panel.set_ylim(0, max(coverage[kind].max(), 1) * 1.06)
        _date_axis(panel, days)
    _shared_legend(figure, panels[0])
    return figure


def evidence_chart(mix: pd.DataFrame) -> Figure:
    titles = {"evidence_class": "Annotations by evidence", "iea_source": "IEA rows by source"}
    dimensions = [name for name in titles if (mix["dimension"] == name).any()]
    figure, panels = new_figure(len(dimensions), height=3.6)
    for dimension, panel in zip(dimensions, panels, strict=True):
        rows = mix[mix["dimension"] == dimension]
        counts = rows.pivot(index="date", columns="value", values="annotations")
        counts = counts.reindex(mix["date"].unique()).fillna(0)
        largest_first = counts.drop(columns="others", errors="ignore").sum().nlargest(9).index
        order = EVIDENCE_CLASSES if dimension == "evidence_class" else [*largest_first, "others"]
        colours = dict(zip(order, PALETTE, strict=False)) | {"others": MUTED, "no data": MUTED}
        _stack(panel, counts, {name: colours[name] for name in order if name in counts})
        panel.set_ylim(bottom=0)
        _title(panel, titles[dimension])
        _label_bars(panel, release_names(counts.index))
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=4, **_LEGEND | _TIGHT)
    return figure


def churn_chart(churn: pd.DataFrame) -> Figure:
    figure, [panel] = new_figure(height=3.6)
    causes = churn["cause"].unique()
    colours = {
        cause: colour
        for cause, colour in zip(causes, PALETTE, strict=False)
        if churn.loc[churn["cause"] == cause, ["gained", "lost"]].to_numpy().any()
    }
    for column, sign in (("gained", 1), ("lost", -1)):
        _stack(panel, sign * churn.pivot(index="to", columns="cause", values=column), colours)
    _count_axis(panel, ticks=10)
    panel.axhline(0, color=INK, linewidth=0.8)
    panel.set_ylabel("Protein terms lost (−) and gained (+)", fontsize=9)
    days = [churn["from"].iloc[0], *churn["to"].unique()]
    names = release_names(days)
    steps = [f"{start} → {end}" for start, end in pairwise(names)]
    _label_bars(panel, steps if len(steps) <= 5 and len(names[0]) == 4 else names[1:])
    _shared_legend(figure, panel, "outside right center", 1)
    return figure


def trainable_chart(counts: pd.DataFrame) -> Figure:
    """`counts` has a row per release and a column per aspect."""
    figure, [panel] = new_figure(height=2.8)
    _stack(
        panel, counts.rename(columns=ASPECTS), dict(zip(ASPECTS.values(), PALETTE, strict=False))
    )
    for at, total in enumerate(counts.sum(axis=1)):
        panel.text(at, total, f"{total:,}", ha="center", va="bottom", fontsize=9)
    panel.set_ylim(0, max(counts.sum(axis=1).max(), 1) * 1.12)
    panel.set_ylabel("Trainable terms", fontsize=9)
    _label_bars(panel, release_names(counts.index), most=12)
    _shared_legend(figure, panel, "outside right center", 1)
    return figure


def run_chart(scores: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    figure, [terms, recall] = new_figure(2, height=4.3)
    for (aspect, name), colour in zip(ASPECTS.items(), PALETTE, strict=False):
        if len(rows := scores[scores["aspect"] == aspect]):
            style = {"s": 14, "alpha": 0.7, "linewidths": 0, "color": colour}
            terms.scatter(rows["prevalence"], rows["auprc"], label=name, **style)
    shares = np.geomspace(scores["prevalence"].min() * 0.8, 1)
    terms.plot(shares, shares, "--", color=MUTED, linewidth=1, label="Guessing")
    terms.set_xscale("log")
    terms.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    terms.xaxis.set_major_locator(LogLocator(subs=(1, 3) if shares[0] > 0.001 else (1,)))
    terms.tick_params(axis="x", which="minor", labelbottom=False)
    terms.set(xlim=(shares[0], 1), ylim=(0, 1.02))
    terms.set(xlabel="Share of groups that have the term", ylabel="AUPRC")
    _title(terms, "Each term's AUPRC")
    for curve, colour in zip(curves.to_dict("records"), (INK, *PALETTE[3:]), strict=False):
        name = "" if pd.isna(curve["name"]) else ": " + textwrap.shorten(curve["name"], 40)
        label = plain(f"{curve['role']}{name} ({curve['auprc']:.2f})")
        width = 1.2 if name else 2.2
        recall.plot(curve["recall"], curve["precision"], color=colour, lw=width, label=label)
    recall.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    _title(recall, "Precision against recall")
    for panel in (terms, recall) if len(curves) else (terms,):
        panel.legend(loc="upper left", bbox_to_anchor=(0, -0.2), **_LEGEND)
    return figure


def query_chart(frame: pd.DataFrame, kind: str) -> Figure:
    """The first column against each numeric one; a second column of text names the series."""
    x, *rest = frame.columns
    numeric = [name for name in rest if frame[name].dtype.kind in "iuf"]
    if rest[0] in numeric:
        series = frame.set_index(x)[numeric].rename(columns=lambda name: heading(str(name)))
    else:
        series = frame.pivot_table(numeric[-1], x, rest[0], aggfunc="sum", sort=False)
    series = series.astype(float).rename(columns=plain)
    figure, [panel] = new_figure()
    has_scale = series.index.dtype.kind in "iufM"
    if kind == "line" and has_scale:
        for name, values in series.sort_index().items():
            panel.plot(values.dropna(), "o-", markersize=4, label=name)
        if series.index.dtype.kind == "M":
            _date_axis(panel, series.index)
        else:
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        places, width = np.arange(len(series)), 0.8 / series.shape[1]
        for at, (name, values) in enumerate(series.items()):
            if kind == "line":
                panel.plot(places, values, "o-", markersize=4, label=name)
            else:
                panel.bar(places - 0.4 + (at + 0.5) * width, values, width, label=name)
        is_dated = series.index.dtype.kind == "M"
        names = release_names(series.index) if is_dated else list(map(plain, series.index))
        _label_bars(panel, [name[:30] for name in names], most=40)
        if sum(map(len, names)) > 70:
            panel.tick_params(axis="x", rotation=40, labelrotation_mode="xtick")
    if all(frame[name].dtype.kind in "iu" for name in numeric):
        _count_axis(panel)
    panel.set_xlabel(plain(heading(str(x))), fontsize=9)
    if rest[0] not in numeric or len(numeric) == 1:
        panel.set_ylabel(plain(heading(str(numeric[-1]))), fontsize=9)
    if series.shape[1] > 1:
        _shared_legend(figure, panel, "outside right center", 1)
    return figure


def release_names(days: Any) -> list[str]:
    """The year, or as much of the date as tells the releases apart."""
    spellings = ([f"{day:{form}}" for day in days] for form in ("%Y", "%Y-%m"))
    distinct = (names for names in spellings if len(set(names)) == len(names))
    return next(distinct, [f"{day:%Y-%m-%d}" for day in days])


def _stack(panel: Axes, counts: pd.DataFrame, colours: Mapping[str, str]) -> None:
    bottom = np.zeros(len(counts))
    for name, colour in colours.items():
        heights = counts[name].to_numpy(float)
        panel.bar(range(len(counts)), heights, 0.7, bottom, color=colour, label=plain(name))
        bottom = bottom + heights
    panel.use_sticky_edges = False
    margin = max(0.6, (4 - len(counts)) / 2)  # Keeps a lone bar from filling the panel.
    panel.set_xlim(-margin, len(counts) - 1 + margin)
    _count_axis(panel)


def _label_bars(panel: Axes, names: Sequence[str], most: int = _MOST_TICKS) -> None:
    if most <= 12 and max(map(len, names), default=0) in (7, 10):
        most //= 2
    step = -(-len(names) // most) or 1
    panel.set_xticks(range(0, len(names), step), names[::step])


def _count_axis(panel: Axes, ticks: int = 6) -> None:
    def short(count: float, _: object) -> str:
        units = [(1e9, " bn"), (1e6, " M")]
        size, unit = next(((size, unit) for size, unit in units if abs(count) >= size), (1, ""))
        return f"{count / size:,g}{unit}".replace("-", "−")

    panel.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=True))
    panel.yaxis.set_major_formatter(FuncFormatter(short))


def _date_axis(panel: Axes, days: Any) -> None:
    years = days.max().year - days.min().year
    if years >= 3 or days.nunique() == 1:
        panel.xaxis.set_major_locator(YearLocator(years // 5 + 1))
        panel.xaxis.set_major_formatter(DateFormatter("%Y"))
    else:
        panel.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=6))
        panel.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def _title(panel: Axes, text: str) -> None:
    panel.set_title(text, loc="left", fontsize=10.5, fontweight="bold", color=INK)


def _shared_legend(
    figure: Figure, panel: Axes, place: Any = "outside upper right", columns: int = 3
) -> None:
    handles, labels = panel.get_legend_handles_labels()
    if distinct := dict(zip(labels, handles, strict=True)):
        figure.legend(distinct.values(), distinct.keys(), loc=place, ncols=columns, **_LEGEND)
