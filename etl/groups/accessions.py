"""The accessions through which members join the annotations."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ...warehouse.ingest.protein_keys import protein_keys
from ..files import truncated
from ..tables import GENOME_NAMES, MEMBER_NAMES, Header, Row, Table, is_missing
from .blocks import AS_OMA_WRITES, line_blocks, pc
from .oma import OMA_ID
from .staging import BadRowError, ShortRowError, batches, joins_no_member, parsed_rows, stage

log = logging.getLogger("phylovault")

ACCESSION = "[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}"
# On its own, after `UniProt:`, in a FASTA header of UniProt's, or in an id of PhyloProfile's.
_BEFORE = r"^|^UniProt(?:KB)?:|(?:^|[^A-Za-z])(?:sp|tr)\||@\d+@\w+\|"
_IN_A_NAME = rf"(?:{_BEFORE})({ACCESSION})(?:-\d+)?(?:$|[ |])"
# Ids of sequences in RefSeq, GenBank and UniProt, which mean one protein in any genome.
_SEQUENCE_ID = rf"^[A-Z]P_\d{{6}}|^[A-Z]{{3}}\d{{5,7}}\.\d|{_IN_A_NAME}"
_ENTRY_NAME = "_"
_MEMBERS_A_BATCH = 2**19
UNIPROT_NAMES = (
    *("accession", "accessions", "uniprot", "uniprot id", "uniprot ac", "uniprot accession"),
    *("uniprotkb", "uniprotkb ac", "entry", "acc"),
)
_COLUMNS = {
    "accession": (*UNIPROT_NAMES, "to"),
    "member": (*MEMBER_NAMES, "oma id", "from", "query", "id", "name"),
    "genome": GENOME_NAMES,
}


def store_accessions(
    load: Load, path: Path | None, find_genome: Callable[[str], str | None]
) -> None:
    """Store the accessions in members' own names, and those of a table."""
    [(start, end)] = load.session.rows("groups/member_rows")
    for first in range(start, end, _MEMBERS_A_BATCH):
        slab = {"first": first, "count": _MEMBERS_A_BATCH, "pattern": _IN_A_NAME}
        _stage(load, "joined_accessions", load.session.arrow("groups/own_accessions", **slab))
    kept_before = load.kept
    if path:
        table = Table(path)
        is_omas = load.origin == "OMA" and re.fullmatch(OMA_ID, table.top[0].cells[0].upper())
        for rows in _oma_mapping(load, path) if is_omas else _table_rows(load, table, find_genome):
            _stage(load, "staged_accessions", rows)
        for line, member, count in (
            [] if is_omas else load.session.rows("groups/shared_names", unique=_SEQUENCE_ID)
        ):
            load.kept -= 1
            reason = f"{count} genomes have a member {member}, so a `genome` column is needed"
            load.reject(path, line, reason, member)
    staged = load.kept - kept_before
    joined, new = load.session.rows("groups/join_accessions")[0]
    if staged and not joined:
        raise joins_no_member(load, f"the ids in {path}")
    load.kept = kept_before + new
    load.duplicate += joined - new
    load.filtered += staged - joined
    load.set_rows("member_accessions", "select * exclude line from temp.member_accessions")
    load.db.execute("drop table joined_accessions")


def tell_share(load: Load, members: int) -> None:
    if not members:
        return
    mapped, held, release = load.session.rows("groups/accession_share", day=load.date)[0]
    message = f"{mapped:,} of {members:,} members ({mapped / members:.1%}) have an accession"
    if not mapped:
        level = logging.WARNING if release else logging.INFO  # With annotations, they should join.
        advice = "To label them, use `load annotations`, --accessions or group terms."
        log.log(level, "%s. %s", message, advice)
    else:
        holds = f"; GOA {release} holds {held:,} ({held / members:.1%})" if release else ""
        log.info("%s%s", message, holds)


def _stage(load: Load, table: str, rows: pa.Table) -> None:
    """Stage rows that start with an accession, which becomes its key."""
    keys = protein_keys(load.session, rows.column(0))
    stage(load, table, rows.set_column(0, "protein_key", [keys]))


