"""Read the tables and lists that people make, however they were saved. Every cell stays text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..common.errors import InputError, listing
from ..warehouse.ingest.loading import Load
from .files import LONGEST_LINE, numbered_lines, open_bytes, truncated

SEPARATORS = "\t,;| "
TOP_LINES = 60
CELLS_IN_A_SAMPLE = 50_000
GROUP_NAMES = (
    *("group", "group id", "orthogroup", "og", "hog", "root hog", "family", "cluster"),
    *("group nr", "group number", "orthogroup id", "orthogroups", "og id", "hog id", "cluster id"),
    *("family id", "gene family", "oma group", "cog", "cog id"),
)
GENOME_NAMES = (
    *("genome", "genome id", "genome code", "code", "oma code", "species code", "genome name"),
    *("assembly", "isolate", "sample", "strain", "species", "organism", "genomes"),
)
MEMBER_NAMES = (
    *("member", "member id", "protein", "protein id", "locus tag", "locus", "gene id", "gene"),
    *("members", "proteins", "genes"),
)
TERM_NAMES = ("term", "terms", "term id", "go", "gos", "go id", "go ids", "go term", "go terms")

_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "unknown", "?"}
TOTALS = ("total", "totals", "grand total")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\u2060\ufeff")
_QUOTED_CELL = re.compile(r'(?<=[,;])"[^"]*+"(?=[,;]|$)')
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

csv.field_size_limit(LONGEST_LINE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_title(self) -> bool:
        """Whether the row is one cell of several words. One word may be an id."""
        return len(self.filled) == 1 and " " in self.filled[0]


@dataclass(frozen=True)
class Header:
    """A header row, and the position of each column that was asked for and found."""

    row: Row
    columns: dict[str, int]

    @property
    def width(self) -> int:
        """The number of columns up to the last named one."""
        return max(at for at, name in enumerate(self.row.cells, 1) if name)

    def cell(self, row: Row, name: str) -> str:
        return row.cell(self.columns.get(name))


@lru_cache(2**14)
def plain(name: str) -> str:
    """A name without letter case, spaces and punctuation: `Taxon_ID` is `taxonid`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def is_named(cell: str, spellings: Iterable[str]) -> bool:
    return plain(cell) in map(plain, spellings)


def is_missing(cell: str) -> bool:
    """Whether a value stands for nothing. Never ask this of an id: `NA` is a fine id."""
    return cell.lower() in _MISSING


