"""Labels in the short form that trees count.

Labels repeat themselves: a group with a term has all its ancestors. So each term gets a *base*,
the most frequent term whose groups all have it too, and is listed only for the groups that lack
that base. Its count in any set of groups is then its own count plus its base's. This shortens
rows to less than half, and needs no ontology.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..inputs import distinct_rows, row_blocks, unpack

Array = np.ndarray


class Labels(NamedTuple):
    """Groups are sorted so that those with the same set of terms are adjacent."""

    set_of_row: Array
    starts: Array  # per set: where its listed terms begin
    terms: Array
    bases: Array  # per term; n_terms stands for none
    rarest_first: Array  # the terms, each after its base
    n_terms: int
    n_listed: int  # over all rows


def shorten_labels(packed: Array, n_terms: int) -> tuple[Array, Labels, Array]:
    """The order of the rows, their labels, and all pairs (term, a term that it implies)."""
    first, set_of_row = distinct_rows(packed)
    sets: Any = sparse.vstack(
        [
            sparse.csr_array(unpack(packed[first[rows]], n_terms).view(bool), dtype=np.int32)
            for rows in row_blocks(len(first), n_terms)
        ]
    )
    rarest_first = np.argsort(np.bincount(set_of_row) @ sets, kind="stable")
    rank = np.argsort(rarest_first)

    together = (sets.T @ sets).tocoo()
    implies = together.data == together.diagonal()[together.row]
    implied = np.column_stack([together.row, together.col])[implies]
    narrow, broad = implied[rank[implied[:, 0]] < rank[implied[:, 1]]].T
    base_rank = np.full(n_terms, -1)
    np.maximum.at(base_rank, broad, rank[narrow])
    bases = np.append(rarest_first, n_terms)[base_rank]

    sets.resize((len(first), n_terms + 1))
    listed = sets[:, :n_terms] - sets[:, bases]
    order = np.argsort(set_of_row, kind="stable")
    parts = set_of_row[order], listed.indptr, bases, rarest_first
    set_of_row, starts, bases, rarest_first = (part.astype(np.uint32) for part in parts)
    terms = listed.indices.astype(np.uint16 if n_terms <= 2**16 else np.uint32)
    n_listed = int(np.diff(starts)[set_of_row].sum())
    return order, Labels(set_of_row, starts, terms, bases, rarest_first, n_terms, n_listed), implied
