"""Numbers as a student would write them. One that had to be rounded starts with ≈."""

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from math import isclose
from typing import Any

DIGITS = 6
LONGEST = 10**24  # exact PA weights soon outgrow any page


def numeral(x: Any) -> str:
    """
    >>> from fractions import Fraction
    >>> numeral(Fraction(1, 3)), numeral(0.1 + 0.2), numeral(2 / 3), numeral(-1e-17)
    ('1/3', '0.3', '≈0.666667', '-1e-17')
    """
    if isinstance(x, Decimal):
        return str(x)
    if isinstance(x, float):
        for digits in DIGITS, 12:
            text = f"{x + 0.0:.{digits}g}"
            if isclose(float(text), x, rel_tol=1e-14) and (digits == DIGITS or x % 1 == 0):
                return text
        return f"≈{x:.{DIGITS}g}"
    if max(abs(x.numerator), x.denominator) < LONGEST:
        return str(x)
    rounding = Context(prec=DIGITS, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return f"≈{rounding.divide(x.numerator, x.denominator):g}"


def numerals(xs: Iterable[Any]) -> str:
    return f"({', '.join(map(numeral, xs))})"
