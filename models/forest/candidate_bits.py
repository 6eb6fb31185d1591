"""A row's *mark*: an integer with a bit for each candidate genome that the row has."""

import numpy as np

from ..bits import bit_of, transpose
from ..compiling import step
from .simd import load, prefetch, store

Array = np.ndarray

# Marking one row on its own costs about as much as marking so many by transposition.
ROWS_PER_SINGLE_MARK = 80
STRIPES_FETCHED_AHEAD = 4


@step
def mark_level(
    columns: Array,
    stripes: Array,
    rows: Array,
    level: Array,
    candidates: Array,
    marks: Array,
    mark_stripes: Array,
) -> None:
    """Mark the rows of a level's nodes. Most levels are deep ones, with few rows left.

    `stripes` and `mark_stripes` are `columns` and `marks`, seen as vectors.
    """
    n_rows = 0
    for node in level:
        n_rows += node["end"] - node["start"]
    if n_rows * ROWS_PER_SINGLE_MARK > len(marks):
        _mark_all(stripes, candidates, mark_stripes)
    else:
        for node in level:
            _mark_singly(columns, candidates, rows[node["start"] : node["end"]], marks)


@step
def _mark_all(stripes: Array, candidates: Array, marks: Array) -> None:
    for stripe in range(len(marks)):
        for lane, genome in enumerate(candidates):
            prefetch(stripes[genome], stripe + STRIPES_FETCHED_AHEAD)
            store(marks[stripe], lane, load(stripes[genome], stripe))
        transpose(marks[stripe], len(candidates))


@step
def _mark_singly(columns: Array, candidates: Array, rows: Array, marks: Array) -> None:
    for row in rows:
        mark = np.uint64(0)
        for lane, genome in enumerate(candidates):
            mark |= bit_of(columns[genome], np.uint64(row)) << np.uint64(lane)
        marks[row] = mark
