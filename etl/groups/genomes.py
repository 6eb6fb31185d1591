"""The genomes of a release, and the tables that describe them: OMA's species file or a user's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from ...common.dates import parse_day
from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import GENOME_NAMES, Header, Row, Table, is_missing, plain
from .staging import BadRowError, check_width, parsed_rows

COLUMNS = {
    "genome": (*GENOME_NAMES, "id", "name"),
    "taxon": (
        *("ncbi taxon id", "ncbi tax id", "ncbi taxonomy id", "ncbi taxon", "ncbi id", "taxon id"),
        *("tax id", "taxonomy id", "organism id", "taxon", "oma taxon id"),
    ),
    "name": ("scientific name", "name", "organism name", "species name", "organism", "species"),
    "first_released": ("first released", "release date", "released", "date", "year"),
    "tree_tip": ("tree tip", "tip", "tip label", "leaf"),
}
_TAXON = re.compile(
    r"(?:(?:ncbi)?taxon[:_]|txid)?(-?\d{1,12}|\d{1,3}(?:[, ]\d{3}){1,3})(?:[.,]00?)?"
)
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{4}")
_SEQUENCE_FILE = re.compile(r"\.(faa|fa|fasta|pep|gff3?|gbk)$", re.IGNORECASE)


class Genome(NamedTuple):
    taxon: int | None = None
    name: str | None = None
    first_released: date | None = None
    tree_tip: str | None = None


def read_genomes(load: Load, path: Path) -> dict[str, Genome]:
    table = Table(path)
    header = find_header(table) or _without_header(table)
    rows = list(table.rows(header.row))
    spelling = _date_spelling([header.cell(row, "first_released") for row in rows])

    def parse(row: Row) -> tuple[Row, Genome]:
        check_width(row, header, least=len(header.row.filled) * table.breaks_off_in(row))
        try:
            return row, _genome(header, row, spelling)
        except InputError as error:
            raise BadRowError(str(error).removesuffix(".")) from None

    seen: dict[str, list[tuple[Row, Genome]]] = defaultdict(list)
    for row, genome in parsed_rows(load, table, rows, parse):
        seen[header.cell(row, "genome")].append((row, genome))
    if not seen:
        raise load.refusal("Mend those rows.")
    genomes = {}
    for code, copies in seen.items():
        load.kept -= len(copies)
        if len({genome for _, genome in copies}) == 1:
            genomes[code] = copies[0][1]
            load.kept += 1
            load.duplicate += len(copies) - 1
        else:
            for row, _ in copies:
                table.reject(load, row, f"genome {code} has another row, with other content")
    return genomes


def find_header(table: Table) -> Header | None:
    header = table.header(COLUMNS, "genome")
    return header if header and len(header.columns) > 1 else None


def _without_header(table: Table) -> Header:
    """OMA's two layouts, the first of which starts as a plain table of genome, taxon and name."""
    table.refuse_sideways(COLUMNS)
    first = table.top[0]
    if not _TAXON.fullmatch(first.cell(1)):
        raise InputError(
            f"{table.path} line {first.line}: expected a header with `genome` and any of "
            f"`taxon_id`, `name`, `first_released` and `tree_tip`, found {listing(first.filled)}."
        )
    is_wide = len(first.cells) >= 7 and _TAXON.fullmatch(first.cells[2])
    columns = {"taxon": 2, "name": 4} if is_wide else {"taxon": 1, "name": 2}
    width = max(len(row.cells) for row in table.top)
    return Header(Row(0, [""] * width), {"genome": 0, **columns})


def _date_spelling(cells: list[str]) -> str | None:
    """How a column writes dates that end in the year, if only one reading fits them all."""
    dates = [cell for cell in cells if _YEAR_LAST.fullmatch(cell)]
    fitting = []
    for spelling in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y"):
        with suppress(ValueError):
            fitting.append((spelling, [datetime.strptime(each, spelling) for each in dates]))
    return fitting[0][0] if fitting and all(days == fitting[0][1] for _, days in fitting) else None


def _genome(header: Header, row: Row, date_spelling: str | None) -> Genome:
    if not header.cell(row, "genome"):
        raise InputError("the genome is missing")
    released = header.cell(row, "first_released")
    if year := re.fullmatch(r"([12]\d{3})(\.0)?", released):
        released = f"{year[1]}-01-01"
    elif date_spelling and _YEAR_LAST.fullmatch(released):
        released = datetime.strptime(released, date_spelling).isoformat()
    return Genome(
        taxon_id(header.cell(row, "taxon")),
        header.cell(row, "name") or None,
        None if is_missing(released) else parse_day(released),
        header.cell(row, "tree_tip") or None,
    )


def taxon_id(text: str) -> int | None:
    """An id as a number. Negative ones are OMA's own; tools write 0 or -1 for none."""
    if is_missing(text):
        return None
    found = _TAXON.fullmatch(text.lower())
    number = int(re.sub("[, ]", "", found[1])) if found else None
    if number is None or number >= 2**31:
        raise InputError(f"{text!r} is not an NCBI taxon id, such as 83333")
    return None if number in (0, -1) or number < -(2**31) else number


def described(
    load: Load, named: dict[str, Genome], path: Path, table: dict[str, Genome]
) -> dict[str, Genome]:
    """The genomes that the groups name and those of a table, whose facts come first."""
    codes = _codes_in_table(named, table)
    if named and not codes:
        raise InputError(
            f"the genomes in {path} join nothing: it has {listing(sorted(table), 3)}, and the "
            f"groups are in {listing(sorted(named), 3)}. Nothing was loaded. Use the same names."
        )
    genomes = {code: table[code] for code in table.keys() - codes.values()}
    if named and genomes:
        load.notice("genomes", f"no group is in {listing(sorted(genomes))} of {path.name}")
    if missing := sorted(named.keys() - codes):
        load.notice("genomes", f"{path.name} has no row for {listing(missing)}")
    for name, known in named.items():
        given = table[codes[name]] if name in codes else Genome()
        genomes[name] = given._replace(
            taxon=given.taxon or known.taxon, name=given.name or known.name
        )
    return genomes


def _codes_in_table(names: Iterable[str], table: dict[str, Genome]) -> dict[str, str]:
    """Each name's row: by its exact code, else by the one code or name that is spelt much alike."""
    codes = {name: name for name in names if name in table}
    alike = defaultdict(set)
    for code in table.keys() - codes:
        for spelling in filter(None, (code, table[code].name)):
            alike[_spelling(spelling)].add(code)
    for name in set(names) - codes.keys():
        if len(found := alike[_spelling(name)]) == 1:
            codes[name] = min(found)
    return codes


def _spelling(name: str) -> str:
    return plain(_SEQUENCE_FILE.sub("", name))


def note_lookalikes(load: Load, names: Iterable[str]) -> None:
    """Genomes whose names differ only in letter case or punctuation are mostly one, mistyped."""
    alike = defaultdict(list)
    for name in sorted(names):
        letters = re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", name)  # Strain 1_12 is not strain 11_2.
        alike[plain(letters)].append(name)
    if sets := [" and ".join(each) for each in alike.values() if len(each) > 1]:
        load.notice("genomes", f"these are loaded as different genomes: {listing(sets)}")
