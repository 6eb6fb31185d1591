"""The warehouse's file: a path, and short-lived connections to it."""

import errno
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
lazy import pandas as pd

from ...common.dates import When
from ...common.errors import LockedError, WarehouseError
from . import connection, formats, pending
from .connection import Connection, Resources
from .session import Pin, Session

log = logging.getLogger("phylovault")

_MEMORY_TO_STORE = 350 * 10**6

# Shared by all objects, since a process that closes a file once loses every lock that it has on it.
_HELD: dict[tuple[int, Path], Connection] = {}


class WarehouseFile:
    """One DuckDB file. It is open only during a call or a `hold`, so this object blocks no one.

    The path defaults to `$PHYLOVAULT_DB`, then to `./phylovault.duckdb`. The first load creates it.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        threads: int | None = None,
        memory: str | None = None,
    ) -> None:
        chosen = path or os.environ.get("PHYLOVAULT_DB") or "phylovault.duckdb"
        self.path = Path(chosen).expanduser().resolve()
        self.resources = Resources(threads, memory)

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    @property
    def exists(self) -> bool:
        return connection.exists(self.path)

    @property
    def is_held(self) -> bool:
        return self._place in _HELD

    @property
    def threads(self) -> int:
        with self.resources.connect() as db:
            return connection.threads_of(db)

    @property
    def memory(self) -> int:
        """The budget in bytes."""
        with self.resources.connect() as db:
            return connection.memory_of(db)

    def sql(
        self,
        query: str,
        params: Mapping[str, Any] | None = None,
        *,
        as_of: When | None = None,
        go_as_of: When | None = None,
        groups_as_of: When | None = None,
        evidence: str = Pin.evidence,
        vote: str = Pin.vote,
        profile: str | None = None,
        line: str | Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """Run one query, with `params` bound to its `$names`. The keywords are those of `Pin`."""
        pin = Pin(as_of, go_as_of, groups_as_of, evidence, vote, profile, line)
        with self.read(pin) as session:
            return session.sql(query, params)

    def scope(self) -> int | None:
        """The taxon to which every line of annotations is restricted, if there is one."""
        if not self.exists:
            return None
        with self.read() as session:
            return session.value("warehouse/scope")

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Keep the file open for many questions in a row. Meanwhile no one can write to it."""
        with ExitStack() as stack:
            if not self.is_held:
                _HELD[self._place] = stack.enter_context(self._reading())
                stack.callback(_HELD.pop, self._place)
            yield

    @contextmanager
    def read(self, pin: Pin | None = None, *, sealed: bool = False) -> Iterator[Session]:
        """A read-only session. A sealed one can reach no other file."""
        if sealed:  # Sealing cannot be undone, and would bind every question of the hold.
            self._refuse_if_held()
        with self._reading() as db:
            session = Session(db)
            if sealed:
                session.seal()
            if pin:
                session.pin(pin)
            yield session

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        if held := _HELD.get(self._place):
            with connection.borrowed(held, self.path) as db:
                yield db
            return
        self._require()
        if pending.waiting(self.path):
            self._try_to_update()
        with connection.opened(self.path, self.resources, write=False) as db:
            if formats.is_current(db, self.path):
                yield db
                return
        self._try_to_update()
        with connection.opened(self.path, self.resources, write=False) as db:
            if not formats.is_current(db, self.path):
                formats.upgrade(db, in_memory=True)
            yield db

    def _try_to_update(self) -> None:
        """Store waiting results and this version's views, unless the file cannot be written."""
        with suppress(WarehouseError), self.write():
            pass

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Session]:
        """One transaction: committed if the block ends well, else as if it had never begun."""
        self._refuse_if_held()
        if create and not self.exists:
            formats.create(self.path, self.resources)
        self._require()
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            raise WarehouseError(f"{self.path} or its folder is read-only. Work on a copy of it.")
        # Opening a file for writing can alter it, so first make sure that it is ours.
        with connection.opened(self.path, self.resources, write=False) as db:
            is_current = formats.is_current(db, self.path)
        with connection.opened(self.path, self.resources, write=True) as db:
            try:
                if not is_current:
                    formats.upgrade(db)
                pending.store_waiting(db, self.path)
                db.begin()
                yield Session(db)
                db.commit()
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise self._unwritten(error) from None
            except (
                duckdb.IOException,
                duckdb.TransactionException,
                duckdb.FatalException,
            ) as error:
                raise self._unwritten(error) from None

    def keep(self, result: pending.Result) -> None:
        """Store a finished result. If the file is locked, it waits on disk for the next command."""
        try:
            with self.write() as session:
                # The result and what made it take up the budget, and rows only pass through here.
                connection.lower_memory(session.db, _MEMORY_TO_STORE)
                session.db.execute("set threads = 1")
                pending.store(session.db, result)
        except LockedError as error:
            folder = pending.save(self.path, result)
            log.warning("%s\nThe result is safe in %s, and will be stored then.", error, folder)

    def _unwritten(self, error: Exception) -> WarehouseError:
        return WarehouseError(
            f"{self.path} could not be written: {error}\n"
            "It holds no partial change. Free some disk space and run the command again."
        )

    @property
    def _place(self) -> tuple[int, Path]:
        return os.getpid(), self.path  # A forked process cannot use its parent's connections.

    def _refuse_if_held(self) -> None:
        if self.is_held:
            raise LockedError(f"{self.path} is held for questions. End the `hold` block first.")

    def _require(self) -> None:
        if not self.exists:
            raise WarehouseError(
                f"there is no warehouse at {self.path}. Name one with --db or $PHYLOVAULT_DB, "
                "or create it with `phylovault load`, `sync` or `demo`."
            )
