"""The picture of `enrich --history`."""

from pathlib import Path
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..studies.style import MUTED, label_simulated, new_figure, plain, save_figure

MOST_TERMS = 40
MOST_TICKS = 24


def plot_enrichment_history(history: pd.DataFrame, path: str | Path | None = None) -> Figure:
    """One row of dots per term, and one column per release. A filled dot is an enriched term.

    Args:
        history: What `enrich(..., history=True)` returned.
        path: Where to save the figure, as .svg, .png or .pdf.
    """
    best = history.groupby("term", sort=False)["q_value"].min()
    terms = best.index[best.rank(method="first") <= MOST_TERMS]
    rows = history.loc[history["term"].isin(terms)]
    days = pd.DatetimeIndex(sorted(rows["release"].unique()))
    width = min(6.5 + 0.3 * len(days), 14)
    figure, [panel] = new_figure(width=width, height=2 + 0.22 * len(terms))
    x, y = days.get_indexer(pd.Index(rows["release"])), terms.get_indexer(pd.Index(rows["term"]))
    on = rows["enriched"].to_numpy()
    share = (rows["study_count"] / rows["study_size"]).to_numpy()
    size = 12 + 110 * share
    score = -np.log10(rows["q_value"].to_numpy().clip(1e-300))
    panel.scatter(x[~on], y[~on], size[~on], facecolors="white", edgecolors=MUTED, linewidths=0.7)
    if on.any():
        dots = panel.scatter(x[on], y[on], size[on], score[on], cmap="viridis_r")
        figure.colorbar(dots, label="−log₁₀ q", shrink=0.5)
    names = rows.drop_duplicates("term")
    labels = [
        f"{plain(shorten(name, 60, placeholder='…'))}  {stability:4.0%}"
        for name, stability in zip(names["name"], names["stability"], strict=True)
    ]
    panel.set_yticks(range(len(terms)), labels, fontsize=8)
    ticks = range(0, len(days), len(days) // MOST_TICKS + 1)
    panel.set_xticks(ticks, [f"{days[at]:%Y-%m-%d}" for at in ticks], rotation=90, fontsize=8)
    panel.set(xlim=(-0.6, len(days) - 0.4), ylim=(len(terms) - 0.3, -0.7))
    shown = (
        f"The {len(terms)} strongest of {len(best)} terms" if len(terms) < len(best) else "Terms"
    )
    title = f"{shown}, with the share of releases in which each is enriched"
    key = f"Filled: q ≤ {history.attrs.get('max_q', 0.05):g}. Larger: more of the list has the term"
    figure.suptitle(f"{title}\n{key}" if len(terms) else "No term is ever enriched", fontsize=10)
    if history.attrs.get("simulated"):
        label_simulated(figure)
    if path is not None:
        save_figure(figure, Path(path))
    return figure
