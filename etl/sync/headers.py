"""The date that a file gives itself, read from its first bytes."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from ...common.dates import parse_day
from ...common.errors import InputError
from .. import obo
from ..annotations import gaf
from .origin import File
from .web import RefusedError

LONGEST_START = 4 << 20


def gaf_date(file: File) -> date | None:
    return _ask(gaf.header_date, file)


def latest_row_date(file: File) -> date | None:
    """For a GAF with no header. Its IEA rows were all dated shortly before the release."""
    stamps = re.findall(r"^(?:[^\t\n]*\t){13}(\d{8})\t", _text(file), re.MULTILINE)
    return max(filter(None, map(day_in, stamps)), default=None)


def obo_date(file: File) -> date | None:
    return _ask(obo.header_date, file)


def oma_date(file: File) -> date | None:
    found = re.match(r"#.*?([A-Z][a-z]+ ?[12]\d{3})", _text(file))
    return found and day_in(found[1])


def uniprot_date(file: File) -> date | None:
    found = re.search(r"^Release:.* of (\S+)", _text(file), re.MULTILINE)
    return found and day_in(found[1])


def day_in(text: str) -> date | None:
    """A date, or the last day of a month that is written as OMA does: Dec2012, or Dec 2012."""
    with suppress(InputError):
        return parse_day(text)
    return None


def _text(file: File) -> str:
    content = file.start
    if file.name.endswith(".gz"):
        try:
            content = zlib.decompressobj(wbits=31).decompress(content, LONGEST_START)
        except zlib.error as error:
            raise RefusedError(f"{file.location} is not a gzip file ({error}).") from error
    return content.decode(errors="replace")


def _ask(header_date: Callable[[Path], date | None], file: File) -> date | None:
    """The loaders' own rule decides, so that `sync` and `load` date a file alike."""
    with TemporaryDirectory(prefix="phylovault-") as folder:
        path = Path(folder, file.name.removesuffix(".gz"))
        path.write_text(_text(file), "utf-8")
        return header_date(path)
