"""Profiles as bits."""

import numpy as np

from .compiling import kernel, step
from .lanes import load, new_vectors, store

Array = np.ndarray

# Bits are transposed a stripe at a time: 64 vectors of 16 words, which hold 1,024 rows.
WORDS = 16
ROWS_PER_STRIPE = 64 * WORDS


def genome_columns(packed: Array) -> Array:
    """Turn packed rows into genomes × words, where row r is bit r % 64 of word r // 64."""
    n_words = -(-len(packed) // ROWS_PER_STRIPE) * WORDS
    columns = np.empty((packed.shape[1] * 8, n_words), np.uint64)
    _fill_columns(packed, columns, new_vectors(64, np.uint64, WORDS))
    return columns


@kernel
def _fill_columns(packed: Array, columns: Array, stripe: Array) -> None:
    n_rows, n_bytes = packed.shape
    for first_row in range(0, n_rows, ROWS_PER_STRIPE):
        for first_byte in range(0, n_bytes, 8):
            width = min(8, n_bytes - first_byte)
            for row in range(ROWS_PER_STRIPE):
                word = np.uint64(0)
                for byte in range(width if first_row + row < n_rows else 0):
                    word |= np.uint64(packed[first_row + row, first_byte + byte]) << 8 * byte
                stripe[row & 63]["lanes"][row >> 6] = word
            transpose(stripe)
            for bit in range(8 * width):
                genome = 8 * first_byte + (bit ^ 7)  # packbits starts at a byte's high bit
                for lane in range(WORDS):
                    columns[genome, first_row // 64 + lane] = stripe[bit]["lanes"][lane]


@step
def transpose(stripe: Array) -> None:
    """Transpose each lane as a square of 64 × 64 bits, by swapping ever smaller corners."""
    size, low_halves = 32, np.uint64(0xFFFFFFFF)
    while size:
        upper = 0
        while upper < 64:
            above, below = load(stripe, upper), load(stripe, upper + size)
            difference = (above >> size ^ below) & low_halves
            store(stripe, upper, above ^ difference << size)
            store(stripe, upper + size, below ^ difference)
            upper = (upper + size + 1) & ~size
        size >>= 1
        low_halves ^= low_halves << size


@step
def partition(rows: Array, start: int, end: int, column: Array, spare: Array) -> int:
    """Move those of `rows[start:end]` whose bit is set to the front, keeping their order.

    Returns where the others begin. Both sides are written for each row, since a branch on a
    bit would be mispredicted.
    """
    front, back = np.uint64(start), np.uint64(0)
    for i in range(np.uint64(start), np.uint64(end)):
        row = np.uint64(rows[i])
        present = column[row >> 6] >> (row & np.uint64(63)) & np.uint64(1)
        rows[front] = spare[back] = row
        front += present
        back += np.uint64(1) - present
    for i in range(back):
        rows[front + np.uint64(i)] = spare[np.uint64(i)]
    return int(np.int64(front))
