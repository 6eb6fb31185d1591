"""The date that a file gives itself, read from its first bytes."""

import calendar
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import obo
from ..annotations import gaf
from .origin import File
from .web import FetchError

LONGEST_START = 4 << 20
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
MONTH = "|".join(MONTHS)


def gaf_date(file: File) -> date | None:
    return _ask(gaf.header_date, file)


def latest_row_date(file: File) -> date | None:
    """For a GAF with no header. Its IEA rows were all dated shortly before the release."""
    stamps = re.findall(r"^(?:[^\t\n]*\t){13}(\d{8})\t", _text(file), re.MULTILINE)
    return max(filter(None, map(iso_date, stamps)), default=None)


def obo_date(file: File) -> date | None:
    return _ask(obo.header_date, file)


def oma_date(file: File) -> date | None:
    first_line = _text(file).partition("\n")[0]
    return month_end(first_line) if first_line.startswith("#") else None


def uniprot_date(file: File) -> date | None:
    if found := re.search(rf"^Release:.* of (\d\d)-({MONTH})-(\d{{4}})", _text(file), re.MULTILINE):
        return iso_date(f"{found[3]}-{MONTHS.index(found[2]) + 1:02}-{found[1]}")
    return None


def iso_date(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None


def month_end(text: str) -> date | None:
    """The last day of a month that is written as OMA does: Dec2012, or Dec 2012."""
    if found := re.search(rf"({MONTH})[a-z]* ?([12]\d{{3}})", text):
        year, month = int(found[2]), MONTHS.index(found[1]) + 1
        return date(year, month, calendar.monthrange(year, month)[1])
    return None


def _text(file: File) -> str:
    content = file.start
    if file.name.endswith(".gz"):
        try:
            content = zlib.decompressobj(wbits=31).decompress(content, LONGEST_START)
        except zlib.error as error:
            raise FetchError(f"{file.location} is damaged: it is not gzip ({error}).") from error
    return content.decode(errors="replace")


def _ask(header_date: Callable[[Path], date | None], file: File) -> date | None:
    """The loaders' own rule decides, so that `sync` and `load` date a file alike."""
    with TemporaryDirectory(prefix="phylovault-") as folder:
        path = Path(folder, file.name.removesuffix(".gz"))
        path.write_text(_text(file), "utf-8")
        return header_date(path)
