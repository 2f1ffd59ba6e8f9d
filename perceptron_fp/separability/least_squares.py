"""Non-negative least squares, by Lawson and Hanson's active-set method, in any number type.

It finds the c ≥ 0 that brings Σ cⱼ·columnⱼ nearest to (1, 0, ..., 0). It takes no square roots, so
in Fractions it is exact. Floats are added with `fsum`, which is the same in every Python version.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from operator import itemgetter, mul
from typing import Any, NamedTuple

from .. import costs
from ..searches import Search

BATCH = 500  # columns that are priced at a time
SHORTLIST = 40  # the best of them, which are tried again before the next batch


class Arithmetic(NamedTuple):
    ratio: Callable[[int, int], Any]  # makes a number from two ints
    add_up: Callable[[Iterable[Any]], Any]
    noise: Any  # a result this small beside 1 may be nothing but rounding
    product_cost: int


@dataclass
class Column:
    """Its entries that are not 0. Row 0 always comes first."""

    rows: list[int]
    values: list[Any]

    def __post_init__(self) -> None:
        self.pick = itemgetter(*self.rows, 0)  # one more, so that it always gives a tuple


class Solution(NamedTuple):
    coefficients: dict[int, Any]  # those above 0, by column
    residual: list[Any]


class Basis:
    """The columns in use, with the matrix of their products factored as L·D·Lᵀ."""

    def __init__(self, columns: Sequence[Column], height: int, numbers: Arithmetic) -> None:
        self.columns, self.height, self.numbers = columns, height, numbers
        self.members: list[int] = []
        self.lower: list[list[Any]] = []
        self.diagonal: list[Any] = []

    def times(self, dense: Sequence[Any], j: int) -> Any:
        column = self.columns[j]
        return self.numbers.add_up(map(mul, column.values, column.pick(dense)))

    def forward(self, right: Iterable[Any]) -> list[Any]:
        """Solve L·y = right."""
        ys: list[Any] = []
        for row, value in zip(self.lower, right):
            ys.append(value - self.numbers.add_up(map(mul, row, ys)))
        return ys

    def add(self, j: int) -> bool:
        """Take the column in, unless it lies in the span of the others."""
        dense = [0] * self.height
        for i, value in zip(self.columns[j].rows, self.columns[j].values):
            dense[i] = value
        ys = self.forward([self.times(dense, k) for k in self.members])
        square = self.times(dense, j)
        row = [y / d for y, d in zip(ys, self.diagonal)]
        pivot = square - self.numbers.add_up(map(mul, row, ys))
        if pivot <= self.numbers.noise * square:
            return False
        self.members.append(j)
        self.lower.append(row)
        self.diagonal.append(pivot)
        return True

    def remove(self, place: int) -> None:
        """The later rows take over what this one held, by an update of rank one."""
        del self.members[place], self.lower[place]
        share, earlier = self.diagonal.pop(place), list[tuple[Any, Any]]()
        for i, row in enumerate(self.lower[place:], place):
            rest = row.pop(place)
            for k, (taken, passed_on) in enumerate(earlier, place):
                rest -= taken * row[k]
                row[k] += passed_on * rest
            before = self.diagonal[i]
            self.diagonal[i] += share * rest * rest
            earlier.append((rest, rest * share / self.diagonal[i]))
            share *= before / self.diagonal[i]

    def unconstrained(self) -> list[Any]:
        """The best coefficients for the members, whatever their signs."""
        ys = self.forward(self.columns[j].values[0] for j in self.members)
        cs = [y / d for y, d in zip(ys, self.diagonal)]
        for i in range(len(cs) - 1, 0, -1):
            last = cs[i]
            cs[:i] = [c - last * entry for c, entry in zip(cs, self.lower[i])]
        return cs

    def improve(self, cs: list[Any]) -> list[Any]:
        """Move from `cs` to the best coefficients, dropping each member that reaches 0."""
        while min(best := self.unconstrained(), default=1) <= 0:
            falling = (i for i, b in enumerate(best) if b <= 0)
            share, place = min((cs[i] and cs[i] / (cs[i] - best[i]), i) for i in falling)
            cs = [c + share * (b - c) for c, b in zip(cs, best)]
            del cs[place]
            self.remove(place)
        return best

    def residual(self, cs: Sequence[Any]) -> list[Any]:
        residual = [self.numbers.ratio(1, 1), *[0] * (self.height - 1)]
        for j, c in zip(self.members, cs):
            for i, value in zip(self.columns[j].rows, self.columns[j].values):
                residual[i] -= c * value
        return residual


def solve(
    columns: Sequence[Column], height: int, numbers: Arithmetic, slack: Any, hint: Iterable[int]
) -> Search[Solution]:
    """Go on until no column helps, or rounding stops the progress. `hint` is tried first.

    A column is left alone if it gains no more than `slack` times what its row 0 alone would.
    """
    basis, entries = Basis(columns, height, numbers), sum(len(c.rows) for c in columns)
    cs: list[Any] = []
    residual = basis.residual(cs)
    distance, shortlist, useless = residual[0], list(hint), set[int]()
    count = 1 + len(columns) // BATCH
    batches = cycle([range(first, len(columns), count) for first in range(count)])

    def improving(candidates: Iterable[int]) -> list[int]:
        allowed, members = slack * residual[0], {*basis.members, *useless}
        gains = ((basis.times(residual, j), j) for j in candidates if j not in members)
        helpful = (g for g in gains if g[0] > numbers.noise + allowed * columns[g[1]].values[0])
        return [j for _, j in sorted(helpful, reverse=True)]

    while distance > numbers.noise:
        used = len(basis.members) + SHORTLIST
        yield (
            numbers.product_cost * used * (used + costs.PASSES_IN_A_PIVOT * entries // len(columns))
        )
        shortlist = improving(shortlist)
        for _ in range(0 if shortlist else count):
            yield numbers.product_cost * entries // count
            if shortlist := improving(next(batches))[:SHORTLIST]:
                break
        if not shortlist:
            break
        entering = shortlist.pop(0)
        if not basis.add(entering):
            useless.add(entering)
            if len(useless) > SHORTLIST:
                break
            continue
        cs = basis.improve([*cs, 0])
        residual, before = basis.residual(cs), distance
        if (distance := numbers.add_up(map(mul, residual, residual))) >= before:
            break
        useless.clear()
    return Solution(dict(zip(basis.members, cs)), residual)
