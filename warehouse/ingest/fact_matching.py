"""Match staged annotations with stored ones. It is `load/changes`, compiled for speed."""

import numpy as np
from numpy.typing import NDArray

from ...common.compiling import in_place_kernel

ALONE, MATCHED, REPEATED = range(3)
_MIX = np.uint64(0x9E3779B97F4A7C15)


@in_place_kernel
def match(
    protein: NDArray[np.int64],
    term: NDArray[np.int32],
    support: NDArray[np.int32],
    taxon: NDArray[np.int32],
    order: NDArray[np.int64],
    n_staged: int,
    outcomes: NDArray[np.uint8],
    table: NDArray[np.int64],
) -> np.uint64:
    """Fill in `outcomes`, and return a fingerprint of the distinct staged rows in any order.

    The first `n_staged` rows are staged, the rest stored. `order` sorts all stably by protein, so
    that each protein's rows are matched in a table of their own, small enough to stay in cache.
    `table` is room for that: four places a row, and at least 32.
    """
    fingerprint = np.uint64(0)
    start = 0
    while start < len(order):
        stop = start + 1
        while stop < len(order) and protein[order[stop]] == protein[order[start]]:
            stop += 1
        size = 32
        while size < 2 * (stop - start):
            size *= 2
        for slot in range(size):
            table[slot] = -1
        for position in range(start, stop):
            row = order[position]
            mixed = np.uint64(protein[row]) * _MIX
            fact = (term[row], support[row], taxon[row])
            for part in fact:
                mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.uint64(part)) * _MIX
            slot = np.int64(mixed >> np.uint64(32)) & (size - 1)
            equal = table[slot]
            while equal >= 0:
                if fact == (term[equal], support[equal], taxon[equal]):
                    break
                slot = (slot + 1) & (size - 1)
                equal = table[slot]
            if row >= n_staged:
                if equal >= 0:
                    outcomes[row] = outcomes[equal] = MATCHED
            elif equal >= 0:
                outcomes[row] = REPEATED
            else:
                table[slot] = row
                fingerprint += mixed ^ (mixed >> np.uint64(29))
        start = stop
    return fingerprint
