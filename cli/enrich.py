"""`enrich`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..common.errors import InputError
from .options import text_option
from .output import Output
lazy from ..reports.enrichment_history import plot_enrichment_history
lazy from ..studies.enrichment.analysis import Question, answer
lazy from ..studies.enrichment.display import for_reading
lazy from ..warehouse import Pin, Warehouse

log = logging.getLogger("phylovault")


def enrich(
    genes: Annotated[
        str, Argument(help="A file of symbols, accessions, locus tags or groups; - to paste them.")
    ],
    warehouse: "Warehouse",
    pin: "Pin",
    output: Output,
    background: Annotated[
        str | None, text_option("FILE", "Default: the organism's annotated proteins.")
    ] = None,
    against: Annotated[
        str | None, text_option("DATE", "Say why terms came or went since this date.")
    ] = None,
    history: Annotated[bool, Option("--history", help="Test every release.")] = False,
    plot: Annotated[
        Path | None, text_option("FILE", "Draw the history, as .svg, .png or .pdf.")
    ] = None,
    organism: Annotated[
        str | None, text_option("NAME", "A name, taxon id or genome, if the ids fit several.")
    ] = None,
    level: Annotated[
        str | None, text_option("KIND", "proteins or groups. Default: what the ids name.")
    ] = None,
    max_q: Annotated[float, Option(metavar="Q", help="An enriched term's largest q.")] = 0.05,
    all: Annotated[bool, Option("--all", help="Every term, enriched or not, unfolded.")] = False,
) -> None:
    """Find the GO terms that a list of genes has more often than chance, and whether they last.

    Example: phylovault enrich genes.txt --against 2017
    """
    if plot and against:
        raise InputError("--plot draws the history, so it does not go with --against.")
    history = history or plot is not None
    question = Question(genes, background, against, history, organism, level, max_q, all)
    result = answer(warehouse, question, pin)
    log.info("%s", result.notes["summary"])
    if plot:
        plot_enrichment_history(result.frame(warehouse), plot)
    shown = for_reading(result) if output.is_text_table else result
    output.write_answer(warehouse, lambda session: shown.relation(session.db))
