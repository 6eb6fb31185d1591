"""Turn a run's scores into a list of terms that a biologist can act on."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
lazy import pandas as pd

from ...common.errors import InputError
from ...common.progress import progress
from ...warehouse import Session, Warehouse
from .assessing import predictor_of
from .constraints import Constraints
from .labels import Sources
from .listing import Cells, Lister, Wanted
from .lookup import find_aspect, find_columns, find_genome, find_rows
from .run import Rows, Run
lazy from ...warehouse.storage.connection import Connection, Relation
lazy from .profiles import read_new_profiles

log = logging.getLogger("phylovault")


def predict(
    warehouse: Warehouse,
    run: str | Run,
    *,
    groups: str | Sequence[str] = (),
    unlabelled: bool = False,
    genome: str | None = None,
    profiles: Path | str | None = None,
    terms: str | Sequence[str] = (),
    aspect: str | None = None,
    min_precision: float | None = None,
    min_score: float | None = None,
    top: int | None = None,
    all_terms: bool = False,
) -> pd.DataFrame:
    """Predictions, ordered by the information that they are expected to add: precision × bits.

    By default a group gets its most specific new terms of precision 0.5 and 2 bits, or else the
    one that is expected to add the most.

    Args:
        run: A run, or its name; a snapshot's name or `latest` stands for the newest.
        groups: Only these groups, each by its id, its name or a member.
        unlabelled: Only the groups that have none of the run's terms.
        genome: Only the groups that are in this genome.
        profiles: A file of new groups to score, in place of the snapshot's.
        terms: Rank the groups for these terms, each by its id or name.
        aspect: Only the terms of P (process), F (function) or C (component).
        min_precision: List the most specific new terms of this precision.
        min_score: The same, by score.
        top: At most so many terms a group or, with `terms`, groups a term.
        all_terms: List known labels and ancestors too.
    """
    wanted = Wanted(min_precision, min_score, top, all_terms)
    query = Query(wanted, groups, unlabelled, genome, profiles, terms, aspect)
    with query.answer(warehouse, run) as (_, predictions):
        return predictions.df()


@dataclass(frozen=True)
class Query:
    """The arguments of `predict`."""

    wanted: Wanted
    groups: str | Sequence[str] = ()
    unlabelled: bool = False
    genome: str | None = None
    profiles: Path | str | None = None
    terms: str | Sequence[str] = ()
    aspect: str | None = None

    @contextmanager
    def answer(self, warehouse: Warehouse, run: str | Run) -> Iterator[tuple[Connection, Relation]]:
        """The predictions as a relation, which can be larger than memory."""
        if self.profiles and (len(self.groups) or self.genome):
            raise InputError(
                "--group and --genome choose among the snapshot's groups, not those of --profiles."
            )
        with warehouse.hold(), warehouse.read() as session:
            run = Run.read(warehouse, run)
            sources = Sources.read(session, run.info["snapshot"])
            lister = self._lister(session, run, sources)
            session.run("predictions/start")
            if self.profiles:
                new = read_new_profiles(run, Path(self.profiles))
                _add(session, new.cells(run, lister))
                session.db.register("listed_groups", new.groups)
            else:
                _add(session, _cells(run, lister, self._rows(session, sources)))
                session.run("predictions/name_groups", snapshot=sources.snapshot)
            if not session.db.sql("from listed limit 1").fetchall():
                hint = "; try a lower --min-precision" * bool(self.wanted.min_precision)
                log.warning("no prediction meets these conditions%s", hint)
            if run.info["simulated"]:
                log.warning("these predictions come from simulated data")
            ranking = {"by_term": bool(lister.wanted.columns), "top": self.wanted.top}
            listing = session.relation("predictions/listing", snapshot=sources.snapshot, **ranking)
            yield session.db, listing

    def _lister(self, session: Session, run: Run, sources: Sources) -> Lister:
        predictor = predictor_of(run)
        columns = find_columns(session, sources, _several(self.terms), predictor.terms.listable)
        for term in columns.values():
            log.info("%s is %s", term, how_well_learnt(session, run, term))
        among = self.aspect is None or predictor.terms.aspects == find_aspect(self.aspect)
        constraints = Constraints.read(session, sources, len(predictor.terms))
        return Lister(predictor, constraints, replace(self.wanted, columns=[*columns], among=among))

    def _rows(self, session: Session, sources: Sources) -> Rows:
        named = find_rows(session, sources, _several(self.groups))
        if len(named) and not (self.unlabelled or self.genome):
            return named
        genome = find_genome(session, sources, self.genome) if self.genome else None
        limits = {"unlabelled": self.unlabelled, "genome": genome}
        found = session.run("predictions/rows", snapshot=sources.snapshot, **limits).fetchnumpy()
        rows = np.asarray(found["position"])
        return np.intersect1d(rows, named) if len(named) else rows


def how_well_learnt(session: Session, run: Run, term: str) -> str:
    """A rare term's score says little without its interval."""
    [(n_groups, prevalence, auprc, low, high)] = session.rows(
        "predictions/term_score", run=run.name, term=term
    ) or [(None,) * 5]
    if auprc is None:
        return "without a held-out score"
    interval = "" if low is None else f", 95% interval {low:.2f} to {high:.2f}"
    return (
        f"on {n_groups:,} labelled groups; held-out AUPRC {auprc:.2f}{interval} "
        f"(guessing: {prevalence:.2g})"
    )


def _cells(run: Run, lister: Lister, rows: Rows) -> Iterator[Cells]:
    if len([*run.blocks(rows)]) <= 1:
        yield from lister.of_run(run, rows)
    else:
        with progress(f"Predicting for {len(rows):,} groups", len(rows)) as advance:
            yield from lister.of_run(run, rows, advance)


def _add(session: Session, parts: Iterator[Cells]) -> None:
    for cells in parts:
        session.db.register("cells", cells)
        session.run("predictions/add")


def _several(texts: str | Sequence[str]) -> list[str]:
    return [str(text) for text in ([texts] if isinstance(texts, str | int) else texts)]
