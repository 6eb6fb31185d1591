"""Stream pairs of orthologs or paralogs down to the presence of groups in genomes."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from ...common.errors import InputError, listing
from ...common.progress import progress
from ...warehouse.ingest.loading import Load
from ...warehouse.storage.connection import spare_memory_of
from ..files import open_text, truncated
from ..tables import Row, Table, is_named
from .blocks import Block, line_blocks, pc
from .oma import OMA_ID
from .presence import Kinship, Presence
from .staging import ROWS_A_BATCH, ShortRowError, joins_no_member, parsed_rows

# Each join scans all members, so it pays to collect as many pairs for it as memory allows.
PAIRS_A_JOIN = 16_000_000
_BYTES_A_PAIR = 500

# `leads` marks the first pair of each row of a file.
_COLUMNS = ["one", "other", "leads"]

FindGenome = Callable[[str], str | None]


def read_pairs(
    load: Load, files: Sequence[Path], kinship: Kinship, presence: Presence, find: FindGenome
) -> None:
    """A pair is kept if it links a member to a known genome. Repeats are not looked for."""
    most = min(PAIRS_A_JOIN, spare_memory_of(load.db) // _BYTES_A_PAIR)
    kept_before, waiting, count = load.kept, [], 0
    for pairs in _pairs(load, files, find):
        waiting.append(pairs)
        count += len(pairs)
        if count >= most:
            _join(load, pa.concat_tables(waiting), kinship, presence)
            waiting, count = [], 0
    if count:
        _join(load, pa.concat_tables(waiting), kinship, presence)
    if load.kept == kept_before:
        raise joins_no_member(load, f"the pairs in {listing(files, 2)}")


def _join(load: Load, pairs: pa.Table, kinship: Kinship, presence: Presence) -> None:
    """Look each distinct protein up once, and treat the pairs as numbers."""
    encoded = pc.dictionary_encode(pa.chunked_array(pairs["one"].chunks + pairs["other"].chunks))
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks]).reshape(2, -1)
    names = encoded.chunks[-1].dictionary
    load.session.offer(batch=pa.table({"code": np.arange(len(names)), "label": names}))
    load.session.run("groups/stage_paired", is_omas=load.origin == "OMA")
    found = load.session.arrow("groups/paired_proteins", oma_id=OMA_ID)
    code, genome, group, turn = (column.to_numpy() for column in found.columns)

    genome_of = np.full(len(names), -1, np.int32)
    genome_of[code] = genome
    partners = genome_of[codes[::-1]]
    is_kept = np.zeros(len(pairs), bool)
    for each in np.unique(turn):
        group_of = np.full(len(names), -1, np.int32)
        group_of[code[turn == each]] = group[turn == each]
        groups = group_of[codes]
        links = (groups >= 0) & (partners >= 0)
        presence.mark(kinship, groups[links], partners[links])
        is_kept |= links.any(axis=0)
    is_kept = np.logical_or.reduceat(is_kept, np.flatnonzero(pairs["leads"]))
    load.kept += int(is_kept.sum())
    load.filtered += int((~is_kept).sum())


def _pairs(load: Load, files: Sequence[Path], find: FindGenome) -> Iterator[pa.Table]:
    with progress("Reading pairs", len(files)) as advance:
        for path in files:
            if not path.stat().st_size:
                raise InputError(f"{path} is empty. Nothing was loaded.")
            tables = _orthofinder_pairs(load, path, find)
            yield from tables or _plain_pairs(load, path, find, quiet=len(files) > 1)
            advance(1)


def _plain_pairs(load: Load, path: Path, find: FindGenome, *, quiet: bool) -> Iterator[pa.Table]:
    layout = None
    for block in line_blocks(path, quiet=quiet):
        layout = layout or _Layout(block, find)
        yield layout.pairs(load, block)


def _orthofinder_pairs(load: Load, path: Path, find: FindGenome) -> Iterator[pa.Table] | None:
    """OrthoFinder's rows hold two lists of genes, each an ortholog of all in the other list.

    The header names both genomes, or else the first, with the second in a column `Species`.
    """
    with open_text(path, quiet=True) as text:
        if not re.search(r'(?im)^"?orthogroup"?[\t,;]', text.read(2048)):
            return None
    table = Table(path)
    header = next(
        (row for row in table.top if is_named(row.cells[0], ["Orthogroup"])), table.top[0]
    )
    one = 2 if is_named(header.cell(1), ["Species"]) else 1
    if len(header.filled) != one + 2:
        raise InputError(f"{path} is no table of orthologs. Give those in the folder Orthologues.")

    def genes(cell: str, genome: str) -> list[str]:
        return [f"{gene.strip()}\n{find(genome) or genome}" for gene in cell.split(",") if gene]

    def parse(row: Row) -> list[tuple[str, str, bool]]:
        ones = genes(row.cell(one), header.cells[one])
        others = genes(row.cell(one + 1), row.cell(1) if one == 2 else header.cells[2])
        if not (ones and others):
            raise ShortRowError("expected a group and two lists of genes")
        # Any one partner marks the genome, so the other pairs would add nothing.
        pairs = [(gene, others[0]) for gene in ones] + [(ones[0], gene) for gene in others[1:]]
        load.kept -= 1  # The join will tell.
        return [(*pair, not at) for at, pair in enumerate(pairs)]

    def tables() -> Iterator[pa.Table]:
        rows = parsed_rows(load, table, table.rows(header, quiet=True), parse)
        while pairs := list(chain.from_iterable(islice(rows, ROWS_A_BATCH))):
            yield pa.table(list(zip(*pairs, strict=True)), _COLUMNS)

    return tables() if table.top[-1].line > header.line else iter(())


class _Layout:
    """Two ids open a row. OMA standalone puts two numbers first, and genomes in the file's name."""

    def __init__(self, block: Block, find: FindGenome) -> None:
        at = min((len(block.lines) - 1) // 2, 10)  # Neither a header nor the last line.
        sample = block.texts[at].as_py()
        self.separator = "\t" if "\t" in sample else Table(block.path).separator
        self.first = 2 if re.match(r"\d+\t\d+\t[^\t]+\t[^\t]+", sample) else 0
        self.genomes = _genomes_in_name(block.path, find) if self.first else None
        mark = re.escape(self.separator)
        self.pattern = rf"^(\d+\t){{{self.first}}}[^{mark}]+{mark}[^{mark}]"
        self.width = sample.count(self.separator) + 1

    def pairs(self, load: Load, block: Block) -> pa.Table:
        last = block.texts[-1].as_py()
        if block.is_unfinished and self.width > 2 > last.count(self.separator):
            raise truncated(block.path)
        good = block.matching(load, self.pattern, "expected the ids of two proteins")
        fields = pc.split_pattern(good.texts, self.separator, max_splits=self.first + 2)
        ids = [pc.ascii_trim(pc.list_element(fields, self.first + at), ' "') for at in (0, 1)]
        if self.genomes:
            labelled = zip(ids, self.genomes, strict=True)
            ids = [pc.binary_join_element_wise(each, genome, "\n") for each, genome in labelled]
        return pa.table([*ids, pa.repeat(True, len(fields))], _COLUMNS)


def _genomes_in_name(path: Path, find: FindGenome) -> tuple[str, str] | None:
    """The genomes of `<one>-<other>.txt`, whose own names may hold hyphens."""
    stem = re.sub(r"\.txt(\.\w+)?$", "", path.name)
    for hyphen in re.finditer("-", stem):
        one, other = find(stem[: hyphen.start()]), find(stem[hyphen.end() :])
        if one and other:
            return one, other
    return None
