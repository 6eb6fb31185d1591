"""`load constraints`: the taxa to which GO restricts its terms."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from ..common.dates import Day
from ..common.errors import InputError, listing
from ..warehouse import Warehouse
from ..warehouse.ingest.loading import Load, Loaded, load_release
from .files import AnyPath, existing_file, header_lines, numbered_lines
from .tables import Table, plain

_TERM = re.compile(r"GO[:_](\d{7})", re.IGNORECASE)
_CLADE = re.compile(r"(?i)(?:(?:NCBI)?taxon[:_])?(?P<taxon>\d{1,9})|NCBITaxon[:_]Union[:_]\d+")
_OBO_CONSTRAINT = re.compile(r"(?:relationship|property_value): +(\S+) +(\S+)")
_IS_ONLY = {
    **dict.fromkeys(["RO:0002160", "RO:0002162", "only_in_taxon", "in_taxon"], True),
    **dict.fromkeys(["RO:0002161", "never_in_taxon"], False),
}
_COLUMNS = {"term": ("defined_class", "term", "go_id"), "taxon": ("taxon", "taxon_id")}


class _Row(NamedTuple):
    file: Path
    line: int
    term: str
    is_only: bool
    clade: str


def load_constraints(
    warehouse: Warehouse,
    paths: AnyPath | Sequence[AnyPath],
    *,
    date: Day,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load GO's taxon constraints, so that no term is predicted where it cannot occur.

    Args:
        warehouse: Where to load them.
        paths: `only_in_taxon.tsv` and `never_in_taxon.tsv`, or the computed constraints as OBO;
            and `go-taxon-groupings.obo`, which defines the unions of taxa that they name.
        date: The release's date.
        replace: Whether other content of that date may be replaced.
        skip_bad_rows: Whether to load in spite of many malformed rows.
    """
    files = list(map(existing_file, [paths] if isinstance(paths, str | os.PathLike) else paths))

    def fill(load: Load) -> None:
        unions: dict[str, list[int]] = {}
        rows = [
            row
            for file in files
            for row in (_obo_rows(file, unions) if _is_obo(file) else _table_rows(file))
        ]
        if not rows:
            raise InputError(f"{listing(files)} gives no GO term a taxon. Nothing was loaded.")
        found: set[tuple[int, bool, tuple[int, ...]]] = set()
        for row in rows:
            term, clade = _TERM.fullmatch(row.term), _CLADE.fullmatch(row.clade)
            if not (term and clade):
                reason = "expected a GO id, and a taxon such as NCBITaxon:2"
                load.reject(row.file, row.line, reason, f"{row.term} {row.clade}")
            elif taxa := [int(clade["taxon"])] if clade["taxon"] else unions.get(plain(row.clade)):
                found.add((int(term[1]), row.is_only, tuple(sorted(taxa))))
            else:
                load.filtered += 1
        load.read, load.kept = len(rows), len(found)
        load.duplicate = load.read - load.kept - load.filtered - load.rejected
        load.check_rows(files, skip_bad_rows)
        if load.filtered:
            load.notice(
                "undefined",
                f"{load.filtered:,} constraints name a union of taxa, and were left out. Load "
                "go-taxon-groupings.obo with them",
            )
        columns = list(zip(*sorted(found), strict=True)) or [[], [], []]
        load.session.offer(staged=pa.table(columns, ["term_no", "is_only", "taxa"]))
        load.set_state(
            "taxon_constraints", "select term_no, is_only, taxa::integer[] as taxa from staged"
        )

    return load_release(
        warehouse, "constraints", date, files, fill, replace=replace, skip_bad_rows=skip_bad_rows
    )


def _is_obo(file: Path) -> bool:
    return any(line.strip() == "[Term]" for line in header_lines(file))


def _obo_rows(file: Path, unions: dict[str, list[int]]) -> Iterator[_Row]:
    """The constraints of each stanza. The members of a union go into `unions`."""
    subject = ""
    for number, line in numbered_lines(file):
        tag, value, *_ = [*line.split(), "", ""]
        if tag == "id:":
            subject = value
        elif tag == "union_of:" and (member := _CLADE.fullmatch(value)) and member["taxon"]:
            unions.setdefault(plain(subject), []).append(int(member["taxon"]))
        elif (found := _OBO_CONSTRAINT.match(line)) and found[1] in _IS_ONLY:
            yield _Row(file, number, subject, _IS_ONLY[found[1]], found[2])


def _table_rows(file: Path) -> Iterator[_Row]:
    table, name = Table(file), plain(file.name)
    if not (header := table.header(_COLUMNS, "term", "taxon")):
        raise InputError(f"{file} needs the columns `defined_class` and `taxon`, as GO's have.")
    if ("only" in name) == ("never" in name):
        raise InputError(
            f"nothing inside {file} says whether its terms are only or never in their taxa. "
            "Name it only_in_taxon.tsv or never_in_taxon.tsv, as GO does."
        )
    for row in table.rows(header.row):
        term, clade = header.cell(row, "term"), header.cell(row, "taxon")
        yield _Row(file, row.line, term, "only" in name, clade)
