"""Novikoff's bound on the number of updates."""

from fractions import Fraction
from typing import Any, Self

from ..arithmetic.number_types import convert
from ..arithmetic.values import check_bias
from ..arithmetic.vectors import dot
from ..hypotheses import Hyp
from ..runs.reading import Pairs, exact, read_samples
from ..separability import separate
from .notation import numeral, numerals


class MistakeBound(Fraction):
    """The bound, as a Fraction that also holds and prints what it was computed from.

    `margin` is the least y·score under `separator`; `radius_squared` is the largest ‖aug(x)‖².
    """

    separator: Hyp
    margin: Fraction
    radius_squared: Fraction

    @classmethod
    def of(cls, separator: Hyp, margin: Fraction, radius_squared: Any) -> Self:
        bound = cls(radius_squared * dot(separator.ws, separator.ws) / margin**2)
        bound.separator, bound.margin, bound.radius_squared = separator, margin, radius_squared
        return bound

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.numerator, self.denominator), self.__dict__

    def __str__(self) -> str:
        if not hasattr(self, "separator"):  # Fraction's own methods make bare instances
            return super().__str__()
        u = self.separator.ws
        return (
            f"at most {numeral(self // 1)} updates: R²‖u‖²/γ² = {numeral(Fraction(self))}, with "
            f"R² = {numeral(self.radius_squared)} and ‖u‖² = {numeral(dot(u, u))}. The margin, "
            f"{numeral(self.margin)}, is the least y·score under u = {numerals(u)}; "
            "another separator may give a lower bound."
        )

    __repr__ = __str__


def mistake_bound(
    samples: Pairs, separator: Hyp | None = None, *, bias: bool = True
) -> MistakeBound:
    """R²‖u‖²/γ², exactly, for the given separator u or for the one that `separate` finds.

    From a zero start, in exact arithmetic, the perceptron makes no more updates than this: at
    any rate, in any order, and under any tie rule.

    >>> bound = mistake_bound([([-1], False), ([1], True)], Hyp([0, 1]))
    >>> bound == 2, bound.margin
    (True, Fraction(1, 1))
    """
    pairs = exact(samples)
    ss = read_samples(pairs, check_bias(bias))
    if not ss:
        raise ValueError("a mistake bound needs at least one sample")
    if separator is None:
        separator = separate(pairs, bias=bias)
    if not isinstance(separator, Hyp):
        raise TypeError(f"separator must be a Hyp, not a {type(separator).__name__}")
    if not bias and any(separator.ws[:1]):
        raise ValueError("under bias=False, the separator's bias (its first weight) must be 0")
    u = Hyp(convert(separator.ws, Fraction))
    margin, closest = min((dot(u.ws, s.a.xs) * (1 if s.y else -1), i) for i, s in enumerate(ss))
    if margin <= 0:
        raise ValueError(
            f"the separator has no margin: sample {closest} has y·score = {numeral(margin)}. "
            "Leave it out to use one from separate(samples)"
        )
    return MistakeBound.of(u, margin, max(dot(s.a.xs, s.a.xs) for s in ss))
