"""One load: a transaction that accounts for every row, and records where the rows came from."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path

from ...common.dates import Day, now, parse_day
from ...common.errors import InputError, WarehouseError, listing
from ...common.progress import progress
from ..storage import connection
from ..storage.file import WarehouseFile
from ..storage.session import Session, choice
from .intervals import SOURCES, Span

log = logging.getLogger("phylovault")

MOST_REJECTED_SHARE = 0.001
_REJECTED_TEXT_KEPT = 300


@dataclass(frozen=True)
class Loaded:
    """How a load ended: `loaded`, `replaced` or `unchanged`, and where each row went."""

    source: str
    date: date
    status: str
    rows_read: int
    rows_kept: int
    rows_duplicate: int
    rows_filtered: int
    rows_rejected: int


class _UnchangedError(Exception):
    """Rolls back a load that turned out to repeat the stored release."""


class Load(Span):
    """What a reader fills: it sets the source's tables, and adds to the counts as it reads."""

    def __init__(
        self, session: Session, source: str, day: date, scratch: Path, *, replace: bool
    ) -> None:
        super().__init__(session, source, day)
        self.scratch = scratch
        self.read = self.kept = self.duplicate = self.filtered = self.rejected = 0
        self.origin: str | None = None
        self.profile: str | None = None
        self.fingerprint: str | None = None
        self.simulated = False
        self._replace = replace
        self._rejects: list[tuple[str, int, str, str]] = []

    def reject(self, file: Path, line: int, reason: str, text: str = "") -> None:
        """Set a malformed row aside. The reader still counts it as read."""
        self.rejected += 1
        self._rejects.append((file.name, line, reason, text[:_REJECTED_TEXT_KEPT]))
        if len(self._rejects) >= 100_000:
            self._store_rejects()

    def notice(self, kind: str, message: str) -> None:
        """Record something to know about this release. It is shown, and stays queryable."""
        self.db.execute(
            "insert into store.load_notices values (?, ?, ?, ?)",
            [self.source, self.date, kind, message],
        )

    def refusal(self, remedy: str) -> InputError:
        """An error that shows the first malformed rows."""
        self._store_rejects()
        faults = [
            f"{file} line {line}: {reason}."
            for file, line, reason in self.session.rows("load/first_rejected")
        ]
        summary = f"{self.rejected:,} of {self.read:,} rows are malformed. Nothing was loaded."
        return InputError("\n".join([*faults, f"{summary} {remedy}"]))

    def _store_rejects(self) -> None:
        if self._rejects:
            import pyarrow as pa

            columns = list(zip(*self._rejects, strict=True))
            self.session.offer(rejects=pa.table(columns, ["file", "line", "reason", "text"]))
            self.db.execute(
                "insert into store.rejected_rows select ?, ?, * from rejects",
                [self.source, self.date],
            )
            self._rejects.clear()

    def _changed(self, count: int) -> None:
        if count and self.is_loaded:
            if not self._replace:
                raise WarehouseError(
                    f"the {self.source} release of {self.date} is already loaded, with other "
                    "content. Nothing was changed. Use --replace, or give another --date."
                )
            _refuse_if_pinned(self)
        super()._changed(count)

    def check_rows(self, files: Sequence[Path], skip_bad_rows: bool) -> None:
        """Refuse a release that has too many malformed rows, or no good one."""
        if self.rejected and self.rejected == self.read:
            raise self.refusal("Check that the file is of the kind that this command reads.")
        if self.rejected > MOST_REJECTED_SHARE * self.read and not skip_bad_rows:
            raise self.refusal("Use --skip-bad-rows to set such rows aside.")
        if not self.read:
            raise InputError(f"{listing(files)} has no data rows. Nothing was loaded.")

    def record(self, files: Sequence[Path], checksums: Sequence[str]) -> None:
        counts = [self.kept, self.duplicate, self.filtered, self.rejected]
        if self.read != sum(counts):
            raise AssertionError(f"{self.read} rows were read, but {counts} accounted for")
        self._store_rejects()
        if self.rejected:
            self.notice("rejected", f"{self.rejected:,} malformed rows are in rejected_rows")
        fingerprint = self.fingerprint or " ".join(sorted(checksums))
        self.db.execute(
            "insert into store.releases select ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?",
            [
                *(self.source, self.date, self.read, *counts, self.origin, self.profile),
                *(fingerprint, self.simulated, version("phylovault"), now()),
            ],
        )
        for file, checksum in zip(files, checksums, strict=True):
            self.db.execute(
                "insert into store.release_files values (?, ?, ?, ?, ?)",
                [self.source, self.date, file.name, file.stat().st_size, checksum],
            )


def load_release(
    warehouse: WarehouseFile,
    source: str,
    day: Day,
    files: Sequence[Path],
    fill: Callable[[Load], None],
    *,
    replace: bool = False,
    skip_bad_rows: bool = False,
    prepare: Callable[[Load], None] | None = None,
) -> Loaded:
    """Load one release in one transaction. `fill` reads `files` into the `Load` that it is given.

    `prepare` runs first, even if the same files turn out to be loaded already.
    """
    day = parse_day(day)
    checksums = _checksums(files)
    stored: list[tuple[int, ...]] = []
    try:
        with warehouse.write(create=True) as session:
            scratch = connection.writer_scratch(warehouse.path)
            scratch.mkdir(exist_ok=True)
            load = Load(session, source, day, scratch, replace=replace)
            if prepare:
                prepare(load)
            stored = session.rows("load/stored_counts")
            if [checksum for (checksum,) in session.rows("load/stored_checksums")] == sorted(
                checksums
            ):
                raise _UnchangedError
            known = set(session.db.execute("from notices").fetchall())
            load.forget()
            fill(load)
            load.check_rows(files, skip_bad_rows)
            if load.is_loaded and not load.changes:
                raise _UnchangedError
            load.record(files, checksums)
            stored = session.rows("load/stored_counts")
            notices = session.db.execute("from notices").fetchall()
    except _UnchangedError:
        return Loaded(source, day, "unchanged", *stored[0])
    for notice in notices:
        if notice not in known:
            log.warning("%s %s: %s", notice[0], notice[1], notice[3])
    return Loaded(source, day, "replaced" if load.is_loaded else "loaded", *stored[0])


def _checksums(files: Sequence[Path]) -> list[str]:
    checksums = []
    for file in files:
        with file.open("rb") as stream:
            checksums.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return checksums


def drop_release(warehouse: WarehouseFile, source: str, day: Day) -> None:
    """Remove a release, leaving what loading only the others would have left."""
    source = choice("source", "groups" if source.lower() == "oma" else source, tuple(SOURCES))
    with warehouse.write() as session:
        span = Span(session, source, parse_day(day))
        if not span.is_loaded:
            dates = session.db.execute("select date from releases where source = ?", [source])
            loaded = listing((date for (date,) in dates.fetchall()), 30) or "none"
            raise WarehouseError(f"there is no {source} release of {span.date}. Loaded: {loaded}.")
        _refuse_if_pinned(span)
        with progress(f"Dropping {source} {span.date}", None):
            span.erase()
            session.run("load/lift_scope")


def _refuse_if_pinned(span: Span) -> None:
    taxon, pinned = span.session.rows("warehouse/scope")[0]
    if span.source == "taxonomy" and span.date == pinned:
        raise WarehouseError(
            f"the taxonomy of {pinned} defines this warehouse's scope (taxon {taxon}), so it must "
            "stay while annotations do. Load a newer taxonomy under its own date."
        )
