"""Score a run on held-out groups or on what was learned later, with intervals and a baseline."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ... import models
from ...common.dates import When
from ...common.errors import InputError
from ...common.progress import progress
from ...warehouse import Warehouse
from .assessing import predictor_of
from .cafa import write_cafa
from .run import Rows, Run
from .trial import make_trial

log = logging.getLogger("phylovault")

_PAIRED = ("value", "versus", "difference", "low", "high", "p_value")


def evaluate(
    warehouse: Warehouse,
    run: str | Run,
    *,
    against: When | None = None,
    evidence: str | None = None,
    vote: str | None = None,
    pivot: When | None = None,
    versus: str | Run | None = None,
    cafa: Path | str | None = None,
    replicates: int = 200,
) -> pd.DataFrame:
    """One row per aspect and metric: the value with its 95% interval, beside the baseline.

    Args:
        run: A run, or its name; a snapshot's name or `latest` stands for the newest.
        against: Score on the labels gained by this date, not on held-out groups.
        evidence: What counts as gained. Default: experimental.
        vote: The vote for the later labels. Default: annotated.
        pivot: The date of the ontology through which both dates are read. Default: the snapshot's.
        versus: Give the paired difference from this run instead.
        cafa: A folder for the predictions and the truth in CAFA's format.
        replicates: Bootstrap samples of the groups.
    """
    if against is None and (evidence or vote or pivot):
        raise InputError("--evidence, --vote and --pivot choose later labels, so need --against.")
    if replicates < 1:
        raise InputError("--replicates starts at 1.")
    run = Run.read(warehouse, run)
    other = None if versus is None else _comparable(run, Run.read(warehouse, versus))
    trial, predictor = make_trial(run, against, evidence, vote, pivot), predictor_of(run)
    scores, terms = trial.scores(run, predictor), predictor.terms
    if other:
        rival = trial.scores(other, predictor_of(other))
    else:
        rival = trial.masked(np.broadcast_to(terms.prevalence, scores.shape))
    bits = terms.accretion.astype(float)
    if cafa:
        write_cafa(Path(cafa), run, terms, trial, scores)

    rows = []
    with progress("Resampling groups", 2 * len(bits)) as advance:
        for aspect, columns in _aspects(terms.aspects, trial.truth):
            truth, ours, theirs = (each[:, columns] for each in (trial.truth, scores, rival))
            about = {"aspect": aspect, "n_groups": truth.any(axis=1).sum(), "n_labels": truth.sum()}
            if other:
                found = models.compare_scores(
                    truth, ours, theirs, bits[columns], replicates=replicates
                )
                measures = {n: dict(zip(_PAIRED, e, strict=True)) for n, e in found.items()}
            else:
                found = models.bootstrap_metrics(truth, ours, bits[columns], replicates=replicates)
                guessed = models.bootstrap_metrics(truth, theirs, bits[columns], replicates=1)
                measures = {
                    n: e._asdict() | {"baseline": guessed[n].value} for n, e in found.items()
                }
            rows += [about | {"metric": name} | values for name, values in measures.items()]
            advance(len(columns))
    return pd.DataFrame(rows)


def _aspects(aspects: np.ndarray, truth: np.ndarray) -> Iterator[tuple[str, Rows]]:
    yield "all", np.arange(len(aspects))
    for aspect in "PFC":
        if truth[:, columns := np.flatnonzero(aspects == aspect)].any():
            yield aspect, columns


def _comparable(run: Run, other: Run) -> Run:
    with run.warehouse.read() as session:
        ours, theirs = (
            session.rows("runs/labels_digest", snapshot=each.info["snapshot"])
            for each in (run, other)
        )
    if ours != theirs:
        raise InputError(
            f"{run.name} and {other.name} have different groups or labels, so their scores cannot "
            "be paired. Their snapshots may differ in genomes only."
        )
    if run.info["folds"] != other.info["folds"]:
        log.warning("the two runs were scored with different --folds, which itself moves scores")
    return other
