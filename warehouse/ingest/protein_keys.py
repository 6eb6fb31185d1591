"""Proteins as 64-bit integers, exactly.

An accession is read as twelve digits in base 37, so its key needs no dictionary and keys sort as
accessions do. Any other name gets a negative key from `store.objects`.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...common.compiling import kernel
from ..storage.session import Session

_DIGITS = np.zeros(256, np.int64)
_DIGITS[list(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] = np.arange(1, 37)
_PLACES = 12


def protein_keys(session: Session, names: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    """The key of each name. Registers new objects, so it needs a write session."""
    text = names.cast(pa.large_string())
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    if not len(text):
        return np.zeros(0, np.int64)
    _, offsets, characters = text.buffers()
    bounds = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    keys = _pack(np.frombuffer(characters, np.uint8), bounds)
    if len(others := np.flatnonzero(keys == 0)):
        staged = pa.table({"position": others, "protein": text.take(others)})
        session.offer(staged_objects=staged)
        session.run("load/new_objects")
        keys[others] = session.run("load/object_keys").fetchnumpy()["protein_key"]
    return keys


@kernel
def _pack(characters: NDArray[np.uint8], bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    """The packed names; 0 for one that does not fit."""
    keys = np.zeros(len(bounds) - 1, np.int64)
    for row in range(len(keys)):
        start, length = bounds[row], bounds[row + 1] - bounds[row]
        key, fits = 0, length <= _PLACES
        for place in range(_PLACES):
            digit = _DIGITS[characters[start + place]] if place < length else 0
            fits &= digit > 0 or place >= length
            key = key * 37 + digit
        keys[row] = key if fits else 0
    return keys
