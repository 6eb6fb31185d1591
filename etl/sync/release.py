"""A release to fetch, and the report of what became of each."""

from dataclasses import dataclass, field
from datetime import date

import pandas as pd
from rich.filesize import decimal

from ...common.years import spell_years
from ...warehouse.storage.sources import ANNOTATIONS
from .origin import File

TO_LOAD, LOADED, HELD = "to load", "loaded", "already loaded"
FAILED, NOT_SERVED = "failed", "not served"
COLUMNS = ["source", "date", "years", "file", "bytes", "status", "note", "location", "line"]


@dataclass
class Release:
    source: str
    date: date  # date.max for one that was not found
    files: list[File] = field(default_factory=list)
    note: str = ""
    status: str = TO_LOAD
    years: list[int] = field(default_factory=list)  # the years that need it
    line: str | None = None  # of annotations
    expected: bool = True  # False if it is not served because its series had not begun

    @property
    def size(self) -> int:
        return sum(file.size or 0 for file in self.files)

    @property
    def title(self) -> str:
        return self.line or self.source


@dataclass(frozen=True)
class SyncReport:
    """`files` has a row for each file, and one for each release that was held or is lacking.

    A status is `to load` (in a dry run), `loaded`, `already loaded`, `not served` or `failed`.
    """

    files: pd.DataFrame
    years_not_served: list[int]  # with no annotation release
    problems: list[str]  # a sentence for each thing that is missing or failed
    bytes_to_download: int
    disk_needed: int  # for downloads at their peak; the warehouse's own growth comes on top

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def summary(self) -> str:
        return (
            f"{decimal(self.bytes_to_download)} to download. It needs {decimal(self.disk_needed)} "
            "of free disk, besides what the warehouse grows by."
        )


def make_report(releases: list[Release], bytes_to_download: int, disk_needed: int) -> SyncReport:
    rows, problems, unserved = [], [], []
    for each in releases:
        years, day = spell_years(each.years), None if each.date == date.max else each.date
        files = [(file.name, file.size, str(file.location)) for file in each.files]
        for name, size, location in files or [(None, None, None)]:
            outcome = each.status, each.note, location, each.line
            rows.append((each.source, day, years, name, size, *outcome))
        if each.status == NOT_SERVED:
            unserved += each.years if each.source == ANNOTATIONS else []
            if each.expected:
                problems.append(f"No {each.title} release is served for {years}.")
        elif each.status == FAILED:
            problems.append(f"{each.title} {day or years}".strip() + f": {each.note}")
    types = {"date": "datetime64[s]", "bytes": "Int64"} | dict.fromkeys(
        ("file", "location", "line"), "str"
    )
    table = pd.DataFrame(rows, columns=COLUMNS).astype(types)
    return SyncReport(table, sorted(set(unserved)), problems, bytes_to_download, disk_needed)
