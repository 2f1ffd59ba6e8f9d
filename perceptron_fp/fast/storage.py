"""Operations on one row, for compiled code, each in a dense and a sparse form.

`rows` is a 2-D array or a CSR triple (starts, columns, values); `one` is aug's constant. Skipping
a zero changes no sum, so both forms have the reference's bits.
"""

from collections.abc import Callable
from typing import Any

from numba import types, uint64
from numba.extending import overload

from .lanes import LANES, count_block, score_block


def by_storage(choose: Callable[..., Callable[..., Any]]) -> Callable[..., Any]:
    """Give compiled code the function that `choose` returns for the type of its rows."""

    def stand_in(*arguments: Any) -> Any:
        raise TypeError(f"{choose.__name__} is only for compiled code")

    overload(stand_in, strict=False, jit_options={"forceinline": True, "_nrt": False})(choose)
    return stand_in


@by_storage
def span(rows: Any, i: Any) -> Callable[..., Any]:
    """The positions of row i's entries."""
    if isinstance(rows, types.Array):
        return lambda rows, i: range(rows.shape[1])
    return lambda rows, i: range(rows[0][uint64(i)], rows[0][uint64(i + 1)])


@by_storage
def entry(rows: Any, i: Any, k: Any) -> Callable[..., Any]:
    """The weight's index and the value at a position. Unsigned, an index needs no wrapping."""
    if isinstance(rows, types.Array):
        return lambda rows, i, k: (uint64(k + 1), rows[uint64(i), uint64(k)])
    return lambda rows, i, k: (uint64(rows[1][uint64(k)] + 1), rows[2][uint64(k)])


@by_storage
def scan_blocks(
    rows: Any, ys: Any, i: Any, stop: Any, w: Any, one: Any, least: Any
) -> Callable[..., Any]:
    """Pass over whole blocks of rows whose y·score is above `least`.

    Returns the next row, whether it has been scored, and if so its score and its norm.
    """
    if not isinstance(rows, types.Array) or w.ndim > 1:
        return lambda rows, ys, i, stop, w, one, least: (i, False, 0.0, 0.0)
    lanes = LANES[rows.layout]

    def dense(rows: Any, ys: Any, i: int, stop: int, w: Any, one: float, least: float) -> Any:
        while i + lanes <= stop:
            lane, score, norm = score_block(rows, ys, i, w, one, least)
            if lane < lanes:
                return i + lane, True, score, norm
            i += lanes
        return i, False, 0.0, 0.0

    return dense


@by_storage
def count_failures(
    rows: Any, ys: Any, i: Any, w: Any, one: Any, margin: Any, count: Any, most: Any
) -> Callable[..., Any]:
    """Add the rows below the margin to the count, in whole blocks with no tie and no overflow.

    Returns the next row, the count, and the row up to which the caller must look at each.
    """
    if not isinstance(rows, types.Array) or w.ndim > 1:
        return lambda rows, ys, i, w, one, margin, count, most: (i, count, i + 1)
    lanes = LANES[rows.layout]

    def dense(
        rows: Any, ys: Any, i: int, w: Any, one: float, margin: float, count: int, most: int
    ) -> Any:
        while i + lanes <= len(ys) and count < most:
            below = count_block(rows, ys, i, w, one, margin)
            if below < 0:
                break
            i, count = i + lanes, count + below
        return i, count, min(i + lanes, len(ys)) if count < most else i

    return dense
