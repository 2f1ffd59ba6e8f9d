"""Two ways to get a useful hypothesis out of inseparable data."""

from fractions import Fraction
from itertools import chain, islice
from operator import add
from typing import Unpack

from ..algorithm import begin
from ..arithmetic import Vector
from ..arithmetic.values import whole
from ..arithmetic.vectors import finite
from ..hypotheses import Hyp, adjust
from ..online import check_passes, in_passes
from ..rules import Rule
from ..runs.method import Conventions, Method
from ..runs.reading import Pairs, read_samples


def pocket(
    samples: Pairs, adjust: Rule = adjust, *, updates: int, **options: Unpack[Conventions]
) -> Hyp:
    """The hypothesis that fails the fewest tests, among the start and the first `updates`.

    The earliest wins a draw. The options are those of `trace`.

    >>> pocket([([1], True), ([2], False), ([3], True), ([4], True)], updates=20)
    Hyp(ws=(1, 1))
    """
    method = Method.of("pocket", adjust, options)
    run, test = begin(samples, method), method.test
    later = (step.after for step in islice(run.steps(), whole(updates, "updates")))
    return min(
        chain([run.start], later), key=lambda h: sum(not test(h, s) for s in run.walk.samples)
    )


def averaged(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    passes: int = 1,
    start: Hyp | None = None,
    order: str = "cyclic",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
) -> Hyp:
    """The mean of the hypotheses after each sample of `passes` passes of `learn`.

    Ints give Fractions. `order="random"` shuffles each pass; the other orders keep the given one.

    >>> averaged([([1], True), ([2], False)])
    Hyp(ws=(Fraction(1, 2), Fraction(0, 1)))
    """
    method = Method(adjust, order, ties, bias, seed, start, check_passes(passes))
    ss = read_samples(samples, method.bias)
    h, count = method.first_hypothesis(ss), len(ss) * int(passes)
    if not ss:
        return h
    run = in_passes(h, ss, method, method.test, method.adjust, every_visit=True)
    total: Vector = ()
    for _ in range(count):
        if step := next(run, None):  # after a pass that changes nothing, the last one stays
            h = step.after
        total = finite(map(add, total, h.ws), "the sum of the weights") if total else h.ws
    return Hyp([Fraction(w, count) if type(w) is int else w / count for w in total])
