"""The genomes of a release, and the tables that describe them: OMA's species file or a user's."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...common.dates import parse_day
from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ..tables import GENOME_NAMES, Header, Row, Table, is_missing, plain
from ..trees import match_labels, read_tree
from .staging import BadRowError, check_width, parsed_rows, stage

log = logging.getLogger("phylovault")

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


def plain_names(path: Path) -> set[str]:
    """The codes of a table's genomes, without letter case, punctuation and a file's ending."""
    table = Table(path)
    header = find_header(table) or _without_header(table)
    return {_spelling(header.cell(row, "genome")) for row in table.rows(header.row, quiet=True)}


def _without_header(table: Table) -> Header:
    """OMA's two layouts, the first of which starts as a plain table would, and COG's."""
    table.refuse_sideways(COLUMNS)
    first = table.top[0]
    is_taxon = [bool(_TAXON.fullmatch(first.cell(at))) for at in range(3)]
    if not any(is_taxon[1:]):
        raise InputError(
            f"{table.path} line {first.line}: expected a header with `genome` and any of "
            f"`taxon_id`, `name`, `first_released` and `tree_tip`, found {listing(first.filled)}."
        )
    if not is_taxon[1]:
        columns = {"taxon": 2, "name": 1}
    elif len(first.cells) >= 7 and is_taxon[2]:
        columns = {"taxon": 2, "name": 4}
    else:
        columns = {"taxon": 1, "name": 2}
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


def named_genome(code: str, origin: str) -> Genome:
    """PhyloProfile and eggNOG name a genome by its taxon."""
    found = re.fullmatch(r"(\d{1,9})" if origin == "eggNOG" else r"(?i)ncbi(\d{1,9})", code)
    return Genome(int(found[1]) if found else None)


def genome_finder(genomes: dict[str, Genome]) -> Callable[[str], str | None]:
    """Finds a genome by its code, else by the one code, name or taxon that is spelt much alike."""
    alike = defaultdict(set)
    for code, genome in genomes.items():
        for spelling in filter(None, (code, genome.name, genome.taxon)):
            alike[_spelling(str(spelling))].add(code)
    unique = {spelling: min(codes) for spelling, codes in alike.items() if len(codes) == 1}
    return lambda name: name if name in genomes else unique.get(_spelling(name))


def described(
    load: Load, named: dict[str, Genome], path: Path, table: dict[str, Genome]
) -> dict[str, Genome]:
    """The genomes that the groups name and those of a table, whose facts come first."""
    find = genome_finder({code: table[code] for code in table.keys() - named.keys()})
    codes = {name: code for name in named if (code := name if name in table else find(name))}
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


def placed_on_tree(load: Load, genomes: dict[str, Genome], path: Path) -> dict[str, Genome]:
    """Stage a species tree, and give each genome on it the exact label of its tip."""
    tree, codes = read_tree(path), sorted(genomes)
    aliases = {code: (each.tree_tip, each.name, each.taxon) for code, each in genomes.items()}
    tips = match_labels(tree.labels, codes, aliases, path)
    nodes = {
        "node": np.arange(len(tree.parents)),
        "parent": pa.array(tree.parents, mask=tree.parents < 0),
        "length": pa.array(tree.lengths, from_pandas=True),
        "label": [label or None for label in tree.labels],
    }
    stage(load, "staged_tree", pa.table(nodes))
    placed = {codes[at]: tree.labels[node] for at, node in tips.items()}
    log.info(
        "%s of %s genomes are on %s tips of %s",
        *(f"{len(placed):,}", f"{len(codes):,}", f"{len(set(placed.values())):,}", path.name),
    )
    return genomes | {code: genomes[code]._replace(tree_tip=tip) for code, tip in placed.items()}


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
