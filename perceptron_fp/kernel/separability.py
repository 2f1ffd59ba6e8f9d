"""Whether a kernel can separate the samples: the linear question, in its feature space."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, prod
from sys import maxsize
from typing import Any

from ..separability import NotSeparable, Search, search
from .inputs import identity
from .kernels import RBF, Kernel, Polynomial


def first_twins(xs: Sequence[Any], ys: Sequence[bool]) -> list[int]:
    """For each sample, the first one with an equal input. Their labels must agree."""
    seen: dict[Hashable, int] = {}
    twins = [seen.setdefault(identity(x), i) for i, x in enumerate(xs)]
    for i, twin in enumerate(twins):
        if ys[i] != ys[twin]:
            raise NotSeparable(
                f"not separable by any kernel: samples {twin} and {i} are the same input "
                "under both labels",
                {twin: Fraction(1), i: Fraction(1)},
            )
    return twins


def verdict(
    kernel: Kernel,
    xs: Sequence[Any],
    ys: Sequence[bool],
    values: Callable[[int], Iterable[Any]],
    bias: bool,
    ties: str,
) -> Search[None]:
    """Ends if the samples are separable. `values(i)` is k(z, xs[i]) for every sample z."""
    if isinstance(kernel, RBF):  # it separates any distinct inputs
        return
    rows = []
    for i, x in enumerate(xs):
        if isinstance(kernel, Polynomial):
            row = yield from exact_features(kernel, x, xs)
        else:
            yield 3000 * len(xs)
            row = list(values(i))
        rows.append((int(bias), *row))
    try:
        yield from search(zip(map(enumerate, rows), ys), len(rows[0]), bias, ties)
    except NotSeparable as error:
        raise NotSeparable(f"in this kernel's feature space, {error}", error.proof) from None
    # Rounding alone can make kernel values separable, so then the question stays open.
    while any(type(v) not in (int, Fraction) for row in rows for v in row):
        yield maxsize


def exact_features(kernel: Polynomial, x: Any, xs: Sequence[Any]) -> Search[list[Any]]:
    """The monomials of x or, where those are more, its kernel values against the samples."""
    x = tuple(map(Fraction, x))
    monomials = comb(len(x) + kernel.degree, kernel.degree)
    yield 3000 * min(monomials * kernel.degree, 2 * len(xs) * len(x))
    if monomials > len(xs):
        return [kernel.between(tuple(map(Fraction, z)), x) for z in xs]
    factors = (1, *x) if kernel.constant else x
    return list(map(prod, combinations_with_replacement(factors, kernel.degree)))
