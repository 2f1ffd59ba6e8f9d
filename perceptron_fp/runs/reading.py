"""Users' (features, label) pairs become Samples, or an error that names the sample."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from operator import countOf
from reprlib import repr as brief
from typing import Any, TypeVar

from ..arithmetic.number_types import Num, Vector, common_type, convert
from ..arithmetic.values import label, number, one_of, row
from ..samples import Aug, Sample, aug

Pairs = Iterable[tuple[Iterable[Num], object]]
X = TypeVar("X")
Y = TypeVar("Y")


def blame(index: int, error: Exception) -> Exception:
    """The same error, naming the sample."""
    error.args = (f"sample {index}: {error}",)
    return error


def read_pair(
    index: int, pair: Any, read: Callable[[Any], X], read_label: Callable[[Any], Y]
) -> tuple[X, Y]:
    try:
        try:
            x, y = pair
        except (TypeError, ValueError):
            raise TypeError(f"expected a (features, label) pair, not {brief(pair)}") from None
        if type(x) is not list and is_polars_column(x):
            raise TypeError(
                "this is a column: a polars frame iterates over its columns, so pass "
                "frame.iter_rows()"
            )
        return read(x), read_label(y)
    except (TypeError, ValueError) as error:
        raise blame(index, error) from None


def read_pairs(
    pairs: Iterable[Any], read: Callable[[Any], X], read_label: Callable[[Any], Y]
) -> Iterator[tuple[X, Y]]:
    return (read_pair(index, pair, read, read_label) for index, pair in enumerate(pairs))


def label_reader() -> Callable[[Any], bool]:
    spelling = None  # the first False label: 0 beside -1 would be a third class

    def read_label(given: Any) -> bool:
        nonlocal spelling
        if given is not False and label(given):
            return True
        if spelling is None:
            spelling = int(given)
        elif spelling != given:
            raise ValueError("the labels hold both 0 and -1; use 1/0 or +1/-1")
        return False

    return read_label


def labelled(pairs: Iterable[Any], read: Callable[[Any], X]) -> Iterator[tuple[X, bool]]:
    """Each input through `read`, with its label as a bool."""
    return read_pairs(pairs, read, label_reader())


def is_polars_column(x: object) -> bool:
    """The rows inside a column of lists are Series too, but they have no name."""
    return type(x).__module__.startswith("polars.") and bool(getattr(x, "name", ""))


def stream_samples(pairs: Pairs, bias: bool) -> Iterator[Sample]:
    """Samples one at a time, all of one width."""
    constant, width, read_label = (float(bias),), 0, label_reader()
    new, set_field = object.__new__, object.__setattr__
    features: int | None = None  # once it is known, unless there are none
    xs: Any
    y: Any
    for index, pair in enumerate(pairs):
        # A list of finite floats with a bool is the usual pair, and needs no converting.
        xs, y = pair if type(pair) is tuple and len(pair) == 2 else (None, None)
        is_usual = type(xs) is list and type(y) is bool and len(xs) == features
        if is_usual and countOf(map(type, xs), float) == features and isfinite(sum(xs)):
            xs, y = constant + tuple(xs), y or read_label(y)
        else:
            xs, y = read_pair(index, pair, lambda x: aug(x, bias=bias).xs, read_label)
            if len(xs) != (width := width or len(xs)):
                raise blame(index, ragged(len(xs) - 1, width - 1))
            features = width - 1 or None
        a, s = new(Aug), new(Sample)  # their constructors would check everything again
        set_field(a, "xs", xs)
        set_field(s, "a", a)
        set_field(s, "y", y)
        yield s


def ragged(width: int, expected: int) -> ValueError:
    return ValueError(f"the rows are ragged: its width is {width}, but sample 0 has {expected}")


def check_widths(rows: Sequence[Sized]) -> None:
    for index, xs in enumerate(rows):
        if len(xs) != len(rows[0]):
            raise blame(index, ragged(len(xs), len(rows[0])))


def read_samples(pairs: Pairs, bias: bool) -> tuple[Sample, ...]:
    """All the samples, in one number type like the original's `[([a], Bool)]`."""
    ss = list(stream_samples(pairs, bias))
    kinds = [type(s.a.xs[0]) for s in ss]
    if len(set(kinds)) < 2:
        return tuple(ss)
    kind = Fraction if Fraction in kinds else next(k for k in kinds if k is not int)
    for index, s in enumerate(ss):
        if kinds[index] is not kind:
            try:
                ss[index] = Sample(Aug(convert(s.a.xs, common_type((kinds[index], kind)))), s.y)
            except (TypeError, ValueError) as error:
                raise blame(index, error) from None
    return tuple(ss)


def read_as_given(samples: Pairs) -> list[tuple[Vector, bool]]:
    """Checked rows whose numbers keep their own types, so that none is rounded or refused."""
    pairs = list(labelled(samples, numbers))
    check_widths([xs for xs, _ in pairs])
    return pairs


def numbers(xs: Iterable[Num]) -> Vector:
    given = row(xs)
    if set(map(type, given)) == {float} and isfinite(sum(given)):
        return given
    return tuple([number(x, f"feature {i}") for i, x in enumerate(given)])


def exact(samples: Pairs, *, decimal: bool = False) -> list[tuple[tuple[Fraction, ...], bool]]:
    """The same samples in Fractions.

    A float keeps its binary value, which for 0.1 is a little above 1/10. With `decimal=True` it
    is read as it prints.

    >>> exact([([0.1, 2], 1)], decimal=True)
    [((Fraction(1, 10), Fraction(2, 1)), True)]
    """
    pairs = labelled(samples, as_printed) if one_of("decimal", decimal, (True, False)) else samples
    return [(tuple(map(Fraction, xs)), y) for xs, y in read_as_given(pairs)]


def as_printed(xs: Any) -> Vector:
    """Each float as a Decimal. One of numpy's float32 prints with fewer digits than Python's."""
    checked = numbers(xs := xs if hasattr(xs, "__array__") else row(xs))
    given = xs.__array__() if hasattr(xs, "__array__") else xs
    return tuple([Decimal(str(g)) if type(x) is float else x for x, g in zip(checked, given)])
