"""Users' numbers, rows and labels become plain Python values, or a clear error."""

import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from operator import countOf
from reprlib import repr as brief
from typing import Any

from .arithmetic import Vector, common_type, convert


def plain(value: Any) -> Any:
    """A numpy or pandas value as Python values, whose ints cannot wrap."""
    return value.tolist() if hasattr(value, "tolist") else value


def number(value: Any, name: str) -> Any:
    """A finite int, float, Fraction or Decimal."""
    if type(value) in (int, Fraction) or (type(value) is float and isfinite(value)):
        return value
    value = plain(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, numbers.Real | Decimal):
        text = "the text " if isinstance(value, str | bytes) else ""
        raise TypeError(f"{name} is {text}{brief(value)}, not a number")
    if not (value.is_finite() if isinstance(value, Decimal) else isfinite(value)):
        raise ValueError(f"{name} is {value}; NaN and infinity are not allowed")
    if isinstance(value, Decimal):
        return Decimal(value)
    if float(value) != value:
        raise TypeError(f"{name} has more digits than a float holds; pass a float or a Fraction")
    return float(value)


def positive(value: Any, name: str) -> Any:
    """A finite number above 0."""
    checked = number(value, name)
    if checked <= 0:
        raise ValueError(f"{name} must be positive, not {checked}")
    return checked


def whole(value: Any, name: str, least: int = 0) -> int:
    """An int of at least `least`."""
    value = plain(value)
    if type(value) is not int:
        raise TypeError(f"{name} must be an int, not {brief(value)}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return value


def row(values: Any) -> Vector:
    """A copy of an ordered, one-dimensional collection."""
    if type(values) is tuple or type(values) is list:
        return tuple(values)
    if (dimensions := getattr(values, "ndim", 1)) != 1:
        raise TypeError(f"a row must be a flat sequence of numbers, not {dimensions}-dimensional")
    values = plain(values)
    if isinstance(values, str | bytes | bytearray):
        raise TypeError(f"a row must be a sequence of numbers, not the text {brief(values)}")
    if isinstance(values, Mapping | Set) or not isinstance(values, Iterable):
        kind = "None" if values is None else f"a value of type {type(values).__name__}"
        raise TypeError(f"a row must be a sequence of numbers, not {kind}")
    return tuple(values)


def vector(values: Any, name: str = "feature", first: int = 0) -> Vector:
    """A row of finite numbers of one type. Errors count its entries from `first`."""
    xs = values if type(values) is tuple else row(values)
    # The usual rows pass at the speed of C.
    if countOf(map(type, xs), float) == len(xs) and isfinite(sum(xs)):
        return xs
    kinds = set(map(type, xs))
    if kinds == {int} or kinds == {Fraction}:
        return xs
    xs = tuple([number(x, f"{name} {i}") for i, x in enumerate(xs, first)])
    return convert(xs, common_type(map(type, xs)))


def label(value: Any) -> bool:
    """True for True and 1; False for False, 0 and -1."""
    value = plain(value)
    if isinstance(value, int | numbers.Real | Decimal) and value in (1, 0, -1):
        return bool(value == 1)
    raise ValueError(f"the label is {brief(value)}; labels are True/False, 1/0 or +1/-1")
