"""Open the files that loads read, compressed or not."""

import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import date
from gzip import BadGzipFile
from itertools import islice
from pathlib import Path
from typing import IO, Any

from isal import isal_zlib
from xopen import xopen

from ..common.dates import Day, release_day
from ..common.errors import InputError
from ..common.progress import progress
from ..warehouse.ingest.loading import Load

AnyPath = str | os.PathLike[str]

LONGEST_LINE = 16 * 2**20
DAYS_OF_GRACE = 31  # Publishers' folders, headers and rows differ by days as a matter of course.
_DAMAGE: Any = (
    *(BadGzipFile, zlib.error, isal_zlib.error, lzma.LZMAError),
    *(zipfile.BadZipFile, tarfile.TarError),
)


def existing_file(path: AnyPath) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        problem = "is not a plain file" if file.exists() else "does not exist"
        raise InputError(f"{file} {problem}. Check the path.")
    return file


def existing_files(paths: AnyPath | Sequence[AnyPath]) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(dict.fromkeys(map(existing_file, given)))


def find_file(folder: Path, name: str) -> Path | None:
    """The file of this name in a folder, in any letter case, compressed or not."""
    names = {name.lower() + suffix for suffix in ("", ".gz", ".bz2", ".xz")}
    return min((file for file in folder.iterdir() if file.name.lower() in names), default=None)


class _Metered(io.FileIO):
    advance: Callable[[int], object]

    def readinto(self, buffer: Any) -> int:
        self.advance(count := super().readinto(buffer) or 0)
        return count


@contextmanager
def open_bytes(path: Path, *, quiet: bool = False) -> Iterator[IO[bytes]]:
    """The decompressed bytes of a file. Shows progress, and names damage as the user's error."""
    shown = progress(f"Reading {path.name}", path.stat().st_size)
    with damage_reported(path), _Metered(path) as raw, nullcontext(int) if quiet else shown as show:
        raw.advance = show
        yield xopen(io.BufferedReader(raw, 2**18), "rb", threads=0)


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise truncated(path) from None
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged or truncated ({error}). Nothing was loaded. Fetch it again."
        ) from None
    except UnicodeDecodeError:
        raise _not_text(path) from None


def _not_text(path: Path) -> InputError:
    return InputError(
        f"{path} is not UTF-8 text: it may be UTF-16, Latin-1 or a workbook. Save it as UTF-8."
    )


def truncated(path: Path) -> InputError:
    return InputError(f"{path} is truncated. Nothing was loaded. Fetch it again.")


def too_long(path: Path, line: int | None = None) -> InputError:
    place = f"{path} line {line}" if line else f"a line of {path}"
    return InputError(f"{place} is longer than the limit of {LONGEST_LINE >> 20} MiB.")


@contextmanager
def open_text(path: Path, *, quiet: bool = False, errors: str = "strict") -> Iterator[IO[str]]:
    with open_bytes(path, quiet=quiet) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors)


def numbered_lines(
    path: Path, *, quiet: bool = False, errors: str = "strict"
) -> Iterator[tuple[int, str]]:
    """Each line of a UTF-8 file without its line end, numbered from 1."""
    with open_text(path, quiet=quiet, errors=errors) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise too_long(path, number)
            if number == 1 and "\0" in line:
                raise _not_text(path)
            yield number, line.removesuffix("\n")


def header_lines(path: Path) -> Iterator[str]:
    """As many of the first lines as any header could have."""
    return (line for _, line in islice(numbered_lines(path, quiet=True, errors="replace"), 10_000))


def release_date(path: Path, given: Day | None, in_header: date | None) -> date:
    day = in_header if given is None else given
    if day is None:
        raise InputError(
            f"{path} has no date in its header. If it is the right kind of file, give --date."
        )
    return release_day(day)


def note_header_date(load: Load, path: Path, in_header: date | None) -> None:
    if in_header and abs((in_header - load.date).days) > DAYS_OF_GRACE:
        load.notice("date", f"the header of {path.name} says {in_header}, not {load.date}")


def says_simulated(path: Path) -> bool:
    """Whether a comment at the top of the file labels it as simulated data."""
    with open_bytes(path, quiet=True) as stream:
        top = stream.read(2048).lower().splitlines()
    marks = (b"!", b"#", b"remark:", b"<!--")
    return any(line.startswith(marks) and b"simulated" in line for line in top)
