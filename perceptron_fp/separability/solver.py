"""Search in floats, confirm exactly, and search again with more digits if that fails.

Write zᵢ = yᵢ·aug(xᵢ), and find the c ≥ 0 that brings Σ cᵢ·(1, zᵢ) nearest to (1, 0, ..., 0). If it
gets there, Σ cᵢ·zᵢ = 0, and c is a proof that nothing separates the samples. If not, Σ cᵢ·zᵢ points
along the separator with the widest margin. So one search answers both questions.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import ceil, fsum, lcm
from operator import truediv
from statistics import median_low
from typing import Any, TypeVar

from .. import costs
from ..arithmetic.number_types import with_digits
from ..arithmetic.ties import Ties
from ..arithmetic.values import check_bias
from ..hypotheses import Hyp
from ..runs.reading import Pairs, read_as_given
from ..searches import Search, finish
from .certificates import (
    Constraint,
    Entries,
    Ints,
    constraint,
    least_margin,
    not_separable,
    proves,
    times,
)
from .equations import solve_exactly
from .least_squares import Arithmetic, Column, Solution, solve

T = TypeVar("T")

FLOATS = Arithmetic(truediv, fsum, 1e-14, costs.FLOAT_PRODUCT)
FRACTIONS = Arithmetic(Fraction, sum, 0, costs.FRACTION_PRODUCT)
DIGITS = 50, 200  # of the searches between those two
NOISY_DIGITS = 3
FLOAT_DIGITS = 16


def separate(samples: Pairs, *, bias: bool = True) -> Hyp:
    """A Hyp in Fractions that gives every sample y·score ≥ 1, or NotSeparable with a proof.

    >>> separate([([1], False), ([2], True)])
    Hyp(ws=(Fraction(-3, 1), Fraction(2, 1)))
    """
    return decide(samples, bias, least_norm=False)


def widest(samples: Pairs, *, bias: bool = True) -> Hyp:
    """Like `separate`, but the one of least norm, which has the widest margin. The bias counts.

    >>> widest([([3, 3], True), ([4, 3], True), ([1, 1], False)])
    Hyp(ws=(Fraction(-2, 1), Fraction(1, 2), Fraction(1, 2)))
    """
    return decide(samples, bias, least_norm=True)


def decide(samples: Pairs, bias: bool, least_norm: bool) -> Hyp:
    bias, pairs = check_bias(bias), read_as_given(samples)
    if not pairs:
        return Hyp(())
    rows = ((enumerate((int(bias), *xs)), y) for xs, y in pairs)
    return finish(search(rows, len(pairs[0][0]) + 1, bias, "mistake", least_norm))


def search(
    rows: Iterable[tuple[Entries, bool]],
    width: int,
    bias: bool,
    ties: Ties,
    least_norm: bool = False,
) -> Search[Hyp]:
    """`separate` or `widest` in small steps, for augmented rows given as (position, value)."""
    constraints = []
    for entries, y in rows:
        constraints.append(constraint(entries, y, bias, ties))
        yield costs.EXACT_ROW + costs.EXACT_ENTRY * len(constraints[-1].entries)
    problem = Problem(constraints, width, least_norm)
    hint: Iterable[int] = ()
    for numbers, context in arithmetics():
        solution = yield from in_context(problem.approximate(numbers, hint), context)
        if not least_norm and (h := problem.rounded(solution)):
            return h
        # An exact search's own coefficients need no second solving.
        exact = solution.coefficients if numbers is FRACTIONS else None
        if h := (yield from problem.confirm(sorted(solution.coefficients), exact, bias)):
            return h
        hint = solution.coefficients
    raise RuntimeError("the exact solver's answer failed its check; this is a bug")


def arithmetics() -> Iterator[tuple[Arithmetic, Context | None]]:
    yield FLOATS, None
    for digits in DIGITS:
        context, noise = with_digits(digits), Decimal(f"1e{NOISY_DIGITS - digits}")
        yield Arithmetic(context.divide, sum, noise, costs.DECIMAL_PRODUCT * digits), context
    yield FRACTIONS, None


def in_context(steps: Search[T], context: Context | None) -> Search[T]:
    """Each step under this decimal context. Between steps, the caller has its own."""
    while True:
        with localcontext(context):
            try:
                cost = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
        yield cost


class Problem:
    """The columns (1, zᵢ) in ints, with a row for each feature that is used."""

    def __init__(self, constraints: Sequence[Constraint], width: int, least_norm: bool) -> None:
        self.constraints, self.width, self.least_norm = constraints, width, least_norm
        sizes = defaultdict(list)
        for c in constraints:
            unit = c.scale.bit_length()
            for j, value in c.entries.items():
                sizes[j].append(value.bit_length() - unit)
        # Features of like size keep floats accurate, but they would change the norm.
        usual = {j: 0 if least_norm else median_low(sizes[j]) for j in sorted(sizes)}
        self.top = max([0, *usual.values()])
        self.shifts = {j: self.top - size for j, size in usual.items()}
        self.row_of = {j: i for i, j in enumerate(usual, 1)}

    def column(self, i: int) -> Ints:
        c, row_of, shifts = self.constraints[i], self.row_of, self.shifts
        features = {row_of[j]: value << shifts[j] for j, value in c.entries.items()}
        return {0: c.scale << self.top if c.strict else 0, **features}

    def approximate(self, numbers: Arithmetic, hint: Iterable[int]) -> Search[Solution]:
        columns, units = [], []
        for i in range(len(self.constraints)):
            column = self.column(i)
            yield costs.EXACT_ROW + costs.ROUNDINGS_AN_ENTRY * numbers.product_cost * len(column)
            units.append(unit := max(map(abs, column.values())) or 1)
            columns.append(Column(list(column), [numbers.ratio(v, unit) for v in column.values()]))
        slack = numbers.ratio(0 if self.least_norm else 1, 4)  # `separate` needs no widest margin
        cs, residual = yield from solve(columns, len(self.row_of) + 1, numbers, slack, hint)
        if numbers is FRACTIONS:
            cs = {i: c / units[i] for i, c in cs.items()}
        return Solution(cs, residual)

    def weights(self, residual: Sequence[Any]) -> dict[int, Fraction]:
        """Those that give the samples of the solution a y·score of 1."""
        unit = Fraction(residual[0]) * 2**self.top
        return {
            j: -Fraction(residual[i]) * 2 ** self.shifts[j] / unit for j, i in self.row_of.items()
        }

    def as_hyp(self, ws: dict[int, Fraction], factor: Fraction | int = 1) -> Hyp:
        zero = Fraction(0)
        return Hyp([ws[j] * factor if j in ws else zero for j in range(self.width)])

    def rounded(self, solution: Solution) -> Hyp | None:
        """The weights with as few digits as still separate the samples, checked exactly."""
        residual = list(map(Fraction, solution.residual))
        if residual[0] <= 0:
            return None
        closest = [self.constraints[i] for i in solution.coefficients]
        exact, largest = self.weights(residual), max(map(abs, residual[1:]), default=0)
        for digits in range(1, FLOAT_DIGITS):
            divide, least = with_digits(digits).divide, largest / 10 ** (digits + 1)
            ws = {
                j: Fraction(divide(w.numerator, w.denominator))
                for j, w in exact.items()
                if abs(residual[self.row_of[j]]) > least
            }
            if 2 * least_margin(ws, closest) >= 1 and (
                margin := least_margin(ws, self.constraints)
            ):
                return self.as_hyp(ws, ceil(1 / margin))
        return None

    def confirm(
        self, members: Sequence[int], exact: dict[int, Fraction] | None, bias: bool
    ) -> Search[Hyp | None]:
        """The exact answer that rests on these samples, if it is one."""
        columns = [self.column(i) for i in members]
        if exact is None:
            yield costs.LONG_PRODUCT * len(columns) * sum(map(len, columns))
            found = yield from solve_exactly(products(columns), [column[0] for column in columns])
        else:
            common = lcm(*(c.denominator for c in exact.values()))
            found = [int(exact[i] * common) for i in members], common
        if found is None or min(found[0], default=0) < 0:
            return None
        cs, denominator = found
        residual = [denominator] + [0] * len(self.row_of)
        for c, column in zip(cs, columns):
            for i, value in column.items():
                residual[i] -= c * value
        if not any(residual):
            proof = {i: Fraction(c * self.constraints[i].scale) for i, c in zip(members, cs) if c}
            if proves(proof, self.constraints):
                raise not_separable(proof, [c.y for c in self.constraints], bias)
        if residual[0] <= 0:
            return None
        # The weights are a sum, with c ≥ 0, of samples that score exactly 1. If no sample scores
        # less, no weights are shorter (the Karush-Kuhn-Tucker conditions).
        ws = self.weights(residual)
        margin = least_margin(ws, self.constraints)
        if self.least_norm and (margin < 1 or any(times(residual, column) for column in columns)):
            return None
        return self.as_hyp(ws, 1 / margin) if margin else None


def products(columns: Sequence[Ints]) -> list[list[int]]:
    matrix = [[0] * len(columns) for _ in columns]
    for i, column in enumerate(columns):
        dense = defaultdict(int, column)
        for k in range(i + 1):
            matrix[i][k] = matrix[k][i] = times(dense, columns[k])
    return matrix
