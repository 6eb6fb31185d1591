"""`links`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..common.errors import InputError
from .options import text_option
from .output import Output
lazy from ..studies.linking.partners import finding_links
lazy from ..studies.linking.picture import plot_links
lazy from ..studies.linking.question import Question
lazy from ..studies.style import save_figure
lazy from ..warehouse import Pin, Warehouse


def links(
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    groups: Annotated[
        list[str] | None, Argument(help="Group ids, gene names or members.", show_default=False)
    ] = None,
    term: Annotated[
        str | None, Option("--term", metavar="TERM", help="Ask about the groups with this term.")
    ] = None,
    all: Annotated[bool, Option("--all", help="Give each group's best partners.")] = False,
    among: Annotated[
        Path | None,
        text_option("FILE", "For --all: pair only the listed groups; without --top, every pair."),
    ] = None,
    top: Annotated[
        int | None, text_option("N", "Partners to keep. Default: 20, or 10 a group for --all.")
    ] = None,
    plot: Annotated[
        Path | None, text_option("FILE", "Draw the tree beside the profiles: .svg, .png or .pdf.")
    ] = None,
    scheduler: Annotated[
        str | None, text_option("ADDRESS", "For --all: compute on this Dask cluster.")
    ] = None,
) -> None:
    """Find the groups that are gained and lost together with these, beyond shared ancestry.

    Example: phylovault links nifH --plot nifH.svg
    """
    question = Question(groups or (), term, all, among, top)
    if plot and all:
        raise InputError("--plot draws a query and its partners. Name groups in place of --all.")
    with finding_links(warehouse, question, pin, scheduler) as found:
        if plot:
            save_figure(plot_links(warehouse, found, pin), plot)
        output.write_answer(
            warehouse, lambda session: session.db.from_arrow(found.batches(session))
        )
