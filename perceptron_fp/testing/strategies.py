"""Hypothesis strategies for perceptron data. They build valid values and never filter.

Features lie on a coarse grid (whole numbers for `int`, quarters for the other types), so that
every type holds them exactly and ties, zero vectors and duplicates are common.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import ceil, isqrt
from typing import Any

from ..arithmetic import Num, dot
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..options import check_bias, one_of
from ..samples import Sample, aug
from ..values import positive, whole

with needs_extra("testing"):
    from hypothesis import strategies as st
    from hypothesis.errors import InvalidArgument

__all__ = ["hypotheses", "inseparable", "samples", "separable", "separated"]

Data = list[tuple[list[Any], bool]]

REACH = 4  # of a freely drawn feature or weight, either side of 0


def check_range(noun: str, least: int, most: int | None, floor: int, usual: int) -> tuple[int, int]:
    """The bounds that `min_<noun>` and `max_<noun>` give. Without a maximum, a small one."""
    try:
        least = whole(least, f"min_{noun}", floor)
        return least, max(usual, 2 * least) if most is None else whole(most, f"max_{noun}", least)
    except (TypeError, ValueError) as error:
        raise InvalidArgument(str(error)) from None


class Grid:
    """Numbers of one type, drawn as whole counts of its step."""

    def __init__(self, number_type: type) -> None:
        self.type = one_of("number_type", number_type, (int, float, Fraction, Decimal))
        self.unit = 1 if number_type is int else 4
        near_zero = st.integers(-1, 1)
        self.counts = near_zero | st.integers(-REACH * self.unit, REACH * self.unit)

    def rows(self, width: int) -> st.SearchStrategy[list[int]]:
        return st.lists(self.counts, min_size=width, max_size=width)

    def numbers(self, counts: list[int]) -> list[Any]:
        return list(counts) if self.unit == 1 else [self.type(c) / self.unit for c in counts]


def by_width(
    least: int, most: int | None, floor: int, build: Callable[[int], st.SearchStrategy[Any]]
) -> st.SearchStrategy[Any]:
    return st.integers(*check_range("features", least, most, floor, 4)).flatmap(build)


def hypotheses(
    *,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    bias: bool = True,
) -> st.SearchStrategy[Hyp]:
    """Any `Hyp`. Give both bounds the same value to match it with `samples`."""
    grid, bias = Grid(number_type), check_bias(bias)
    rows = by_width(min_features, max_features, 0, lambda width: grid.rows(width + 1))
    return rows.map(lambda ws: Hyp(grid.numbers([ws[0] * bias, *ws[1:]])))


def samples(
    *,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    bias: bool = True,
) -> st.SearchStrategy[Sample]:
    """Any single `Sample`, as `test` and `adjust` take it."""
    grid, bias = Grid(number_type), check_bias(bias)
    rows = by_width(min_features, max_features, 0, grid.rows)
    return st.builds(Sample, rows.map(lambda xs: aug(grid.numbers(xs), bias=bias)), st.booleans())


def separated(
    *,
    min_size: int = 1,
    max_size: int | None = None,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    margin: Num = 0.25,
    bias: bool = True,
) -> st.SearchStrategy[tuple[Data, Hyp]]:
    """(samples, u), where every sample has y·score(u, xs) ≥ margin·‖u‖."""
    grid, bias, gap = Grid(number_type), check_bias(bias), Fraction(positive(margin, "margin"))
    least, most = check_range("size", min_size, max_size, 0, 12)

    @st.composite
    def build(draw: st.DrawFn, width: int) -> tuple[Data, Hyp]:
        u = draw(st.lists(st.integers(-REACH, REACH), min_size=width + 1, max_size=width + 1))
        u[0] *= bias
        if not any(u[1:]):
            u[1] = 1
        axis = max(range(width), key=lambda j: abs(u[j + 1]))
        slope = u[axis + 1]
        needed = isqrt(ceil((gap * grid.unit) ** 2 * dot(u, u)) - 1) + 1

        def placed(xs: list[int], side: bool) -> tuple[list[Any], bool]:
            """A point that is too near the boundary moves away from it, along one axis."""
            score = dot(u, [grid.unit, *xs])
            y = side if abs(score) < needed else score > 0
            sign = 1 if y else -1
            steps = max(0, ceil(Fraction(needed - sign * score, abs(slope))))
            xs[axis] += steps * sign * (1 if slope > 0 else -1)
            return grid.numbers(xs), y

        points = st.builds(placed, grid.rows(width), st.booleans())
        return draw(st.lists(points, min_size=least, max_size=most)), Hyp(u)

    return by_width(min_features, max_features, 1, build)


def separable(
    *,
    min_size: int = 1,
    max_size: int | None = None,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    margin: Num = 0.25,
    bias: bool = True,
) -> st.SearchStrategy[Data]:
    """Lists of (features, label) that some hypothesis separates by at least `margin`."""
    return separated(
        min_size=min_size,
        max_size=max_size,
        min_features=min_features,
        max_features=max_features,
        number_type=number_type,
        margin=margin,
        bias=bias,
    ).map(lambda pair: pair[0])


def inseparable(
    *,
    min_size: int = 2,
    max_size: int | None = None,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
) -> st.SearchStrategy[Data]:
    """Lists of (features, label) that no hypothesis fits, whatever the options."""
    grid = Grid(number_type)
    least, most = check_range("size", min_size, max_size, 0, 12)
    if most < 2:
        raise InvalidArgument("inseparable data needs a max_size of at least 2")

    @st.composite
    def build(draw: st.DrawFn, width: int) -> Data:
        # Each class gets points that average to one centre, so that the hulls meet there.
        rows, first = grid.rows(width), draw(st.booleans())
        centre, room = draw(rows), most - 2
        points: list[tuple[list[int], bool]] = []
        for y in first, not first:
            offsets = draw(st.lists(rows, max_size=min(room, width)))
            room -= len(offsets)
            offsets.append([-sum(offset[j] for offset in offsets) for j in range(width)])
            points += [([c + d for c, d in zip(centre, offset)], y) for offset in offsets]
        others = st.tuples(rows, st.booleans())
        points += draw(st.lists(others, min_size=max(0, least - len(points)), max_size=room))
        return [(grid.numbers(xs), y) for xs, y in draw(st.permutations(points))]

    return by_width(min_features, max_features, 0, build)
