"""Profiles as bits."""

import numpy as np

from ...common.compiling import in_place_kernel, step
from ..simd import load, new_vectors, store

Array = np.ndarray

# Bits are transposed a stripe at a time: 64 vectors of 4 words, which hold 256 rows.
WORDS = 4
ROWS_PER_STRIPE = 64 * WORDS


def genome_columns(packed: Array) -> Array:
    """Turn packed rows into genomes × words, which `bit_of` reads."""
    n_stripes, n_genomes = -(-len(packed) // ROWS_PER_STRIPE), packed.shape[1] * 8
    stripes = new_vectors(n_genomes * n_stripes, np.uint64, WORDS)
    columns = stripes.view(np.uint64).reshape(n_genomes, n_stripes * WORDS)
    _fill_columns(packed, columns, new_vectors(64, np.uint64, WORDS))
    return columns


@step
def bit_of(column: Array, row: np.uint64) -> np.uint64:
    """A stripe's rows take turns among its words, so that transposing leaves them in order."""
    word = row // np.uint64(ROWS_PER_STRIPE) * np.uint64(WORDS) + row % np.uint64(WORDS)
    return column[word] >> row // np.uint64(WORDS) % np.uint64(64) & np.uint64(1)


@in_place_kernel
def _fill_columns(packed: Array, columns: Array, stripe: Array) -> None:
    n_rows, n_bytes = packed.shape
    for first_row in range(0, n_rows, ROWS_PER_STRIPE):
        for first_byte in range(0, n_bytes, 8):
            width = min(8, n_bytes - first_byte)
            for row in range(ROWS_PER_STRIPE):
                word = np.uint64(0)
                for byte in range(width if first_row + row < n_rows else 0):
                    word |= np.uint64(packed[first_row + row, first_byte + byte]) << 8 * byte
                stripe[row // WORDS]["lanes"][row % WORDS] = word
            transpose(stripe, 64)
            for bit in range(8 * width):
                genome = 8 * first_byte + (bit ^ 7)  # packbits starts at a byte's high bit
                for lane in range(WORDS):
                    columns[genome, first_row // 64 + lane] = stripe[bit]["lanes"][lane]


@step
def transpose(stripe: Array, n_filled: int) -> None:
    """Transpose each lane as a square of 64 × 64 bits: first within bytes, and then the bytes."""
    for first in range(0, n_filled, 8):
        _transpose_eight(stripe, first, 1)
    for first in range(8):
        _transpose_eight(stripe, first, 8)


@step
def _transpose_eight(stripe: Array, first: int, gap: int) -> None:
    """Swap ever smaller corners among eight vectors, which is as many as fit in registers."""
    for upper in (0, 1, 2, 3):
        _swap_corners(stripe, first + upper * gap, 4 * gap)
    for upper in (0, 1, 4, 5):
        _swap_corners(stripe, first + upper * gap, 2 * gap)
    for upper in (0, 2, 4, 6):
        _swap_corners(stripe, first + upper * gap, gap)


@step
def _swap_corners(stripe: Array, upper: int, size: int) -> None:
    low_halves = ~np.uint64(0) // np.uint64((1 << size) + 1)
    above, below = load(stripe, upper), load(stripe, upper + size)
    difference = (above >> size ^ below) & low_halves
    store(stripe, upper, above ^ difference << size)
    store(stripe, upper + size, below ^ difference)


@step
def partition(rows: Array, start: int, end: int, column: Array, spare: Array) -> int:
    """Move those of `rows[start:end]` whose bit is set to the front, keeping their order.

    Returns where the others begin. Both sides are written for each row, since a branch on a
    bit would be mispredicted.
    """
    front, back = np.uint64(start), np.uint64(0)
    for i in range(np.uint64(start), np.uint64(end)):
        row = np.uint64(rows[i])
        present = bit_of(column, row)
        rows[front] = spare[back] = row
        front += present
        back += np.uint64(1) - present
    for i in range(back):
        rows[front + np.uint64(i)] = spare[np.uint64(i)]
    return int(np.int64(front))
