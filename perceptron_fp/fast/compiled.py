"""The compiled loops: the reference's float operations, in the reference's order.

There is no fastmath, so no fused multiply-add and no reordering. Each loop pauses after a slice
of work, so that Python can see Ctrl-C and ration the solver.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from math import isfinite
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

from numba import config, njit
from numpy.random import Generator

from .storage import entry, scan_blocks, span
from .types import Array, Rows

if config.DISABLE_JIT:
    raise ImportError(
        "perceptron_fp.fast is compiled code, and NUMBA_DISABLE_JIT turns compiling off; unset it, "
        "or use the reference (perceptron_fp.fit or learn), which gives the same bits"
    )

F = TypeVar("F", bound=Callable[..., Any])

DONE, PAUSED, CAPPED, BAD_SCORE, BAD_NORM, ZERO_NORM = range(6)
GO_ON = -1


class Setup(NamedTuple):
    """A `Method`, in the terms of compiled code."""

    on_loss: bool  # a PA rule, whose step is min(size, loss/(norm + damping))
    size: float  # otherwise, the step itself
    damping: float
    margin: float
    one: float  # aug's constant
    true_passes_a_tie: bool
    false_passes_a_tie: bool


# numba's cache watches only this file, so the files that it inlines go into the cache's name.
INLINED = crc32(b"".join((files(__package__) / n).read_bytes() for n in ("lanes.py", "storage.py")))


def compiled(function: F) -> F:
    function.__qualname__ += f"_{INLINED:x}"
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # where no folder can be written, it is compiled each time
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """Without reference counting, which would cost more than a short row."""
    return cast(F, njit(forceinline=True, _nrt=False, error_model="numpy")(function))


@inlined
def score_and_norm(rows: Rows, i: int, w: Array, one: float) -> tuple[float, float]:
    """The two sums overlap in the processor, so the norm is almost free."""
    score, norm = w[0] * one, one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        score += w[j] * x
        norm += x * x
    return score, norm


@inlined
def fails(score: float, y: bool, setup: Setup) -> bool:
    lead = score if y else -score
    if lead == setup.margin:
        return not (setup.true_passes_a_tie if y else setup.false_passes_a_tie)
    return lead < setup.margin


@inlined
def update(rows: Rows, i: int, y: bool, w: Array, score: float, norm: float, setup: Setup) -> int:
    tau = setup.size
    if setup.on_loss:
        if not isfinite(norm):
            return BAD_NORM
        if norm == 0:
            for k in span(rows, i):
                if entry(rows, i, k)[1] != 0:
                    return ZERO_NORM
            return GO_ON
        loss = 1 - score if y else 1 + score
        tau = min(tau, loss / (norm + setup.damping))
    step = tau if y else -tau
    w[0] += step * setup.one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        w[j] += step * x
    return GO_ON


@inlined
def deal(deck: Array, k: int, rng: Generator) -> int:
    """Card k of the reference's shuffle."""
    j = k + int(rng.random() * (len(deck) - k))
    deck[k], deck[j] = deck[j], deck[k]
    return int(deck[k])


@compiled
def learn_slice(
    rows: Rows,
    ys: Array,
    k: int,
    stop: int,
    w: Array,
    setup: Setup,
    deck: Any,
    rng: Generator | None,
) -> tuple[int, int]:
    """Visit the rows from k to stop, or those cards of the deck. Returns the status and updates."""
    least, made = 1.0 if setup.on_loss else setup.margin, 0
    while k < stop:
        if rng is not None:
            i, scored, score, norm = deal(deck, k, rng), False, 0.0, 0.0
        else:
            i, scored, score, norm = scan_blocks(rows, ys, k, stop, w, setup.one, least)
            if (k := i) == stop:
                break
        if not scored:
            score, norm = score_and_norm(rows, i, w, setup.one)
        if not isfinite(score):
            return BAD_SCORE, made
        y = ys[i]
        if (score if y else -score) < 1 if setup.on_loss else fails(score, y, setup):
            status = update(rows, i, y, w, score, norm, setup)
            if status != GO_ON:
                return status, made
            if norm != 0 or not setup.on_loss:  # PA leaves a zero vector alone
                made += 1
        k += 1
    return DONE, made


Found = tuple[int, float, float]  # a row that fails (-1 if there is none), its score and its norm


@inlined
def first_failure(rows: Rows, ys: Array, i: int, stop: int, w: Array, setup: Setup) -> Found:
    while True:
        i = scan_blocks(rows, ys, i, stop, w, setup.one, setup.margin)[0]  # few rows need a norm
        if i == stop:
            return -1, 0.0, 0.0
        score, norm = score_and_norm(rows, i, w, setup.one)
        if not isfinite(score) or fails(score, ys[i], setup):
            return i, score, norm
        i += 1


@compiled
def fit_slice(
    rows: Rows,
    ys: Array,
    w: Array,
    setup: Setup,
    room: int,
    tests: int,
    last: int,
    head: Array | None,
    deck: Any,
    rng: Generator | None,
) -> tuple[int, int, int, int]:
    """Make at most `room` updates, and pause after `tests` tests.

    The order is "random" with a `deck` and `rng`; "restart" with a `head`, which is the first rows
    again in a faster layout; and else "cyclic", on from the row `last`. numba compiles each apart.
    Returns the status, the updates made, the tests made and the last row updated.
    """
    count, made, tested = len(ys), 0, 0
    while tested < tests:
        i, score, norm = -1, 0.0, 0.0
        if rng is not None:
            for k in range(count):
                card = deal(deck, k, rng)
                tested += 1
                i, score, norm = first_failure(rows, ys, card, card + 1, w, setup)
                if i >= 0:
                    break
        elif head is not None:
            i, score, norm = first_failure(head, ys, 0, len(head), w, setup)
            if i < 0:
                i, score, norm = first_failure(rows, ys, len(head), count, w, setup)
            tested += i + 1
        else:
            i, score, norm = first_failure(rows, ys, last + 1, count, w, setup)
            if i < 0:
                i, score, norm = first_failure(rows, ys, 0, last + 1, w, setup)
            tested += i - last if i > last else i - last + count
        if i < 0:
            return DONE, made, tested, last
        if not isfinite(score):
            return BAD_SCORE, made, tested, last
        status = update(rows, i, ys[i], w, score, norm, setup) if made < room else CAPPED
        if status != GO_ON:
            return status, made, tested, last
        made, last = made + 1, i
    return PAUSED, made, tested, last


@compiled
def scores(rows: Rows, first: int, w: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = score_and_norm(rows, first + i, w, 1.0)[0]
