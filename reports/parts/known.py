"""What is known: proteins and groups with terms, their evidence, and the trainable terms."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ...studies.style import INK, MUTED, PALETTE
from ...warehouse.storage.sources import LABEL_SOURCES
from .. import charts
from ..page import Line, Page, Section

_EVIDENCE = {"experimental": PALETTE[0], "other curated": PALETTE[2], "electronic": PALETTE[3]}
_MOST_SOURCES = 6


def section(page: Page) -> Section | None:
    if not page.has(*LABEL_SOURCES):
        return None
    values = {
        "lines": [_proteins(page, line) for line in page.lines],
        "groups": _groups(page) if page.has("groups") and page.has("go") else None,
    }
    return Section("known", "known", "What is known", "Known", values)


def _proteins(page: Page, line: Line) -> dict[str, Any]:
    options = page.options(line=[line.name])
    coverage = page.warehouse.coverage(**options)
    coverage = coverage[coverage["date"].isin(line.days)].set_index("date")
    # Some databases name their proteins by ids of their own.
    kind = "proteins" if coverage["proteins"].max() >= coverage["others"].max() else "others"
    pins = (
        replace(page.pin, as_of=day.date(), evidence="all", line=[line.name]) for day in line.days
    )
    split = (
        page.frame("proteins_by_evidence", pin, has_accessions=kind == "proteins") for pin in pins
    )
    by_class = _by_release(pd.concat(split), "evidence_class", "proteins", coverage.index)
    proteins = by_class.reindex(columns=["release", *_EVIDENCE], fill_value=0).assign(
        listed=coverage[kind].to_numpy(), annotated=coverage[f"{kind}_annotated"].to_numpy()
    )[["release", "listed", "annotated", *_EVIDENCE]]
    mix = page.frame("evidence_mix", line=line.name, most=_MOST_SOURCES)
    rows, sources = (
        _by_release(mix[mix["dimension"] == name], "value", "annotations", coverage.index)
        for name in ("evidence_class", "iea_source")
    )
    largest = sources.drop(columns=["release", "others"], errors="ignore").iloc[-1].astype(int)
    largest = largest.sort_values(ascending=False)

    def chart(name: str, draw: Any, counts: pd.DataFrame, label: str, colours: Any) -> Any:
        return page.add_chart(name + line.suffix, draw(counts, label, colours), counts)

    others = {"no data": MUTED, "others": MUTED}
    lines = {"listed": MUTED, "annotated": INK} | _EVIDENCE
    pipelines = dict(zip(largest.index, PALETTE, strict=False)) | others
    # One run of an annotation tool has neither a course nor a mix of evidence to draw.
    is_plain = list(rows) == ["release", "electronic"] and len(rows) == 1
    return {
        "line": line,
        "first": proteins.iloc[0],
        "last": proteins.iloc[-1],
        "rows": rows.iloc[-1].drop("release"),
        "largest": largest,
        "proteins": page.has("go")
        and not is_plain
        and chart("coverage", charts.lines_chart, proteins, "Proteins", lines),
        "evidence": not is_plain
        and chart("evidence", charts.bars_chart, rows, "Annotations", _EVIDENCE | others),
        "sources": len(largest) > 1
        and chart("iea-sources", charts.bars_chart, sources, "Electronic annotations", pipelines),
    }


def _groups(page: Page) -> dict[str, Any]:
    warehouse, options = page.warehouse, page.options()
    coverage = warehouse.coverage(**options)
    names = {"date": "release", "groups": "all groups", "groups_annotated": "with a term"}
    groups = coverage[list(names)].rename(columns=names)
    figure = charts.lines_chart(groups, "Groups", {"all groups": MUTED, "with a term": INK})
    counts = warehouse.term_counts(**options)
    enough = counts[counts["groups"] >= page.min_groups].replace({"aspect": charts.ASPECTS})
    by_aspect = _by_release(enough.assign(terms=1), "aspect", "terms", pd.Index(coverage["date"]))
    aspects = dict(zip(charts.ASPECTS.values(), PALETTE, strict=False))
    margin = max(page.min_groups // 5, 1)
    short, reached = (
        warehouse.trainable(min_groups=page.min_groups, just_short=by, **options)
        .rename(columns={"name": "term_name"})
        .replace({"aspect": charts.ASPECTS})
        for by in (margin, None)
    )
    return {
        "first": groups.iloc[0],
        "last": groups.iloc[-1],
        "chart": page.add_chart("groups", figure, groups),
        "totals": by_aspect.drop(columns="release").sum(axis=1).astype(int).tolist(),
        "trainable": len(enough)
        and page.add_chart("trainable", charts.bars_chart(by_aspect, "Terms", aspects), by_aspect),
        "margin": margin,
        "short": page.add_data(short),
        "reached": page.add_data(reached.drop(columns="short_by")),
        "coverage": page.add_data(coverage),
    }


def _by_release(counts: pd.DataFrame, series: str, value: str, days: pd.Index) -> pd.DataFrame:
    """A row for each day and a column for each series."""
    wide = counts.groupby(["date", series])[value].sum().unstack(fill_value=0)
    return wide.reindex(days.rename("release"), fill_value=0).reset_index()
