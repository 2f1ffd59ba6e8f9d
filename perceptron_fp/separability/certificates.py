"""A separator, or a proof that there is none. Everything here is exact.

Write zᵢ = yᵢ·aug(xᵢ). Either some w has w·zᵢ ≥ 1 for all i, or some c ≥ 0, not all 0, has
Σ cᵢ·zᵢ = 0 (Gordan's theorem). One linear program finds whichever exists.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple, TypeVar

from .. import costs
from ..arithmetic.ties import agrees
from ..arithmetic.values import check_bias
from ..hypotheses import Hyp
from ..runs.reading import Pairs, exact
from ..runs.steps import finish
from .simplex import Column, solve, times

T = TypeVar("T")
Proof = dict[int, Fraction]
Search = Generator[int, None, T]  # yields the rough cost in nanoseconds of its next step


class NotSeparable(ValueError):
    """No hypothesis passes every test.

    `proof` maps sample indices to positive Fractions c with Σ cᵢ·yᵢ·aug(xᵢ) = 0.
    """

    def __init__(self, message: str, proof: Proof) -> None:
        super().__init__(message)
        self.proof = proof

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.proof), self.__dict__


class Constraint(NamedTuple):
    """A sample in ints: y·aug(x) is entries/scale. A `strict` one may not score 0."""

    entries: Column
    scale: int
    y: bool
    strict: bool


def is_strict(y: bool, bias: bool, ties: str) -> bool:
    """A bias can always move a boundary off the samples that the tie rule lets lie on it."""
    return bias or not agrees(0, y, ties)


def constraint(entries: Iterable[tuple[int, Any]], y: bool, bias: bool, ties: str) -> Constraint:
    ratios = {j: x.as_integer_ratio() for j, x in entries if x}
    scale = lcm(*(d for _, d in ratios.values()))
    sign = 1 if y else -1
    return Constraint(
        {j: sign * n * (scale // d) for j, (n, d) in ratios.items()},
        scale,
        y,
        is_strict(y, bias, ties),
    )


def separate(samples: Pairs, *, bias: bool = True) -> Hyp:
    """A Hyp in Fractions that gives every sample y·score ≥ 1, or NotSeparable with a proof.

    >>> separate([([1], False), ([2], True)])
    Hyp(ws=(Fraction(-3, 1), Fraction(2, 1)))
    """
    bias, pairs = check_bias(bias), exact(samples)
    rows = ((enumerate((int(bias), *xs)), y) for xs, y in pairs)
    return finish(search(rows, len(pairs[0][0]) + 1, bias, "mistake")) if pairs else Hyp(())


def search(
    rows: Iterable[tuple[Iterable[tuple[int, Any]], bool]], width: int, bias: bool, ties: str
) -> Search[Hyp]:
    """`separate` in small steps, for augmented rows given as (position, value) entries."""
    points = []
    for entries, y in rows:
        points.append(constraint(entries, y, bias, ties))
        yield costs.EXACT_ROW + costs.EXACT_ENTRY * len(points[-1].entries)
    wide = len({j for p in points for j in p.entries}) > 2 * len(points)
    found = yield from (solve_wide if wide else solve_balanced)(points, width)
    if isinstance(found, dict):
        if proves(found, points):
            raise not_separable(found, [p.y for p in points], bias)
    elif (h := separator(found, points)) is not None:
        return h
    raise RuntimeError("the exact solver's answer failed its check; this is a bug")


def solve_balanced(points: Sequence[Constraint], width: int) -> Search[Proof | list[int]]:
    """A proof, or weights up to a positive factor. Row 0 of the program rules out c = 0."""
    # Features of like size save about half of the pivots.
    sizes: dict[int, int] = {}
    for p in points:
        for j, v in p.entries.items():
            size = v.bit_length() - p.scale.bit_length()
            sizes[j] = max(size, sizes.get(j, size))
    top = max([0, *sizes.values()])
    row_of = {j: i for i, j in enumerate(sorted(sizes), 1)}
    columns, factors = [], []
    for p in points:
        column = {row_of[j]: v << (top - sizes[j]) for j, v in p.entries.items()}
        column[0] = (p.scale << top) * p.strict
        common = gcd(*column.values()) or 1
        columns.append({i: v // common for i, v in column.items()})
        factors.append(Fraction(p.scale, common))
    found = yield from solve(columns, len(sizes) + 1)
    if isinstance(found, dict):
        return {i: c * factors[i] for i, c in found.items()}
    return [-found[row_of[j]] << (top - sizes[j]) if j in sizes else 0 for j in range(width)]


def solve_wide(points: Sequence[Constraint], width: int) -> Search[Proof | list[int]]:
    """With far more features than samples, look for weights among the sums of samples."""
    yield costs.SMALL_PRODUCT * len(points) * sum(len(p.entries) for p in points)
    gram = []
    for p in points:
        products = (sum(v * p.entries.get(j, 0) for j, v in q.entries.items()) for q in points)
        gram.append(p._replace(entries={i: v for i, v in enumerate(products) if v}))
    found = yield from solve_balanced(gram, len(points))
    if isinstance(found, dict):
        return found
    ws = [0] * width
    for times_taken, p in zip(found, points):
        for j, v in p.entries.items():
            ws[j] += times_taken * v
    return ws


def separator(ws: Sequence[int], points: Sequence[Constraint]) -> Hyp | None:
    """The weights, scaled so that the closest strict point scores 1; None if any point fails."""
    scores = [(times(ws, p.entries), p) for p in points]
    if any(score < 0 or (score == 0 and p.strict) for score, p in scores):
        return None
    closest, scale = 1, 0
    for score, p in scores:
        if p.strict and score * scale < closest * p.scale:
            closest, scale = score, p.scale
    return Hyp([Fraction(w * (scale or 1), closest) for w in ws])


def proves(proof: Proof, points: Sequence[Constraint] | Mapping[int, Constraint]) -> bool:
    """Whether Σ cᵢ·zᵢ = 0, with every c positive and some strict point among them."""
    shares = {i: c / points[i].scale for i, c in proof.items()}
    common = lcm(*(share.denominator for share in shares.values()))
    total: Counter[int] = Counter()
    for i, share in shares.items():
        factor = share.numerator * (common // share.denominator)
        total.update({j: factor * v for j, v in points[i].entries.items()})
    positive = all(c > 0 for c in proof.values())
    return positive and any(points[i].strict for i in proof) and not any(total.values())


def not_separable(proof: Proof, ys: Sequence[bool], bias: bool) -> NotSeparable:
    """The error, with the proof scaled so that its True samples weigh 1 in all."""
    total = sum(c for i, c in proof.items() if ys[i]) or sum(proof.values())
    proof = {i: proof[i] / total for i in sorted(proof)}
    reason = in_words([i for i in proof if ys[i]], [i for i in proof if not ys[i]], bias)
    return NotSeparable(f"{reason} (the weights are in .proof)", proof)


def in_words(trues: Sequence[int], falses: Sequence[int], bias: bool, noun: str = "sample") -> str:
    def listed(kind: str, indices: Sequence[int]) -> str:
        more = f" and {len(indices) - 6} more" if len(indices) > 6 else ""
        return f"{kind} {noun}{'s' * (len(indices) > 1)} {', '.join(map(str, indices[:6]))}{more}"

    if not trues or not falses:
        alone = listed("True", trues) if trues else listed("False", falses)
        return (
            f"not strictly separable without a bias: the origin, which scores 0, is an average "
            f"of {alone}"
        )
    both = f"{listed('True', trues)} and {listed('False', falses)}"
    if bias:
        return f"not separable: {both} average to the same point"
    return f"not separable without a bias: {both} add up to the same vector"
