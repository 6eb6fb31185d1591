"""`report`."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from .options import given, text_option
lazy from ..reports import write_report
lazy from ..warehouse import Pin, Warehouse


def report(
    context: Context,
    warehouse: "Warehouse",
    pin: "Pin",
    path: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ] = Path("report.html"),
    section: Annotated[
        list[str] | None,
        text_option("FILE", "Add a .sql file, or a library query, as a section; repeatable."),
    ] = None,
    enrich: Annotated[
        list[str] | None, text_option("FILE", "Add a section on this list of genes; repeatable.")
    ] = None,
    links: Annotated[
        list[str] | None,
        text_option("GROUP", "Add a section on this group's partners; repeatable."),
    ] = None,
    charts: Annotated[Path | None, text_option("DIR", "Also save each chart here.")] = None,
    chart_format: Annotated[
        list[str] | None, text_option("KIND", "svg, png or pdf; repeatable. Default: svg and png.")
    ] = None,
    title: Annotated[str | None, text_option("TEXT", "The page's heading.")] = None,
    min_groups: Annotated[
        int | None,
        text_option("N", "Groups that make a term trainable. Default: as last snapshot."),
    ] = None,
) -> None:
    """Write one offline HTML page: what is known, what changed, what is predicted, and each gene.

    Example: phylovault report -o report.html --links motA --section mine.sql --charts figures
    """
    options = given(
        sections=section,
        enrich=enrich,
        links=links,
        chart_formats=chart_format,
        min_groups=min_groups,
    )
    options |= asdict(pin) | {"vote": context.params["vote"]}  # None, unless it was given.
    write_report(warehouse, path, charts=charts, title=title, **options)
    logging.getLogger("phylovault").info("Wrote %s", path)
