"""A revised simplex method in Python ints, for one question: has A·c = (1, 0, ..., 0) a c ≥ 0?

This is phase one, from a basis of artificial columns. It is fraction-free: it keeps det(B)·B⁻¹,
whose entries are ints, so that every division is exact. The right-hand side is the first unit
vector, so the basic solution is the first column of that matrix.
"""

from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from math import isqrt
from operator import mul

from .. import costs

Column = dict[int, int]  # the non-zero entries, by row

SHORTLIST = 40  # columns to try again before all of them are priced anew


def times(dense: Sequence[int], column: Column) -> int:
    return sum(map(mul, map(dense.__getitem__, column), column.values()))


def solve(
    columns: Sequence[Column], height: int
) -> Generator[int, None, dict[int, Fraction] | list[int]]:
    """Return the non-zero entries of c or, if there is no c, prices p that show it (Farkas).

    The prices have p[0] > 0, and p·column ≤ 0 for every column. Before each piece of work this
    yields its rough cost in nanoseconds, so that a caller can ration it.
    """
    entries = sum(map(len, columns))
    yield costs.SMALL_PRODUCT * (height**2 + entries)
    inverse = [[int(i == j) for j in range(height)] for i in range(height)]
    prices, det = [1] * height, 1  # prices[0]/det is what is left of the artificial columns
    basis: dict[int, int] = {}
    lengths = [isqrt(sum(v * v for v in column.values())) for column in columns]

    def improving(candidates: Iterable[int]) -> list[int]:
        gains = ((times(prices, columns[j]), j) for j in candidates)
        ranked = sorted(((gain // lengths[j], j) for gain, j in gains if gain > 0), reverse=True)
        return [j for _, j in ranked[:SHORTLIST]]

    shortlist: list[int] = []
    while prices[0] > 0:
        yield height * (height + SHORTLIST // 2) * costs.long_product(det.bit_length())
        if not (shortlist := improving(shortlist)):
            yield entries * costs.SMALL_PRODUCT * (1 + det.bit_length() // 400)
            if not (shortlist := improving(range(len(columns)))):
                return prices
        entering = shortlist.pop(0)
        direction = [times(row, columns[entering]) for row in inverse]
        leaving = leaving_row(inverse, direction)
        pivot_row, pivot = inverse[leaving], direction[leaving]
        gain = times(prices, columns[entering])
        for i, (row, factor) in enumerate(zip([*inverse, prices], [*direction, gain])):
            if i != leaving:
                row[:] = [(pivot * a - factor * b) // det for a, b in zip(row, pivot_row)]
        basis[leaving], det = entering, pivot
    return {j: Fraction(inverse[i][0], det) for i, j in basis.items() if inverse[i][0]}


def leaving_row(inverse: Sequence[Sequence[int]], direction: Sequence[int]) -> int:
    """The lexicographic ratio test, which cannot cycle however degenerate the data is."""
    best, *others = (i for i, d in enumerate(direction) if d > 0)
    for i in others:
        gaps = (a * direction[best] - b * direction[i] for a, b in zip(inverse[i], inverse[best]))
        if next(filter(None, gaps)) < 0:
            best = i
    return best
