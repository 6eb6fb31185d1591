"""`load accessions`: UniProt's secondary accessions, so that old groups join new annotations."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from ..common.dates import Day
from ..common.errors import InputError
from ..warehouse import Warehouse
from ..warehouse.ingest.loading import Load, Loaded, load_release
from ..warehouse.ingest.protein_keys import protein_keys
from .files import AnyPath, existing_file, numbered_lines, says_simulated

_ACCESSION = r"([A-Z][0-9][A-Z0-9]{4}(?:[A-Z0-9]{4})?)"
_PAIR = re.compile(rf'[\s"]*{_ACCESSION}[\s,;"]+{_ACCESSION}[\s,;"]*')
_RULE = re.compile(r"\s*-{20,}\s*")
_PAIRS_PER_BATCH = 2**20


def load_accessions(
    warehouse: Warehouse,
    path: AnyPath,
    *,
    date: Day,
    replace: bool = False,
    skip_bad_rows: bool = False,
) -> Loaded:
    """Load `sec_ac.txt`, or any list of secondary and primary accessions."""
    file = existing_file(path)

    def pairs(load: Load) -> Iterator[tuple[str, ...]]:
        for number, line in numbered_lines(file, errors="replace"):
            if pair := _PAIR.fullmatch(line.upper()):
                load.read += 1
                yield pair.groups()
            elif load.read and _RULE.fullmatch(line):
                break  # The copyright notice follows.
            elif load.read and line.strip(" \t,;"):  # Before the first pair comes a preamble.
                load.read += 1
                load.reject(file, number, "expected a secondary and a primary accession", line)

    def fill(load: Load) -> None:
        load.simulated = says_simulated(file)
        load.db.execute("create temp table pairs (secondary_key bigint, primary_key bigint)")
        found = pairs(load)
        while batch := list(islice(found, _PAIRS_PER_BATCH)):
            keys = [protein_keys(load.session, pa.array(side)) for side in zip(*batch, strict=True)]
            load.session.offer(batch=pa.table(keys, ["secondary", "primary"]))
            load.db.execute("insert into pairs from batch")
        if not load.read:
            raise InputError(
                f"{file} has no pairs of UniProt accessions, as sec_ac.txt does. A table of "
                "members and their accessions goes to `load groups --accessions`."
            )
        load.kept = len(load.db.table("pairs").distinct())
        load.duplicate = load.read - load.rejected - load.kept
        load.set_state("secondary_accessions", "select distinct * from pairs")

    return load_release(
        warehouse, "accessions", date, [file], fill, replace=replace, skip_bad_rows=skip_bad_rows
    )
