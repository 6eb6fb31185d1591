"""Long values are stored in parts, since DuckDB holds some 100,000 rows until it writes them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

lazy import numpy as np
lazy import pyarrow as pa
lazy from numpy import ndarray

PART_BYTES = 512


def in_parts(data: Any, lengths: Sequence[int] | ndarray) -> tuple[ndarray, ndarray, pa.Array]:
    """Cut values that lie end to end, without a copy: each part's value, its number, and itself."""
    lengths = np.asarray(lengths, np.int64)
    counts = -(-lengths // PART_BYTES)
    values = np.arange(len(lengths)).repeat(counts)
    numbers = np.arange(len(values)) - (counts.cumsum() - counts)[values]
    starts = (lengths.cumsum() - lengths)[values] + PART_BYTES * numbers
    buffers = [None, pa.py_buffer(np.append(starts, lengths.sum())), pa.py_buffer(data)]
    return values, numbers, pa.Array.from_buffers(pa.large_binary(), len(values), buffers)


def joined(rows: Iterable[tuple[Any, bytes]]) -> dict[Any, bytes]:
    """Each key's value, from rows of a key and a part, in order."""
    return {key: b"".join(map(itemgetter(1), own)) for key, own in groupby(rows, itemgetter(0))}
