"""Which genomes hold a member, an ortholog or a paralog of each group."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...warehouse.ingest.loading import Load
from .staging import stage

CELLS_A_SLAB = 2**23


class Kinship(IntEnum):
    MEMBER = 1
    ORTHOLOG = 2
    PARALOG = 3


class Presence:
    """A bit per group and genome for each kinship, so memory does not grow with the pairs read."""

    def __init__(self, load: Load, n_genomes: int) -> None:
        self._load = load
        self._bytes = max(-(-n_genomes // 8), 1)
        self._width = 8 * self._bytes
        self._n_groups = load.db.execute("select count(*) from numbered_groups").fetchall()[0][0]
        cells = load.session.arrow("groups/member_cells", width=self._width)["cell"]
        self._members: NDArray[np.int64] = cells.to_numpy()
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
        for cells, kinships in self._slabs():
            groups, genomes = np.divmod(cells, self._width)
            rows = pa.table([groups, genomes, kinships], ["group_no", "genome_no", "kinship"])
            stage(self._load, "staged_presence", rows)
        self._bits.clear()
        self._load.set_rows("presence", "from staged_presence")

    def _plane(self, kinship: Kinship) -> NDArray[np.uint8]:
        if kinship not in self._bits:
            self._bits[kinship] = np.zeros((self._n_groups, self._bytes), np.uint8)
        return self._bits[kinship]

    def _slabs(self) -> Iterator[tuple[NDArray[np.int64], NDArray[np.uint8]]]:
        """The occupied cells in order, each with its closest kinship."""
        if not self._bits:
            yield self._members, np.full(len(self._members), Kinship.MEMBER, np.uint8)
            return
        step = max(CELLS_A_SLAB // self._width, 1)
        for first in range(0, self._n_groups, step):
            slab = np.zeros(min(step, self._n_groups - first) * self._width, np.uint8)
            for kinship in sorted(self._bits, reverse=True):
                bits = np.unpackbits(self._bits[kinship][first : first + step], bitorder="little")
                slab[bits.view(bool)] = kinship
            offset = first * self._width
            start, stop = np.searchsorted(self._members, [offset, offset + len(slab)])
            slab[self._members[start:stop] - offset] = Kinship.MEMBER
            cells = np.flatnonzero(slab != 0)
            yield cells + offset, slab[cells]
