"""Number distinct records exactly, so that only the distinct ones ever become strings.

A record is some fields, each ended by a tab, padded with zeros to whole words. The scanner writes
one at the end of `text`, and `intern` either keeps it there or finds its twin.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .words import load_word, store_word

TAB = 9
_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)

# Without reference counting, which would cost more than the work itself.
kernel: Any = numba.njit(cache=True, nogil=True, _nrt=False)
inlined: Any = numba.njit(cache=True, nogil=True, _nrt=False, forceinline=True)


class Records(NamedTuple):
    text: NDArray[np.uint8]
    starts: NDArray[np.int64]  # of each record in `text`, and of the free space after the last
    slots: NDArray[np.uint64]  # open addressing: half a hash above a record's number plus one
    state: NDArray[np.int64]  # the number of records, and the number last returned


@inlined
def free_space(records: Records) -> int:
    return records.starts[records.state[0]]


@inlined
def append(records: Records, end: int, data: NDArray[np.uint8], start: int, stop: int) -> int:
    """Write `data[start:stop]` and a tab at `end`, and return the new end."""
    length = max(stop - start, 0)
    for offset in range(0, length, 8):
        store_word(records.text, end + offset, load_word(data, start + offset))
    records.text[end + length] = TAB
    return end + length + 1


@inlined
def _equals(records: Records, number: int, start: int, size: int) -> bool:
    other = records.starts[number]
    if records.starts[number + 1] - other != size:
        return False
    difference = np.uint64(0)
    for at in range(0, size, 8):
        difference |= load_word(records.text, other + at) ^ load_word(records.text, start + at)
    return difference == 0


@inlined
def intern(records: Records, end: int) -> int:
    """The number of the record that was written from the free space up to `end`."""
    text, starts, slots, state = records
    count, start = state[0], free_space(records)
    store_word(text, end, np.uint64(0))
    size = (end - start + 7) & ~7
    if count and _equals(records, state[1], start, size):  # Sorted files repeat themselves.
        return state[1]
    mixed = np.uint64(0)
    for at in range(start, start + size, 8):
        mixed = (mixed ^ (mixed >> _HALF) ^ load_word(text, at)) * _MIX
    tag = (mixed ^ (mixed >> _HALF)) * _MIX >> _HALF
    slot = np.int64(tag) & (len(slots) - 1)
    while slots[slot]:
        number = np.int64(np.uint32(slots[slot])) - 1
        if slots[slot] >> _HALF == tag and _equals(records, number, start, size):
            state[1] = number
            return int(number)
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = tag << _HALF | np.uint64(count + 1)
    starts[count + 1] = start + size
    state[0], state[1] = count + 1, count
    return count


@kernel
def _rehash(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
    for entry in old:
        if entry:
            slot = np.int64(entry >> _HALF) & (len(new) - 1)
            while new[slot]:
                slot = (slot + 1) & (len(new) - 1)
            new[slot] = entry


class Interner:
    """Owns the arrays of `Records`, since the compiled code allocates nothing."""

    def __init__(self, fields: tuple[str, ...]) -> None:
        self.fields = fields
        self.records = Records(
            np.zeros(0, np.uint8), np.zeros(1, np.int64), np.zeros(1, np.uint64), np.zeros(2, int)
        )

    def __len__(self) -> int:
        return int(self.records.state[0])

    @property
    def size(self) -> int:
        return int(self.records.starts[len(self)])

    def reserve(self, more_records: int, more_bytes: int) -> Records:
        text, starts, slots, state = self.records
        count = len(self) + more_records
        if 2 * count > len(slots):
            slots = np.zeros(1 << (2 * count).bit_length(), np.uint64)
            _rehash(self.records.slots, slots)
        text = _grown(text, self.size, self.size + more_bytes)
        self.records = Records(text, _grown(starts, len(self) + 1, count + 1), slots, state)
        return self.records

    def take(self) -> pa.Table:
        """The records as columns, in the order of their numbers. Leaves the interner empty."""
        text = self.records.text[: self.size]
        width = len(self.fields)
        # A string array in which fields alternate with the gaps between them needs no copy.
        bounds = np.empty((len(self), width, 2), np.int64)
        bounds[:, :, 1] = np.flatnonzero(text == TAB).reshape(-1, width)
        bounds[:, 1:, 0] = bounds[:, :-1, 1] + 1
        bounds[:, 0, 0] = self.records.starts[: len(self)]
        pieces = pa.LargeStringArray.from_buffers(
            max(bounds.size - 1, 0), pa.py_buffer(bounds), pa.py_buffer(text)
        )
        columns = [pieces.take(np.arange(2 * i, bounds.size, 2 * width)) for i in range(width)]
        self.records.slots[:] = 0
        self.records.state[:] = 0
        return pa.table(columns, self.fields)


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(2 * needed, array.dtype)
    larger[:used] = array[:used]
    return larger
