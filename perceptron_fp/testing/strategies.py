"""Hypothesis strategies for perceptron data. They build valid values and never filter.

Features lie on a coarse grid (whole numbers for `int`, quarters for the other types), so that
every type holds them exactly and ties, zero vectors and duplicates are common.
"""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import ceil, isqrt
from operator import add, mul
from typing import Any, TypedDict, Unpack

from ..arithmetic import Num
from ..arithmetic.values import check_bias, one_of, positive, whole
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..multiclass.hypotheses import check_classes
from ..samples import Sample, aug

with needs_extra("testing"):
    from hypothesis import strategies as st
    from hypothesis.errors import InvalidArgument

__all__ = ["hypotheses", "inseparable", "samples", "separable", "separated"]

Data = list[tuple[list[Any], bool]]
Counts = list[tuple[list[int], bool]]

REACH = 4  # of a freely drawn feature or weight, either side of 0


def check_range(noun: str, least: int, most: int | None, floor: int, usual: int) -> tuple[int, int]:
    """The bounds that `min_<noun>` and `max_<noun>` give. Without a maximum, a small one."""
    try:
        least = whole(least, f"min_{noun}", floor)
        return least, max(usual, 2 * least) if most is None else whole(most, f"max_{noun}", least)
    except (TypeError, ValueError) as error:
        raise InvalidArgument(str(error)) from None


class Lattice:
    """Rows of one number type, drawn as whole counts of the grid's step.

    A row is drawn at any allowed length, and then cut or padded with zeros to a width that is
    drawn apart. So the width, the rows and their entries all shrink without upsetting each other.
    """

    def __init__(self, number_type: type, least: int, most: int | None, floor: int) -> None:
        self.type = one_of("number_type", number_type, (int, float, Fraction, Decimal))
        self.unit = 1 if number_type is int else 4
        least, most = check_range("features", least, most, floor, 4)
        self.counts = st.integers(-REACH * self.unit, REACH * self.unit)
        self.rows = st.lists(self.counts, min_size=least, max_size=most)
        self.widths = st.integers(least, most)

    def numbers(self, counts: list[int]) -> list[Any]:
        return list(counts) if self.unit == 1 else [self.type(c) / self.unit for c in counts]


def fitted(counts: list[int], width: int) -> list[int]:
    return (counts + [0] * width)[:width]


def hypotheses(
    *,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    bias: bool = True,
) -> st.SearchStrategy[Hyp]:
    """Any `Hyp`. Give both bounds the same value to match it with `samples`."""
    grid, bias = Lattice(number_type, min_features, max_features, 0), check_bias(bias)
    return st.builds(
        lambda b, ws: Hyp(grid.numbers([b if bias else 0, *ws])), grid.counts, grid.rows
    )


def samples(
    *,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
    bias: bool = True,
) -> st.SearchStrategy[Sample]:
    """Any single `Sample`, as `test` and `adjust` take it."""
    grid, bias = Lattice(number_type, min_features, max_features, 0), check_bias(bias)
    return st.builds(
        Sample, grid.rows.map(lambda xs: aug(grid.numbers(xs), bias=bias)), st.booleans()
    )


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
    grid, bias = Lattice(number_type, min_features, max_features, 1), check_bias(bias)
    gap = Fraction(positive(margin, "margin")) * grid.unit
    least, most = check_range("size", min_size, max_size, 0, 12)

    def build(points: Counts, offset: int, normal: list[int], width: int) -> tuple[Data, Hyp]:
        normal = fitted(normal, width)
        axis = max(range(width), key=lambda j: abs(normal[j]))
        normal[axis] = slope = normal[axis] or 1
        u = [offset if bias else 0, *normal]
        needed = isqrt(ceil(gap**2 * sum(map(mul, u, u))) - 1) + 1

        def placed(xs: list[int], sign: int) -> list[Any]:
            """A point that is short of its side moves there along one axis."""
            short = needed - sign * sum(map(mul, u, [grid.unit, *xs]))
            xs[axis] += max(0, ceil(Fraction(short, abs(slope)))) * sign * (1 if slope > 0 else -1)
            return grid.numbers(xs)

        return [(placed(fitted(xs, width), 1 if y else -1), y) for xs, y in points], Hyp(u)

    points = st.lists(st.tuples(grid.rows, st.booleans()), min_size=least, max_size=most)
    return st.builds(build, points, grid.counts, grid.rows, grid.widths)


