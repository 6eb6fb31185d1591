"""Rows on disk, written in batches and read back by ranges of protein keys: an external sort."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

ROWS_PER_BLOCK = 2**13


class SortedRuns:
    def __init__(self, folder: Path, schema: pa.Schema) -> None:
        folder.mkdir()
        self._folder, self._schema = folder, schema
        self.first_keys: list[NDArray[np.int64]] = []  # of each block, by run
        self._last_keys: list[int] = []

    def add(self, rows: pa.Table) -> None:
        keys = rows["protein_key"].to_numpy()
        if (keys[1:] < keys[:-1]).any():
            order = np.argsort(keys)
            rows, keys = rows.take(order), keys[order]
        with pa.ipc.new_file(self._path(len(self.first_keys)), self._schema) as file:
            file.write_table(rows.cast(self._schema).combine_chunks(), ROWS_PER_BLOCK)
        self.first_keys.append(keys[::ROWS_PER_BLOCK].copy())
        self._last_keys.append(int(keys[-1]))

    def between(self, low: int, high: int) -> pa.Table:
        """The rows whose key is from `low` to `high`, both included."""
        blocks = []
        for run, first_keys in enumerate(self.first_keys):
            if self._last_keys[run] < low:
                continue
            start = max(np.searchsorted(first_keys, low) - 1, 0)
            with pa.OSFile(self._path(run)) as source:
                file = pa.ipc.open_file(source)
                for index in range(start, np.searchsorted(first_keys, high, "right")):
                    block = file.get_batch(index)
                    keys = block["protein_key"].to_numpy()
                    blocks.append(block[keys.searchsorted(low) : keys.searchsorted(high, "right")])
        return pa.Table.from_batches(blocks, self._schema)

    def _path(self, run: int) -> str:
        return str(self._folder / f"{run}.arrow")
