"""Hypothesis strategies for perceptron data. They build valid values and never filter.

Features lie on a coarse grid (whole numbers for `int`, quarters for the other types), so that
every type holds them exactly and ties, zero vectors and duplicates are common.
"""

from collections.abc import Hashable, Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import ceil, isqrt
from operator import add, mul
from typing import Any, TypedDict, Unpack, overload

from ..arithmetic import Num
from ..arithmetic.ties import Ties
from ..arithmetic.values import check_bias, one_of, positive, whole
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..learners import fit
from ..multiclass.hypotheses import check_classes
from ..runs.orders import OrderName
from ..samples import Sample, aug

with needs_extra("testing"):
    from hypothesis import strategies as st
    from hypothesis.errors import InvalidArgument

__all__ = ["hypotheses", "inseparable", "queries", "samples", "separable", "separated", "updates"]

Data = list[tuple[list[Num], bool]]
ManyClasses = list[tuple[list[Num], Hashable]]
Counts = list[tuple[list[int], bool]]

REACH = 4  # of a freely drawn feature or weight, either side of 0
KINDS = [
    "loose",
    "tight",
    "far",
    "one class",
    "fewest",
    "one class",
    *5 * ["loose", "tight", "far", "far"],
]


class Row(TypedDict, total=False):
    min_features: int
    max_features: int | None
    number_type: type[Num]
    bias: bool


class Shape(Row, total=False):
    min_size: int
    max_size: int | None
    margin: Num


def check_range(noun: str, least: int, most: int | None, floor: int, usual: int) -> tuple[int, int]:
    """The bounds that `min_<noun>` and `max_<noun>` give. Without a maximum, a small one."""
    try:
        least = whole(least, f"min_{noun}", floor)
        return least, max(usual, 2 * least) if most is None else whole(most, f"max_{noun}", least)
    except (TypeError, ValueError) as error:
        raise InvalidArgument(str(error)) from None


class Grid:
    """Rows of one number type, drawn as whole counts of the grid's step.

    A row is drawn at any allowed length, and then cut or padded with zeros to a width that is
    drawn apart. So the width, the rows and their entries all shrink without upsetting each other.
    """

    def __init__(self, given: Shape | Row, allowed: type[Row], fewest_features: int) -> None:
        for name in given.keys() - allowed.__annotations__.keys():
            raise TypeError(f"this strategy got an unexpected keyword argument {name!r}")
        shape: Shape = {**given}
        types = int, float, Fraction, Decimal
        self.type: Any = one_of("number_type", shape.get("number_type", int), types)
        self.unit, self.bias = 1 if self.type is int else 4, check_bias(shape.get("bias", True))
        self.gap = Fraction(positive(shape.get("margin", 0.25), "margin")) * self.unit
        self.sizes = check_range("size", shape.get("min_size", 1), shape.get("max_size"), 0, 12)
        widths = shape.get("min_features", 1), shape.get("max_features")
        least, most = check_range("features", *widths, fewest_features, 4)
        self.counts = st.integers(-REACH * self.unit, REACH * self.unit)
        self.offsets = self.counts if self.bias else st.just(0)
        self.rows = st.lists(self.counts, min_size=least, max_size=most)
        self.widths = st.integers(least, most)

    def numbers(self, counts: list[int]) -> list[Num]:
        return [count if self.unit == 1 else self.type(count) / self.unit for count in counts]

    def hyp(self, offset: int, normal: list[int]) -> Hyp:
        return Hyp(self.numbers([offset, *normal]))

    def sample(self, row: list[int], y: bool) -> Sample:
        return Sample(aug(self.numbers(row), bias=self.bias), y)


def fitted(counts: list[int], width: int) -> list[int]:
    return (counts + [0] * width)[:width]


def hypotheses(**row: Unpack[Row]) -> st.SearchStrategy[Hyp]:
    """Any `Hyp`."""
    grid = Grid(row, Row, 0)
    return st.builds(grid.hyp, grid.offsets, grid.rows)


def samples(**row: Unpack[Row]) -> st.SearchStrategy[Sample]:
    """Any single `Sample`, as `test` and `adjust` take it."""
    grid = Grid(row, Row, 0)
    return st.builds(grid.sample, grid.rows, st.booleans())


def updates(**row: Unpack[Row]) -> st.SearchStrategy[tuple[Hyp, Sample]]:
    """A hypothesis and a sample of one width."""
    grid = Grid(row, Row, 0)

    def build(offset: int, normal: list[int], xs: list[int], y: bool) -> tuple[Hyp, Sample]:
        return grid.hyp(offset, fitted(normal, len(xs))), grid.sample(xs, y)

    return st.builds(build, grid.offsets, grid.rows, grid.rows, st.booleans())


