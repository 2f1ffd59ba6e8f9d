"""The compiled loops: the reference's float operations, in the reference's order.

There is no fastmath, so no fused multiply-add and no reordering. Each loop pauses after a slice
of work, so that Python can see Ctrl-C and ration the solver.

The weights `w` are one row for two classes, and else a row for each. numba compiles each apart,
and leaves out the code for an argument that is None.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from math import inf, isfinite, nan
from sys import float_info
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

from numba import config, int64, njit, uint64
from numpy.random import Generator

from .storage import count_failures, entry, scan_blocks, span
from .types import Array, Rows

if config.DISABLE_JIT:
    raise ImportError(
        "perceptron_fp.fast is compiled code, and NUMBA_DISABLE_JIT turns compiling off; unset it, "
        "or use the reference (perceptron_fp.fit or learn), which gives the same bits"
    )

F = TypeVar("F", bound=Callable[..., Any])

DONE, PAUSED, CAPPED, BAD_SCORE, BAD_NORM, ZERO_NORM = range(6)
MOVED, STILL = -1, -2  # PA leaves a zero vector alone
LARGEST, UNKNOWN = float_info.max, -1.0

Found = tuple[float, int, float]  # a row's lead, its rival class, and its squared norm or UNKNOWN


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
def score_of(rows: Rows, i: int, w: Array, one: float) -> float:
    score: float = w[0] * one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        score += w[j] * x
    return score


@inlined
def as_lead(score: float, y: int) -> tuple[float, int]:
    return (score, 0) if y else (-score, 1)


@inlined
def four_scores(rows: Rows, i: int, w: Array, first: int, one: float) -> tuple[float, ...]:
    """Of the classes from `first` on; past the last, that one again. The four sums overlap."""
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
def against_the_strongest(rows: Rows, i: int, y: int, w: Array, one: float) -> tuple[float, int]:
    own, best, rival = 0.0, -inf, 0
    for first in range(0, len(w), 4):
        four = four_scores(rows, i, w, first, one)
        for k in range(min(4, len(w) - first)):
            score = four[k]
            if not isfinite(score):
                return nan, 0
            if first + k == y:
                own = score
            elif score > best:
                best, rival = score, first + k
    return own - best if len(w) > 1 else LARGEST, rival


@inlined
def contest(rows: Rows, i: int, y: int, w: Array, one: float) -> tuple[float, int]:
    """The row's lead over the strongest other class, and that class. Overflow spoils the lead."""
    if w.ndim > 1:
        return against_the_strongest(rows, i, y, w, one)
    return as_lead(score_of(rows, i, w, one), y)


@inlined
def fails(lead: float, is_later: bool, setup: Setup) -> bool:
    """Between two classes, the later one is True."""
    if lead == setup.margin:
        return not (setup.true_passes_a_tie if is_later else setup.false_passes_a_tie)
    return lead < setup.margin


@inlined
def move(rows: Rows, i: int, w: Array, step: float, one: float) -> None:
    w[0] += step * one
    for k in span(rows, i):
        j, x = entry(rows, i, k)
        w[j] += step * x


@inlined
def update(rows: Rows, i: int, y: int, w: Array, found: Found, setup: Setup) -> int:
    (lead, rival, norm), tau = found, setup.size
    if setup.on_loss:
        if norm == UNKNOWN:
            norm = setup.one
            for k in span(rows, i):
                x = entry(rows, i, k)[1]
                norm += x * x
        norm *= w.ndim  # among many classes, two rows of weights move
        if not isfinite(norm):
            return BAD_NORM
        if norm == 0:
            for k in span(rows, i):
                if entry(rows, i, k)[1] != 0:
                    return ZERO_NORM
            return STILL
        tau = min(tau, (1 - lead) / (norm + setup.damping))
    signed = tau if y else -tau
    if w.ndim == 1:
        move(rows, i, w, signed, setup.one)
    else:
        move(rows, i, w[y], tau, setup.one)
        move(rows, i, w[rival], -tau, setup.one)
    return MOVED


@inlined
def deal(deck: Array, k: int, rng: Generator) -> int:
    """Card k of the reference's shuffle."""
    j = k + int(rng.random() * (len(deck) - k))
    deck[k], deck[j] = deck[j], deck[k]
    return int(deck[k])


class Pocket(NamedTuple):
    w: Array
    failures: Array  # one number, which compiled code can change
    rows: Rows  # all the samples, in any order
    ys: Array


