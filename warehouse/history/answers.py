"""Keep slow answers in the warehouse, under a key that covers all they depend on."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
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


class Answers:
    """A read session that looks an answer up before it computes one."""

    def __init__(self, session: Session, pin: Pin) -> None:
        self.session, self.pin = session, pin
        self.new: list[dict[str, Any]] = []

    def release_days(self) -> list[date]:
        if days := [day for (day,) in self.session.rows("history/release_days")]:
            return days
        if self.pin.as_of is None:
            raise WarehouseError("no annotations are loaded. Run `load goa` or `sync`.")
        raise WarehouseError(
            f"no annotation release is as early as {self.pin.as_of}. See `phylovault releases`."
        )

    def tell_stand_ins(self, first_day: date) -> None:
        in_force = self.session.releases_in_force(first_day)
        if "go" not in in_force:
            log.warning("no ontology is loaded, so nothing has a term. Run `load go`.")
        for source, release in in_force.items():
            if release["stands_in"] and source in ("go", "groups"):
                message = "the earliest %s release (%s) stands in for the annotations before it"
                log.warning(message, source, release["date"])

    def by_release(
        self,
        task: str,
        question: object,
        compute: Callable[[list[date]], Iterator[pa.Table]],
        also: Sequence[date] = (),
    ) -> pa.Table:
        """One answer for each release. `also` are other days that they depend on.

        `compute` is given the days that have no answer yet, and answers each in turn.
        """
        days = self.release_days()
        self.tell_stand_ins(days[0])
        self.session.set(days=days)
        keys = [self._key((question, day), [day, *also]) for day in days]
        found = [self._find(key) for key, _ in keys]
        if missing := [at for at, answer in enumerate(found) if answer is None]:
            with progress(task, len(missing)) as advance:
                for at, answer in zip(missing, compute([days[at] for at in missing]), strict=True):
                    found[at] = self._note(*keys[at], answer)
                    advance(1)
        return pa.concat_tables(found)

    def once(
        self, question: object, days: Sequence[date], compute: Callable[[], pa.Table]
    ) -> pa.Table:
        key, loads = self._key(question, days)
        found = self._find(key)
        return self._note(key, loads, compute()) if found is None else found

    def _key(self, question: object, days: Sequence[date]) -> tuple[str, list[Any]]:
        inputs = [self.session.rows("history/answer_inputs", day=day) for day in days]
        options = (self.pin.evidence.strip().lower(), self.pin.vote.lower())
        key = hashlib.sha256(repr((question, options, inputs, _digest())).encode()).hexdigest()
        return key, [release[2] for releases in inputs for release in releases]

    def _find(self, key: str) -> pa.Table | None:
        found = self.session.rows("history/answer_find", key=key)
        return pa.ipc.open_stream(found[0][0]).read_all() if found else None

    def _note(self, key: str, loads: list[Any], answer: pa.Table) -> pa.Table:
        # An evidence condition can read any relation, or the clock, so no key covers it.
        if self.pin.evidence.strip().isidentifier():
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, answer.schema) as writer:
                writer.write_table(answer)
            self.new.append({"key": key, "loads": loads, "answer": sink.getvalue().to_pybytes()})
        return answer


@contextmanager
def answering(warehouse: WarehouseFile, pin: Pin) -> Iterator[Answers]:
    with warehouse.read(pin) as session:
        yield (answers := Answers(session, pin))
    if answers.new and warehouse.exists and not warehouse.is_held:
        _keep(warehouse, answers.new)


def _keep(warehouse: WarehouseFile, answers: list[dict[str, Any]]) -> None:
    """One try: a file that is in use or read-only must not delay or fail a question."""
    try:
        with warehouse.resources.connect() as db:
            db.execute(f"attach {literal(warehouse.path)} as vault (type duckdb); use vault; begin")
            session = Session(db)
            session.run("history/answer_prune", definitions=_digest())
            for answer in answers:
                session.run("history/answer_keep", definitions=_digest(), **answer)
            db.commit()
    except duckdb.Error as error:
        log.debug("answers were not kept: %s", error)


@cache
def _digest() -> str:
    queries = map(sql_text, sql_names("history") + sql_names("coverage"))
    parts = [version("phylovault"), definitions.digest(), *queries]
    return hashlib.sha256("".join(parts).encode()).hexdigest()
