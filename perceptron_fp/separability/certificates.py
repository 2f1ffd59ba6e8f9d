"""What a separator and a proof are, and their exact checks.

Write zᵢ = yᵢ·aug(xᵢ). Either some w has w·zᵢ ≥ 1 for all i, or some c ≥ 0, not all 0, has
Σ cᵢ·zᵢ = 0 (Gordan's theorem).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import Any, NamedTuple

from ..arithmetic.ties import Ties, agrees

Proof = dict[Any, Fraction]  # by sample or, among many classes, by (sample, other class)
Entries = Iterable[tuple[int, Any]]  # a row's numbers by position, of any exact or float type
Ints = dict[int, int]  # the entries that are not 0, by position

MOST_LISTED = 6
WHERE = " (the weights are in .proof)"


class NotSeparable(ValueError):
    """No hypothesis passes every test.

    `proof` maps sample indices to positive Fractions c with Σ cᵢ·yᵢ·aug(xᵢ) = 0.
    """

    def __init__(self, message: str, proof: Proof) -> None:
        super().__init__(message)
        self.proof = proof

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.proof), self.__dict__


class Constraint(NamedTuple):
    """A sample in ints: y·aug(x) is entries/scale. A `strict` one may not score 0."""

    entries: Ints
    scale: int
    y: bool
    strict: bool


def is_strict(y: bool, bias: bool, ties: Ties) -> bool:
    """A bias can always move a boundary off the samples that the tie rule lets lie on it."""
    return bias or not agrees(0, y, ties)


def constraint(entries: Entries, y: bool, bias: bool, ties: Ties) -> Constraint:
    ratios = {j: x.as_integer_ratio() for j, x in entries if x}
    scale = lcm(*(d for _, d in ratios.values()))
    sign = 1 if y else -1
    return Constraint(
        {j: sign * n * (scale // d) for j, (n, d) in ratios.items()},
        scale,
        y,
        is_strict(y, bias, ties),
    )


def times(dense: Sequence[int] | Mapping[int, int], entries: Ints) -> int:
    return sum(map(mul, map(dense.__getitem__, entries), entries.values()))


def least_margin(ws: Mapping[int, Fraction], constraints: Iterable[Constraint]) -> Fraction:
    """The least y·score of a strict sample, or 0 if any sample fails."""
    common = lcm(*(w.denominator for w in ws.values()))
    whole = defaultdict(int, {j: w.numerator * (common // w.denominator) for j, w in ws.items()})
    least, scale = 1, 0  # the fraction least/scale, which starts as infinity
    for c in constraints:
        if (score := times(whole, c.entries)) < 0 or (score == 0 and c.strict):
            return Fraction(0)
        if c.strict and score * scale < least * c.scale:
            least, scale = score, c.scale
    return Fraction(least, scale * common) if scale else Fraction(1)


def proves(proof: Proof, constraints: Sequence[Constraint] | Mapping[int, Constraint]) -> bool:
    """Whether Σ cᵢ·zᵢ = 0, with every c positive and some strict sample among them."""
    shares = {i: c / constraints[i].scale for i, c in proof.items()}
    common = lcm(*(share.denominator for share in shares.values()))
    total: Counter[int] = Counter()
    for i, share in shares.items():
        factor = share.numerator * (common // share.denominator)
        total.update({j: factor * v for j, v in constraints[i].entries.items()})
    positive = all(c > 0 for c in proof.values())
    return positive and any(constraints[i].strict for i in proof) and not any(total.values())


def not_separable(proof: Proof, ys: Sequence[bool], bias: bool) -> NotSeparable:
    """The error, with the proof scaled so that its True samples weigh 1 in all."""
    total = sum(c for i, c in proof.items() if ys[i]) or sum(proof.values())
    proof = {i: proof[i] / total for i in sorted(proof)}
    reason = in_words([i for i in proof if ys[i]], [i for i in proof if not ys[i]], bias)
    return NotSeparable(reason + WHERE, proof)


def listed(noun: str, indices: Sequence[int]) -> str:
    if len(indices) == 1:
        return f"{noun} {indices[0]}"
    more = f" and {len(indices) - MOST_LISTED} more" if indices[MOST_LISTED:] else ""
    return f"{noun}s {', '.join(map(str, indices[:MOST_LISTED]))}{more}"


def in_words(trues: Sequence[int], falses: Sequence[int], bias: bool, noun: str = "sample") -> str:
    if not trues or not falses:
        alone = listed(f"True {noun}", trues) if trues else listed(f"False {noun}", falses)
        return (
            f"not strictly separable without a bias: the origin, which scores 0, is an average "
            f"of {alone}"
        )
    both = listed(f"True {noun}", trues) + " and " + listed(f"False {noun}", falses)
    if bias:
        return f"not separable: {both} average to the same point"
    return f"not separable without a bias: {both} add up to the same vector"
