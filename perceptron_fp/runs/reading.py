"""Users' (features, label) pairs become Samples, or an error that names the sample."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from fractions import Fraction
from reprlib import repr as brief
from typing import Any, TypeVar

from ..arithmetic.number_types import Num, common_type, convert
from ..arithmetic.values import label, number, row
from ..samples import Aug, Sample, aug

Pairs = Iterable[tuple[Iterable[Num], object]]
X = TypeVar("X")


def blame(index: int, error: Exception) -> Exception:
    """The same error, naming the sample."""
    error.args = (f"sample {index}: {error}",)
    return error


def labelled(pairs: Iterable[Any], read: Callable[[Any], X]) -> Iterator[tuple[X, bool]]:
    """Each input through `read`, with its label as a bool."""
    spelling = None  # the first False label: 0 beside -1 would be a third class
    for index, pair in enumerate(pairs):
        try:
            try:
                x, given = pair
            except (TypeError, ValueError):
                raise TypeError(f"expected a (features, label) pair, not {brief(pair)}") from None
            if type(x) is not list and is_polars_column(x):
                raise TypeError(
                    "this is a column: a polars frame iterates over its columns, so pass "
                    "frame.iter_rows()"
                )
            x, y = read(x), label(given)
            if not y:
                if spelling is None:
                    spelling = int(given)
                elif spelling != given:
                    raise ValueError("the labels hold both 0 and -1; use 1/0 or +1/-1")
        except (TypeError, ValueError) as error:
            raise blame(index, error) from None
        yield x, y


def is_polars_column(x: object) -> bool:
    """The rows inside a column of lists are Series too, but they have no name."""
    return type(x).__module__.startswith("polars.") and bool(getattr(x, "name", ""))


def stream_samples(pairs: Pairs, bias: bool) -> Iterator[Sample]:
    """Samples one at a time, all of one width."""
    width = 0
    for index, (a, y) in enumerate(labelled(pairs, aug if bias else without_bias)):
        width = width or len(a.xs)
        if len(a.xs) != width:
            raise blame(index, ragged(len(a.xs) - 1, width - 1))
        yield Sample(a, y)


def without_bias(xs: Iterable[Num]) -> Aug:
    return aug(xs, bias=False)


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
    kind = Fraction if Fraction in kinds else next((k for k in kinds if k is not int), int)
    for index, s in enumerate(ss):
        if kinds[index] is not kind:
            try:
                ss[index] = Sample(Aug(convert(s.a.xs, common_type((kinds[index], kind)))), s.y)
            except (TypeError, ValueError) as error:
                raise blame(index, error) from None
    return tuple(ss)


def exact(samples: Pairs) -> list[tuple[tuple[Fraction, ...], bool]]:
    """The same samples in Fractions. A float keeps its binary value: 0.1 is not 1/10.

    >>> exact([([0.5, 2], 1)])
    [((Fraction(1, 2), Fraction(2, 1)), True)]
    """
    pairs = list(labelled(samples, fractions))
    check_widths([xs for xs, _ in pairs])
    return pairs


def fractions(xs: Iterable[Num]) -> tuple[Fraction, ...]:
    return tuple([Fraction(number(x, f"feature {i}")) for i, x in enumerate(row(xs))])
