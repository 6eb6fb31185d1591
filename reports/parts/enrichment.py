"""The terms that a reader's list of genes is enriched in, now and in earlier releases."""

from pathlib import Path

from ...studies import enrich
from ...studies.style import PALETTE
from .. import charts
from ..enrichment_history import plot_enrichment_history
from ..page import Page, Section

DRAWN = 12


def section(page: Page, genes: str | Path) -> Section:
    """`genes` is a file, or the ids themselves."""
    options = page.options()
    del options["profile"]
    found = enrich(page.warehouse, genes, **options)
    name = Path(genes).stem if Path(genes).suffix else "list"
    terms = found.rename(columns={"name": "term_name"}).replace({"aspect": charts.ASPECTS})
    values = {"notes": found.attrs, "terms": page.add_data(terms), "folds": None, "history": None}
    if len(terms):
        leading = terms[:DRAWN]
        by_aspect = leading[["term_name"]].join(leading.pivot(columns="aspect", values="fold"))
        colours = dict(zip(charts.ASPECTS.values(), PALETTE, strict=False))
        figure = charts.ranking_chart(by_aspect.fillna(0), "Fold enrichment", colours)
        values["folds"] = page.add_chart(f"enrichment-{name}", figure, leading)
        history = enrich(page.warehouse, genes, history=True, **options)
        if history["release"].nunique() > 1:
            figure = plot_enrichment_history(history)
            values["history"] = page.add_chart(f"enrichment-{name}-history", figure, history)
            always = history.groupby("term")["enriched"].all()
            values["stable"] = int(always.reindex(terms["term"], fill_value=False).sum())
    id = f"enrichment-{values['terms'].name}"
    return Section("enrichment", id, f"Enrichment of “{name}”", "Enrichment", values)
