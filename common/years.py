"""Lists of years, as people write them."""

import re
from collections.abc import Iterable
from itertools import groupby

from .errors import InputError

Years = str | int | Iterable[int]

EARLIEST, LATEST = 1998, 2100  # GO was founded in 1998


def parse_years(years: Years) -> list[int]:
    """Read `2013`, `2005-2026`, `2005,2010-2012`, a number or some numbers."""
    text = str(years) if isinstance(years, str | int) else ",".join(map(str, years))
    chosen: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–:]|\.\.)\s*", "-", text.strip(" ,"))):
        span = re.fullmatch(r"(\d{4})(?:-(\d{4}))?", part)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not EARLIEST <= first <= last <= LATEST:
            raise InputError(
                f"{part!r} is not a year or a rising range of years from {EARLIEST} on. "
                "Write years like 2013, 2005-2026 or 2005,2010-2012."
            )
        chosen.update(range(first, last + 1))
    return sorted(chosen)


def spell_years(years: list[int]) -> str:
    """The shortest way to write some sorted years."""
    runs = [list(run) for _, run in groupby(enumerate(years), lambda pair: pair[1] - pair[0])]
    spans = [(run[0][1], run[-1][1]) for run in runs]
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
