"""What a rule says of itself, and the perceptron's rule at any rate."""

from collections.abc import Callable
from dataclasses import dataclass

from .arithmetic.number_types import Num, Vector, convert, for_updating, in_type_of
from .arithmetic.ties import Ties
from .arithmetic.values import parameter
from .arithmetic.vectors import add_multiple, dot, finite, squared_norm
from .hypotheses import Hyp
from .samples import Sample

Rule = Callable[[Hyp, Sample], Hyp]

ROUNDED = "adjust rounded exact weights; write its constants as Fractions"


def trusted_hyp(ws: Vector, ties: Ties = "false") -> Hyp:
    """A Hyp of weights that are known to be finite and of one type, with no second check."""
    h = object.__new__(Hyp)
    object.__setattr__(h, "ws", ws)
    object.__setattr__(h, "ties", ties)
    return h


class Traits:
    """A rule that adds a multiple of the input. A subclass gives that multiple in `step`.

    Every form of hypothesis, the tables and the checks read it there.
    """

    due_on_loss = False  # whether an online pass applies it on any loss, or only on a failed test
    has_step = False  # a user's plain function has none
    is_fixed = False  # whether the step has one size, whatever the score and the norm

    def __init_subclass__(cls) -> None:
        """A subclass that replaces a method does not inherit what was said of the old one."""
        if "step" in vars(cls) or "__call__" in vars(cls):
            cls.has_step, cls.is_fixed = "step" in vars(cls), vars(cls).get("is_fixed", False)

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        """The signed multiple of the input that an update adds. `norm` is its squared length."""
        raise TypeError("a rule of your own has no single step")

    def step_along(self, xs: Vector, score: Num, y: bool, rows: int = 1) -> Num:
        """The step for this input, in an update that moves so many `rows` of weights."""
        if self.is_fixed:
            return self.step(score, xs[0], y)  # only their types matter
        norm = squared_norm(xs)
        if rows > 1:
            (norm,) = finite([rows * norm], "the squared norm")
        return self.step(score, norm, y) if norm else 0

    def __call__(self, h: Hyp, s: Sample) -> Hyp:
        ws, xs = for_updating(h.ws, s.a.xs)
        score = ws[0] if self.is_fixed else dot(ws, xs)
        if self.due_on_loss and (score if s.y else -score) >= 1:
            return h
        if not (step := self.step_along(xs, score, s.y)):
            return h
        return trusted_hyp(add_multiple(ws, step, beside(step, xs)), h.ties)


def beside(step: Num, xs: Vector) -> Vector:
    """Ints take the type of the step. No other input may be rounded by it."""
    if type(step) is int or type(step) is type(xs[0]):
        return xs
    if type(xs[0]) is int:
        return convert(xs, type(step))
    if type(xs[0]) is not float:
        raise TypeError(ROUNDED)
    return xs


@dataclass(frozen=True, repr=False)
class AtRate(Traits):
    fixed_step: Num = 1
    is_fixed = True

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        # An int joins the rate's type, where the rate would be rounded to join the int's.
        like = norm if type(score) is int else score
        size: Num = self.fixed_step if type(like) is int else in_type_of(like, self.fixed_step)
        return size if y else -size

    def __repr__(self) -> str:
        return f"at_rate({self.fixed_step!r})"


def at_rate(rate: Num) -> AtRate:
    """The perceptron with a learning rate: w + rate·y·x.

    >>> from perceptron_fp import aug
    >>> at_rate(0.5)(Hyp([0, 0]), Sample(aug([3]), False))
    Hyp(ws=(-0.5, -1.5))
    """
    return AtRate(parameter(rate, "rate"))


class UnitStep(Traits):
    """The traits of the original's `adjust`, which is a plain function."""

    is_fixed = True

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        return 1 if y else -1
