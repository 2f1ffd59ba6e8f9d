"""Plane geometry for the pictures, in Fractions so that no boundary is a special case."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

Point = tuple[Fraction, Fraction]


def cut(polygon: Sequence[Point], ws: Sequence[Any]) -> tuple[list[Point], list[Point]]:
    """The part of a convex polygon on the True side, and where the boundary meets its edge."""
    b, u, v = map(Fraction, ws)
    scores = [b + u * x + v * y for x, y in polygon]
    side: list[Point] = []
    boundary: list[Point] = []
    for i, (q, at_q) in enumerate(zip(polygon, scores)):
        p, at_p = polygon[i - 1], scores[i - 1]
        if (at_p > 0) != (at_q > 0):
            t = at_p / (at_p - at_q)
            boundary.append((p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])))
            side.append(boundary[-1])
        if at_q > 0:
            side.append(q)
    return side, boundary


def hull(points: Iterable[Point]) -> list[Point]:
    """The corners of the convex hull, anticlockwise, by the monotone chain."""

    def turns_left(a: Point, b: Point, c: Point) -> bool:
        return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])

    def half(ordered: Iterable[Point]) -> list[Point]:
        corners: list[Point] = []
        for p in ordered:
            while len(corners) > 1 and not turns_left(corners[-2], corners[-1], p):
                corners.pop()
            corners.append(p)
        return corners[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(reversed(ordered)) or ordered
