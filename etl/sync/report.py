"""What a sync did, or would do."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.filesize import decimal

from .plan import FAILED, NOT_SERVED, Step
from .years import spell_years

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["source", "date", "years", "file", "bytes", "status", "note", "location"]


@dataclass(frozen=True)
class SyncReport:
    """`files` has a row for each file, and one for each release that was held or is lacking.

    A status is `to load` (in a dry run), `loaded`, `already loaded`, `not served` or `failed`.
    """

    files: "pd.DataFrame"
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


def make_report(steps: list[Step], bytes_to_download: int, disk_needed: int) -> SyncReport:
    import pandas as pd

    rows, problems, unserved = [], [], []
    for step in steps:
        years, release = spell_years(step.years), step.release
        files = [(f.name, f.size, str(f.location)) for f in release.files] if release else []
        for name, size, location in files or [(None, None, None)]:
            day = release and release.date
            rows.append((step.source, day, years, name, size, step.status, step.note, location))
        if step.status == NOT_SERVED:
            problems.append(f"No {step.source} release is served for {years}.")
            unserved += step.years if step.source == "goa" else []
        elif step.status == FAILED:
            problems.append(
                f"{step.source} {release.date if release else years}".strip() + f": {step.note}"
            )
    types = {"date": "datetime64[s]", "bytes": "Int64", "file": "str", "location": "str"}
    table = pd.DataFrame(rows, columns=COLUMNS).astype(types)
    return SyncReport(table, unserved, problems, bytes_to_download, disk_needed)
