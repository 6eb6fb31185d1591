"""What a run is scored on: its training labels, or the labels that its groups gained later."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...common.dates import When
from ...common.errors import WarehouseError
from ...models.predicting.new_terms import some_rows
from ...models.predicting.predictor import Predictor
from ...warehouse import Pin, Session
from ...warehouse.storage.sources import LABEL_SOURCES
from .assessing import read_groups, read_labels
from .labels import GROUPS_PER_VOTE, Sources
from .run import Rows, Run, Scores

log = logging.getLogger("phylovault")

MOST_CELLS = 2**26
BYTES_PER_CELL = 80  # of the memory budget, of which the bootstrap takes about half


@dataclass(frozen=True, eq=False)
class Trial:
    """Groups of a snapshot, their true terms, and the pairs that do not count."""

    rows: Rows
    truth: np.ndarray
    left_out: np.ndarray | None = None

    def scores(self, run: Run, predictor: Predictor) -> Scores:
        if self.left_out is None:
            return np.concatenate([run.held_out(rows) for rows in run.blocks(self.rows)])
        scores = np.empty(self.truth.shape, np.float32)
        for rows in run.blocks(self.rows):
            for found in predictor.assess(*read_groups(run, rows)):
                scores[np.searchsorted(self.rows, rows[found.places])] = found.scores
        return self.masked(scores)

    def masked(self, scores: Scores) -> Scores:
        return scores if self.left_out is None else np.where(self.left_out, np.nan, scores)


def make_trial(
    run: Run,
    against: When | None = None,
    evidence: str | None = None,
    vote: str | None = None,
    pivot: When | None = None,
) -> Trial:
    """The options are those of `evaluate`. Of more groups than fit, a seeded sample is taken."""
    most = min(MOST_CELLS, run.warehouse.memory // BYTES_PER_CELL) // run.info["n_terms"] + 1
    with run.warehouse.read() as session:
        sources = Sources.read(session, run.info["snapshot"])
        found = session.run("runs/labelled", snapshot=sources.snapshot, term=0).fetchnumpy()
    if against is None:
        rows = some_rows(np.asarray(found["position"]), most)
        trial = Trial(rows, np.concatenate([read_labels(run, each) for each in run.blocks(rows)]))
    else:
        # Experiments reach few of a group's members, so only those with any count in the vote.
        rules = evidence or "experimental", vote or "annotated"
        later = Pin(
            against, pivot or sources.date_of("go"), None, *rules, line=sources.spec.get("line")
        )
        trial = _gained(run, sources, later, most)
    if len(trial.rows) == most:
        log.warning("these figures are for a random sample of %s groups", f"{most:,}")
    return trial


def _gained(run: Run, sources: Sources, later: Pin, most: int) -> Trial:
    parts, count = [], 0
    for part in _gains(run, sources, later):
        parts.append(part)
        if (count := count + len(part[0])) >= most:
            break
    if not count:
        raise WarehouseError(
            f"no group gained one of the run's terms by {later.as_of}, on {later.evidence} "
            "evidence. Try a later date, or --evidence paper."
        )
    rows, truth, left_out = (np.concatenate(each)[:most] for each in zip(*parts, strict=True))
    order = np.argsort(rows)
    return Trial(rows[order], truth[order], left_out[order])


def _gains(run: Run, sources: Sources, later: Pin) -> Iterator[tuple[np.ndarray, ...]]:
    """Blocks of the groups that gained a label, in random order: rows, gains and known labels."""
    with run.warehouse.read(sealed=True) as session:
        then = replace(sources.pin, go_as_of=later.go_as_of)
        # What the old annotations would say under the later rules, and of the later groups.
        relabelled = replace(later, as_of=then.as_of, groups_as_of=_check(session, sources, later))
        n_groups = session.value("runs/n_groups", snapshot=sources.snapshot)
    random = np.random.default_rng(0)
    for rows in np.array_split(random.permutation(n_groups), n_groups // GROUPS_PER_VOTE + 1):
        rows = np.sort(rows)
        with run.warehouse.read(sealed=True) as session:
            truth, old, relabelled_old = (
                sources.labels(session, pin, rows, run.info["n_terms"])
                for pin in (later, then, relabelled)
            )
        known = old + relabelled_old
        for places in run.blocks(random.permutation(np.unique((truth > known).nonzero()[0]))):
            places = np.sort(places)
            left_out = known[places].toarray() | read_labels(run, rows[places])
            new = truth[places].toarray() & ~left_out
            yield tuple(each[new.any(axis=1)] for each in (rows[places], new, left_out))


def _check(session: Session, sources: Sources, later: Pin) -> When:
    """There must be later labels. Returns the date of the groups that they are for."""
    own_go = ["go"] if later.go_as_of == sources.date_of("go") else []
    sources.require(session, "groups", *LABEL_SOURCES, *own_go)
    session.pin(later)
    in_force = session.releases_in_force()
    day = max((in_force[s]["date"] for s in in_force.keys() & LABEL_SOURCES), default=sources.day)
    if day <= sources.day:
        raise WarehouseError(
            f"as of {later.as_of} there is no annotation release after the snapshot's "
            f"({sources.day}). See `releases`, and give a later --against."
        )
    log.info("Scoring on what was learned between %s and %s", sources.day, day)
    session.check_terms()
    return in_force["groups"]["date"]
