"""Profiles as bits, by group and by genome."""

from typing import NamedTuple

import numpy as np

from .compiling import kernel, step

Array = np.ndarray

# Words that `transpose_squares` handles side by side: a stripe is 64 × 16 words, or 8 KB.
STRIPE = 16
ROWS_PER_STRIPE = 64 * STRIPE


class Profiles(NamedTuple):
    by_group: Array  # uint8, groups × bytes, as `np.packbits` gives them
    by_genome: Array  # uint64, genomes × words; row r is bit r % 64 of word r // 64


def index_profiles(packed: Array) -> Profiles:
    n_words = -(-len(packed) // ROWS_PER_STRIPE) * STRIPE
    by_genome = np.empty((packed.shape[1] * 8, n_words), np.uint64)
    _fill_by_genome(packed, by_genome)
    return Profiles(packed, by_genome)


@kernel
def _fill_by_genome(packed: Array, by_genome: Array) -> None:
    n_rows, n_bytes = packed.shape
    squares = np.empty(ROWS_PER_STRIPE, np.uint64)
    for first_row in range(0, n_rows, ROWS_PER_STRIPE):
        for first_byte in range(0, n_bytes, 8):
            width = min(8, n_bytes - first_byte)
            for row in range(ROWS_PER_STRIPE):
                word = np.uint64(0)
                for byte in range(width if first_row + row < n_rows else 0):
                    word |= np.uint64(packed[first_row + row, first_byte + byte]) << 8 * byte
                squares[place_in_stripe(row)] = word
            transpose_squares(squares)
            for bit in range(8 * width):
                genome = 8 * first_byte + (bit ^ 7)  # packbits starts at a byte's high bit
                for column in range(STRIPE):
                    by_genome[genome, first_row // 64 + column] = squares[bit * STRIPE + column]


@step
def place_in_stripe(row: int) -> np.uint64:
    return np.uint64((row & 63) * STRIPE + (row >> 6) % STRIPE)


@step
def transpose_squares(squares: Array) -> None:
    """Transpose each column of a flat 64 × STRIPE array of words as a square of 64 × 64 bits."""
    _swap_corners(squares, 32, np.uint64(0x00000000FFFFFFFF))
    _swap_corners(squares, 16, np.uint64(0x0000FFFF0000FFFF))
    _swap_corners(squares, 8, np.uint64(0x00FF00FF00FF00FF))
    _swap_corners(squares, 4, np.uint64(0x0F0F0F0F0F0F0F0F))
    _swap_corners(squares, 2, np.uint64(0x3333333333333333))
    _swap_corners(squares, 1, np.uint64(0x5555555555555555))


@step
def _swap_corners(squares: Array, size: int, low_halves: np.uint64) -> None:
    span = size * STRIPE
    for start in range(0, ROWS_PER_STRIPE, 2 * span):
        for offset in range(span):
            upper, lower = np.uint64(start + offset), np.uint64(start + span + offset)
            difference = ((squares[upper] >> np.uint64(size)) ^ squares[lower]) & low_halves
            squares[upper] ^= difference << np.uint64(size)
            squares[lower] ^= difference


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
