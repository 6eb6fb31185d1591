"""What changed from each release to the next: the causes, their terms and their proteins."""

from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd

from ...studies.style import PALETTE
from .. import charts
from ..page import Chart, Line, Page, Section

MOST_CHANGES = 500_000  # Proteins are listed for the latest steps that fit.
_LEADING_TERMS = 10
_NAMES = {"name": "term_name", "symbol": "gene", "all_causes": "by_any_cause"}
_ROW_COLUMNS = ["gene", "protein", "term_name", "term", "change", "cause", "release"]


def section(page: Page) -> Section | None:
    lines = [line for line in page.lines if len(line.days) > 1]
    if not (lines and page.has("go")):
        return None
    found = [_steps(page, line, page.room(MOST_CHANGES) // len(lines)) for line in lines]
    causes, terms, proteins = (pd.concat(frames) for frames in zip(*found, strict=True))
    total = int(causes[["gained", "lost"]].sum().sum())
    flags = page.flags(as_of=None)
    values = {
        "lines": [
            _summary(page, line, *frames[:2]) for line, frames in zip(lines, found, strict=True)
        ],
        "causes": page.add_data(causes[causes["gained"] + causes["lost"] > 0]),
        "terms": page.add_data(terms, f"diff FROM TO --terms{flags}"),
        "proteins": page.add_data(
            proteins, f"diff FROM TO --term TERM{flags}", most=MOST_CHANGES, total=total
        ),
    }
    return Section("changes", "changes", "What changed, and why", "Changes", values)


def _steps(page: Page, line: Line, room: int) -> list[pd.DataFrame]:
    """A line's changes by cause, by term and by protein, the latest first."""
    causes, terms, proteins = [], [], []
    for before, after in reversed(list(pairwise(line.days))):
        step = {"release": after, "previous": before} | ({"line": line.name} if line.suffix else {})
        options = page.options(line=[line.name])
        diff = partial(page.warehouse.diff, before.date(), after.date(), **options)
        causes.append(diff().assign(**step)[[*step, "cause", "gained", "lost", "net"]])
        by_term = diff(terms=True).rename(columns=_NAMES).assign(**step)
        terms.append(by_term.sort_values("proteins", ascending=False, kind="stable"))
        if (room := room - int(by_term["proteins"].sum())) >= 0:
            proteins.append(diff(rows=True).rename(columns=_NAMES).assign(**step))
    proteins = proteins or [pd.DataFrame(columns=_ROW_COLUMNS)]
    return [pd.concat(frames) for frames in (causes, terms, proteins)]


def _summary(page: Page, line: Line, causes: pd.DataFrame, terms: pd.DataFrame) -> dict[str, Any]:
    colours = dict(zip(causes["cause"].unique(), PALETTE, strict=False))
    wide = causes.pivot(index="release", columns="cause")
    counts = pd.concat([wide["gained"], -wide["lost"]]).sort_index(kind="stable").reset_index()
    figure = charts.bars_chart(counts, "Terms lost (−) and gained", colours)
    causes = causes.assign(changes=causes["gained"] + causes["lost"])
    latest = causes[causes["release"] == line.days[-1]]
    terms = terms[terms["release"] == line.days[-1]]
    caveats = page.caveats[page.caveats["line"] == line.name]
    return {
        "line": line,
        "chart": page.add_chart(f"changes{line.suffix}", figure, counts),
        "by_cause": causes.groupby("cause")["changes"].sum().sort_values(ascending=False),
        "latest": latest[latest["changes"] > 0].sort_values("changes", ascending=False),
        "by_ontology": latest.loc[latest["cause"].str.contains("^term|^ontology"), "changes"].sum(),
        "terms": terms,
        "caveats": caveats[caveats["date"] >= line.days[-2]],
        "uneven": caveats["date"].drop_duplicates().tolist(),
        "largest": terms.drop_duplicates(["term", "change"])
        .nlargest(3, "by_any_cause")
        .to_dict("records"),
        "leading": len(terms) and _leading_chart(page, line, terms, colours),
    }


def _leading_chart(page: Page, line: Line, terms: pd.DataFrame, colours: dict[str, str]) -> Chart:
    signed = terms["proteins"].where(terms["change"] == "gained", -terms["proteins"])
    by_cause = signed.groupby([terms[name] for name in ("term", "term_name", "change", "cause")])
    counts = by_cause.sum().unstack(fill_value=0)
    counts = counts.loc[counts.sum(axis=1).abs().nlargest(_LEADING_TERMS).index].reset_index()
    figure = charts.ranking_chart(counts, "Proteins that lost (−) or gained it", colours)
    return page.add_chart(f"changed-terms{line.suffix}", figure, counts)
