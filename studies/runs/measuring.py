"""How well a new run ranks the groups for each term."""

import logging

import numpy as np
import pandas as pd

from ...common.progress import progress
from ...models.evaluation.metrics import Ranking, auprc_interval, rank_in_blocks
from ...models.inputs import row_blocks
from .run import Run, Scores

log = logging.getLogger("phylovault")

CURVE_POINTS = 60


def measure(run: Run, cells: int, has_out_of_bag: bool) -> dict[str, pd.DataFrame]:
    """The rows of `term_scores` and `run_curves`. Their summary goes into `run.info`."""
    data, info = run.snapshot, run.info
    rows, labels = data.training_rows, data.Y
    blocks = row_blocks(len(rows), len(data.terms), cells)
    unscored = np.zeros(len(rows), bool)
    differs = has_out_of_bag and bool(info["folds"] or run.seen(rows).any())
    with progress("Measuring the scores", (1 + differs) * (2 * len(blocks) - 1)) as advance:

        def rank(held_out: bool) -> tuple[list[Ranking], Ranking]:
            def scores_of(block: slice) -> Scores:
                scores = (run.held_out if held_out else run.scores)(rows[block])
                unscored[block] = np.isnan(scores[:, 0])
                advance(1)
                return scores

            return rank_in_blocks(labels, blocks, scores_of, pooled=held_out)

        paper = [term.area() for term in rank(held_out=False)[0]] if differs else np.nan
        terms, pooled = rank(held_out=True)

    table = pd.DataFrame({"term": data.terms["term"], "prevalence": labels.sum(axis=0) / len(rows)})
    info["mean_prevalence"] = table["prevalence"].mean()
    for name, interpolated in (("auprc", False), ("auprc_interpolated", True)):
        table[name] = [term.area(interpolated) for term in terms]
        info[f"mean_{name}"], info[f"pooled_{name}"] = table[name].mean(), pooled.area(interpolated)
    n_positives = np.array([len(term.positives) for term in terms])
    table["auprc_low"], table["auprc_high"] = auprc_interval(table["auprc"].to_numpy(), n_positives)
    table["paper_auprc"] = table["auprc"] if has_out_of_bag and not differs else paper
    info["paper_auprc"] = table["paper_auprc"].mean() if has_out_of_bag else None
    info["n_unscored"] = n_unscored = int(unscored.sum())
    if n_unscored:
        log.warning(
            "%d groups have no held-out scores: no tree left them out, or all have one profile; "
            "use more trees or genomes",
            n_unscored,
        )
    curves = [ranking.curve(CURVE_POINTS) for ranking in (pooled, *terms)]
    return {
        "term_scores": table,
        "run_curves": pd.DataFrame(
            {
                "term": [None, *table["term"]],
                "recall": [curve.recall for curve in curves],
                "precision": [curve.precision for curve in curves],
            }
        ),
    }
