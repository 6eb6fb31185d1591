"""Dates as people write them."""

from datetime import UTC, date, datetime

from .errors import InputError

Day = date | str
When = date | str | int

# Spellings with the day and the month both as leading numbers are ambiguous, and so are refused.
_SPELLINGS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
)


def now() -> datetime:
    """The time in UTC, as provenance stores it."""
    return datetime.now(UTC).replace(tzinfo=None)


def parse_day(value: Day) -> date:
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    text = str(value).strip()
    try:
        return datetime.fromisoformat(text).date()
    except ValueError:
        pass
    for spelling in _SPELLINGS:
        try:
            return datetime.strptime(text, spelling).date()
        except ValueError:
            continue
    raise InputError(f"{text!r} is not a clear date. Write it as YYYY-MM-DD, such as 2013-01-31.")
