"""`load annotations`: what annotation tools wrote for a user's own proteins."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ...common.dates import Day
from ...common.errors import InputError, listing
from ...common.progress import progress
from ...warehouse import Warehouse
from ...warehouse.ingest.loading import Load, Loaded, load_release
from ...warehouse.storage.sources import ANNOTATIONS
from ..files import AnyPath, existing_files, says_simulated
from ..groups.accessions import accession_in
from .formats import ToolTable
from .gaf.reader import Reader
from .tool_rows import tool_chunks

_ENDINGS = re.compile(
    r"(\.(gz|bz2|xz|tsv|csv|txt|tab|annot(ations)?|emapper|faa|fa|fasta|pep))+$", re.IGNORECASE
)
_FROM_TOOL = re.compile(r"[._-](emapper|eggnog|interpro|iprscan|bakta).*", re.IGNORECASE)
# Pipelines give these names to the files in each genome's folder.
_NO_GENOME = re.compile(
    r"out(put)?|results?|annotations?|prote(ins?|ome)|genome|query|e(ggnog_?)?mapper|eggnog"
    r"|interpro(scan)?|iprscan|bakta",
    re.IGNORECASE,
)


def load_annotations(
    warehouse: Warehouse,
    paths: AnyPath | Sequence[AnyPath],
    *,
    date: Day,
    line: str | None = None,
    genome: str | None = None,
    skip_bad_rows: bool = False,
    replace: bool = False,
) -> Loaded:
    """Load the output of eggNOG-mapper, InterProScan, Bakta or gene2go, or a plain table.

    Args:
        warehouse: Where to load it.
        paths: The files of one release. Where ids repeat across genomes, each genome has its own.
        date: The release's date.
        line: Its line of releases. By default, the one of the same tool and proteins.
        genome: The genome that all the files describe. By default, each file's name says.
        skip_bad_rows: Whether to load even if over 0.1% of the rows are malformed.
        replace: Whether to replace other content of that date and line.
    """
    files = existing_files(paths)
    by_tool: dict[str, list[Path]] = defaultdict(list)
    accessions: Counter[tuple[str, str | None]] = Counter()
    for table in map(ToolTable, files):
        by_tool[table.format.tool].append(table.path)
        ids = (table.columns.cell(row, "protein") for row in table.top)
        accessions.update({(table.format.tool, each) for each in map(accession_in, ids) if each})
    # An accession is in one genome. If several have P00001, that is only how they number genes.
    are_accessions = bool(genome) or 2 * len(accessions) > accessions.total() or not accessions
    genomes = {file: name for own in by_tool.values() for file, name in _genomes(own).items()}

    def fill(load: Load) -> None:
        without_terms = []
        with Reader(load) as reader:
            with progress(f"Reading {listing((f.name for f in files), 1)}", len(files)) as advance:
                for file in files:
                    load.simulated |= says_simulated(file)
                    before, name = load.read - load.filtered, genome or genomes[file]
                    reader.read(file, tool_chunks(load, ToolTable(file), name, are_accessions))
                    without_terms += [file.name] * (load.read - load.filtered == before)
                    advance(1)
            _check_terms(load, without_terms, len(files), "InterProScan" in by_tool)
            load.check_rows(files, skip_bad_rows)
            reader.finish()

    return load_release(
        warehouse,
        ANNOTATIONS,
        date,
        files,
        fill,
        replace=replace,
        skip_bad_rows=skip_bad_rows,
        line=line,
        origin="+".join(sorted(tool.lower() for tool in by_tool)),
    )


def _genomes(files: Sequence[Path]) -> dict[Path, str]:
    """Each file's genome: the shortest part of its path that tells it from the other files."""

    def names(file: Path) -> list[str]:
        stem, folder = _ENDINGS.sub("", file.name), file.absolute().parent
        short = _ENDINGS.sub("", _FROM_TOOL.sub("", stem))
        folders = [each.name for each in (folder, *folder.parents) if each.name]
        folders = [name for name in folders if not _NO_GENOME.fullmatch(name)] or [stem]
        first = folders[0] if _NO_GENOME.fullmatch(short) else short
        return [first or file.name, stem, folders[0], "_".join([*folders[::-1], file.name])]

    options = {file: names(file) for file in files}
    uses = Counter(each for own in options.values() for each in enumerate(own))
    return {
        file: next((name for rank, name in enumerate(own) if uses[rank, name] == 1), own[-1])
        for file, own in options.items()
    }


def _check_terms(load: Load, without_terms: list[str], files: int, has_interpro: bool) -> None:
    if not without_terms:
        return
    message = f"no GO terms were found in {listing(without_terms)}"
    if len(without_terms) == files:
        advice = " InterProScan writes them only with --goterms." if has_interpro else ""
        raise InputError(f"{message}. Nothing was loaded.{advice}")
    load.notice("no terms", message)
