"""Users' sparse matrices become CSR rows with sorted, distinct columns, safe for compiled code."""

from typing import Any

import numpy as np
from numba import uint64

from .compiled import compiled
from .types import Array

SHORT_ROW = 256  # up to this many entries, counting the smaller ones beats a sort
CORRUPT = "the sparse matrix is corrupt: its indices do not fit its shape"


def within(indices: Array, size: int) -> bool:
    """Read without a sign, a negative index is a huge one."""
    return not len(indices) or bool(indices.view(f"u{indices.itemsize}").max() < size)


def checked_csr(X: Any) -> tuple[Array, Array, Array]:
    """Its starts, columns and values. A caller can write to the indices, so none is trusted."""
    if X.format in ("csr", "csc"):
        count, size = X.shape if X.format == "csr" else X.shape[::-1]
        starts = X.indptr
        rising = len(starts) == count + 1 and starts[0] == 0 and (starts[1:] >= starts[:-1]).all()
        if not (rising and starts[-1] <= len(X.indices) == len(X.data)):
            raise ValueError(CORRUPT)
        if not within(X.indices[: starts[-1]], size):
            raise ValueError(CORRUPT)
        if X.format == "csr":
            return starts, X.indices[: starts[-1]], X.data[: starts[-1]]
    X = X.tocoo(copy=False)
    height, width = X.shape
    if not (
        len(X.row) == len(X.col) == len(X.data) and within(X.row, height) and within(X.col, width)
    ):
        raise ValueError(CORRUPT)
    order = np.argsort(X.row, kind="stable")  # duplicates must stay in the order they were given
    starts = np.concatenate([[0], np.bincount(X.row, minlength=height).cumsum()])
    return starts, X.col[order], X.data[order]


@compiled
def is_tidy(starts: Array, columns: Array) -> bool:
    """Whether the columns rise within each row: every fall must be at the start of one."""
    falls = 0
    for k in range(1, len(columns)):
        falls += columns[uint64(k)] <= columns[uint64(k - 1)]
    for i in range(1, len(starts) - 1):
        k = starts[i]
        if starts[i - 1] < k < len(columns):
            falls -= columns[k] <= columns[k - 1]
    return falls == 0


@compiled
def tidy(
    starts: Array, columns: Array, values: Array, new_starts: Array, new_columns: Array, sums: Array
) -> None:
    """Sort each row into the last three arrays. Duplicates add up in the order they were given."""
    end = new_starts[0] = 0
    for i in range(len(starts) - 1):
        row, xs, first = columns[starts[i] : starts[i + 1]], values[starts[i] : starts[i + 1]], end
        places, totals = new_columns[first : first + len(row)], sums[first : first + len(row)]
        if len(row) <= SHORT_ROW:
            for k in range(len(row)):
                places[k], totals[k] = -1, 0.0
            for k in range(len(row)):
                column, rank = row[k], np.int32(0)
                for other in range(len(row)):
                    rank = np.int32(rank + (row[other] < column))
                places[uint64(rank)] = column
                totals[uint64(rank)] += xs[k]
        else:
            order = np.argsort(row, kind="mergesort")
            places[:], totals[:] = row[order], xs[order]
        for k in range(len(row)):
            if end > first and places[k] == new_columns[uint64(end - 1)]:
                sums[uint64(end - 1)] += totals[k]
            elif places[k] >= 0:
                new_columns[uint64(end)], sums[uint64(end)] = places[k], totals[k]
                end += 1
        new_starts[i + 1] = end
