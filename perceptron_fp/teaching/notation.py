"""Numbers as a student would write them. One that had to be rounded starts with ≈."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from sys import float_info
from typing import Any

from ..arithmetic.number_types import with_digits

DIGITS, EXACT_DIGITS = 6, 12  # of a rounded decimal, and of the longest that is shown whole
LONGEST = 10**24  # exact PA weights soon outgrow any page


def numeral(x: Any, decimals: bool = False) -> str:
    """A Fraction is shown as one, unless `decimals` are asked for.

    >>> numeral(Fraction(1, 4)), numeral(Fraction(1, 4), True), numeral(0.1 + 0.2), numeral(2 / 3)
    ('1/4', '0.25', '≈0.3', '≈0.666667')
    """
    value = Fraction(repr(x)) if isinstance(x, float) else Fraction(x)
    is_short = max(abs(value.numerator), value.denominator) < LONGEST
    if is_short and (value.denominator == 1 or not (decimals or isinstance(x, float | Decimal))):
        return str(value)
    if to_digits(value, EXACT_DIGITS) == value:
        return in_digits(value, EXACT_DIGITS)
    return "≈" + in_digits(value, DIGITS)


def to_digits(x: Fraction, digits: int) -> Decimal:
    return with_digits(digits).divide(x.numerator, x.denominator)


def in_digits(x: Fraction, digits: int) -> str:
    short = to_digits(x, digits)
    if float_info.min < abs(x) < float_info.max:
        return f"{float(short):.{digits}g}"
    return f"{short.normalize(with_digits(digits)):g}"


def rounded(x: Fraction) -> str:
    """A decimal for a value that came from floats, without the noise of their last digits."""
    return numeral(to_digits(x, float_info.dig - 1))


def numerals(xs: Iterable[Any], decimals: bool = False) -> str:
    return f"({', '.join(numeral(x, decimals) for x in xs)})"


def square_root(x: Fraction) -> Decimal:
    """To more digits than a float has, and beyond its range."""
    wide = with_digits(2 * float_info.dig)
    return wide.sqrt(wide.divide(x.numerator, x.denominator))
