"""A tool's rows, rewritten as GAF. Each pair of a protein and a term counts as a row."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...warehouse.ingest.loading import Load
from ..files import truncated
from ..groups.accessions import accession_in
from ..tables import Row, is_missing
from .formats import GO_ID, ToolTable
from .gaf.chunks import CHUNK_BYTES

_INTERPRO_REFERENCE = "GO_REF:0000002"
_QUALIFIERS = dict.fromkeys(["true", "yes", "1"], "NOT") | dict.fromkeys(["false", "no", "0"], "")

Fields = dict[str, str]


def tool_chunks(load: Load, table: ToolTable, genome: str, accessions: bool) -> Iterator[bytes]:
    """Proteins are named `genome:id`, unless they are UniProt's and `accessions` is true."""
    columns, fewest_cells = table.columns.columns, min(len(row.cells) for row in table.top)
    pieces, size = [], 0
    for row in table.rows(table.columns.row):
        if "terms" in columns:
            terms = _terms(row.cell(columns["terms"]))
        else:
            terms = _terms(
                "\t".join(c for at, c in enumerate(row.cells) if at not in columns.values())
            )
        fields = _fields(table, row) if terms else {}
        fault = _fault(terms, fields)
        if (fault or len(row.cells) < fewest_cells) and table.breaks_off_in(row):
            raise truncated(table.path)
        if fault or not terms:
            load.read += 1
            load.filtered += not fault
            if fault:
                table.reject(load, row, fault)
            continue
        if accessions and (accession := accession_in(fields["protein"])):
            subject = f"UniProtKB\t{accession}"
        else:
            prefix = table.format.database or _prefix(fields.get("genome", genome))
            subject = f"{prefix}\t{fields['protein']}"
        pieces.append(_gaf_lines(table.format.tool, subject, fields, terms))
        if (size := size + len(pieces[-1])) > CHUNK_BYTES:
            yield "".join(pieces).encode()
            pieces, size = [], 0
    yield "".join(pieces).encode()


@lru_cache(2**12)  # Related genomes repeat each other's cells.
def _terms(text: str) -> list[str] | None:
    """The digits of each GO id, or None if one is malformed."""
    terms = GO_ID.findall(text)
    return terms if set(map(len, terms)) <= {7} else None


def _fields(table: ToolTable, row: Row) -> Fields:
    """The cells that are filled, other than the terms. An id is a FASTA header's first word."""
    fields = {
        name: " ".join(text.split())
        for name, at in table.columns.columns.items()
        if name != "terms"
        and (text := row.cell(at).strip())
        and (name == "protein" or not is_missing(text))
    }
    fields["protein"] = fields.get("protein", "").lstrip('>" ').partition(" ")[0]
    if table.format.tool == "table" and "qualifier" not in fields and "NOT" in row.cells[1:]:
        fields["qualifier"] = "" if fields.get("symbol") == "NOT" else "NOT"
    return fields


def _fault(terms: list[str] | None, fields: Fields) -> str | None:
    if not terms:
        return "a GO id does not have seven digits, as GO:0006412 has" if terms is None else None
    if fields["protein"] in ("", "-"):
        return "the protein is missing"
    if "evidence" in fields and not re.fullmatch("[A-Za-z]{2,4}", fields["evidence"]):
        return f"{fields['evidence'][:40]!r} is not an evidence code such as IDA"
    if "taxon" in fields and not re.fullmatch("[0-9]{1,9}", fields["taxon"]):
        return f"{fields['taxon'][:40]!r} is not a taxon's number"
    return None


def _gaf_lines(tool: str, subject: str, fields: Fields, terms: list[str]) -> str:
    get = fields.get
    qualifier = _QUALIFIERS.get(get("qualifier", "").lower(), get("qualifier", ""))
    reference = _INTERPRO_REFERENCE if tool == "InterProScan" else f"TOOL:{tool}"
    if "pubmed" in fields:
        reference = "".join(f"PMID:{n}|" for n in re.findall(r"\d+", fields["pubmed"])) + reference
    entry = f"InterPro:{fields['interpro']}" if "interpro" in fields else ""
    support = f"{reference}\t{get('evidence', 'IEA')}\t{entry}"

    def lines(terms: list[str], symbol: str = "", name: str = "") -> str:
        before = f"{subject}\t{symbol}\t{qualifier}\tGO:"
        after = f"\t{support}\t\t{name}\t\tprotein\t{get('taxon', '')}\t\t{tool}\n"
        return before + (after + before).join(terms) + after if terms else ""

    # Names are long, and need stand on one line only.
    return lines(terms[:1], get("symbol", ""), get("name", "")) + lines(terms[1:])


@lru_cache(2**12)
def _prefix(genome: str) -> str:
    """A genome's name as it stands before an id. A database named UniProt… means accessions."""
    return re.sub(r"[^\w.+-]|^(?=uniprot)", "_", genome, flags=re.IGNORECASE)
