"""Which genomes hold a member, an ortholog or a paralog of each group."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...common.errors import WarehouseError
from ...warehouse.ingest.loading import Load
from ...warehouse.storage.connection import DUCKDB_SHARE_OF_MEMORY, spare_memory_of
from .staging import stage

CELLS_A_SLAB = 2**23


class Kinship(IntEnum):
    MEMBER = 1
    ORTHOLOG = 2
    PARALOG = 3


class Presence:
    """A bit per group and genome for each kinship, so memory does not grow with the pairs read."""

    def __init__(self, load: Load, n_groups: int, n_genomes: int, profile: str) -> None:
        self._load = load
        self._bytes = max(-(-n_genomes // 8), 1)
        self._width = 8 * self._bytes
        self._n_groups = n_groups
        needed = (
            self._n_groups * self._bytes * {"members": 0, "orthologs": 1, "homologs": 2}[profile]
        )
        if needed > spare_memory_of(load.db):
            budget = needed / (1 - DUCKDB_SHARE_OF_MEMORY) / 1e9 + 0.1
            raise WarehouseError(
                f"the {profile} of {self._n_groups:,} groups in {n_genomes:,} genomes need "
                f"--memory {budget:.1f}GB. Nothing was loaded."
            )
        self._bits: dict[Kinship, NDArray[np.uint8]] = {}

    def mark(
        self, kinship: Kinship, groups: NDArray[np.integer], genomes: NDArray[np.integer]
    ) -> None:
        places = groups.astype(np.int64) * self._bytes + (genomes >> 3)
        bits = (1 << (genomes & 7)).astype(np.uint8)
        np.bitwise_or.at(self._plane(kinship).reshape(-1), places, bits)

    def mark_set(self, kinship: Kinship, group: int, genomes: int) -> None:
        """Mark the genomes whose bits are set in one long integer."""
        self._plane(kinship)[group] |= np.frombuffer(
            genomes.to_bytes(self._bytes, "little"), np.uint8
        )

    def store(self) -> None:
        """Store each occupied cell with its closest kinship, a slab of groups at a time."""
        load, step = self._load, max(CELLS_A_SLAB // self._width, 1)
        for first in range(0, self._n_groups if self._bits else 0, step):
            slab = np.zeros((min(step, self._n_groups - first), self._width), np.uint8)
            for kinship in sorted(self._bits, reverse=True):
                bits = np.unpackbits(self._bits[kinship][first : first + step], 1, None, "little")
                slab[bits.view(bool)] = kinship
            held = load.session.arrow("groups/member_cells", first=first, count=step)
            slab[tuple(column.to_numpy() for column in held.columns)] = Kinship.MEMBER
            groups, genomes = np.nonzero(slab)
            rows = pa.table([groups + first, genomes, slab[groups, genomes]], list("012"))
            stage(load, "staged_presence", rows)
        load.set_rows("presence", "from staged_presence" if self._bits else "from member_presence")

    def _plane(self, kinship: Kinship) -> NDArray[np.uint8]:
        if kinship not in self._bits:
            self._bits[kinship] = np.zeros((self._n_groups, self._bytes), np.uint8)
        return self._bits[kinship]