def _oma_mapping(load: Load, path: Path) -> Iterator[pa.Table]:
    for block in line_blocks(path, AS_OMA_WRITES):
        last = block.texts[-1].as_py()
        if block.is_unfinished and not re.search(rf"\s({ACCESSION}|\w+_\w+)(-\d+)?$", last):
            raise truncated(path)
        pattern = rf"^{OMA_ID}\s+([A-Z0-9]+(-\d+)?|\S+_\S+)$"
        good = block.matching(load, pattern, "expected an OMA id and a UniProt accession")
        is_accession = pc.invert(pc.match_substring(good.texts, "_"))  # Not IMDH_BACSU.
        fields = pc.ascii_split_whitespace(good.texts.filter(is_accession))
        load.filtered += len(good.lines) - len(fields)
        load.kept += len(fields)
        # Isoforms keep their suffix: OMA matches by exact sequence, so it means that very isoform.
        columns = [pc.list_element(fields, 1), pc.list_element(fields, 0), pa.nulls(len(fields))]
        yield pa.table([*columns, pa.array(good.lines).filter(is_accession)], list("0123"))


def _table_rows(
    load: Load, table: Table, find_genome: Callable[[str], str | None]
) -> Iterator[pa.Table]:
    header = table.header(_COLUMNS, "member", "accession") or _without_header(table)
    header = _in_order(table, header)

    def parse(row: Row) -> list[tuple[str, str, str | None, int | None]] | None:
        cell, member, genome = (header.cell(row, name) for name in _COLUMNS)
        proteins = _words_as_proteins(cell)
        if "" in proteins or (len(row.cells) == 1 and table.breaks_off_in(row)):
            raise ShortRowError(f"{cell[:40]!r} is not a UniProt accession, nor a DB:id")
        if not member:
            raise BadRowError("the member is missing")
        found = enumerate(sorted(proteins - {_ENTRY_NAME}))
        genome = (find_genome(genome) or genome) if genome else None
        return [
            (protein, member, genome, None if at else row.line) for at, protein in found
        ] or None

    return batches(chain.from_iterable(parsed_rows(load, table, table.rows(header.row), parse)))


def accession_in(name: str) -> str | None:
    """The UniProt accession in an id such as sp|P0AD86|LPT_ECOLI."""
    return found[1] if (found := re.search(_IN_A_NAME, name)) else None


def proteins_in(cell: str) -> list[str]:
    """The accessions in a cell, as the warehouse names them. Other words are passed over."""
    return sorted(_words_as_proteins(cell) - {"", _ENTRY_NAME})


def _words_as_proteins(cell: str) -> set[str]:
    return set() if is_missing(cell) else set(map(_protein, re.findall(r"[^\s,;]+", cell)))


def _protein(word: str) -> str:
    """A protein as the warehouse names it, `_ENTRY_NAME`, or nothing if it is malformed."""
    if found := re.search(_IN_A_NAME, word, re.IGNORECASE):
        return found[1].upper()
    if re.fullmatch(r"[\w.-]+:\S+", word):
        return word
    return _ENTRY_NAME if re.fullmatch(r"[A-Z0-9]+_[A-Z0-9]{1,5}", word, re.IGNORECASE) else ""


def _rows_with_accession(table: Table, column: int) -> list[Row]:
    return [
        row
        for row in table.top
        if _protein(re.split(r"[\s,;]", row.cell(column))[0]) not in ("", _ENTRY_NAME)
    ]


def _in_order(table: Table, header: Header) -> Header:
    """Swap the two columns if they are reversed, as when UniProt maps accessions `To` genes."""
    member, accession = header.columns["member"], header.columns["accession"]
    if _rows_with_accession(table, accession) or all(
        is_missing(row.cell(accession)) for row in _rows_with_accession(table, member)
    ):
        return header
    return Header(header.row, header.columns | {"member": accession, "accession": member})


def _without_header(table: Table) -> Header:
    """The first two columns, from the first row that holds an accession."""
    table.refuse_sideways(_COLUMNS)
    found = _rows_with_accession(table, 1) or [
        row for row in _rows_with_accession(table, 0) if row.cell(1)
    ]
    if found:
        return Header(Row(found[0].line - 1, []), {"member": 0, "accession": 1})
    raise InputError(
        f"{table.path} line {table.top[0].line}: expected a header with `member` and `accession`, "
        f"found {listing(table.top[0].filled)}."
    )
