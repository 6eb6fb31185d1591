"""A cache of slow answers in the warehouse, under a key that covers all they depend on."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import duckdb
import pyarrow as pa

from ...common.errors import WarehouseError
from ...common.progress import progress
from ...queries import definitions, literal, sql_names, sql_text
from ..storage import unknown_terms
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session

log = logging.getLogger("phylovault")


class Cache:
    """A read session that looks an answer up before it computes one."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._known: dict[str, list[tuple[Any, ...]]] = {}
        self.new: list[dict[str, Any]] = []

    def get(
        self, question: object, days: Sequence[date], compute: Callable[[], pa.Table]
    ) -> pa.Table:
        """The answer to a question about the releases in force on some days."""
        inputs = [self._inputs(day) for day in days]
        evidence, vote = self.session.get("evidence"), self.session.get("vote")
        parts = (question, evidence, vote, inputs, _digest())
        key = hashlib.sha256(repr(parts).encode()).hexdigest()
        if found := self.session.rows("history/cache_find", key=key):
            return pa.ipc.open_stream(found[0][0]).read_all()
        answer = compute()
        # An evidence condition can read any relation, or the clock, so no key covers it.
        if evidence:
            with pa.ipc.new_stream(sink := pa.BufferOutputStream(), answer.schema) as writer:
                writer.write_table(answer)
            loads = [release[0] for releases in inputs for release in releases]
            self.new.append({"key": key, "loads": loads, "answer": sink.getvalue().to_pybytes()})
        return answer

    def _inputs(self, day: date) -> list[tuple[Any, ...]]:
        place = repr((day, self.session.get("lines")))
        if place not in self._known:
            self._known[place] = self.session.rows("history/cache_inputs", day=day)
        return self._known[place]

    def by_release(
        self,
        task: str,
        question: object,
        compute: Callable[[], pa.Table],
        also: Sequence[date] = (),
    ) -> pa.Table:
        """One answer for each release, pinned in turn. `also` are other days that they rest on."""
        days = release_days(self.session)
        tell_stand_ins(self.session, days[0])
        self.tell_breaks(days[0], days[-1])
        self.tell_unknown_terms(days)

        def compute_at(day: date) -> pa.Table:
            self.session.set(as_of=day)
            self.session.keep_to_pinned_day()
            answer = compute()
            self.session.run("history/any_day")
            return answer

        answers = []
        with progress(task, len(days)) as advance:
            for day in days:
                answers.append(self.get((question, day), [day, *also], partial(compute_at, day)))
                advance(1)
        self.session.set(as_of=self.session.day)
        return pa.concat_tables(answers)

    def tell_breaks(self, since: date, until: date) -> None:
        """Name the publishers' breaks between two days, which would read as lost knowledge."""
        breaks = partial(self.session.arrow, "history/breaks", since=since, until=until)
        days = [day for day in release_days(self.session, until) if day > since]
        for found in self.get("breaks", [since, *days], breaks).to_pylist():
            log.warning("%(line)s %(release)s %(message)s", found)

    def tell_unknown_terms(self, days: Sequence[date]) -> None:
        """`Session.check_terms` for several days, in one message."""

        def count(day: date) -> pa.Table:
            return unknown_terms.count(self.session.db, day).to_arrow_table()

        found = pa.concat_tables(self.get("unknown", [day], partial(count, day)) for day in days)
        counts = [tuple(row.values()) for row in found.to_pylist()]
        unknown_terms.tell(counts, is_chosen=self.session.get("go_as_of") is not None)


@contextmanager
def caching(warehouse: WarehouseFile, pin: Pin) -> Iterator[Cache]:
    with warehouse.read(pin) as session:
        yield (answers := Cache(session))
    if answers.new and warehouse.exists and not warehouse.is_held:
        _store(warehouse, answers.new)


def release_days(session: Session, until: date | None = None) -> list[date]:
    if days := [day for (day,) in session.rows("history/release_days", until=until or session.day)]:
        return days
    if session.day == date.max:
        raise WarehouseError("no annotations are loaded. Run `load goa` or `sync`.")
    raise WarehouseError(
        f"no annotation release is as early as {session.day}. See `phylovault releases`."
    )


def tell_stand_ins(session: Session, first_day: date) -> None:
    in_force = session.releases_in_force(first_day)
    if "go" not in in_force:
        log.warning("no ontology is loaded, so nothing has a term. Run `load go`.")
    for source, release in in_force.items():
        if release["stands_in"] and source in ("go", "groups"):
            message = "the earliest %s release (%s) stands in for the annotations before it"
            log.warning(message, source, release["date"])


def _store(warehouse: WarehouseFile, answers: list[dict[str, Any]]) -> None:
    """One try: a file that is in use or read-only must not delay or fail a question."""
    try:
        with warehouse.resources.connect() as db:
            db.execute(f"attach {literal(warehouse.path)} as vault (type duckdb); use vault; begin")
            session = Session(db)
            session.run("history/cache_prune", definitions=_digest())
            for answer in answers:
                session.run("history/cache_add", definitions=_digest(), **answer)
            db.commit()
    except duckdb.Error as error:
        log.debug("answers were not cached: %s", error)


@cache
def _digest() -> str:
    jobs = ("warehouse", "history", "coverage", "diff", "votes")
    queries = [sql_text(name) for job in jobs for name in sql_names(job)]
    parts = [version("phylovault"), definitions.digest(), *queries]
    return hashlib.sha256("".join(parts).encode()).hexdigest()
