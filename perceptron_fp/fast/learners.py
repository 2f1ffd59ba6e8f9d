"""`fit`, `learn` and `predict`: the reference's options and errors around the compiled loops."""

from collections.abc import Callable
from math import inf
from random import Random
from sys import maxsize
from typing import Any, Unpack

import numpy as np

from .. import costs
from ..arithmetic.number_types import overflow, underflow
from ..arithmetic.ties import agrees, check_ties
from ..budget import SHARE, Budget, Searches, linear_advice
from ..hypotheses import Hyp, adjust
from ..passive_aggressive import PA, PA1, PA2
from ..rules import AtRate, Rule, UnitStep, checked_hyp
from ..runs.linear import start_of
from ..runs.method import FitOptions, LearnOptions, Method
from . import compiled
from .arrays import Matrix, read_labels, read_matrix, read_only, read_weights
from .lanes import CACHE_LINE, LANES
from .separability import exact_search, search
from .types import Array

SLICE = 20_000_000  # entries between two looks at Ctrl-C: some milliseconds
HEAD_ENTRIES = 60_000  # 480 kB, about what a core's own cache holds
HEAD_SHARE = 8  # at most one row in this many is copied
MOST_AT_THE_CAP = 10 * costs.SECOND  # of search

# All that is compiled. Anything else, a subclass of these rules too, is refused.
SIZE_AND_DAMPING: dict[type, Callable[[Any], tuple[float, float]]] = {
    UnitStep: lambda rule: (1.0, 0.0),
    AtRate: lambda rule: (float(rule.fixed_step), 0.0),
    PA: lambda rule: (inf, 0.0),
    PA1: lambda rule: (float(rule.c), 0.0),
    PA2: lambda rule: (inf, 1 / (2 * float(rule.c))),
}
ORDERS = "restart", "cyclic", "random"
OPTIONS = "ties", "bias", "margin", "seed", "start", "passes", "max_updates", "progress"
BOTH = True, False
USE_REFERENCE = "use the reference, perceptron_fp.fit or learn"


def setup_for(method: Method) -> compiled.Setup:
    if type(rule := method.traits) not in SIZE_AND_DAMPING:
        name = getattr(method.rule, "__name__", type(method.rule).__name__)
        raise TypeError(
            "fast compiles only adjust, at_rate(rate), pa, pa1(c) and pa2(c); for your own rule "
            f"({name}) {USE_REFERENCE}"
        )
    for name, value in method.options.items():
        if name not in OPTIONS and not (name == "order" and value in ORDERS):
            raise ValueError(f"fast does not compile {name}={value!r}; {USE_REFERENCE}")
    sizes = *SIZE_AND_DAMPING[type(rule)](rule), float(method.margin), float(method.bias)
    return compiled.Setup(rule.due_on_loss, *sizes, *(agrees(0, y, method.ties) for y in BOTH))


def as_hyp(w: Array, method: Method) -> Hyp:
    return checked_hyp(tuple(w.tolist()), method.ties)


def raise_faults(status: int, matrix: Matrix, w: Array) -> None:
    """The error that the reference would raise, if any."""
    if status < compiled.BAD_SCORE and np.isfinite(w).all():
        return
    matrix.check_finite()
    if not np.isfinite(w).all():
        raise overflow("a weight")
    if status == compiled.ZERO_NORM:
        raise underflow()
    raise overflow("the score" if status == compiled.BAD_SCORE else "the squared norm")


def learn(X: Any, y: Any, adjust: Rule = adjust, **options: Unpack[LearnOptions[Hyp]]) -> Hyp:
    """`perceptron_fp.learn(zip(X, y), ...)` on the data as float64, bit for bit."""
    method = Method.in_passes("learn", adjust, options)
    matrix = read_matrix(X)
    return in_passes(matrix, read_labels(y, matrix.height), method)


def in_passes(
    matrix: Matrix, ys: Array, method: Method, count: Callable[[int], object] = id
) -> Hyp:
    """`count` is told the updates so far."""
    setup, updates = setup_for(method), 0
    if not matrix.height:
        return start_of(method, None)
    w = read_weights(start_of(method, matrix.width), matrix)
    deck, rng = shuffling(method, matrix)
    for _ in range(method.passes or 0):
        before = updates
        # A NaN or infinity spoils its row's score, so the pass is its own check of the input.
        for first, stop in slices(matrix):
            status, made = compiled.learn_slice(matrix.rows, ys, first, stop, w, setup, deck, rng)
            raise_faults(status, matrix, w)
            count(updates := updates + made)
        if updates == before:
            break
    return as_hyp(w, method)


