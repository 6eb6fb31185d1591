"""Read tables that list members: a row for each member, or a row for each group."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

import pyarrow as pa

from ...common.errors import InputError, listing
from ...warehouse.ingest.loading import Load
from ...warehouse.ingest.protein_keys import protein_keys
from ..tables import GENOME_NAMES, GROUP_NAMES, MEMBER_NAMES, Header, Row, Table
from .accessions import UNIPROT_NAMES, proteins_in
from .cells import are_counts, are_numeric_ids, is_present, listed_members, names_no_member
from .names import text_or_none
from .staging import (
    BadRowError,
    ShortRowError,
    batches,
    check_width,
    count_repeated_rows,
    count_repeats,
    match_groups,
    note_left_out,
    parsed_rows,
    stage,
    stage_rows,
)

LONG_COLUMNS = {
    "group": GROUP_NAMES,
    "member": MEMBER_NAMES,
    "genome": (*GENOME_NAMES, "taxon", "taxon id", "tax id"),
    "count": ("count", "copies", "present", "presence", "value", "n"),
    "symbol": ("symbol", "gene symbol", "gene name", "preferred name", "gene"),
    "accession": UNIPROT_NAMES,
}

_MEMBER = "group_id, genome, member"

# A group, and its members with their genomes.
Listed = tuple[str, list[tuple[str | None, str]]]


def read_lists(table: Table, listed: Callable[[Row], Listed], load: Load) -> None:
    """A row per group, which `listed` takes apart."""

    def parse(row: Row) -> list[tuple[int, str, str | None, str]]:
        group, members = listed(row)
        return [(row.line, group, genome, member) for genome, member in members]

    first = next(row for row in table.top if len(row.filled) > 1)
    rows = parsed_rows(load, table, table.rows(start=first.line), parse)
    stage_rows(load, "staged_members", chain.from_iterable(rows))
    count_repeated_rows(load, table.path, "group")


def checked_against_cells(table: Table, header: Header) -> Header | None:
    """A long table's columns as their cells show them to be; None if the table is a wide one."""
    sample, columns = table.sample(header.row), dict(header.columns)
    cells = [[row.cell(at) for row in sample] for at in range(len(header.row.cells))]
    counts = [at for at, each in enumerate(cells) if any(each) and are_counts(each)]
    others = [at for at in counts if at not in columns.values()]
    names_genomes = "genome" in columns and columns["genome"] not in counts
    if len(others) > 1 and len(set(cells[columns["group"]])) == len(sample) and not names_genomes:
        return None
    member = columns.get("member")
    if member in counts and "genome" in columns and not are_numeric_ids(cells[member]):
        pairs = [(header.cell(row, "genome"), row.cell(member)) for row in sample]
        if "0" in cells[member] or 2 * len(set(pairs)) <= len(pairs):
            columns.setdefault("count", columns.pop("member"))
    if not columns.keys() & {"member", "count"}:
        with_zeros = [at for at in others if False in map(is_present, filter(None, cells[at]))]
        if len(with_zeros) > 1:
            names = listing(header.row.cells[at] for at in with_zeros)
            raise InputError(f"{table.path}: any of {names} may mark absence. Name one `count`.")
        if with_zeros:
            columns["count"] = with_zeros[0]
    return Header(header.row, columns)


def read_long(table: Table, header: Header, load: Load) -> set[str]:
    """A row per member, or per group and genome. Gives the genomes."""
    genomes: set[str] = set()

    def genome_of(name: str) -> str:
        genomes.add(name)
        return name

    _stage_long(load, table, header, "staged_members", genome_of)
    if "genome" in header.columns:
        count_repeats(load, "staged_members", _MEMBER)
    return genomes


