"""Samples: the first section of the original."""

from collections.abc import Iterable
from dataclasses import dataclass

from .arithmetic import Num, Vector
from .values import label, row, vector


@dataclass(frozen=True)
class Aug:
    """An input with a constant in front, which the bias is multiplied by."""

    xs: Vector

    def __init__(self, xs: Iterable[Num]) -> None:
        object.__setattr__(self, "xs", vector(xs, "feature", -1))
        if not self.xs:
            raise ValueError("an Aug starts with its constant; make one with aug(xs)")


def aug(xs: Iterable[Num], *, bias: bool = True) -> Aug:
    """Put 1 in front of the features, or 0 to keep the bias out of play.

    >>> aug([2, 3])
    Aug(xs=(1, 2, 3))
    """
    xs = row(xs)
    one = 1.0 if xs and type(xs[0]) is float else 1  # spares a float row the conversion
    return Aug((one if bias else one - one,) + xs)  # noqa: RUF005  # one copy, not two


@dataclass(frozen=True)
class Sample:
    """An augmented input and the answer that it should get."""

    a: Aug
    y: bool

    def __init__(self, a: Aug, y: bool) -> None:
        if not isinstance(a, Aug):
            raise TypeError("a Sample holds an Aug; write Sample(aug(xs), y)")
        object.__setattr__(self, "a", a)
        object.__setattr__(self, "y", y if type(y) is bool else label(y))
