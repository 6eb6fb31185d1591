"""Number distinct records exactly, so that only the distinct ones ever become strings."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute
from numpy.typing import NDArray

from ....common.compiling import in_place_kernel, step
from .intrinsics import BLOCK, copy, equal, load_word, prefetch, store_word

pc: Any = pyarrow.compute  # Its functions are made on import.

TAB = 9
_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_AHEAD = 8  # Records between one step of fetching a known record from memory and the next.


class Records(NamedTuple):
    """A record is some fields, each ended by a tab, padded with zeros to whole words."""

    text: NDArray[np.uint8]
    starts: NDArray[np.int64]  # of each record in `text`, and of the free space after the last


def new_records(most_records: int, most_bytes: int) -> Records:
    records = Records(np.empty(most_bytes, np.uint8), np.empty(most_records + 1, np.int64))
    records.starts[0] = 0
    return records


@step
def add_field(records: Records, end: int, data: NDArray[np.uint8], start: int, stop: int) -> int:
    """Write `data[start:stop]` and a tab at `end`, and return the new end."""
    length = max(stop - start, 0)
    copy(records.text, end, data, start, length)
    store_word(records.text, end + length, np.uint64(TAB))
    return end + length + 1


@step
def end_record(records: Records, number: int, end: int) -> None:
    """`add_field` has already written the padding."""
    records.starts[number + 1] = (end + 7) & ~7


@in_place_kernel
def _intern(
    new: Records, known: Records, count: int, slots: NDArray[np.uint64], numbers: NDArray[np.uint32]
) -> int:
    """Fill `numbers` for the new records, adding to the `count` known ones. Returns that count.

    A slot holds half a hash above a record's number plus one. Until it is known, a new record's
    place in `numbers` holds its own half hash.
    """
    for row in range(len(numbers)):
        mixed = np.uint64(0)
        for at in range(new.starts[row], new.starts[row + 1], 8):
            mixed = (mixed ^ (mixed >> _HALF) ^ load_word(new.text, at)) * _MIX
        numbers[row] = (mixed ^ (mixed >> _HALF)) * _MIX >> _HALF
    mask = len(slots) - 1
    for row in range(len(numbers)):
        if row + 3 * _AHEAD < len(numbers):
            # Slot, start and text each miss the cache, so each is asked for well before its turn.
            prefetch(slots, np.int64(numbers[row + 3 * _AHEAD] & mask))
            prefetch(known.starts, _number(slots[numbers[row + 2 * _AHEAD] & mask]))
            likely = known.starts[max(_number(slots[numbers[row + _AHEAD] & mask]), 0)]
            prefetch(known.text, likely)
            prefetch(known.text, likely + 56)
        tag, start = np.uint64(numbers[row]), new.starts[row]
        size, slot = new.starts[row + 1] - start, np.int64(tag) & mask
        while slots[slot]:
            if slots[slot] >> _HALF == tag:
                other = int(known.starts[_number(slots[slot])])
                if known.starts[_number(slots[slot]) + 1] - other == size and equal(
                    new.text, start, known.text, other, size
                ):
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            copy(known.text, known.starts[count], new.text, start, size)
            known.starts[count + 1] = known.starts[count] + size
            count += 1
            slots[slot] = tag << _HALF | np.uint64(count)
        numbers[row] = _number(slots[slot])
    return count


@step
def _number(entry: np.uint64) -> Any:
    return np.int64(np.uint32(entry)) - 1


@in_place_kernel
def _rehash(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
    for entry in old:
        if entry:
            slot = np.int64(entry >> _HALF) & (len(new) - 1)
            while new[slot]:
                slot = (slot + 1) & (len(new) - 1)
            new[slot] = entry


class Interner:
    """The distinct records seen so far. It owns the arrays, as compiled code allocates nothing."""

    def __init__(self, fields: tuple[str, ...]) -> None:
        self._fields = fields
        self._known, self._count = new_records(0, 0), 0
        self._slots = np.zeros(1, np.uint64)

    @property
    def size(self) -> int:
        return int(self._known.starts[self._count])

    def numbers(self, records: Records, count: int) -> NDArray[np.int32]:
        """The number of each of the first `count` records."""
        most = self._count + count
        if 2 * most > len(self._slots):
            old, self._slots = self._slots, np.zeros(1 << (2 * most).bit_length(), np.uint64)
            _rehash(old, self._slots)
        self._known = Records(
            _grown(self._known.text, self.size, self.size + int(records.starts[count]) + BLOCK),
            _grown(self._known.starts, self._count + 1, most + 1),
        )
        numbers = np.empty(count, np.uint32)
        self._count = _intern(records, self._known, self._count, self._slots, numbers)
        return numbers.view(np.int32)

    def take(self) -> pa.Table:
        """The records as columns, in the order of their numbers. Leaves the interner empty."""
        buffers = map(pa.py_buffer, (self._known.starts, self._known.text))
        records = pc.split_pattern(pa.LargeStringArray.from_buffers(self._count, *buffers), "\t")
        self._slots[:], self._count = 0, 0
        return pa.table({name: pc.list_element(records, n) for n, name in enumerate(self._fields)})


def _grown(array: NDArray[Any], used: int, needed: int) -> NDArray[Any]:
    if needed <= len(array):
        return array
    larger = np.empty(2 * needed, array.dtype)
    larger[:used] = array[:used]
    return larger
