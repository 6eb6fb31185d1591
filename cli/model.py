"""`train`, `runs`, `predict`, `explain` and `evaluate`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from .. import studies
from ..common.errors import InputError
from ..queries import sql_text
from .options import defers_to_subcommand, text_option
from .output import Output
lazy from ..studies.runs.prediction import Query, Wanted
lazy from ..warehouse import Warehouse
lazy from ..warehouse.runs import drop_run

log = logging.getLogger("phylovault")

RunName = Annotated[str, Argument(help="A run; or a snapshot, or `latest`, for its newest run.")]


def train(
    snapshot: Annotated[str, Argument(help="The snapshot's name.")],
    warehouse: "Warehouse",
    output: Output,
    model: Annotated[str, Option(help="forest (the paper's) or best (more accurate).")] = "forest",
    trees: Annotated[int, Option(metavar="N", help="Trees in the forest.")] = 500,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same run.")] = 0,
    folds: Annotated[
        int | None, text_option("K", "Score by grouped cross-validation, not out of bag.")
    ] = None,
    scheduler: Annotated[
        str | None, text_option("ADDRESS", "Spread folds and trees over this Dask cluster.")
    ] = None,
) -> None:
    """Train a model on a snapshot, and store the run with its scores.

    Example: phylovault train bacteria --model best --folds 5
    """
    run = studies.train(
        warehouse, snapshot, model=model, trees=trees, seed=seed, folds=folds, scheduler=scheduler
    )
    output.write_row(run.summary())


def runs(context: Context, warehouse: "Warehouse", output: Output) -> None:
    """List the runs.

    Example: phylovault runs
    """
    if not defers_to_subcommand(context, warehouse):
        output.write_query(warehouse, sql_text("runs/list"))


def drop(run: Annotated[str, Argument(help="The run's name.")], warehouse: "Warehouse") -> None:
    """Drop a run.

    Example: phylovault runs drop bacteria-forest-3f9a1c
    """
    drop_run(warehouse, run)


def predict(
    run: RunName,
    warehouse: "Warehouse",
    output: Output,
    group: Annotated[
        list[str] | None,
        text_option("GROUP", "Only this group, by id, name or member; repeatable."),
    ] = None,
    unlabelled: Annotated[bool, Option("--unlabelled", help="Only groups without labels.")] = False,
    genome: Annotated[str | None, text_option("NAME", "Only the groups of this genome.")] = None,
    term: Annotated[
        list[str] | None, text_option("TERM", "Rank the groups for this id or name; repeatable.")
    ] = None,
    aspect: Annotated[str | None, text_option("P|F|C", "Only the terms of this aspect.")] = None,
    min_precision: Annotated[
        float | None, text_option("P", "Keep predictions of this estimated precision.")
    ] = None,
    min_score: Annotated[float | None, text_option("S", "Keep predictions of this score.")] = None,
    top: Annotated[int | None, text_option("N", "Terms a group; with --term, groups.")] = None,
    all_terms: Annotated[
        bool, Option("--all", help="Every term: known labels and ancestors too.")
    ] = False,
    profiles: Annotated[
        Path | None, text_option("FILE", "Score these new profiles, over the run's genomes.")
    ] = None,
    gaf: Annotated[
        Path | None, text_option("FILE", "Write a GAF for member proteins, not a table.")
    ] = None,
) -> None:
    """List new terms for groups, by the information that they are expected to add.

    Without a cut-off, a group gets its specific new terms of precision 0.5, or else its one best.

    Example: phylovault predict bacteria --unlabelled --aspect P
    """
    if gaf and profiles:
        raise InputError("--gaf writes for the snapshot's groups, not for those of --profiles.")
    if gaf and min_precision is None and min_score is None:
        min_precision = 0.5  # A GAF has no column that could mark a weak guess as weak.
    wanted = Wanted(min_precision, min_score, top, all_terms)
    query = Query(wanted, group or (), unlabelled, genome, profiles, term or (), aspect)
    if not gaf:
        with output.writer() as write, query.answer(warehouse, run) as answer:
            write(*answer)
        return
    with query.answer(warehouse, run) as (_, predictions):
        found = predictions.select("group_id, term, aspect, known").df()
    count = studies.write_predicted_gaf(warehouse, run, found, gaf, genome=genome)
    log.info("Wrote %s annotations to %s", f"{count:,}", gaf)


def explain(
    run: RunName,
    group: Annotated[str, Argument(help="The group's id or name, or a member.")],
    term: Annotated[str, Argument(help="The term's id or name.")],
    warehouse: "Warehouse",
    output: Output,
    count: Annotated[int, Option(metavar="N", min=1, help="Rows of each kind of evidence.")] = 5,
    plot: Annotated[
        Path | None, text_option("FILE", "Also draw the similar groups' profiles on a tree.")
    ] = None,
) -> None:
    """Show the known terms, similar groups, clades and genomes behind one prediction.

    Example: phylovault explain bacteria 1234 GO:0006412
    """
    output.write(studies.explain(warehouse, run, group, term, count=count, plot=plot))


def evaluate(
    run: RunName,
    warehouse: "Warehouse",
    output: Output,
    against: Annotated[
        str | None, text_option("DATE", "Score on what was learned by then. Default: held out.")
    ] = None,
    evidence: Annotated[
        str | None, text_option("SET", "What counts as learned. Default: experimental.")
    ] = None,
    vote: Annotated[
        str | None, text_option("RULE", "For the later labels. Default: annotated.")
    ] = None,
    pivot: Annotated[
        str | None, text_option("DATE", "The ontology for both dates. Default: the snapshot's.")
    ] = None,
    versus: Annotated[str | None, text_option("RUN", "Compare with this run, paired.")] = None,
    cafa: Annotated[
        Path | None, text_option("DIR", "Also write predictions and truth in CAFA's format.")
    ] = None,
    replicates: Annotated[int, Option(metavar="N", help="Bootstrap samples.")] = 200,
) -> None:
    """Report AUPRC, Fmax and Smin by aspect, with 95% intervals and a baseline.

    Example: phylovault evaluate y2017 --against 2021
    """
    found = studies.evaluate(
        warehouse,
        run,
        against=against,
        evidence=evidence,
        vote=vote,
        pivot=pivot,
        versus=versus,
        cafa=cafa,
        replicates=replicates,
    )
    output.write(found)
