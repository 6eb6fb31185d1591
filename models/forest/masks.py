"""A row's mask: an integer with a bit for each candidate genome that the row has."""

import numpy as np

from ...common.compiling import step
from ..simd import load, prefetch, store
from .bits import bit_of, transpose

Array = np.ndarray

# One mask on its own costs about as much as so many by transposition.
ROWS_PER_SINGLE_MASK = 80
STRIPES_FETCHED_AHEAD = 4


@step
def fill_masks(
    columns: Array,
    stripes: Array,
    rows: Array,
    level: Array,
    candidates: Array,
    masks: Array,
    mask_stripes: Array,
) -> None:
    """Fill the masks of the rows of a level's nodes. Most levels are deep ones, with few rows left.

    `stripes` and `mask_stripes` are `columns` and `masks`, seen as vectors.
    """
    n_rows = 0
    for node in level:
        n_rows += node["end"] - node["start"]
    if n_rows * ROWS_PER_SINGLE_MASK > len(masks):
        _fill_all(stripes, candidates, mask_stripes)
    else:
        for node in level:
            _fill_singly(columns, candidates, rows[node["start"] : node["end"]], masks)


@step
def _fill_all(stripes: Array, candidates: Array, masks: Array) -> None:
    for stripe in range(len(masks)):
        for lane, genome in enumerate(candidates):
            prefetch(stripes[genome], stripe + STRIPES_FETCHED_AHEAD)
            store(masks[stripe], lane, load(stripes[genome], stripe))
        transpose(masks[stripe], len(candidates))


@step
def _fill_singly(columns: Array, candidates: Array, rows: Array, masks: Array) -> None:
    for row in rows:
        mask = np.uint64(0)
        for lane, genome in enumerate(candidates):
            mask |= bit_of(columns[genome], np.uint64(row)) << np.uint64(lane)
        masks[row] = mask
