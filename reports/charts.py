"""The report's charts. Each is one panel, narrow enough to be read on a phone."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DateFormatter, YearLocator
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator

from ..studies.style import INK, MUTED, PALETTE, new_figure, plain
from .tables import heading

ASPECTS = {"P": "process", "F": "function", "C": "component"}


def lines_chart(counts: pd.DataFrame, label: str, colours: Mapping[str, str]) -> Figure:
    """A line for each column that has a colour, against the column `release`."""
    if len(counts) == 1:
        return _one_release(counts, label, colours)
    figure, panel = _panel(label)
    for name, colour in colours.items():
        if name in counts:
            panel.plot(counts["release"], counts[name], "o-", ms=4, color=colour, label=name)
    panel.set_ylim(0, max(panel.get_ylim()[1], 1) * 1.04)
    _count_axis(panel.yaxis)
    _date_axis(panel, counts["release"])
    return _with_legend(figure, panel)


def bars_chart(counts: pd.DataFrame, label: str, colours: Mapping[str, str]) -> Figure:
    """A stack for each `release`. Negative counts, which have rows of their own, stack down."""
    if len(counts) == 1:
        return _one_release(counts, label, colours)
    figure, panel = _panel(label)
    places, days = pd.factorize(counts["release"], sort=True)
    panel.use_sticky_edges = bool(_stack(panel.bar, places, counts, colours).min() >= 0)
    panel.axhline(0, color=MUTED, linewidth=0.8)
    margin = max(0.6, (4 - len(days)) / 2)  # Keeps a lone bar from filling the panel.
    panel.set_xlim(-margin, len(days) - 1 + margin)
    _count_axis(panel.yaxis)
    names = release_names(days)
    _label_bars(panel, names, most=32 // len(names[0]))
    return _with_legend(figure, panel)


def ranking_chart(values: pd.DataFrame, label: str, colours: Mapping[str, str]) -> Figure:
    """A stack for each row, from the top down, named by the column `term_name`."""
    figure, panel = _panel(label, across=True)
    ends = _stack(panel.barh, range(len(values)), values, colours)
    totals = [f"{end:,.{0 if end == int(end) else 1}f}".replace("-", "−") for end in ends]
    panel.bar_label(panel.barh(range(len(ends)), ends, color="none"), totals, padding=2, size=8)
    panel.set_yticks(range(len(ends)), [_short(name, 36) for name in values["term_name"]], size=8.5)
    panel.invert_yaxis()
    room = 0.25 * (max(ends.max(), 0) - min(ends.min(), 0))  # For the totals.
    panel.set_xlim(min(ends.min(), 0) - room * (ends.min() < 0), max(ends.max(), 0) + room)
    _count_axis(panel.xaxis, ticks=4)
    return _with_legend(figure, panel)


def terms_chart(scores: pd.DataFrame) -> Figure:
    figure, panel = _panel("AUPRC of each term")
    for name, colour in zip(ASPECTS.values(), PALETTE, strict=False):
        if len(rows := scores[scores["aspect"] == name]):
            style: dict[str, Any] = {"s": 12, "alpha": 0.7, "linewidths": 0, "color": colour}
            panel.scatter(
                rows["prevalence"],
                rows["auprc"],
                label=name,
                rasterized=len(scores) > 2000,
                **style,
            )
    shares = np.geomspace(scores["prevalence"].min() * 0.8, 1)
    panel.plot(shares, shares, "--", color=MUTED, linewidth=1, label="guessing")
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    panel.xaxis.set_major_locator(LogLocator(subs=(1, 3) if shares[0] > 0.001 else (1,)))
    panel.tick_params(axis="x", which="minor", labelbottom=False)
    panel.set(xlim=(shares[0], 1), ylim=(0, 1.02))
    panel.set_xlabel("Share of groups that have the term", size=9)
    return _with_legend(figure, panel)


def curves_chart(curves: pd.DataFrame) -> Figure:
    """`curves` has a row per `curve` and point."""
    figure, panel = _panel("Precision")
    colours = (INK, *PALETTE[3:])
    for (name, points), colour in zip(curves.groupby("curve", sort=False), colours, strict=False):
        width = 2.2 if colour == INK else 1.2
        label = _short(str(name), 58)
        panel.plot(points["recall"], points["precision"], color=colour, lw=width, label=label)
    panel.set(xlim=(0, 1), ylim=(0, 1.02))
    panel.set_xlabel("Recall", size=9)
    return _with_legend(figure, panel)


def query_chart(frame: pd.DataFrame, kind: str) -> Figure:
    """The first column against each numeric one; a second column of text names the series."""
    x, *rest = frame.columns
    numeric = [name for name in rest if frame[name].dtype.kind in "iuf"]
    if rest[0] in numeric:
        series = frame.set_index(x)[numeric].rename(columns=lambda name: heading(str(name)))
    else:
        series = frame.pivot_table(numeric[-1], x, rest[0], aggfunc="sum", sort=False)
    series = series.astype(float).rename(columns=plain)
    figure, [panel] = new_figure(width=7.5)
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
        _count_axis(panel.yaxis)
    panel.set_xlabel(plain(heading(str(x))), fontsize=9)
    if rest[0] not in numeric or len(numeric) == 1:
        panel.set_ylabel(plain(heading(str(numeric[-1]))), fontsize=9)
    return _with_legend(figure, panel) if series.shape[1] > 1 else figure


def release_names(days: Any) -> list[str]:
    """The year, or as much of the date as tells the releases apart."""
    spellings = ([f"{day:{form}}" for day in days] for form in ("%Y", "%Y-%m"))
    distinct = (names for names in spellings if len(set(names)) == len(names))
    return next(distinct, [f"{day:%Y-%m-%d}" for day in days])


def _one_release(counts: pd.DataFrame, label: str, colours: Mapping[str, str]) -> Figure:
    """A bar for each column, since one release has no course to draw."""
    names = [name for name in colours if name in counts]
    values = pd.DataFrame(np.diag(counts[names].iloc[0]), columns=names).assign(term_name=names)
    figure = ranking_chart(values, label, colours)
    figure.legends.clear()
    figure.set_figheight(2.2)
    return figure


def _stack(draw: Any, places: Any, values: pd.DataFrame, colours: Mapping[str, str]) -> np.ndarray:
    """Draw the columns that have a colour end to end, and return where each stack ends."""
    ends = np.zeros(len(values))
    for name, colour in colours.items():
        if name in values and values[name].any():
            draw(places, values[name], 0.7, ends, color=colour, label=plain(name))
            ends = ends + values[name].to_numpy(float)
    return ends


def _label_bars(panel: Axes, names: Sequence[str], most: int) -> None:
    step = -(-len(names) // most) or 1
    panel.set_xticks(range(0, len(names), step), names[::step])


def _count_axis(axis: Axis, ticks: int = 6) -> None:
    def short(count: float, _: object) -> str:
        units = [(1e9, " bn"), (1e6, " M")]
        size, unit = next(((size, unit) for size, unit in units if abs(count) >= size), (1, ""))
        return f"{count / size:,g}{unit}".replace("-", "−")

    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=True))
    axis.set_major_formatter(FuncFormatter(short))


def _date_axis(panel: Axes, days: Any) -> None:
    years = days.max().year - days.min().year
    if years >= 3 or days.nunique() == 1:
        panel.xaxis.set_major_locator(YearLocator(years // 5 + 1))
        panel.xaxis.set_major_formatter(DateFormatter("%Y"))
    else:
        panel.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=6))
        panel.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def _short(text: str, most: int) -> str:
    """The end is kept, since related terms often differ only there."""
    end = most // 3
    return plain(text if len(text) <= most else f"{text[: most - end - 1]}…{text[-end:]}")


def _panel(label: str, *, across: bool = False) -> tuple[Figure, Axes]:
    figure, [panel] = new_figure(width=4.9, height=3.3)
    (panel.set_xlabel if across else panel.set_ylabel)(label, size=9)
    panel.grid(not across, axis="y")
    return figure, panel


def _with_legend(figure: Figure, panel: Axes) -> Figure:
    """Above the panel, in as many columns as fit."""
    handles, labels = panel.get_legend_handles_labels()
    if labels:
        columns = max(int(14 * figure.get_figwidth()) // (max(map(len, labels)) + 5), 1)
        spacing: dict[str, Any] = {"columnspacing": 1.2, "handlelength": 1.2, "labelspacing": 0.3}
        place: Any = "outside upper left"
        figure.legend(
            handles, labels, loc=place, ncols=columns, frameon=False, fontsize=8.5, **spacing
        )
    return figure
