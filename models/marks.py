"""A row's *mark*: an integer with a bit for each candidate genome that the row has.

Marks lie where transposing the candidates' columns leaves them, in stripes of vectors.
"""

import numpy as np

from .bits import ROWS_PER_STRIPE, WORDS, transpose
from .compiling import step
from .lanes import load, store

Array = np.ndarray

# Marking one row on its own costs about as much as marking so many by transposition.
ROWS_PER_SINGLE_MARK = 32


@step
def mark_level(
    columns: Array, stripes: Array, rows: Array, level: Array, candidates: Array, marks: Array
) -> None:
    """Mark the rows of a level's nodes. Most levels are deep ones, with few rows left."""
    n_rows = 0
    for node in level:
        n_rows += node["end"] - node["start"]
    if n_rows * ROWS_PER_SINGLE_MARK > len(marks) * ROWS_PER_STRIPE:
        _mark_all(stripes, candidates, marks)
    else:
        for node in level:
            _mark_singly(columns, candidates, rows[node["start"] : node["end"]], marks)


@step
def mark_of(marks: Array, row: np.uint32) -> np.uint64:
    stripe, bit, word = _place_of(row)
    return np.uint64(marks[stripe, bit]["lanes"][word])


@step
def _mark_all(stripes: Array, candidates: Array, marks: Array) -> None:
    for stripe in range(len(marks)):
        for lane, genome in enumerate(candidates):
            store(marks[stripe], lane, load(stripes[genome], stripe))
        transpose(marks[stripe])


@step
def _mark_singly(columns: Array, candidates: Array, rows: Array, marks: Array) -> None:
    for row in rows:
        (stripe, bit, word), mark = _place_of(row), np.uint64(0)
        for lane, genome in enumerate(candidates):
            mark |= (columns[genome, np.uint64(row // 64)] >> bit & np.uint64(1)) << np.uint64(lane)
        marks[stripe, bit]["lanes"][word] = mark


@step
def _place_of(row: np.uint32) -> tuple[np.uint64, np.uint64, np.uint64]:
    return np.uint64(row // ROWS_PER_STRIPE), np.uint64(row % 64), np.uint64(row // 64 % WORDS)
