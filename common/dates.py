"""Dates as people write them. Every option that takes a date reads it here."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from .errors import InputError

Day = date | str | int
When = Day

EARLIEST_YEAR = 1980  # No sequence database is older.

# Spellings with the day and the month both as leading numbers are ambiguous, and so are refused.
_DAYS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d")
_MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b")


def now() -> datetime:
    """The time in UTC, as provenance stores it."""
    return datetime.now(UTC).replace(tzinfo=None)


def parse_day(value: Day) -> date:
    """A month stands for its last day, as OMA names its releases, and a year for its first."""
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    text = str(value).strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    words = " ".join(re.findall(r"\d+|[^\d\s/.,_-]+", re.sub(r"(?i)^all\.", "", text)))
    for spelling in (*_DAYS, *_MONTHS, "%Y"):
        with suppress(ValueError):
            day = datetime.strptime(words, spelling).date()
            last = monthrange(day.year, day.month)[1]
            return day.replace(day=last) if spelling in _MONTHS else day
    raise InputError(f"{text!r} is not a clear date. Write it as YYYY-MM-DD, such as 2013-01-31.")


def release_day(value: Day) -> date:
    """The date of something that was published. A slip in its year would misplace it in time."""
    day = parse_day(value)
    if day.year < EARLIEST_YEAR or day > now().date() + timedelta(days=365):
        fault = f"before {EARLIEST_YEAR}" if day.year < EARLIEST_YEAR else "in the future"
        raise InputError(f"a release cannot be dated {day}, which is {fault}. Check --date.")
    return day
