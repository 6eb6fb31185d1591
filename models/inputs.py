"""Checks of what callers pass, and the compact forms that the kernels read."""

from typing import Any

import numpy as np
from scipy import sparse

CELLS_PER_BLOCK = 1 << 22


def row_blocks(n_rows: int, n_columns: int, least: int = 1) -> list[slice]:
    """About `least` slices of rows, or as many more as make a copy of one too small to matter."""
    size = max(8, min(CELLS_PER_BLOCK // max(n_columns, 1), n_rows // least + 8) // 8 * 8)
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def as_matrix(values: Any, name: str) -> Any:
    """A dense array or a CSR array with two dimensions, copied only if it must be."""
    matrix: Any = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have one row per group, but its shape is {matrix.shape}.")
    return matrix


def as_booleans(values: Any, name: str) -> np.ndarray:
    """A dense boolean array of values that must all be 0 or 1."""
    values = values.toarray() if sparse.issparse(values) else np.asarray(values)
    if values.dtype == bool:
        return values
    if values.dtype == np.uint8 and values.max(initial=0) <= 1:
        return values.view(bool)
    ones = values == 1
    wrong = ~ones & (values != 0)
    if wrong.any():
        raise ValueError(f"{name} must hold only 0 and 1, but it holds {values[wrong][0]}.")
    return ones


def pack(values: Any, name: str) -> tuple[np.ndarray, int]:
    """A 0/1 matrix as rows of bits, as `np.packbits` gives them, and its number of columns."""
    matrix = as_matrix(values, name)
    n_rows, n_columns = matrix.shape
    packed = np.empty((n_rows, -(-n_columns // 8)), np.uint8)
    for rows in row_blocks(n_rows, n_columns):
        packed[rows] = np.packbits(as_booleans(matrix[rows], name), axis=1)
    return packed, n_columns


def unpack(packed: np.ndarray, n_columns: int) -> np.ndarray:
    return np.unpackbits(packed, axis=1, count=n_columns)


def distinct_rows(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct content, and each row's place among those."""
    rows = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
    _, first, place = np.unique(rows, return_index=True, return_inverse=True)
    return first, place
