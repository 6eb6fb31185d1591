"""What annotation tools write. To read another tool's table, add an entry to `FORMATS`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...common.errors import InputError, listing
from ..files import numbered_lines
from ..tables import GENOME_NAMES, Header, Row, Table

GO_ID = re.compile(r"[Gg][Oo][:_](?<![A-Za-z0-9]...)([0-9]+)")


@dataclass(frozen=True)
class Format:
    """A tool's table.

    Its columns are `protein` and `terms`, and any of `symbol`, `name`, `genome`, `taxon`,
    `evidence`, `qualifier`, `pubmed` and `interpro`. Without `terms`, all others are searched.

    Attributes:
        tool: Who assigned the terms. In lower case, it is their IEA source.
        spellings: The names of the columns in a header.
        needed: The columns by which a header is recognised.
        row: A pattern for the start of a row, by which a file without a header is recognised.
        positions: Where the columns then are.
        database: Who gave the ids, if they mean the same in every genome.
    """

    tool: str
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    needed: Sequence[str] = ("protein", "terms")
    row: str | None = None
    positions: Mapping[str, int] = field(default_factory=dict)
    database: str | None = None


_NUMBER = r"[\d.eE+-]+"
FORMATS = (
    Format(
        "eggNOG-mapper",
        {
            "protein": ("query", "query name"),
            "seed": ("seed ortholog", "seed eggnog ortholog"),
            "terms": ("gos", "go terms"),
            "symbol": ("preferred name", "predicted gene name"),
            "name": ("description", "eggnog annot", "eggnog free text desc"),
        },
        ("protein", "seed", "terms"),
        rf"[^\t]+\t\d+\.[^\t]+\t{_NUMBER}\t{_NUMBER}\t",
        {"protein": 0},
    ),
    Format(
        "InterProScan",
        row=r"[^\t]+\t[0-9a-fA-F]{32}\t\d+\t",
        positions={"protein": 0, "interpro": 11, "terms": 13},
    ),
    Format(
        "gene2go",
        row=r"\d+\t\d+\t[Gg][Oo]:\d+\t",
        positions={
            "taxon": 0,
            "protein": 1,
            "terms": 2,
            "evidence": 3,
            "qualifier": 4,
            "pubmed": 6,
        },
        database="GeneID",
    ),
    Format(
        "Bakta",
        {
            "protein": ("locus tag",),
            "terms": ("dbxrefs",),
            "symbol": ("gene",),
            "name": ("product",),
        },
    ),
    Format(
        "table",
        {
            "protein": (
                *("protein", "protein id", "member", "member id", "locus tag", "locus", "gene id"),
                *("accession", "entry", "query", "id", "sequence", "sequence id", "seq name"),
                *("gene stable id", "transcript id", "transcript", "gene", "gene name", "symbol"),
            ),
            "symbol": ("symbol", "gene symbol", "gene name", "gene"),
            "name": ("product", "protein name", "protein names"),
            "genome": GENOME_NAMES,
            "evidence": ("evidence", "evidence code", "go evidence code", "go term evidence code"),
            "qualifier": ("qualifier", "negated", "negation", "not"),
        },
        ("protein",),
    ),
)


class ToolTable(Table):
    """A tool's file, with its format and columns."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.format, self.columns = self._recognised()

    def _recognised(self) -> tuple[Format, Header]:
        texts = ["\t".join(map(str.strip, row.cells)) for row in self.top]
        if any(
            re.match(r"!(gaf|gpad?)-|([^\t]*\t){3,4}GO:\d+\t\S+:\S+\t(ECO:|[A-Z]{2,3}\t)", t)
            for t in texts
        ):
            raise InputError(f"{self.path} is a GAF or GPAD file. Load it with `load goa`.")
        for format in FORMATS:
            header = self.header(format.spellings, *format.needed) if format.spellings else None
            if header and not GO_ID.search("\t".join(header.row.cells)):
                return format, header
            for row, text in zip(self.top, texts, strict=True):
                if format.row and re.match(format.row, text):
                    return format, Header(Row(row.line - 1, []), dict(format.positions))
        return FORMATS[-1], self._without_header()

    def _without_header(self) -> Header:
        """From the first row with a term, and with the proteins in its first other column."""
        for row in self.top:
            terms = [bool(GO_ID.search(cell)) for cell in row.cells]
            if any(terms) and not all(terms):
                return Header(Row(row.line - 1, []), {"protein": terms.index(False)})
        raise InputError(
            f"{self.path} is not the output of {listing(each.tool for each in FORMATS[:-1])}, nor "
            f"a table with a column `protein` and GO ids. It starts: {listing(self.top[0].filled)}."
        )

    def _rows(self, *, quiet: bool) -> Iterator[Row]:
        """Tools quote nothing, and their descriptions hold stray quotes."""
        if self.separator != "\t":
            yield from super()._rows(quiet=True)
            return
        for line, text in numbered_lines(self.path, quiet=True, errors="replace"):
            if text.lstrip('\t "')[:1] not in ("", "#"):
                cells = text.split("\t")[self._margin :]
                is_quoted = '"' in text
                yield Row(line, [cell.strip(' "') for cell in cells] if is_quoted else cells)