def separated(**shape: Unpack[Shape]) -> st.SearchStrategy[tuple[Data, Hyp]]:
    """(samples, u), where every sample has y·score(u, xs) ≥ margin·‖u‖.

    In a "tight" set, every sample is as near to that margin as the grid allows. A "far" set is
    tight too, and lies away from the origin, which makes its run long.
    """
    grid = Grid(shape, Shape, 1)
    least, most = grid.sizes

    def build(
        kind: str, points: Counts, offset: int, normal: list[int], width: int
    ) -> tuple[Data, Hyp]:
        normal = fitted(normal, width)
        axis = max(range(width), key=lambda j: abs(normal[j]))
        normal[axis] = slope = normal[axis] or 1
        if kind == "far" and grid.bias:
            offset += (2 * offset + (REACH if offset >= 0 else -REACH)) * abs(slope) // grid.unit
        u = [offset, *normal]
        needed = isqrt(ceil(grid.gap**2 * sum(map(mul, u, u))) - 1) + 1

        def placed(xs: list[int], y: bool) -> tuple[list[Num], bool]:
            """It moves to its side along one axis."""
            sign = 1 if y else -1
            short = ceil(Fraction(needed - sign * sum(map(mul, u, [grid.unit, *xs])), abs(slope)))
            if short > 0 or kind in ("tight", "far"):
                xs[axis] += short * sign * (1 if slope > 0 else -1)
            return grid.numbers(xs), y

        labels = [points[0][1] if kind == "one class" else y for _, y in points]
        if kind != "one class" and len(set(labels)) == 1:
            labels[-1] = not labels[-1]
        rows = [placed(fitted(xs, width), y) for (xs, _), y in zip(points, labels)]
        return rows[:least] if kind == "fewest" else rows, Hyp(u)

    fewest = max(least, min(2, most))
    points = st.lists(st.tuples(grid.rows, st.booleans()), min_size=fewest, max_size=most)
    kinds = st.integers(0, len(KINDS) - 1).map(KINDS.__getitem__)
    return st.builds(build, kinds, points, grid.offsets, grid.rows, grid.widths)


@overload
def separable(*, classes: None = None, **shape: Unpack[Shape]) -> st.SearchStrategy[Data]: ...
@overload
def separable(
    *, classes: int | Iterable[Hashable], **shape: Unpack[Shape]
) -> st.SearchStrategy[ManyClasses]: ...
def separable(
    *, classes: int | Iterable[Hashable] | None = None, **shape: Unpack[Shape]
) -> st.SearchStrategy[Data | ManyClasses]:
    """Lists of (features, label) that some hypothesis separates by at least `margin`.

    With `classes`, a count or the labels themselves, a MultiHyp separates them.
    """
    if classes is None:
        return separated(**shape).map(lambda pair: pair[0])
    if not isinstance(classes, Iterable):
        classes = range(whole(classes, "classes", 2))
    grid, labels = Grid(shape, Shape, 1), check_classes(classes)

    def build(
        rows: list[list[int]], planes: list[tuple[int, list[int]]], width: int
    ) -> ManyClasses:
        us = [[offset, *fitted(normal, width)] for offset, normal in planes]
        us[-1][1] = max(u[1] for u in us[:-1] or us) + 1  # far along feature 0, the last class wins
        norm = grid.gap**2 * sum(w * w for u in us for w in u)

        def placed(xs: list[int]) -> tuple[list[Num], Hashable]:
            """A point that is too near a boundary moves along feature 0 until it is clear."""
            while True:
                scores = [sum(map(mul, u, [grid.unit, *xs])) for u in us]
                best, *others = sorted(scores, reverse=True)
                if not others or (best - others[0]) ** 2 >= norm:
                    return grid.numbers(xs), labels[scores.index(best)]
                xs[0] += 1

        return [placed(fitted(xs, width)) for xs in rows]

    rows = st.lists(grid.rows, min_size=grid.sizes[0], max_size=grid.sizes[1])
    plane = st.tuples(grid.offsets, grid.rows)
    planes = st.lists(plane, min_size=len(labels), max_size=len(labels))
    return st.builds(build, rows, planes, grid.widths)


def on_the_boundary(h: Hyp, xs: list[int], unit: int) -> list[int]:
    """A point of the grid near `xs` whose score is 0, if one is found."""
    bias, *ws = map(Fraction, h.ws)
    for shift, (axis, w) in product(range(4 * REACH * unit), enumerate(ws)):
        point = list(xs)
        point[axis - 1] += shift
        if w and (step := (bias * unit + sum(map(mul, ws, point))) / w).denominator == 1:
            point[axis] -= int(step)
            return point
    return xs


def queries(
    *, order: OrderName = "restart", ties: Ties = "false", **shape: Unpack[Shape]
) -> st.SearchStrategy[tuple[Data, list[Num]]]:
    """(samples, xs), where xs is often on the boundary of `fit(samples, order=..., ties=...)`."""
    grid = Grid(shape, Shape, 1)
    if grid.sizes[0] == 0:
        raise InvalidArgument("queries needs a min_size of at least 1")

    def build(data: Data, row: list[int], chance: int) -> tuple[Data, list[Num]]:
        xs = fitted(row, len(data[0][0]))
        if chance:
            h = fit(data, order=order, ties=ties, bias=grid.bias)
            xs = on_the_boundary(h, xs, grid.unit)
        return data, grid.numbers(xs)

    return st.builds(build, separable(**shape), grid.rows, st.integers(0, 3))


def inseparable(
    *,
    min_size: int = 2,
    max_size: int | None = None,
    min_features: int = 1,
    max_features: int | None = None,
    number_type: type[Num] = int,
) -> st.SearchStrategy[Data]:
    """Lists of (features, label) that no hypothesis fits, whatever the options."""
    row = Row(min_features=min_features, max_features=max_features, number_type=number_type)
    grid = Grid(row, Row, 0)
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
