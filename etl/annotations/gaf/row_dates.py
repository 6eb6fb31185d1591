"""The dates of a file's rows: a slip costs only the date, and late ones expose a stale header."""

from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ....common.dates import release_day
from ....common.errors import InputError
from ....warehouse.ingest.loading import MOST_REJECTED_SHARE, Load
from ...files import DAYS_OF_GRACE


class RowDates:
    def __init__(self) -> None:
        self._rows: Counter[int] = Counter()  # by YYYYMMDD, which is 0 for an empty cell
        self._days: dict[int, date | None] = {0: None}

    def checked(self, dates: NDArray[np.int32]) -> NDArray[np.int32]:
        """Count a batch of the scanner's dates, and return them with 0 in place of each slip."""
        numbers, counts = np.unique(np.abs(dates), return_counts=True)
        self._rows.update(dict(zip(numbers.tolist(), counts.tolist(), strict=True)))
        self._days |= {n: _day(n) for n in self._rows.keys() - self._days.keys()}
        slips = [number for number, day in self._days.items() if number and not day]
        return np.where(np.isin(dates, slips), 0, dates) if slips else dates

    def report(self, load: Load, dated_by: Path | None) -> None:
        """`dated_by` is the file whose header gave the release's date, if the user gave none."""
        if slips := sum(n for number, n in self._rows.items() if number and not self._days[number]):
            load.notice("row dates", f"{slips:,} rows were kept without their impossible date")
        limit = load.date + timedelta(DAYS_OF_GRACE)
        late = {day: self._rows[n] for n, day in self._days.items() if day and day > limit}
        if (count := sum(late.values())) <= MOST_REJECTED_SHARE * self._rows.total():
            return
        if dated_by:
            raise InputError(
                f"the header of {dated_by} says {load.date}, but {count:,} of its rows are dated "
                f"later, up to {max(late)}. Nothing was loaded. Give the release's true --date."
            )
        load.notice("late rows", f"{count:,} rows are dated after the release, up to {max(late)}")


def _day(number: int) -> date | None:
    try:
        return release_day(date(number // 10_000, number // 100 % 100, number % 100))
    except ValueError, InputError:
        return None
