"""Compiled operations on rows: the reference's float operations, in the reference's order.

There is no fastmath, so no fused multiply-add and no reordering. Skipping a zero changes no sum, so
sparse rows have the same bits. `one` is aug's constant.
"""

from collections.abc import Callable
from math import inf, isfinite, nan
from sys import float_info
from typing import Any, TypeVar, cast

from numba import config, njit, types, uint64
from numba.extending import overload
from numpy.typing import NDArray

from .lanes import LANES, leads_in_lanes

if config.DISABLE_JIT:
    raise ImportError(
        "perceptron_fp.fast is compiled code, and NUMBA_DISABLE_JIT turns compiling off; unset it, "
        "or use the reference (perceptron_fp.fit or learn), which gives the same bits"
    )

F = TypeVar("F", bound=Callable[..., Any])
Array = NDArray[Any]
Rows = Any  # a contiguous 2-D array, or a CSR triple (starts, columns, values) with sorted columns
LARGEST = float_info.max


def inlined(function: F) -> F:
    """Without reference counting, which would cost more than a short row."""
    return cast(F, njit(forceinline=True, _nrt=False, error_model="numpy")(function))


def by_storage(choose: Callable[..., Any]) -> Callable[..., Any]:
    """Give compiled code the function that `choose` returns for the type of its rows."""
    overload(choose, strict=False, jit_options={"forceinline": True, "_nrt": False})(choose)
    return choose


@by_storage
def block_at(rows: Any, ys: Any, i: Any, stop: Any, w: Any, one: Any, margin: Any) -> Any:
    """How many rows are scored side by side, which may be none; then as `leads_in_lanes`."""
    if not isinstance(rows, types.Array) or w.ndim > 1:
        return lambda rows, ys, i, stop, w, one, margin: (0, (0, 0.0, -1))
    lanes = LANES[rows.layout]
    return lambda rows, ys, i, stop, w, one, margin: (
        (lanes, leads_in_lanes(rows, ys, i, w, one, margin))
        if i + lanes <= stop
        else (0, (0, 0.0, -1))
    )


@by_storage
def span(rows: Any, i: Any) -> Any:
    """The positions of row i's entries."""
    if isinstance(rows, types.Array):
        return lambda rows, i: range(rows.shape[1])
    return lambda rows, i: range(rows[0][uint64(i)], rows[0][uint64(i + 1)])


@by_storage
def entry(rows: Any, i: Any, k: Any) -> Any:
    """The weight's index and the value at a position. Unsigned, an index needs no wrapping."""
    if isinstance(rows, types.Array):
        return lambda rows, i, k: (uint64(k + 1), rows[uint64(i), uint64(k)])
    return lambda rows, i, k: (uint64(rows[1][uint64(k)] + 1), rows[2][uint64(k)])


@inlined
def score_of(rows: Rows, i: int, w: Array, one: float) -> float:
    score: float = w[0] * one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        score += w[j] * x
    return score


@inlined
def four_classes(rows: Rows, i: int, w: Array, first: int, one: float) -> tuple[float, ...]:
    """The scores from class `first` on; past the last, that one again. The four sums overlap."""
    last = len(w) - 1
    a, b, c, d = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
    a, b, c, d = uint64(a), uint64(b), uint64(c), uint64(d)
    at_a, at_b, at_c, at_d = w[a, 0] * one, w[b, 0] * one, w[c, 0] * one, w[d, 0] * one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        at_a += w[a, j] * x
        at_b += w[b, j] * x
        at_c += w[c, j] * x
        at_d += w[d, j] * x
    return at_a, at_b, at_c, at_d


@inlined
def contest(rows: Rows, i: int, y: int, w: Array, one: float) -> tuple[float, int]:
    """The row's lead over the strongest other class, and that class. Overflow spoils the lead."""
    if w.ndim == 1:
        score = score_of(rows, i, w, one)
        return (score, 0) if y else (-score, 1)
    own, best, rival = 0.0, -inf, 0
    for first in range(0, len(w), 4):
        four = four_classes(rows, i, w, first, one)
        for k in range(min(4, len(w) - first)):
            if not isfinite(four[k]):
                return nan, 0
            if first + k == y:
                own = four[k]
            elif four[k] > best:
                best, rival = four[k], first + k
    return own - best if len(w) > 1 else LARGEST, rival


@inlined
def move(rows: Rows, i: int, w: Array, step: float, one: float) -> None:
    w[0] += step * one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        w[j] += step * x
