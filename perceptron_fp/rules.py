"""What a rule can say of itself, and the perceptron's rule at any rate."""

from collections.abc import Callable
from dataclasses import dataclass

from .arithmetic.number_types import Num, Vector, convert, for_updating, in_type_of
from .arithmetic.values import parameter
from .arithmetic.vectors import add_multiple
from .hypotheses import Hyp
from .samples import Sample

Rule = Callable[[Hyp, Sample], Hyp]


def checked_hyp(ws: Vector, ties: str = "false") -> Hyp:
    """A Hyp of weights that are known to be finite and of one type, with no second check."""
    h = object.__new__(Hyp)
    object.__setattr__(h, "ws", ws)
    object.__setattr__(h, "ties", ties)
    return h


class Traits:
    """What the learners, tables and checks ask a rule. These answers are for a user's function."""

    due_on_loss = False  # whether an online pass applies it on any loss, or only on a failed test
    has_step = False  # whether it adds `step` times the input, as every built-in rule does
    fixed_step: Num | None = None  # the size of that step, if it is always the same

    def __init_subclass__(cls) -> None:
        """A subclass that replaces a method does not inherit what was said of the old one."""
        if "__call__" in vars(cls) and "has_step" not in vars(cls):
            cls.has_step = False

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        """The multiple of the input that an update adds, in the linear and the kernel form."""
        raise TypeError("a rule of your own has no single step")


@dataclass(frozen=True, repr=False)
class AtRate(Traits):
    fixed_step: Num = 1
    has_step = True

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        # An int joins the rate's type, where the rate would be rounded to join the int's.
        like = norm if type(score) is int else score
        size: Num = self.fixed_step if type(like) is int else in_type_of(like, self.fixed_step)
        return size if y else -size

    def __call__(self, h: Hyp, s: Sample) -> Hyp:
        ws, xs = for_updating(h.ws, s.a.xs)
        step = self.step(ws[0], xs[0], s.y)  # only their types matter
        if type(xs[0]) is not type(step):
            xs = convert(xs, type(step))
        return checked_hyp(add_multiple(ws, step, xs))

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

    has_step, fixed_step = True, 1

    def step(self, score: Num, norm: Num, y: bool) -> Num:
        return 1 if y else -1
