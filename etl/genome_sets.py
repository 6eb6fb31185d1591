"""What studies read about genomes: lists of names, and distances from a matrix or a tree."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ..common.errors import InputError, listing
from .files import AnyPath, existing_file
from .tables import GENOME_NAMES, TERM_NAMES, Row, Table, is_missing, plain
from .trees import is_tree, match_labels, read_tree

Distances = NDArray[np.float64]

_COLUMNS = {"name": (*GENOME_NAMES, *TERM_NAMES, "name", "names", "id", "ids")}
_TERM = re.compile(r"(?<!\w)GO[:_](\d{7})\b", re.IGNORECASE)


def read_names(path: AnyPath) -> list[str]:
    """The genomes or terms that a file lists, in order and without repeats.

    They stand one a line, all on one line, or in a table's first or suitably named column.
    """
    table = Table(existing_file(path), separators="\t,;")
    header = table.header(_COLUMNS, "name")
    if header and header.row.line <= table.top[:5][-1].line:
        names = [header.cell(row, "name") for row in table.rows(header.row)]
    elif len(table.top) == 1:
        names = table.top[0].cells
    else:
        names = [row.cells[0] for row in table.rows()]
    if any(map(_TERM.match, names)):
        names = [term for name in names for term in _terms_in(name)]
    if not any(names):
        raise InputError(f"{table.path} is empty: it lists no names.")
    return list(dict.fromkeys(filter(None, names)))


def _terms_in(text: str) -> list[str]:
    """The GO ids in a line of a list of terms. A malformed one stays, for the caller to name."""
    terms = [f"GO:{number}" for number in _TERM.findall(text)]
    return terms or ([text] if re.match(r"(?i)GO[:_]|\d+$", text) else [])


def read_distances(
    path: AnyPath, genomes: Sequence[str], aliases: Mapping[str, Sequence[str]]
) -> Distances:
    """Distances between `genomes`, from a square matrix, a PHYLIP matrix or a Newick tree.

    A genome is looked for under its own name, then under its `aliases`, and several may share a
    tip. The row and the column of a genome that the file lacks are NaN.
    """
    file = existing_file(path)
    source = read_tree(file) if is_tree(file) else _Matrix(Table(file))
    places = match_labels(source.labels, genomes, aliases, file)
    chosen, spread = np.unique(list(places.values()), return_inverse=True)
    distances = np.full((len(genomes), len(genomes)), np.nan)
    found = list(places)
    distances[np.ix_(found, found)] = source.between(chosen)[np.ix_(spread, spread)]
    return distances


class _Matrix:
    """A full or triangular matrix, under a header of names or under PHYLIP's count."""

    def __init__(self, table: Table) -> None:
        self._table = table
        first = table.top[0]
        is_phylip = len(first.filled) == 1 and re.fullmatch(r"[0-9]{1,6}", first.filled[0])
        self.labels, rows = self._phylip(first) if is_phylip else self._labelled()
        if len(set(self.labels)) < len(self.labels):
            twice = next(label for label in self.labels if self.labels.count(label) > 1)
            raise InputError(f"{table.path} names {twice!r} twice. Keep one.")
        values = np.full((len(rows), len(rows)), np.nan)
        for row, numbers in zip(values, rows, strict=True):
            row[: len(numbers)] = numbers
        self._values = np.where(np.isnan(values), values.T, values)
        self._check()

    def between(self, places: NDArray[np.intp]) -> Distances:
        chosen = self._values[np.ix_(places, places)]
        return (chosen + chosen.T) / 2

    def _labelled(self) -> tuple[list[str], list[Distances]]:
        table = self._table
        header = next(
            (
                above
                for above, row in zip(table.top, table.top[1:], strict=False)
                if len(above.filled) > 1 and plain(row.filled[0]) in map(plain, above.filled)
            ),
            None,
        )
        if not header:
            raise InputError(
                f"{table.path} is no Newick tree, and no matrix of distances: its first row and "
                "its first column must name the same genomes."
            )
        rows = [(row, self._numbers(row, row.cells[1:])) for row in table.rows(header)]
        names = {row.cells[0] for row, _ in rows}
        respelt = {plain(name): name for name in names}
        cells = [cell if cell in names else respelt.get(plain(cell), cell) for cell in header.cells]
        header = Row(header.line, cells)
        has_corner = len(header.filled) > len(rows) and header.cells[0] not in names
        labels = header.filled[1:] if has_corner and header.cells[0] else header.filled
        if names != set(labels) or len(rows) != len(labels):
            odd = listing(sorted(names ^ set(labels))) or "a name is repeated"
            raise InputError(
                f"{table.path} is truncated or not square: its {len(rows):,} rows and "
                f"{len(labels):,} columns must name the same genomes ({odd})."
            )
        for row, numbers in rows:
            if not np.isnan(numbers[len(labels) :]).all():
                raise InputError(f"{table.path} line {row.line} has more values than the header.")
        by_name = {row.cells[0]: numbers[: len(labels)] for row, numbers in rows}
        return labels, [by_name[label] for label in labels]

    def _phylip(self, first: Row) -> tuple[list[str], list[Distances]]:
        """Rows may wrap, and hold all values, or those up to the diagonal, with or without it."""
        size, lines = int(first.filled[0]), list(self._words(first))
        words = [(row, word) for row in lines for word in row.cells]
        shapes = ([size] * size, range(1, size + 1), range(size))
        widths = next((each for each in shapes if sum(each) + size == len(words)), None)
        if not widths:
            raise InputError(
                f"{self._table.path} is truncated, or is not the PHYLIP matrix of {size:,} genomes "
                "that its first line announces. Names must hold no spaces."
            )
        labels, rows, start = [], [], 0
        for width in widths:
            row, label = words[start]
            cells = [word for _, word in words[start + 1 : start + 1 + width]]
            labels.append(label)
            rows.append(self._numbers(row, cells))
            start += 1 + width
        return labels, rows

    def _words(self, first: Row) -> Iterator[Row]:
        for row in self._table.rows(start=first.line + 1):
            is_spaced = len(row.filled) == 1
            yield Row(row.line, row.filled[0].split() if is_spaced else row.filled)

    def _numbers(self, row: Row, cells: Sequence[str]) -> Distances:
        with suppress(ValueError):
            return np.array(cells, float)
        numbers = np.full(len(cells), np.nan)
        for at, cell in enumerate(cells):
            try:
                numbers[at] = np.nan if is_missing(cell) else float(cell.replace(",", "."))
            except ValueError:
                raise InputError(
                    f"{self._table.path} line {row.line}: {cell!r} is not a distance. Write plain "
                    "numbers, without separators of thousands."
                ) from None
        return numbers

    def _check(self) -> None:
        values, path = self._values, self._table.path
        if np.nan_to_num(values.diagonal()).any():
            raise InputError(
                f"{path} does not have 0 on its diagonal. If it holds similarities, turn them "
                "into distances."
            )
        np.fill_diagonal(values, 0)
        faults = {
            "is missing": ~np.isfinite(values),
            "is negative": values < 0,
            "differs from that the other way": ~np.isclose(values, values.T, rtol=1e-3),
        }
        for fault, cells in faults.items():
            for one, other in np.argwhere(cells)[:1]:
                pair = f"{self.labels[one]} to {self.labels[other]}"
                raise InputError(f"{path}: the distance from {pair} {fault}.")
