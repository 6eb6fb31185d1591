"""Proteins as 64-bit integers, exactly.

An accession is read as twelve digits in base 37, so its key needs no dictionary and keys sort as
accessions do. Any other name gets a negative key from `store.objects`.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..storage.session import Session

_DIGITS = np.zeros(256, np.int8)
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


def _pack(characters: NDArray[np.uint8], bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    """The packed names; 0 for one that does not fit."""
    starts, lengths = bounds[:-1], np.diff(bounds)
    keys, fits = np.zeros(len(starts), np.int64), lengths <= _PLACES
    for place in range(min(_PLACES, lengths[fits].max(initial=0))):
        digits = _DIGITS[characters.take(starts + place, mode="clip")] * (place < lengths)
        fits &= (digits > 0) | (place >= lengths)
        keys += digits.astype(np.int64) * np.int64(37 ** (_PLACES - 1 - place))
    return keys * fits
