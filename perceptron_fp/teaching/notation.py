"""Numbers as a student would write them. One that had to be rounded starts with ≈."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isclose
from sys import float_info
from typing import Any

from ..arithmetic.number_types import with_digits

DIGITS, WHOLE_DIGITS = 6, 12
ROUNDING = 1e-14  # a float this near a short decimal is taken to be it
LONGEST = 10**24  # exact PA weights soon outgrow any page


def numeral(x: Any) -> str:
    """
    >>> numeral(Fraction(1, 3)), numeral(0.1 + 0.2), numeral(2 / 3), numeral(-1e-17)
    ('1/3', '0.3', '≈0.666667', '-1e-17')
    """
    if isinstance(x, Decimal):
        return str(x)
    if isinstance(x, float):
        for digits in DIGITS, WHOLE_DIGITS:
            text = f"{x + 0.0:.{digits}g}"
            if isclose(float(text), x, rel_tol=ROUNDING) and (digits == DIGITS or x % 1 == 0):
                return text
        return f"≈{x:.{DIGITS}g}"
    if max(abs(x.numerator), x.denominator) < LONGEST:
        return str(x)
    return f"≈{with_digits(DIGITS).divide(x.numerator, x.denominator):g}"


def rounded(x: Fraction) -> str:
    """As a float would be shown, if one can hold it."""
    return numeral(float(x) if float_info.min < abs(x) < float_info.max else x)


def numerals(xs: Iterable[Any]) -> str:
    return f"({', '.join(map(numeral, xs))})"


def square_root(x: Fraction) -> Decimal:
    """To more digits than a float has, and beyond its range."""
    wide = with_digits(2 * float_info.dig)
    return wide.sqrt(wide.divide(x.numerator, x.denominator))
