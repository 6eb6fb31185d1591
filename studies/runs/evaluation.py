"""Score a run on held-out groups or on what was learned later, with intervals and a baseline."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ... import models
from ...common.dates import When, parse_day
from ...common.errors import InputError, WarehouseError
from ...common.progress import progress
from ...warehouse import Pin, Session, Warehouse
from .cafa import write_cafa
from .run import Rows, Run, Scores

log = logging.getLogger("phylovault")

Mask = NDArray[np.bool_]

_LABEL_SOURCES = ("goa", "group-terms")
_PAIRED = ("value", "versus", "difference", "low", "high", "p_value")


@dataclass(frozen=True, eq=False)
class Trial:
    """Groups of a snapshot, their true terms, and the pairs that do not count."""

    rows: Rows
    truth: Mask
    left_out: Mask | None = None

    def scores(self, run: Run) -> Scores:
        is_held_out = self.left_out is None
        return self.masked(run.held_out_scores if is_held_out else run.scores(self.rows))

    def masked(self, scores: Scores) -> Scores:
        return scores if self.left_out is None else np.where(self.left_out, np.nan, scores)


def make_trial(
    warehouse: Warehouse,
    run: Run,
    against: When | None = None,
    evidence: str | None = None,
    vote: str | None = None,
    pivot: When | None = None,
) -> Trial:
    """Without `against`, the training labels. With it, the labels gained by that date.

    Experiments reach few of a group's members, so by default only those with any count in the vote.
    Both dates are read through one ontology, `pivot`, by default the snapshot's.
    """
    data = run.snapshot
    if against is None:
        return Trial(data.training_rows, data.Y.toarray())
    with warehouse.read(sealed=True) as session:
        origin = run.require_release(session, "groups")
        pivot = pivot or run.require_release(session, "go")
        sources = [source for source in data.releases if source in _LABEL_SOURCES]
        then = max((run.require_release(session, source) for source in sources), default=origin)
        later = Pin(against, pivot, evidence=evidence or "experimental", vote=vote or "annotated")
        session.pin(later)
        in_force = session.releases_in_force()
        dates = [str(in_force[source]["date"]) for source in in_force if source in _LABEL_SOURCES]
        if max(dates, default=then) <= then:
            raise WarehouseError(
                f"as of {against} there is no annotation release after the snapshot's ({then}). "
                "See `releases`, and give a later --against."
            )
        log.info("Scoring on what was learned between %s and %s", then, max(dates))
        _tell_unresolved(session)
        truth = _labels(session, run, origin)
        # Neither what training implied, nor what the old annotations would say of the new groups.
        known = data.labels.copy()
        for pin in (
            Pin(then, pivot, origin, data.spec.evidence, data.spec.vote),
            replace(later, as_of=then, groups_as_of=in_force["groups"]["date"]),
        ):
            session.pin(pin)
            known += _labels(session, run, origin)
    new = truth > known
    rows = np.unique(new.nonzero()[0])
    if not len(rows):
        raise WarehouseError(
            f"no group gained one of the run's terms by {against}, on {later.evidence} evidence. "
            "Try a later date, or --evidence paper."
        )
    return Trial(rows, new[rows].toarray(), known[rows].toarray())


def _labels(session: Session, run: Run, origin: str) -> csr_array:
    data = run.snapshot
    day, terms = parse_day(origin), data.terms["term"].tolist()
    pairs = session.frame("runs/followed_labels", origin=day, terms=terms)
    rows = pd.Index(data.groups["group_id"]).get_indexer(pd.Index(pairs["group_id"]))
    cells = rows[rows >= 0], pairs["position"].to_numpy()[rows >= 0]
    return csr_array((np.ones(len(cells[0]), bool), cells), shape=data.labels.shape)


def _tell_unresolved(session: Session) -> None:
    if count := session.sql("from unresolved_terms")["annotations"].sum():
        log.warning(
            "%d later annotations cite terms that the pivot ontology lacks, and are left out; "
            "a later --pivot keeps them",
            count,
        )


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
    trial, data = make_trial(warehouse, run, against, evidence, vote, pivot), run.snapshot
    scores = trial.scores(run)
    rival = (
        trial.scores(other)
        if other
        else trial.masked(models.prevalence_scores(data.Y, len(scores)))
    )
    bits = models.information_accretion(data.Y, data.edges, data.terms["aspect"].fillna(""))
    if cafa:
        write_cafa(Path(cafa), run, trial.rows, trial.truth, scores, bits, flat=against is not None)

    rows = []
    with progress("Resampling groups", 2 * len(bits)) as advance:
        for aspect, columns in _aspects(data.terms["aspect"], trial.truth):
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


def _aspects(aspects: pd.Series, truth: Mask) -> Iterator[tuple[str, Rows]]:
    yield "all", np.arange(len(aspects))
    for aspect in "PFC":
        if truth[:, columns := np.flatnonzero(aspects == aspect)].any():
            yield aspect, columns


def _comparable(run: Run, other: Run) -> Run:
    ours, theirs = run.snapshot, other.snapshot
    if not (
        ours.groups["group_id"].equals(theirs.groups["group_id"])
        and ours.terms["term"].equals(theirs.terms["term"])
        and np.array_equal(ours.labels.indptr, theirs.labels.indptr)
        and np.array_equal(ours.labels.indices, theirs.labels.indices)
    ):
        raise InputError(
            f"{run.name} and {other.name} have different groups or labels, so their scores cannot "
            "be paired. Their snapshots may differ in genomes only."
        )
    if run.info["folds"] != other.info["folds"]:
        log.warning("the two runs were scored with different --folds, which itself moves scores")
    return other
