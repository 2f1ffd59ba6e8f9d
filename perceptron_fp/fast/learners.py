"""`fit`, `learn` and `predict`: the reference's options and errors around the compiled loops."""

from random import Random
from sys import maxsize
from typing import Any

import numpy as np

from ..arithmetic import overflow, underflow
from ..budget import MAX_UPDATES, SHARE, Budget, linear_advice, scoring_cost
from ..hypotheses import Hyp, Rule, adjust
from ..online import check_start
from ..options import TIES, check_bias, check_order, is_builtin, one_of
from ..passive_aggressive import PA, PA1, PA2
from . import compiled
from .arrays import Matrix, read_labels, read_matrix, read_only, read_weights
from .lanes import LANES
from .separability import search

SLICE = 20_000_000  # entries between two looks at Ctrl-C: some milliseconds
ENTRIES_A_NANOSECOND = 4
HEAD_ENTRIES = 60_000  # 480 kB, about what a core's own cache holds
MOST_AT_THE_CAP = 10_000_000_000  # nanoseconds of search

RULES: dict[type, int] = {PA: compiled.PA, PA1: compiled.PA1, PA2: compiled.PA2}


def setup_for(rule: Rule, ties: str, bias: bool) -> compiled.Setup:
    if not is_builtin(rule) or not (rule is adjust or type(rule) in RULES):
        raise TypeError(
            "fast compiles only adjust, pa, pa1(c) and pa2(c); for your own rule use the "
            "reference, perceptron_fp.fit or learn"
        )
    code = compiled.PERCEPTRON if rule is adjust else RULES[type(rule)]
    strict = one_of("ties", ties, TIES) == "mistake"
    return compiled.Setup(code, float(getattr(rule, "c", 1)), float(check_bias(bias)), strict)


def raise_faults(status: int, matrix: Matrix, w: Any) -> None:
    """The error that the reference would raise, if any."""
    if status < compiled.BAD_SCORE and np.isfinite(w).all():
        return
    matrix.check_finite()
    if not np.isfinite(w).all():
        raise overflow("a weight")
    if status == compiled.ZERO_NORM:
        raise underflow()
    raise overflow("the score" if status == compiled.BAD_SCORE else "the squared norm")


def learn(
    X: Any,
    y: Any,
    adjust: Rule = adjust,
    *,
    start: Hyp | None = None,
    ties: str = "false",
    bias: bool = True,
) -> Hyp:
    """`perceptron_fp.learn(zip(X, y), ...)` on the data as float64, bit for bit."""
    setup, start, matrix = setup_for(adjust, ties, bias), check_start(start, bias), read_matrix(X)
    ys, w = read_labels(y, matrix.height), read_weights(start, matrix)
    if not matrix.height:
        return start
    # A NaN or infinity spoils its row's score, so the pass is its own check of the input.
    for first, stop in slices(matrix):
        raise_faults(compiled.learn_slice(matrix.rows, ys, first, stop, w, setup), matrix, w)
    return Hyp(w.tolist())


def slices(matrix: Matrix) -> list[tuple[int, int]]:
    size = max(1, SLICE // matrix.row_cost)
    return [(first, min(first + size, matrix.height)) for first in range(0, matrix.height, size)]


def predict(h: Hyp, X: Any) -> Any:
    """`lift(h)` on every row, as an array of bools."""
    matrix = read_matrix(X)
    w, scores = read_weights(h, matrix), np.empty(matrix.height)
    for first, stop in slices(matrix):
        compiled.scores(matrix.rows, first, w, scores[first:stop])
    if not np.isfinite(scores).all():
        raise_faults(compiled.BAD_SCORE, matrix, w)
    return scores > 0


def ordering(order: str, matrix: Matrix, seed: int | None) -> tuple[Any, Any, Any]:
    """The head, deck and generator that tell the compiled loop its order."""
    if order == "cyclic":
        return None, None, None
    if order == "random":
        # numpy's Mersenne Twister, in the state of Python's, draws the same floats.
        *key, position = Random(seed).getstate()[1]
        twister: Any = np.random.MT19937()
        twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": position}}
        return None, np.arange(matrix.height), np.random.Generator(twister)
    # Most tests of a restarting run are on its first rows. An odd number of blocks keeps their
    # columns from competing for the same cache lines.
    block = LANES["F"]
    blocks = min(matrix.height // 8, HEAD_ENTRIES // max(matrix.width, 1)) // block
    if matrix.is_sparse or blocks == 0:
        return read_only(np.empty((0, 0))), None, None
    return read_only(aligned_columns(matrix.rows[: block * ((blocks - 1) | 1)])), None, None


def aligned_columns(rows: Any) -> Any:
    """A column-major copy that starts on a cache line."""
    space = np.empty(rows.size + 8)
    copy = space[-space.ctypes.data % 64 // 8 :][: rows.size].reshape(rows.shape, order="F")
    copy[:] = rows
    return copy


def fit(
    X: Any,
    y: Any,
    adjust: Rule = adjust,
    *,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    max_updates: int | None = MAX_UPDATES,
) -> Hyp:
    """`perceptron_fp.fit(zip(X, y), ...)` on the data as float64, bit for bit."""
    setup, seed, matrix = setup_for(adjust, ties, bias), check_order(order, seed), read_matrix(X)
    matrix.check_finite()
    ys, w = read_labels(y, matrix.height), np.zeros(matrix.width + 1)
    pass_cost = matrix.height * matrix.row_cost // ENTRIES_A_NANOSECOND
    budget = Budget(search(matrix, ys, bias, ties), max_updates, pass_cost)
    if not matrix.height:
        return Hyp(())
    extras = ordering(order, matrix, seed)
    room = maxsize if budget.max_updates is None else min(budget.max_updates, maxsize)
    tests, last, total = max(1, SLICE // matrix.row_cost), -1, 0
    while True:
        status, made, tested, last = compiled.fit_slice(
            matrix.rows, ys, w, setup, room, tests, last, *extras
        )
        raise_faults(status, matrix, w)
        if status == compiled.DONE:
            return Hyp(w.tolist())
        room, total = room - made, total + tested + 2 * made
        budget.spend((tested + 2 * made) * matrix.row_cost // ENTRIES_A_NANOSECOND)
        if status == compiled.CAPPED:
            # The reference's slower loop would have given the search far more time by now.
            theirs = total * scoring_cost((0.0,) * len(w)) // SHARE
            budget.search_until(min(theirs, MOST_AT_THE_CAP))
            raise budget.exhausted(Hyp(w.tolist()), linear_advice(bias, ties))
