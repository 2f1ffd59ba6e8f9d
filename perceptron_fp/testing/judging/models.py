"""A member of the perceptron's family, as a value that can be replayed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import lt, mul
from typing import NamedTuple

from ...rules import Rule
from ..calling.requests import Samples, Weights

Row = Sequence[float]
Moves = list[tuple[int, float]]  # a row of the weights, and the multiple of the input that it gets


def inner(a: Row, b: Row) -> float:
    total: float = sum(map(mul, a, b))
    return total


def add(ws: Row, step: float, xs: Row) -> Row:
    return [w + step * x for w, x in zip(ws, xs)]


def zeros(count: int) -> Weights:
    return (0.0,) * count


class Parts(NamedTuple):
    """The parts of a correct learner that a fault can change. Every input has its 1 in front."""

    samples: Callable[[Samples], Samples] = list
    score: Callable[[Row, Row], float] = inner
    is_due: Callable[[bool, float], bool] = lambda due, lead: due  # the lead is y·score
    norm: Callable[[Row], float] = lambda xs: inner(xs, xs)
    size: Callable[[float, int], float] = lambda size, updates_so_far: size
    moves: Callable[[Moves, int], Moves] = lambda moves, classes: moves
    update: Callable[[Row, float, Row], Row] = add
    on_no_update: Callable[[Row, float, Row], Row] | None = None
    on_a_new_pass: Callable[[Weights, Weights], Weights] = lambda ws, start: ws
    is_clean: Callable[[list[float]], bool] = lambda steps: not steps
    is_averaged: Callable[[bool], bool] = lambda updated: True
    is_better: Callable[[int, int], bool] = lt  # for a pocket, by the counts of errors
    best_count: Callable[[int, int], int] = lambda new, old: new
    result: Callable[[Weights, Weights], Weights] = lambda result, last: result


class Averaging(NamedTuple):
    divisor: str = "visits"  # or "visits and start", "one", or "any"
    lags: bool = False  # whether it adds the weights up before each visit, and not after it
    stops_when_clean: bool = False


class Pocketing(NamedTuple):
    ties: str | None = None  # in its count of errors; by default, the test's
    once_a_pass: bool = False
    later_wins: bool = False
    counts_the_start: bool = True


@dataclass(frozen=True)
class Model:
    """A correct learner or, with other `parts`, a faulty one. Its passes are kept apart."""

    rule: str = "perceptron"  # or "PA", "PA-I", "PA-II", or "own" for the user's
    rate: float = 1.0
    c: float = 0.0
    own: Rule | None = None
    on_loss: bool = False
    ties: str = "mistake"  # or the core's others, "half" for half a step, or "pass"
    margin: float = 0.0
    order: str = "cyclic"  # any of the core's, or "shuffled" for any order in each pass
    restarts: bool = False  # whether an update ends the pass
    seed: int | None = None
    divided_by: str = ""  # the step: by the count of "samples", or of a batch's "mistakes"
    classes: int = 2
    bias: bool = True
    bias_sign: int = 1  # -1 if it returns a threshold
    start: Callable[[int], Weights] = zeros  # from the number of weights
    averaging: Averaging | None = None
    pocketing: Pocketing | None = None
    parts: Parts = Parts()  # noqa: RUF009  # it is immutable

    @property
    def returns(self) -> str:
        return "averaged" if self.averaging else "pocket" if self.pocketing else "last"

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes


class Precision(NamedTuple):
    """How far a weight may be off: by a `share` of its largest size so far, and some `more`."""

    share: float = 0.0
    more: float = 0.0
    of_all: bool = False  # whether it is the largest of all the weights that counts
    is_single: bool = False  # whether the candidate may compute in float32
