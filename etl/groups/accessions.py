"""The accessions through which members join the annotations."""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...common.errors import InputError, listing
from ...queries import sql_text
from ...warehouse.ingest.loading import Load
from ...warehouse.ingest.protein_keys import protein_keys
from ..files import truncated
from ..tables import GENOME_NAMES, Header, Row, Table, is_missing
from .blocks import AS_OMA_WRITES, line_blocks, pc
from .oma import OMA_ID
from .staging import ROWS_A_BATCH, stage

log = logging.getLogger("phylovault")

MEMBER_NAMES = ("member", "member id", "protein", "protein id", "gene", "gene id", "locus tag")
ACCESSION = "[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}"
_IN_A_NAME = rf"(?:^|^UniProt(?:KB)?:|(?:^|[^A-Za-z])(?:sp|tr)\|)({ACCESSION})(?:-\d+)?(?:$|[ |])"
_ENTRY_NAME = "_"
_COLUMNS = {
    "accession": (
        *("accession", "accessions", "uniprot", "uniprot id", "uniprot ac", "uniprot accession"),
        *("uniprotkb", "uniprotkb ac", "entry", "acc", "to"),
    ),
    "member": (*MEMBER_NAMES, "oma id", "from", "query", "id", "name"),
    "genome": GENOME_NAMES,
}


def store_accessions(load: Load, path: Path | None) -> None:
    """Store the accessions in members' own names, and those of a table."""
    own = load.session.arrow("groups/own_accessions", pattern=_IN_A_NAME)
    _stage(load, own["member"], own["accession"], leads=np.zeros(len(own), bool))
    staged = 0
    if path:
        table = Table(path)
        is_omas = load.origin == "OMA" and re.fullmatch(OMA_ID, table.top[0].cells[0].upper())
        staged = _read_oma_mapping(load, path) if is_omas else _read_table(load, table)
    load.session.run("groups/join_accessions")
    kept, repeats = load.session.rows("groups/accession_counts")[0]
    if path and staged and not kept:
        members = listing(name for (name,) in load.session.rows("groups/some_members"))
        found = f"the members are named like {members}" if members else "the groups name no members"
        raise InputError(f"the ids in {path} join nothing: {found}. Nothing was loaded.")
    load.kept += kept
    load.duplicate += repeats
    load.filtered += staged - kept - repeats
    load.set_rows("member_accessions", sql_text("groups/member_accessions"))


def tell_share(load: Load) -> None:
    members, mapped, held, release = load.session.rows("groups/accession_share")[0]
    if not members:
        return
    message = f"{mapped:,} of {members:,} members ({mapped / members:.1%}) have an accession"
    if not mapped:
        log.warning(
            "%s, so annotations cannot reach them. Give --accessions, or group terms.", message
        )
    elif release:
        log.info(
            "%s; GOA %s holds %s (%.1f%%)", message, release, f"{held:,}", 100 * held / members
        )
    else:
        log.info("%s", message)


def _stage(load: Load, members: Any, accessions: Any, leads: Any, genomes: Any = None) -> None:
    rows = {
        "member": members,
        "genome": pa.nulls(len(members), pa.string()) if genomes is None else genomes,
        "protein_key": protein_keys(load.session, accessions),
        "leads": leads,
    }
    stage(load, "staged_accessions", pa.table(rows))


def _read_oma_mapping(load: Load, path: Path) -> int:
    staged = 0
    for block in line_blocks(path, AS_OMA_WRITES):
        if block.lines[-1] == block.unfinished and not re.search(
            rf"\s({ACCESSION}|\w+_\w+)(-\d+)?$", block.texts[-1].as_py()
        ):
            raise truncated(path)
        pattern = rf"^{OMA_ID}\s+([A-Z0-9]+(-\d+)?|\S+_\S+)$"
        good = block.matching(load, pattern, "expected an OMA id and a UniProt accession")
        texts = good.texts.filter(pc.invert(pc.match_substring(good.texts, "_")))
        load.filtered += len(good) - len(texts)  # Entry names, such as IMDH_BACSU.
        # Isoforms keep their suffix: OMA matches by exact sequence, so it means that very isoform.
        fields = pc.ascii_split_whitespace(texts)
        members, accessions = pc.list_element(fields, 0), pc.list_element(fields, 1)
        _stage(load, members, accessions, np.ones(len(texts), bool))
        staged += len(texts)
    return staged


def _read_table(load: Load, table: Table) -> int:
    before = load.read
    staged, rows = 0, _table_rows(load, table)
    while batch := list(islice(rows, ROWS_A_BATCH)):
        members, accessions, leads, genomes = map(pa.array, zip(*batch, strict=True))
        _stage(load, members, accessions, leads, genomes)
        staged += leads.true_count
    if load.read == before:
        raise InputError(f"{table.path} is empty: it has no data rows. Nothing was loaded.")
    return staged


def _table_rows(load: Load, table: Table) -> Iterator[tuple[str, str, bool, str | None]]:
    header = table.header(_COLUMNS, "member", "accession") or _without_header(table)
    header = _in_order(table, header)
    for row in table.rows(header.row):
        load.read += 1
        member, cell = header.cell(row, "member"), header.cell(row, "accession")
        words = [] if is_missing(cell) else re.findall(r"[^\s,;]+", cell)
        proteins = sorted(set(map(_protein, words)))
        if ("" in proteins or len(row.cells) == 1) and table.breaks_off_in(row):
            raise truncated(table.path)
        if "" in proteins:
            table.reject(load, row, f"{cell[:40]!r} is not a UniProt accession, nor a DB:id")
        elif not member:
            table.reject(load, row, "the member is missing")
        elif proteins := [protein for protein in proteins if protein != _ENTRY_NAME]:
            genome = header.cell(row, "genome") or None
            yield from ((member, protein, not at, genome) for at, protein in enumerate(proteins))
        else:
            load.filtered += 1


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
