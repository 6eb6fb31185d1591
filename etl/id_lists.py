"""Lists of genes or groups, as people paste them and spreadsheets save them."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ..common.errors import InputError
from .files import AnyPath, existing_file
from .tables import GROUP_NAMES, Table, is_named

Ids = AnyPath | Iterable[str | int]

# Of a table's columns, the one whose ids are least ambiguous is read.
_HEADERS = (
    *(
        "accession",
        "uniprot",
        "uniprot id",
        "entry",
        "locus tag",
        "locus",
        "systematic name",
        "orf",
    ),
    *("symbol", "gene symbol", "gene name", "gene", "genes", "gene id", "protein", "proteins"),
    *("protein id", *GROUP_NAMES, "groups", "id", "ids", "name", "gene list"),
)
_NUMBER = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?%?|NA|NaN|TRUE|FALSE")
_BETWEEN_IDS = re.compile(r"[\s,;]+")


def read_ids(source: Ids, *, groups_first: bool = False) -> list[str]:
    """The distinct ids, in order, of a file, standard input (`-`), pasted text or a list.

    `groups_first` chooses a table's column of groups over one of genes.
    """
    headers = (*GROUP_NAMES, *_HEADERS) if groups_first else _HEADERS
    if not isinstance(source, str | os.PathLike):
        ids = [str(each).strip() for each in source]
    elif str(source) == "-":
        ids = _in_text(sys.stdin.buffer.read(), headers)
    elif _is_pasted(text := os.fspath(source)):
        ids = _in_text(text.encode(), headers)
    else:
        ids = _in_file(existing_file(source), headers)
    if not any(ids):
        raise InputError("the list is empty.")
    return list(dict.fromkeys(filter(None, ids)))


def _is_pasted(text: str) -> bool:
    is_path = re.search(r"[/\\]|\.[A-Za-z]{2,4}$", text) or os.path.exists(text)  # noqa: PTH110
    return "\n" in text or (bool(_BETWEEN_IDS.search(text)) and not is_path)


def _in_text(text: bytes, headers: tuple[str, ...]) -> list[str]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "list")).write_bytes(text)
        return _in_file(path, headers) if text.strip() else []


def _in_file(path: Path, headers: tuple[str, ...]) -> list[str]:
    """A named column; else every cell, if all are like ids; else the first column with such."""
    table = Table(path, separators="\t,; ")
    header = table.header({"id": headers}, "id")
    if header and header.row.line <= table.top[:5][-1].line:
        rows, columns = list(table.rows(header.row)), [header.columns["id"]]
        if (
            rows and len(rows[0].cells) == len(header.row.cells) + 1
        ):  # R's row names have no header.
            columns = [header.columns["id"] + 1]
    else:
        rows = list(table.rows())
        body = rows[len(rows) > 2 :]  # The first row may be a header of other words.
        columns = range(max((len(row.cells) for row in rows), default=0))
        like_ids = [at for at in columns if _are_ids([row.cell(at) for row in body])]
        if len(like_ids) < len(columns) and len(rows) > 1:
            columns = like_ids[:1] or [0]
        first = rows[0].cell(columns[0])
        if is_named(first, (*_HEADERS, "x")) or (" " in first and columns[0] in like_ids):
            rows = rows[1:]  # a header or a title
    cells = (row.cell(at) for row in rows for at in columns)
    return [word.strip("\"'[]") for cell in cells for word in _BETWEEN_IDS.split(cell)]


def _are_ids(cells: list[str]) -> bool:
    odd = sum(bool(_NUMBER.fullmatch(cell)) or " " in cell for cell in cells)
    return 2 * odd <= sum(map(bool, cells))
