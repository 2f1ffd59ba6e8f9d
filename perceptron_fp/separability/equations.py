"""An exact solution of linear equations in ints, by Dixon's method.

Elimination in exact numbers is slow, as they grow to thousands of digits. So it is done once,
modulo a prime, and then gives the solution's digits in that PRIME one at a time.
"""

from collections.abc import Callable, Sequence
from math import isqrt
from operator import mul

from .. import costs
from ..searches import Search

PRIME = 2**255 - 19
Whole = Sequence[int]


def inner(a: Whole, b: Whole) -> int:
    return sum(map(mul, a, b))


def solve_exactly(matrix: Sequence[Whole], right: Whole) -> Search[tuple[list[int], int] | None]:
    """Numerators and their denominator, for a positive definite matrix. None if it is singular."""
    size = len(matrix)
    lower: list[list[int]] = []  # L·D·Lᵀ modulo the prime
    inverses: list[int] = []  # of D

    def forward(values: Whole) -> list[int]:
        ys: list[int] = []
        for row, value in zip(lower, values):
            ys.append((value - inner(row, ys)) % PRIME)
        return ys

    for i, equation in enumerate(matrix):
        yield costs.LONG_PRODUCT * i * i // 2
        ys = forward(equation)
        lower.append([y * inverse % PRIME for y, inverse in zip(ys, inverses)])
        if not (pivot := (equation[i] - inner(lower[i], ys)) % PRIME):
            return None
        inverses.append(pow(pivot, -1, PRIME))
    upper = [[row[i] for row in lower[:i:-1]] for i in range(size)]

    def solve_modulo(values: Whole) -> list[int]:
        xs: list[int] = []
        for y, inverse, row in reversed(list(zip(forward(values), inverses, upper))):
            xs.append((y * inverse - inner(row, xs)) % PRIME)
        return xs[::-1]

    def multiply(xs: Whole) -> list[int]:
        return [inner(equation, xs) for equation in matrix]

    return (yield from take_digits(right, solve_modulo, multiply))


def take_digits(
    right: Whole, solve_modulo: Callable[[Whole], list[int]], multiply: Callable[[Whole], list[int]]
) -> Search[tuple[list[int], int]]:
    """Take digits until they make fractions that solve the equations."""
    solution, modulus, rest, count = [0] * len(right), 1, list(right), 0
    while True:
        # A third more each time, gathered apart, as adding to the long ones is slow.
        more, unit = [0] * len(right), 1
        for _ in range(1 + count // 3):
            yield 2 * costs.LONG_PRODUCT * len(right) ** 2
            digits = solve_modulo(rest)
            more = [x + digit * unit for x, digit in zip(more, digits)]
            rest = [(r - made) // PRIME for r, made in zip(rest, multiply(digits))]
            unit, count = unit * PRIME, count + 1
        solution = [x + modulus * y for x, y in zip(solution, more)]
        modulus *= unit
        found = as_fractions(solution, modulus)
        if found and multiply(found[0]) == [r * found[1] for r in right]:
            return found


def as_fractions(residues: Whole, modulus: int) -> tuple[list[int], int] | None:
    """The fractions that these are, if numerators and denominator are under √(modulus/2)."""
    bound, denominator = isqrt(modulus // 2), 1
    for residue in residues:
        # Euclid's algorithm, stopped halfway.
        a, b, s, t = modulus, residue * denominator % modulus, 0, 1
        while b > bound:
            quotient, remainder = divmod(a, b)
            a, b, s, t = b, remainder, t, s - quotient * t
        if (denominator := denominator * abs(t)) > bound:
            return None
    return [(r * denominator + bound) % modulus - bound for r in residues], denominator
