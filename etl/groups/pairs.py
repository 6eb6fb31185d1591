"""Stream pairs of orthologs or paralogs down to the presence of groups in genomes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ...common.errors import InputError, listing
from ...common.progress import progress
from ...warehouse.ingest.loading import Load
from ..files import truncated
from ..tables import Table
from .blocks import Block, line_blocks, pc
from .oma import OMA_ID
from .presence import Kinship, Presence
from .staging import joins_no_member

# Each join scans all members, so it pays to collect many pairs for it.
PAIRS_A_JOIN = 2_000_000


def read_pairs(
    load: Load, files: Sequence[Path], kinship: Kinship, presence: Presence, genomes: dict[str, int]
) -> None:
    """A pair is kept if it links a member to a known genome. Repeats are not looked for."""
    kept_before, waiting, count = load.kept, [], 0
    for pairs in _pairs(load, files, genomes):
        waiting.append(pairs)
        count += len(pairs)
        if count >= PAIRS_A_JOIN:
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
    load.kept += int(is_kept.sum())
    load.filtered += int((~is_kept).sum())


def _pairs(load: Load, files: Sequence[Path], genomes: dict[str, int]) -> Iterator[pa.Table]:
    with progress("Reading pairs", len(files)) as advance:
        for path in files:
            if not path.stat().st_size:
                raise InputError(f"{path} is empty. Nothing was loaded.")
            layout = None
            for block in line_blocks(path, quiet=len(files) > 1):
                layout = layout or _Layout(block, genomes)
                yield layout.pairs(load, block)
            advance(1)


class _Layout:
    """Two ids open a row. OMA standalone puts two numbers first, and genomes in the file's name."""

    def __init__(self, block: Block, genomes: dict[str, int]) -> None:
        sample = block.texts[
            min((len(block.lines) - 1) // 2, 10)
        ].as_py()  # Neither header nor last.
        self.separator = "\t" if "\t" in sample else Table(block.path).separator
        self.first = 2 if re.match(r"\d+\t\d+\t[^\t]+\t[^\t]+", sample) else 0
        self.genomes = _genomes_in_name(block.path, genomes) if self.first else None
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
            ids = [
                pc.binary_join_element_wise(each, str(genome), "\n") for each, genome in labelled
            ]
        return pa.table(ids, ["one", "other"])


def _genomes_in_name(path: Path, genomes: dict[str, int]) -> tuple[int, int] | None:
    """The genomes of `<one>-<other>.txt`, whose own names may hold hyphens."""
    stem = re.sub(r"\.txt(\.\w+)?$", "", path.name)
    for hyphen in re.finditer("-", stem):
        one, other = stem[: hyphen.start()], stem[hyphen.end() :]
        if one in genomes and other in genomes:
            return genomes[one], genomes[other]
    return None
