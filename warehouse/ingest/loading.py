"""One load: a transaction that accounts for every row, and records where the rows came from."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

lazy import pyarrow as pa

from ...common import __version__
from ...common.dates import Day, now, release_day
from ...common.errors import InputError, WarehouseError, listing
from ..storage import connection
from ..storage.file import WarehouseFile
from ..storage.session import Session
from ..storage.sources import ANNOTATIONS, LABEL_SOURCES, RECORDS
from . import lines
from .intervals import Span
from .releases import refuse_if_pinned
from .scope import OtherScopeError, Scope
from .tool_proteins import join_members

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
    line: str | None = None


class _UnchangedError(Exception):
    """Rolls back a load that turned out to repeat the stored release, and carries its outcome."""


class Load(Span):
    """What a reader fills: it sets the source's tables, and adds to the counts as it reads.

    A load of annotations or group terms calls `choose_line` between reading and writing.
    """

    def __init__(
        self, session: Session, request: lines.Request, scratch: Path, *, replace: bool
    ) -> None:
        super().__init__(session, request.source, request.date)
        self.request, self.scratch = request, scratch
        self.read = self.kept = self.duplicate = self.filtered = self.rejected = 0
        self.origin = request.origin
        self.profile: str | None = None
        self.fingerprint: str | None = None
        self.simulated = False
        self.scope = Scope()
        self.may_replace = replace
        self._rejects: list[tuple[str, int, str, str]] = []
        self._notices: list[tuple[str, str]] = []
        self.run("load/stage_rejects")

    def choose_line(self, compare: lines.Compare, usual_name: str) -> None:
        """Place the load in the line that was asked for, or else in the one that it continues."""
        self.place(
            self.request.line
            or lines.choose(self.session, self.request, self.scope, compare, usual_name)
        )
        self.scope.store(self)

    def reject(self, file: Path, line: int, reason: str, text: str = "") -> None:
        """Set a malformed row aside. The reader still counts it as read."""
        self.rejected += 1
        self._rejects.append((file.name, line, reason, text[:_REJECTED_TEXT_KEPT]))
        if len(self._rejects) >= 100_000:
            self._stage_rejects()

    def notice(self, kind: str, message: str) -> None:
        """Record something to know about this release. It is shown, and stays queryable."""
        self._notices.append((kind, message))

    def refusal(self, remedy: str) -> InputError:
        """An error that shows the first malformed rows."""
        self._stage_rejects()
        faults = [
            f"{file} line {line}: {reason}."
            for file, line, reason in self.session.rows("load/first_rejected")
        ]
        summary = f"{self.rejected:,} of {self.read:,} rows are malformed. Nothing was loaded."
        return InputError("\n".join([*faults, f"{summary} {remedy}"]))

    def _stage_rejects(self) -> None:
        if self._rejects:
            columns = list(zip(*self._rejects, strict=True))
            self.session.offer(rejects=pa.table(columns, ["file", "line", "reason", "text"]))
            self.db.execute("insert into staged_rejects from rejects")
            self._rejects.clear()

    def _changed(self, count: int) -> None:
        if count and self.is_loaded:
            if not self.may_replace:
                of_line = f" of the line {self.line}" if self.line else ""
                or_line = ", or another --line to keep both" if self.line else ""
                raise WarehouseError(
                    f"the {self.source} release of {self.date}{of_line} is already loaded, with "
                    f"other content. Nothing was changed. Give another --date{or_line}. If this "
                    "is a corrected copy of the whole release, use --replace."
                )
            refuse_if_pinned(self)
        super()._changed(count)

    def check_rows(self, files: Sequence[Path], skip_bad_rows: bool) -> None:
        """Refuse a release that has too many malformed rows, or no good one."""
        if 2 * self.rejected > self.read and not (skip_bad_rows and self.rejected < self.read):
            raise self.refusal("Check that the file is of the kind that this command reads.")
        if self.rejected > MOST_REJECTED_SHARE * self.read and not skip_bad_rows:
            raise self.refusal("Use --skip-bad-rows to set such rows aside.")
        if not self.read:
            raise InputError(f"{listing(files)} has no data rows. Nothing was loaded.")

    def record(self, checksums: Sequence[str]) -> None:
        counts = [self.kept, self.duplicate, self.filtered, self.rejected]
        if self.read != sum(counts):
            raise AssertionError(f"{self.read} rows were read, but {counts} accounted for")
        self._stage_rejects()
        if self.rejected:
            self.notice("rejected", f"{self.rejected:,} malformed rows are in rejected_rows")
        self.delete_rows(*RECORDS)
        files = self.request.files
        self.run(
            "load/record",
            counts=[self.read, *counts],
            origin=self.origin,
            profile=self.profile,
            fingerprint=self.fingerprint or " ".join(sorted(checksums)),
            simulated=self.simulated,
            software=__version__,
            now=now(),
            files=[file.name for file in files],
            sizes=[file.stat().st_size for file in files],
            checksums=checksums,
            notices=self._notices,
        )

    def outcome(self, status: str) -> Loaded:
        [counts] = self.run("load/stored_counts").fetchall()
        return Loaded(self.source, self.date, status, *counts)


def load_release(
    warehouse: WarehouseFile,
    source: str,
    day: Day,
    files: Sequence[Path],
    fill: Callable[[Load], None],
    *,
    replace: bool = False,
    skip_bad_rows: bool = False,
    line: str | None = None,
    origin: str | None = None,
    taxon: int | str | None = None,
) -> Loaded:
    """Load one release in one transaction.

    Args:
        warehouse: Where to load it. The first load creates the file.
        source: A key of `SOURCES`.
        day: The release's date.
        files: What the release consists of.
        fill: Reads `files` into the `Load` that it is given.
        replace: Whether other content of that date and line may be replaced.
        skip_bad_rows: Whether to load in spite of many malformed rows.
        line: The line of annotations or group terms. By default, the one that they continue.
        origin: The tool that made the annotations. They continue only a line of the same tool.
        taxon: The scope of a line of annotations.
    """
    day = release_day(day)
    checksums = [_checksum(file) for file in files]
    scopes_tried: list[int] = []
    while True:
        try:
            with warehouse.write(create=True) as session:
                scratch = connection.writer_scratch(warehouse.path)
                scratch.mkdir(exist_ok=True)
                name = line if line is None else lines.line_name(session, line)
                request = lines.Request(source, day, files, name, origin)
                load = Load(session, request, scratch, replace=replace)
                if source == ANNOTATIONS:
                    load.scope = Scope.stage(session, name, origin, taxon, scopes_tried)
                loaded, notices = _load(load, fill, checksums, skip_bad_rows)
        except OtherScopeError as error:
            scopes_tried.append(error.args[0])
            continue
        except _UnchangedError as error:
            return error.args[0]
        for notice in notices:
            log.warning("%s", notice)
        return loaded


def _load(
    load: Load, fill: Callable[[Load], None], checksums: list[str], skip_bad_rows: bool
) -> tuple[Loaded, list[str]]:
    """The outcome, and the notices that are new."""
    scope = None if load.scope.is_guess else load.scope.taxon
    asked = {"line": load.request.line, "checksums": sorted(checksums), "scope": scope}
    # With --replace the files are read again, since other options or code may read them otherwise.
    # So are a tool's, whose names say which genome they describe.
    may_skip = not (load.may_replace or load.origin)
    if may_skip and (same := load.run("load/same_files", **asked).fetchall()):
        load.place(same[0][0])
        raise _UnchangedError(load.outcome("unchanged"))
    if load.source not in LABEL_SOURCES:
        load.place(None)
    known = {row[:-1] for row in load.session.rows("load/notices")}
    fill(load)
    load.check_rows(load.request.files, skip_bad_rows)
    if load.is_loaded and not load.changes:
        raise _UnchangedError(load.outcome("unchanged"))
    load.record(checksums)
    join_members(load)
    notices = [row[-1] for row in load.session.rows("load/notices") if row[:-1] not in known]
    return load.outcome("replaced" if load.is_loaded else "loaded"), notices


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
