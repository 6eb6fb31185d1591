"""What an annotation file says about itself."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from ....common.dates import parse_day
from ....common.errors import InputError
from ...files import AnyPath, existing_file, header_lines

_VERSION = re.compile(r"!\s*(gaf|gpad?|gpi)-version\s*:\s*([\d.]+)", re.IGNORECASE)
_DATES = [
    re.compile(rf"!\s*({keys})\s*:\s*([\d/-]*)(.*)", re.IGNORECASE)
    for keys in (
        "date[ -](?:generated|downloaded)[^:]*|goc validation date|generated",
        "date",  # Only where none of those stands.
    )
]


@dataclass(frozen=True)
class Header:
    kind: str  # gaf, gpad or gpi
    version: str | None
    date: date | None
    namespace: str  # the database of a GPI 1.1, whose rows name none


def header_date(path: AnyPath) -> date | None:
    return read_header(existing_file(path)).date


def read_header(path: Path) -> Header:
    comments, cells = [], []
    for line in header_lines(path):
        line = line.lstrip('"')
        if line.startswith("!"):
            comments.append(line)
        elif line.count("\t") > 4 and line.strip():
            cells = line.split("\t")
            break
    declared = next(filter(None, map(_VERSION.match, comments)), None)
    # Only the first dated line counts: later ones may date a file that was merged in.
    dated = next(filter(None, (key.match(line) for key in _DATES for line in comments)), None)
    if declared:
        kind = declared[1].lower().replace("gpad", "gpa").replace("gpa", "gpad")
    else:
        kind = "gpad" if cells[5:6] and cells[5].startswith("ECO:") else "gaf"
    namespaces = [line.partition(":")[2] for line in comments if line.startswith("!namespace")]
    return Header(
        kind,
        declared[2] if declared else None,
        _day(*dated.groups()) if dated else None,
        namespaces[0].strip() if namespaces else "UniProtKB",
    )


def _day(key: str, text: str, rest: str) -> date | None:
    with suppress(InputError):
        if "validation" in key.lower() or "$" in rest:  # Stamps from CVS put the month first.
            with suppress(ValueError):
                return datetime.strptime(text, "%m/%d/%Y").date()
        return parse_day(text) if len(text) >= len("YYYYMMDD") else None
    return None