class Shape(TypedDict, total=False):
    min_size: int
    max_size: int | None
    min_features: int
    max_features: int | None
    number_type: type
    margin: Num
    bias: bool


def separable(
    *, classes: int | Iterable[Any] | None = None, **shape: Unpack[Shape]
) -> st.SearchStrategy[Any]:
    """Lists of (features, label) that some hypothesis separates by at least `margin`.

    With `classes`, a count or the labels themselves, a MultiHyp separates them.
    """
    for name in shape.keys() - Shape.__annotations__.keys():
        raise TypeError(f"separable() got an unexpected keyword argument {name!r}")
    if classes is None:
        return separated(**shape).map(lambda pair: pair[0])
    labels = check_classes(
        classes if isinstance(classes, Iterable) else range(whole(classes, "classes", 2))
    )
    grid = Lattice(
        shape.get("number_type", int), shape.get("min_features", 1), shape.get("max_features"), 1
    )
    gap = Fraction(positive(shape.get("margin", 0.25), "margin")) * grid.unit
    least, most = check_range("size", shape.get("min_size", 1), shape.get("max_size"), 0, 12)
    bias = check_bias(shape.get("bias", True))

    def build(points: list[list[int]], planes: list[tuple[int, list[int]]], width: int) -> Any:
        us = [[offset if bias else 0, *fitted(normal, width)] for offset, normal in planes]
        us[-1][1] = max(u[1] for u in us[:-1] or us) + 1  # far along feature 0, the last class wins
        norm = gap**2 * sum(w * w for u in us for w in u)

        def placed(xs: list[int]) -> tuple[list[Any], Any]:
            """A point that is too near a boundary moves along feature 0 until it is clear."""
            while True:
                scores = [sum(map(mul, u, [grid.unit, *xs])) for u in us]
                best, *others = sorted(scores, reverse=True)
                if not others or (best - others[0]) ** 2 >= norm:
                    return grid.numbers(xs), labels[scores.index(best)]
                xs[0] += 1

        return [placed(fitted(xs, width)) for xs in points]

    planes = st.lists(st.tuples(grid.counts, grid.rows), min_size=len(labels), max_size=len(labels))
    return st.builds(build, st.lists(grid.rows, min_size=least, max_size=most), planes, grid.widths)


def inseparable(
    *,
    min_size: int = 2,
    max_size: int | None = None,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type = int,
) -> st.SearchStrategy[Data]:
    """Lists of (features, label) that no hypothesis fits, whatever the options."""
    grid = Lattice(number_type, min_features, max_features, 0)
    least, most = check_range("size", min_size, max_size, 0, 12)
    if most < 2:
        raise InvalidArgument("inseparable data needs a max_size of at least 2")
    free_points = st.tuples(grid.rows, st.booleans())

    @st.composite
    def build(draw: st.DrawFn) -> Data:
        # Each class gets points that average to one centre, so that the hulls meet there.
        offsets = draw(st.lists(free_points, max_size=min(most - 2, 6)))
        room = most - 2 - len(offsets)
        others = draw(st.lists(free_points, min_size=max(0, least - most + room), max_size=room))
        centre, first, width = draw(grid.rows), draw(st.booleans()), draw(grid.widths)
        points: Counts = []
        for y in first, not first:
            spokes = [fitted(xs, width) for xs, side in offsets if side == y]
            spokes.append([-sum(spoke[j] for spoke in spokes) for j in range(width)])
            points += [([*map(add, fitted(centre, width), spoke)], y) for spoke in spokes]
        points += [(fitted(xs, width), y) for xs, y in others]
        return [(grid.numbers(xs), y) for xs, y in draw(st.permutations(points))]

    return build()
