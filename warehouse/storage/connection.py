"""Open the DuckDB file: resources, locks and scratch space."""

import glob
import logging
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import tempfile

import duckdb

from ...common.errors import InputError, LockedError, WarehouseError
from ...common.limits import LEAST_MEMORY, cpu_limits, parse_size
from ...queries import literal

SECONDS_TO_WAIT_FOR_LOCK = 2.0
# The rest of a memory budget is for the arrays that live outside DuckDB.
DUCKDB_SHARE_OF_MEMORY = 0.6
LEAST_BYTES_MAPPED = 2**26
_DUCKDBS_OWN_SHARE = 0.8  # Of the machine's, the container's or the SLURM job's memory.
_OWN_SETTINGS = "set python_enable_replacements = false; set enable_progress_bar = false"

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation


@dataclass(frozen=True)
class Resources:
    """Limits on a command. DuckDB's defaults follow a container's or a SLURM job's own."""

    threads: int | None = None
    memory: str | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be at least 1, not {self.threads}.")
        if self.memory is not None and parse_size(self.memory) < LEAST_MEMORY:
            raise InputError(f"memory must be at least 200MB, not {self.memory}.")

    def connect(self) -> Connection:
        """An empty in-memory database that keeps to these limits."""
        db = duckdb.connect(
            config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        )
        available = parse_size(_setting(db, "memory_limit")) / _DUCKDBS_OWN_SHARE
        memory = available if self.memory is None else parse_size(self.memory)
        db.execute(
            f"{_OWN_SETTINGS}; set memory_limit = '{int(memory * DUCKDB_SHARE_OF_MEMORY)}B';"
            f"set threads = {self.threads or min(threads_of(db), *cpu_limits())}"
        )
        return db


def threads_of(db: Connection) -> int:
    return _setting(db, "threads")


def memory_of(db: Connection) -> int:
    """The bytes of the whole budget."""
    return int(parse_size(_setting(db, "memory_limit")) / DUCKDB_SHARE_OF_MEMORY)


def spare_memory_of(db: Connection) -> int:
    """The bytes of the budget that are left for arrays while DuckDB works."""
    return int(memory_of(db) * (1 - DUCKDB_SHARE_OF_MEMORY))


def set_aside(db: Connection, size: int) -> None:
    """Take some bytes out of the budget, for what is neither DuckDB's work nor arrays."""
    lower_memory(db, max(memory_of(db) - size, LEAST_MEMORY * 3 // 4))


def lower_memory(db: Connection, budget: int) -> None:
    limit = min(budget, memory_of(db)) * DUCKDB_SHARE_OF_MEMORY
    db.execute(f"set memory_limit = '{int(limit)}B'")


def on_disk_if_needed[Result](db: Connection, work: Callable[[], Result]) -> Result:
    """DuckDB may start too late to move a join or grouping of 100 M rows to disk."""
    with suppress(duckdb.OutOfMemoryException):
        return work()
    logging.getLogger("phylovault").info("Trying again, with the work on disk")
    db.execute("set debug_force_external = true")
    try:
        return work()
    finally:
        db.execute("reset debug_force_external")


def _setting(db: Connection, name: str) -> Any:
    return db.execute(f"select current_setting('{name}')").fetchall()[0][0]


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def all_beside(path: Path, suffix_start: str) -> list[Path]:
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.{suffix_start}*"))


def writer_scratch(path: Path) -> Path:
    return beside(path, "scratch-writer")


@contextmanager
def opened(path: Path, resources: Resources, *, write: bool) -> Iterator[Connection]:
    """Hold the file, shared or alone, and remove what killed processes left beside it."""
    scratch = writer_scratch(path) if write else beside(path, f"scratch-{uuid.uuid4().hex[:8]}")
    if not write and not os.access(path.parent, os.W_OK):
        scratch = Path(tempfile.gettempdir(), scratch.name)
    with resources.connect() as db:
        db.execute(f"set temp_directory = {literal(scratch)}")  # Replaying a log may need it.
        attach(db, path, write)
        # The lock proves that no writer is alive, and for a writer that no reader is.
        for stale in (
            {*all_beside(path, "scratch-")} - {scratch} if write else [writer_scratch(path)]
        ):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            with _failures_explained(path):
                yield db
        finally:
            if write:  # While the lock still stands: the next writer uses the same folder.
                shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def borrowed(db: Connection, path: Path) -> Iterator[Connection]:
    """A connection with variables and temporary objects of its own, to a file that is open."""
    with db.cursor() as cursor, _failures_explained(path):
        try:
            yield cursor.execute(f"use vault; {_OWN_SETTINGS}")
        finally:
            db.execute("reset disabled_optimizers")  # DuckDB has one such setting for them all.


@contextmanager
def _failures_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise WarehouseError(
            f"{_first_line(error)}\nNothing was changed. Raise --memory or lower --threads."
        ) from None
    except duckdb.IOException as error:
        raise WarehouseError(
            f"{path} could not be read: {_first_line(error)}\n"
            "Check the free disk space, then run `phylovault check`."
        ) from None
    except (RuntimeError, duckdb.InterruptException) as error:
        if "interrupted" in str(error).lower():  # How DuckDB reports Ctrl-C.
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        if "Corrupt database file" in str(error):
            raise WarehouseError(f"{_first_line(error)}\n{damaged(path)}") from None
        raise


def damaged(path: Path) -> str:
    return f"{path} is damaged. Restore a backup, or load its releases into a new --db."


def attach(db: Connection, path: Path, write: bool) -> None:
    options = "type duckdb" if write else "type duckdb, read_only"
    # Mapping spares a copy of each block that is read, but a job's memory may count the whole map.
    if not write and LEAST_BYTES_MAPPED <= path.stat().st_size <= spare_memory_of(db) // 2:
        options += ", io_mode 'mmap'"
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_LOCK
    while True:
        try:
            db.execute(f"attach {literal(path)} as vault ({options}); use vault")
            return
        except duckdb.Error as error:
            holder = _lock_holder(str(error))
            if holder is None:
                raise WarehouseError(
                    f"{path} cannot be opened as a phylovault warehouse: {_first_line(error)}\n"
                    "It was left untouched. Choose another file with --db."
                ) from None
            if time.monotonic() > deadline:
                raise LockedError(
                    f"{path} is in use by {holder}. DuckDB allows one writer or many readers. "
                    "Let that program finish, or close its connection, and try again."
                ) from None
            time.sleep(0.1)


def _lock_holder(message: str) -> str | None:
    if "already attached" in message:
        return f"another connection in this process (PID {os.getpid()})"
    if held := re.search(r"(?:lock is held|already open) in\s+(.*?PID \d+\)?)", message, re.DOTALL):
        return held[1]
    return "another program" if "Could not set lock" in message else None


def _first_line(error: Exception) -> str:
    return str(error).splitlines()[0]


def exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
