"""Checks of what callers pass, and the compact forms that the kernels read."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

CELLS_PER_BLOCK = 1 << 22


@dataclass(frozen=True, eq=False)
class Packed:
    """A 0/1 matrix as `np.packbits` gives its rows. Every model takes it in place of `X`."""

    bits: np.ndarray
    n_columns: int

    def __len__(self) -> int:
        return len(self.bits)

    def __getitem__(self, rows: np.ndarray | slice) -> Packed:
        return Packed(self.bits[rows], self.n_columns)


def check_count(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def row_blocks(n_rows: int, n_columns: int, cells: int = CELLS_PER_BLOCK) -> list[slice]:
    """Slices of rows with at most so many cells; by default, too few for a copy to matter."""
    size = max(8, cells // max(n_columns, 1) // 8 * 8)
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]


def _is_sparse(values: Any) -> bool:
    return sparse.issparse(values)


def as_matrix(values: Any, name: str) -> Any:
    """A dense array or a CSR array with two dimensions, copied only if it must be."""
    matrix: Any = sparse.csr_array(values) if _is_sparse(values) else np.asarray(values)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have one row per group, but its shape is {matrix.shape}.")
    return matrix


def as_booleans(values: Any, name: str) -> np.ndarray:
    """A dense boolean array of values that must all be 0 or 1."""
    values = values.toarray() if _is_sparse(values) else np.asarray(values)
    if values.dtype == bool:
        return values
    if values.dtype == np.uint8 and values.max(initial=0) <= 1:
        return values.view(bool)
    ones = values == 1
    wrong = ~ones & (values != 0)
    if wrong.any():
        raise ValueError(f"{name} must hold only 0 and 1, but it holds {values[wrong][0]}.")
    return ones


def as_sparse(values: Any, name: str) -> sparse.csr_array:
    """A 0/1 matrix as a boolean CSR array that lists only the ones."""
    matrix = sparse.csr_array(as_matrix(values, name), copy=True)
    matrix.sum_duplicates()
    matrix.data = as_booleans(matrix.data, name)
    matrix.eliminate_zeros()
    return matrix


def pack(values: Any, name: str) -> tuple[np.ndarray, int]:
    """A 0/1 matrix as rows of bits, as `np.packbits` gives them, and its number of columns."""
    if isinstance(values, Packed):
        return values.bits, values.n_columns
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
