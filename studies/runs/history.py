"""What a run learns from besides its snapshot: weaker evidence, and how the labels grew.

Nothing here reads a release that is later than the snapshot's.
"""

import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from ...common.errors import WarehouseError
from ...common.progress import progress
from ...models.predicting.new_terms import YEARS, Past, some_rows
from ...models.predicting.terms import Terms
from ...warehouse import Pin, Session, Warehouse
from ...warehouse.snapshots import Snapshot
from ...warehouse.storage.sources import ANNOTATIONS, LABEL_SOURCES
from .constraints import Constraints
from .labels import Sources

log = logging.getLogger("phylovault")

MOST_GROUPS = 20_000
LEAST_GAINS = 50
RECENT_YEARS = 2.5  # Which terms are being gained changes sooner than how many.
DAYS_A_YEAR = 365.25


@dataclass(frozen=True, eq=False)
class History:
    """`support` is, for the terms that a group lacks, the share of voters with any evidence.

    `teacher` says in words where `past` comes from. `key` tells runs on one snapshot apart.
    """

    terms: Terms
    constraints: Constraints | None
    support: csr_array
    past: Past
    recent_past: Past | None
    teacher: str = "a copy with some hidden at random"
    key: str = ""


def without_history(session: Session, name: str, data: Snapshot, *, ranking: bool) -> History:
    """What the snapshot and its ontology alone can teach."""
    sources = Sources.read(session, name)
    barred = session.rows("predictions/not_for_annotation", day=sources.date_of("go"))
    listable = ~data.terms["term"].isin([term for (term,) in barred])
    terms = Terms.of(data.Y, data.edges, data.terms["aspect"].fillna(""), listable)
    rows = some_rows(data.training_rows, MOST_GROUPS)
    past = Past.unchanged(data.labels, rows).with_hidden_labels(terms)
    support = cast(csr_array, csr_array(data.labels.shape, dtype=np.float32))
    constraints = Constraints.read(session, sources, len(terms))
    return History(terms, constraints, support, past, past if ranking else None)


def read_history(warehouse: Warehouse, name: str, data: Snapshot, *, ranking: bool) -> History:
    """`ranking` adds the `recent_past`, from which a model learns to rank new terms."""
    with warehouse.read(sealed=not data.spec.evidence.strip().isidentifier()) as session:
        history, sources = (
            without_history(session, name, data, ranking=ranking),
            Sources.read(session, name),
        )
        if data.spec.labels:  # They need not follow from the annotations, so these say nothing.
            return history
        try:
            sources.require(session, "go", "groups", *LABEL_SOURCES)
        except WarehouseError as error:
            log.warning("new terms are learnt without the annotations' history: %s", error)
            return history
        with progress("Reading how the labels grew", None):
            return _Reader(session, sources, data, history.past.rows).add_to(history)


@dataclass(frozen=True, eq=False)
class _Then:
    """An earlier state: that of a release, or the snapshot's own without its later rows."""

    day: date
    checksum: str | None = None

    def __str__(self) -> str:
        kind = "the release of" if self.checksum else "the annotations dated up to"
        return f"{kind} {self.day}"


@dataclass(frozen=True, eq=False)
class _Reader:
    session: Session
    sources: Sources
    data: Snapshot
    rows: np.ndarray  # the groups to learn from

    def add_to(self, history: History) -> History:
        used = []
        if self.has_annotations:
            support = self._support(self.sources.pin, self.data.training_rows)
            support = support - support * self.data.Y
            history = replace(history, support=_among(support, self.data))
            used.append(sorted(self.sources.releases[ANNOTATIONS]["files"].values()))
        if found := self._past(YEARS, self._steady_gains):
            then, past = found
            history = replace(history, past=past, teacher=str(then))
            used.append([str(then), then.checksum])
        if history.recent_past and (found := self._past(RECENT_YEARS, self._experimental_gains)):
            history = replace(history, recent_past=found[1])
            used.append([str(found[0]), found[0].checksum])
        return replace(history, key=json.dumps(used) if used else "")

    @property
    def has_annotations(self) -> bool:
        return ANNOTATIONS in self.sources.releases

    @cached_property
    def now(self) -> csr_array:
        return self.data.labels[self.rows]

    @cached_property
    def experimental(self) -> csr_array:
        pin = replace(self.sources.pin, evidence="experimental", vote="annotated")
        return self.sources.labels(self.session, pin, self.rows, len(self.data.terms))

    def _steady_gains(self, earlier: csr_array) -> csr_array:
        """A jump in the labels without experiments means a new pipeline, which does not recur."""
        gained = self.now > earlier
        jumped = (self.now > self.experimental).nnz > 2 * (earlier > self.experimental).nnz
        return gained * self.experimental if jumped else gained

    def _experimental_gains(self, earlier: csr_array) -> csr_array:
        gained = self.experimental > earlier
        return gained if gained.nnz >= LEAST_GAINS else self._steady_gains(earlier)

    def _past(
        self, years: float, gains: Callable[[csr_array], csr_array]
    ) -> tuple[_Then, Past] | None:
        """The first earlier state from which enough was gained to learn from."""
        for then in self._earlier_states(years):
            pin, until = self.sources.pin, then.day
            if then.checksum:
                pin, until = replace(pin, as_of=then.day), None
            earlier = self.sources.labels(
                self.session, pin, self.rows, len(self.data.terms), until=until
            )
            gained = gains(earlier)
            if gained[np.diff(earlier.indptr) > 0].nnz >= LEAST_GAINS:
                support, age = self._support(pin, self.rows, until), self._years_since(then)
                return then, Past(self.rows, earlier, support, gained, age, not then.checksum)
        return None

    def _earlier_states(self, years: float) -> Iterator[_Then]:
        """A release of about that age, else the rows' own dates, else a release of any age."""

        def misfit(then: _Then) -> float:
            return abs(np.log2(self._years_since(then) / years))

        self.session.pin(self.sources.pin)
        found = self.session.rows("labels/earlier_releases", day=self.sources.day)
        nearest = sorted((_Then(*row) for row in found), key=misfit)[:1]
        yield from (then for then in nearest if misfit(then) <= 1)
        if self.has_annotations:
            yield _Then(self.sources.day - timedelta(years * DAYS_A_YEAR))
        yield from (then for then in nearest if 1 < misfit(then) <= 3)

    def _years_since(self, then: _Then) -> float:
        return (self.sources.day - then.day).days / DAYS_A_YEAR

    def _support(self, pin: Pin, rows: np.ndarray, until: date | None = None) -> csr_array:
        pin, n_terms = replace(pin, evidence="all"), len(self.data.terms)
        return self.sources.labels(self.session, pin, rows, n_terms, until=until, shares=True)


def _among(matrix: csr_array, data: Snapshot) -> csr_array:
    """A matrix of the training rows, with empty rows added for the other groups."""
    counts = np.zeros(len(data.groups) + 1, np.int64)
    counts[data.training_rows + 1] = np.diff(matrix.indptr)
    return csr_array((matrix.data, matrix.indices, counts.cumsum()), data.labels.shape)