class Table:
    """A delimited file. `top` holds its first rows, from which a reader tells the layout.

    In a table of `free_text`, a stray quote or a byte that is not UTF-8 spoils only its cell.
    """

    def __init__(
        self, path: Path, separators: str = SEPARATORS, *, free_text: bool = False
    ) -> None:
        self.path, self._free_text = path, free_text
        lines = ((n, text) for n, text in self._lines(quiet=True) if text.strip())
        top = list(islice(lines, TOP_LINES))
        if any("\0" in text for _, text in top):
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8, in CSV or TSV form.")
        self.comments = [(n, text.strip()) for n, text in top if text.lstrip('" ').startswith("#")]
        data = [text for _, text in top if not text.lstrip('" ').startswith("#")]
        hint = _SEPARATOR_HINT.fullmatch(data[0]) if data else None
        self._hint_line = top[0][0] if hint else 0
        self.separator = hint[1] if hint and hint[1] in SEPARATORS else _separator(data, separators)
        self._margin = 0
        first = list(islice(self._rows(quiet=True), TOP_LINES))
        if not first:
            raise InputError(f"{path} is empty: it has no data rows.")
        self._margin = min(row.cells.index(row.filled[0]) for row in first)
        self.top = [Row(line, cells[self._margin :]) for line, cells in first]

    def rows(
        self, header: Row | None = None, *, start: int = 0, quiet: bool = False
    ) -> Iterator[Row]:
        """The rows below a header, which may be repeated among them, or from line `start` on."""
        if header and header.line < self.top[0].line:  # A title may follow a commented header.
            start = next((row.line for row in self.top if not row.is_title), 0)
        elif header:
            start = header.line + 1
        for row in self._rows(quiet=quiet):
            is_header = header and row.cells == header.cells
            if row.line >= start and not is_header and row.cells[0].lower() not in TOTALS:
                yield row

    def sample(self, header: Row) -> list[Row]:
        """Enough of the rows below a header to show what its columns hold."""
        count = max(TOP_LINES, min(CELLS_IN_A_SAMPLE // len(header.cells), 2000))
        return list(islice(self.rows(header, quiet=True), count))

    def header(self, spellings: Mapping[str, Sequence[str]], *needed: str) -> Header | None:
        """The first row, or comment, that names the `needed` columns. Earlier spellings win."""
        width = Counter(len(row.filled) for row in self.top).most_common(1)[0][0]
        for row in [*self.top, *self.commented_rows()]:
            names = [plain(cell) for cell in row.cells]
            columns: dict[str, int] = {}
            for column, options in spellings.items():
                found = [names.index(name) for name in map(plain, options) if name in names]
                if found := [position for position in found if position not in columns.values()]:
                    columns[column] = found[0]
            is_title = len(row.filled) == 1 < width
            if columns.keys() >= set(needed) and not is_title:
                self._refuse_repeated(row, columns.values())
                return Header(row, columns)
        return None

    def refuse_sideways(self, spellings: Mapping[str, Sequence[str]]) -> None:
        """Refuse a table whose column names run down its first column."""
        named = [
            next((row.cells[0] for row in self.top if is_named(row.cells[0], options)), None)
            for options in spellings.values()
        ]
        if len(names := {name for name in named if name}) > 1:
            raise self.on_its_side(f"{listing(sorted(names))} name its rows, not its columns")

    def on_its_side(self, sign: str) -> InputError:
        return InputError(f"{self.path} seems to be turned on its side: {sign}. Transpose it.")

    def reject(self, load: Load, row: Row, reason: str) -> None:
        load.reject(self.path, row.line, reason, self.separator.join(row.cells))

    def reject_cut(self, load: Load, row: Row, reason: str) -> None:
        """Set aside a row that lacks something. If the file breaks off in it, refuse the file."""
        if self.breaks_off_in(row):
            raise truncated(self.path)
        self.reject(load, row, reason)

    def breaks_off_in(self, row: Row) -> bool:
        """Whether this is the last row, and it has no line end."""
        return row.line == self._unfinished_line

    @cached_property
    def _unfinished_line(self) -> int:
        count, last = 0, b"\n"
        with open_bytes(self.path, quiet=True) as stream:
            while block := stream.read(2**20):
                count, last = count + block.count(b"\n"), block[-1:]
        return 0 if last in b"\r\n" else count + 1

    def _refuse_repeated(self, row: Row, positions: Iterable[int]) -> None:
        names = Counter(map(plain, row.cells))
        if repeated := [row.cells[at] for at in positions if names[plain(row.cells[at])] > 1]:
            raise InputError(
                f"{self.path} line {row.line}: two columns are named {repeated[0]!r}. Keep one."
            )

    def commented_rows(self) -> Iterator[Row]:
        for line, text in self.comments:
            text = re.sub(r'^("?)#+\s*(format:)?', r"\1", text, flags=re.IGNORECASE)
            cells = text.split("<tab>") if "<tab>" in text else _split(text, self.separator)
            if line < self.top[0].line and len(cells) > 1:
                yield Row(line, [cell.strip() for cell in cells])

    def _lines(self, *, quiet: bool) -> Iterator[tuple[int, str]]:
        """Lines in which names that look alike are alike, without the fence of a pasted table."""
        errors = "replace" if self._free_text else "strict"
        for number, text in numbered_lines(self.path, quiet=quiet, errors=errors):
            if not text.isascii():
                text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
            yield number, "" if text.startswith("```") else text

    def _rows(self, *, quiet: bool) -> Iterator[Row]:
        lines, mark = self._lines(quiet=quiet), self.separator
        for line, text in lines:
            if mark == " " or ('"' in text and not (self._free_text and text.count('"') % 2)):
                cells = list(map(str.strip, self._quoted_cells(line, text, lines)))
            elif " " in text or not text.isascii() or (mark != "\t" and "\t" in text):
                cells = list(map(str.strip, text.split(mark)))
            else:
                cells = text.split(mark)
            del cells[: self._margin]
            if any(cells) and line != self._hint_line and not _is_comment(cells):
                yield Row(line, cells)

    def _quoted_cells(self, line: int, text: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """A row's cells. Takes further lines from `rest` while a quote is open."""
        texts = chain([text], (text for _, text in rest))
        texts = ((text.strip() if self.separator == " " else text) + "\n" for text in texts)
        reader = csv.reader(texts, delimiter=self.separator, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            raise InputError(f"{self.path} line {line} cannot be read: {error}.") from None
        if reader.line_num > 1 or (cells and cells[-1].endswith("\n")):
            self._refuse_open_quote(line, cells)
        return cells

    def _refuse_open_quote(self, line: int, cells: list[str]) -> None:
        """A cell may span lines, but one that swallowed whole rows comes from a stray quote."""
        for cell in cells:
            separators = cell.count(self.separator) if self.separator != " " else len(cell)
            swallowed = "\n" in cell and separators >= max(len(cells) - 1, 1)
            if swallowed or (cell is cells[-1] and cell.endswith("\n")):
                raise InputError(
                    f"{self.path} line {line}: a quote is opened and not closed. "
                    "Remove it, or check that the file is not truncated."
                )


def _is_comment(cells: list[str]) -> bool:
    """An id may start with a hash, as `#12` does, if its row has other cells."""
    return cells[0].startswith("#") and not (cells[0][1:2].isdigit() and any(cells[1:]))


def _split(text: str, separator: str) -> list[str]:
    text = text.strip() if separator == " " else text
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _separator(lines: Sequence[str], candidates: str) -> str:
    """The one that cuts the most lines to one width, or failing that, the first in a line."""
    scores = {}
    for separator in candidates:
        # Roary's cells hold tabs, inside quotes.
        texts = [_QUOTED_CELL.sub("", line) for line in lines] if separator == "\t" else lines
        widths = [len(_split(text, separator)) for text in texts]
        if (cut := [width for width in widths if width > 1]) and 2 * len(cut) >= len(lines):
            if separator == "\t":  # Unlike the others, it is never part of a value.
                return separator
            last = next(line for line in reversed(lines) if separator in line)
            scores[separator] = (max(Counter(cut).values()), -last.index(separator))
    if scores.keys() & set(",;"):
        scores = {separator: scores[separator] for separator in scores if separator in ",;"}
    return max(scores, key=scores.__getitem__, default="\t")
