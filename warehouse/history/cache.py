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
from ..storage.file import WarehouseFile
from ..storage.session import Pin, Session

log = logging.getLogger("phylovault")


class Cache:
    """A read session that looks an answer up before it computes one."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.new: list[dict[str, Any]] = []

    def get(
        self, question: object, days: Sequence[date], compute: Callable[[], pa.Table]
    ) -> pa.Table:
        """The answer to a question about the releases in force on some days."""
        inputs = [self.session.rows("history/cache_inputs", day=day) for day in days]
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
        return pa.concat_tables(answers)


@contextmanager
def caching(warehouse: WarehouseFile, pin: Pin) -> Iterator[Cache]:
    with warehouse.read(pin) as session:
        yield (answers := Cache(session))
    if answers.new and warehouse.exists and not warehouse.is_held:
        _store(warehouse, answers.new)


def release_days(session: Session) -> list[date]:
    if days := [day for (day,) in session.rows("history/release_days", until=session.day)]:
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
    jobs = ("history", "coverage", "diff", "votes")
    queries = [sql_text(name) for job in jobs for name in sql_names(job)]
    parts = [version("phylovault"), definitions.digest(), *queries]
    return hashlib.sha256("".join(parts).encode()).hexdigest()