def add_members(load: Load, path: Path, find_genome: Callable[[str], str | None]) -> None:
    """Add the members that a table gives the staged groups. They need no genome."""
    table = Table(path)
    spellings = LONG_COLUMNS | {"member": (*MEMBER_NAMES, *UNIPROT_NAMES, "id")}
    header = table.header(spellings, "group", "member")
    if not header:
        table.refuse_sideways(LONG_COLUMNS)
        first = next((row for row in table.top if len(row.filled) > 1), table.top[0])
        if len(first.filled) != 2:
            raise InputError(
                f"{path} line {first.line}: expected a header with `group` and `member`, found "
                f"{listing(first.filled)}."
            )
        header = Header(Row(first.line - 1, ["", ""]), {"group": 0, "member": 1})

    def genome_of(name: str) -> str:
        if genome := find_genome(name):
            return genome
        raise BadRowError(f"the groups have no genome {name!r}")

    _stage_long(load, table, header, "added_members", genome_of)
    count_repeats(load, "added_members", _MEMBER)
    match_groups(load, path, "added_members")
    for member, files in load.session.rows("groups/add_members"):
        raise InputError(
            f"{listing(files)} give the name {member} to different proteins. Nothing was loaded. "
            "Add a `genome` column."
        )


def _stage_long(
    load: Load, table: Table, header: Header, into: str, genome_of: Callable[[str], str]
) -> None:
    group_at, member_at, genome_at, count_at, symbol_at, accession_at = map(
        header.columns.get, LONG_COLUMNS
    )
    needed = [name for name in ("group", "genome") if name in header.columns]
    has_details = member_at is not None and (symbol_at, accession_at) != (None, None)

    def parse(row: Row) -> list[tuple[object, ...]] | None:
        check_width(row, header)
        group, genome, cell = row.cell(group_at), row.cell(genome_at), row.cell(member_at)
        if missing := [name for name in needed if not header.cell(row, name)]:
            raise ShortRowError(f"the {missing[0]} is missing")
        if len(row.cells) <= max(member_at or 0, count_at or 0) and table.breaks_off_in(row):
            raise ShortRowError("the row ends early")
        if (present := count_at is None or is_present(row.cell(count_at))) is None:
            raise BadRowError(f"{row.cell(count_at)!r} is not 0, 1 or a count")
        genome = genome_of(genome) if genome else None
        if not present or (member_at is not None and names_no_member(cell)):
            return [(None, group, None, None, None, None)] if genome else None
        symbol = text_or_none(row.cell(symbol_at)) if has_details else None
        proteins = proteins_in(row.cell(accession_at)) if has_details else None
        members = listed_members(cell) if "," in cell or ";" in cell else [cell or None]
        return [(row.line, group, genome, member, symbol, proteins) for member in members] or None

    rows = parsed_rows(load, table, table.rows(header.row), parse)
    for batch in batches(chain.from_iterable(rows)):
        stage(load, into, batch.select(range(4)))
        if has_details:
            stage(load, "staged_details", _details(load, table.path, batch))
    unused = [name for at, name in enumerate(header.row.cells) if at not in header.columns.values()]
    note_left_out(load, table.path, dict.fromkeys(filter(None, unused), ""), is_usual=True)


def _details(load: Load, path: Path, batch: pa.Table) -> pa.Table:
    proteins = batch.column(5).combine_chunks().cast(pa.list_(pa.string()))
    keys = pa.ListArray.from_arrays(proteins.offsets, protein_keys(load.session, proteins.values))
    files = pa.repeat(path.name, len(batch))
    return batch.select([2, 3, 4]).append_column("keys", keys).append_column("file", files)


def place_members(load: Load, path: Path, orthoxml: Path) -> None:
    """Give members without a genome the one that an OrthoXML file declares for them."""
    for line, member, is_declared in sorted(
        load.session.rows("groups/place_members", is_fastomas=load.origin == "FastOMA")
    ):
        if is_declared:
            raise InputError(
                f"{path} line {line}: several genomes have a gene {member}, and the table does "
                f"not say which is meant. Nothing was loaded. Load {orthoxml} instead."
            )
        load.kept -= 1
        load.reject(path, line, f"{member} is in no genome of {orthoxml.name}", member)
    count_repeats(load, "staged_members", _MEMBER)