def slices(matrix: Matrix) -> list[tuple[int, int]]:
    size = max(1, SLICE // matrix.row_cost)
    return [(first, min(first + size, matrix.height)) for first in range(0, matrix.height, size)]


def predict(h: Hyp, X: Any, *, ties: str | None = None) -> Array:
    """`lift(h, ties=ties)` on every row, as an array of bools."""
    matrix = read_matrix(X)
    w, scores = read_weights(h, matrix), np.empty(matrix.height)
    true_at_zero = agrees(0, True, h.ties if ties is None else check_ties(ties))
    for first, stop in slices(matrix):
        compiled.scores(matrix.rows, first, w, scores[first:stop])
    if not np.isfinite(scores).all():
        raise_faults(compiled.BAD_SCORE, matrix, w)
    return scores >= 0 if true_at_zero else scores > 0


def shuffling(method: Method, matrix: Matrix) -> tuple[Array | None, np.random.Generator | None]:
    """The deck and the generator of a random order."""
    if method.order != "random":
        return None, None
    # numpy's Mersenne Twister, in the state of Python's, draws the same floats.
    *key, position = Random(method.seed).getstate()[1]
    twister: Any = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": position}}
    return np.arange(matrix.height), np.random.Generator(twister)


def head_of(method: Method, matrix: Matrix) -> Array | None:
    """Most tests of a restarting run are on its first rows, so it gets those in a faster layout."""
    if method.order != "restart":
        return None
    block = LANES["F"]
    blocks = min(matrix.height // HEAD_SHARE, HEAD_ENTRIES // max(matrix.width, 1)) // block
    if matrix.is_sparse or blocks == 0:
        return read_only(np.empty((0, 0)))
    # An odd number of blocks keeps their columns from competing for the same cache lines.
    return read_only(aligned_columns(matrix.rows[: block * ((blocks - 1) | 1)]))


def aligned_columns(rows: Array) -> Array:
    """A column-major copy that starts on a cache line."""
    space = np.empty(rows.size + CACHE_LINE)
    offset = -(space.ctypes.data // space.itemsize) % CACHE_LINE
    copy = space[offset : offset + rows.size].reshape(rows.shape, order="F")
    copy[:] = rows
    return copy


def fit(X: Any, y: Any, adjust: Rule = adjust, **options: Unpack[FitOptions[Hyp]]) -> Hyp:
    """`perceptron_fp.fit(zip(X, y), ...)` on the data as float64, bit for bit."""
    method, matrix = Method.of("fit", adjust, options, FitOptions), read_matrix(X)
    matrix.check_finite()
    ys = read_labels(y, matrix.height)
    question = matrix, ys, method.bias, method.ties_in_a_proof
    printed = exact_search(*question, printed=True)
    searches = Searches(search(*question), printed, linear_advice(method))
    return within_budget(matrix, ys, method, Budget(method, searches, work(matrix, matrix.height)))


def work(matrix: Matrix, tests: int) -> int:
    return tests * matrix.row_cost // costs.COMPILED_ENTRIES_A_NANOSECOND


def within_budget(matrix: Matrix, ys: Array, method: Method, budget: Budget) -> Hyp:
    setup = setup_for(method)
    if not matrix.height:
        return start_of(method, None)
    w = read_weights(start_of(method, matrix.width), matrix)
    order = head_of(method, matrix), *shuffling(method, matrix)
    cap = maxsize if budget.max_updates is None else min(budget.max_updates, maxsize)
    tests, last, total = max(1, SLICE // matrix.row_cost), -1, 0
    while True:
        status, made, tested, last = compiled.fit_slice(
            matrix.rows, ys, w, setup, cap - budget.updates, tests, last, *order
        )
        raise_faults(status, matrix, w)
        budget.count(made)
        if status == compiled.DONE:
            return as_hyp(w, method)
        tested += costs.TESTS_IN_AN_UPDATE * made
        total += tested
        budget.spend(work(matrix, tested))
        if status == compiled.CAPPED:
            # The reference's slower loop would have given the search far more time by now.
            theirs = total * costs.scoring((0.0,) * len(w)) // SHARE
            budget.search_until(min(theirs, MOST_AT_THE_CAP))
            raise budget.exhausted(as_hyp(w, method))
