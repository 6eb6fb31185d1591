"""Score new groups, from a file of their profiles over a run's genomes."""

import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ... import etl
from ...common.errors import InputError, listing, suggest
from ...models.inputs import Packed, distinct_rows, pack
from ...warehouse import Warehouse
from .assessing import Groups
from .listing import Cells, Lister
from .run import Run

log = logging.getLogger("phylovault")


class NewProfiles(NamedTuple):
    groups: pd.DataFrame  # position, group_id, name
    presence: csr_array

    def cells(self, run: Run, lister: Lister) -> Iterator[Cells]:
        data, (packed, n_genomes) = run.snapshot, pack(self.presence, "X")
        profile = distinct_rows(np.vstack([packed, data.profiles[data.training_rows]]))[1]
        seen = np.isin(profile[: len(packed)], profile[len(packed) :])
        for rows in run.blocks(np.arange(len(self.groups))):
            scores = run.model.predict_proba(Packed(packed[rows], n_genomes))
            nothing = np.zeros(scores.shape, bool)
            groups = Groups(scores, nothing, nothing, seen[rows])
            yield from lister.cells(rows, groups, packed[rows])


def read_new_profiles(run: Run, path: Path) -> NewProfiles:
    """Any file that `load groups` reads will do, since it passes through a scratch warehouse."""
    with tempfile.TemporaryDirectory() as folder:
        limits = run.warehouse.resources
        scratch = Warehouse(
            Path(folder, "new.duckdb"), threads=limits.threads, memory=limits.memory
        )
        level = log.level
        log.setLevel(logging.ERROR)  # What a load says of accessions has no bearing here.
        try:
            etl.load_groups(scratch, path, date="2000-01-01")
        finally:
            log.setLevel(level)
        with scratch.read() as session:
            groups = session.sql("select group_id, name from groups order by all")
            genomes = session.sql("select genome from genomes order by all")["genome"].tolist()
            presence = session.sql("select group_id, genome from profiles")
    needed = pd.Index(run.snapshot.genomes["genome"])
    if missing := sorted(map(str, set(needed) - set(genomes))):
        others = sorted(set(genomes) - set(needed))
        hint = f" For {missing[0]}: {suggest(missing[0], others)}" if others else ""
        raise InputError(
            f"{path} lacks {len(missing):,} of the run's {len(needed):,} genomes: "
            f"{listing(missing)}. Absent is not the same as unknown, so add them, or train on "
            f"the genomes that you have.{hint}"
        )
    rows = pd.Index(groups["group_id"]).get_indexer(pd.Index(presence["group_id"]))
    columns = needed.get_indexer(pd.Index(presence["genome"]))
    cells = rows[columns >= 0], columns[columns >= 0]
    X = csr_array((np.ones(len(cells[0]), bool), cells), (len(groups), len(needed)))
    return NewProfiles(groups.astype("str").reset_index(names="position"), X)
