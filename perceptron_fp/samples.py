"""Samples: the first section of the original."""

from collections.abc import Iterable
from dataclasses import dataclass

from .arithmetic import Num, Vector
from .arithmetic.values import augmented, check_type, label, prepend


@dataclass(frozen=True)
class Aug:
    """An input with a constant in front, which the bias is multiplied by."""

    xs: Vector

    def __init__(self, xs: Iterable[Num]) -> None:
        object.__setattr__(self, "xs", augmented(xs))  # how a frozen class sets a field


def aug(xs: Iterable[Num], *, bias: bool = True) -> Aug:
    """Put 1 in front of the features, or 0 to keep the bias out of play.

    >>> aug([2, 3])
    Aug(xs=(1, 2, 3))
    """
    return Aug(prepend(1 if bias else 0, xs))


@dataclass(frozen=True)
class Sample:
    """An augmented input and the answer that it should get."""

    a: Aug
    y: bool

    def __init__(self, a: Aug, y: bool) -> None:
        check_type(a, Aug, "write Sample(aug(xs), y)")
        object.__setattr__(self, "a", a)
        object.__setattr__(self, "y", label(y))