@inlined
def failures(rows: Rows, ys: Array, w: Array, setup: Setup, most: int) -> int:
    """How many rows fail their test, or -1 on overflow. The count may end at `most`."""
    count, i = 0, 0
    while count < most and i < len(ys):
        i, count, stop = count_failures(rows, ys, i, w, setup.one, setup.margin, count, most)
        while i < stop:
            lead, rival = contest(rows, i, ys[i], w, setup.one)
            if not isfinite(lead):
                return -1
            count, i = count + fails(lead, ys[i] > rival, setup), i + 1
    return count


@compiled
def offer(w: Array, setup: Setup, pocket: Pocket) -> bool:
    """Put the weights in the pocket if they fail fewer tests. False on overflow."""
    count = failures(pocket.rows, pocket.ys, w, setup, pocket.failures[0])
    if 0 <= count < pocket.failures[0]:
        pocket.failures[0] = count
        for j in range(w.size):
            pocket.w.flat[j] = w.flat[j]
    return count >= 0


@inlined
def add_to(total: Array, w: Array, visits: int) -> None:
    """Once for each visit: a product would round otherwise than the reference's sum."""
    for _ in range(visits):
        for j in range(len(w)):
            total[j] += w[j]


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
    total: Array | None,
    pocket: Pocket | None,
) -> tuple[int, int]:
    """Visit the rows from k to stop, or those cards of the deck. Returns the status and updates."""
    least, made, summed, flat = 1.0 if setup.on_loss else setup.margin, 0, k, w.reshape(-1)
    while k < stop:
        if rng is not None:
            i, scored, score, norm = deal(deck, k, rng), False, 0.0, 0.0
        else:
            i, scored, score, norm = scan_blocks(rows, ys, k, stop, w, setup.one, least)
            if (k := i) == stop:
                break
        y = int64(ys[i])
        if scored:
            lead, rival = as_lead(score, y)
        else:
            (lead, rival), norm = contest(rows, i, y, w, setup.one), UNKNOWN
        if not isfinite(lead):
            return BAD_SCORE, made
        if lead < 1 if setup.on_loss else fails(lead, y > rival, setup):
            if total is not None:
                add_to(total, flat, k - summed)
                summed = k
            status = update(rows, i, y, w, (lead, rival, norm), setup)
            if status >= 0:
                return status, made
            made += status == MOVED
            if pocket is not None and not offer(w, setup, pocket):
                return BAD_SCORE, made
        k += 1
    if total is not None:
        add_to(total, flat, stop - summed)
    return DONE, made


@inlined
def first_failure(
    rows: Rows, ys: Array, i: int, stop: int, w: Array, setup: Setup
) -> tuple[int, float, int]:
    """A row that fails (-1 if there is none), its lead and its rival class."""
    while True:
        i = scan_blocks(rows, ys, i, stop, w, setup.one, setup.margin)[0]
        if i == stop:
            return -1, 0.0, 0
        lead, rival = contest(rows, i, ys[i], w, setup.one)
        if not isfinite(lead) or fails(lead, ys[i] > rival, setup):
            return i, lead, rival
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
    pocket: Pocket | None,
) -> tuple[int, int, int, int]:
    """Make at most `room` updates, and pause after `tests` tests.

    The order is "random" with a `deck` and `rng`; "restart" with a `head`, which is the first rows
    again in a faster layout; and else "cyclic", on from the row `last`.
    Returns the status, the updates made, the tests made and the last row updated.
    """
    count, made, tested = len(ys), 0, 0
    while tested < tests:
        i, lead, rival = -1, 0.0, 0
        if rng is not None:
            for k in range(count):
                card = deal(deck, k, rng)
                tested += 1
                i, lead, rival = first_failure(rows, ys, card, card + 1, w, setup)
                if i >= 0:
                    break
        elif head is not None:
            i, lead, rival = first_failure(head, ys, 0, len(head), w, setup)
            if i < 0:
                i, lead, rival = first_failure(rows, ys, len(head), count, w, setup)
            tested += i + 1
        else:
            i, lead, rival = first_failure(rows, ys, last + 1, count, w, setup)
            if i < 0:
                i, lead, rival = first_failure(rows, ys, 0, last + 1, w, setup)
            tested += i - last if i > last else i - last + count
        if i < 0:
            return DONE, made, tested, last
        if not isfinite(lead):
            return BAD_SCORE, made, tested, last
        if made == room:
            return CAPPED, made, tested, last
        status = update(rows, i, int64(ys[i]), w, (lead, rival, UNKNOWN), setup)
        if status >= 0:
            return status, made, tested, last
        if pocket is not None:
            tested += count
            if not offer(w, setup, pocket):
                return BAD_SCORE, made, tested, last
        made, last = made + 1, i
    return PAUSED, made, tested, last


@compiled
def scores(rows: Rows, first: int, w: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = score_of(rows, first + i, w, 1.0)
