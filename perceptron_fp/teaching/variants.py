"""Two ways to get a useful hypothesis out of inseparable data."""

from fractions import Fraction
from itertools import chain, islice
from operator import add
from typing import Any

from ..algorithm import trace
from ..arithmetic import Vector, finite
from ..hypotheses import Hyp, Rule, adjust
from ..inputs import Pairs, as_pair, load, zeros
from ..online import check_start, scan
from ..options import check_bias, testing, visiting
from ..values import whole


def pocket(samples: Pairs, adjust: Rule = adjust, *, updates: int, **options: Any) -> Hyp:
    """The hypothesis that fails the fewest tests, among the start and the first `updates`.

    The earliest wins a draw. The options are those of `trace`.

    >>> pocket([([1], True), ([2], False), ([3], True), ([4], True)], updates=20)
    Hyp(ws=(1, 1))
    """
    ss = load(samples, options.get("bias", True))
    run = trace(map(as_pair, ss), adjust, **options)
    test = testing(options.get("ties", "false"))
    candidates = chain([zeros(ss)], (h for _, h in islice(run, whole(updates, "updates"))))
    return min(candidates, key=lambda h: sum(not test(h, s) for s in ss))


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
    ss, h0 = load(samples, check_bias(bias)), check_start(start, bias)
    visit = visiting(order, len(ss), seed)
    indices = (i for _ in range(whole(passes, "passes", least=1)) for i in visit(-1))
    total: Vector = ()
    count = 0
    for _, _, h in scan((as_pair(ss[i]) for i in indices), adjust, h0, ties, bias):
        total = finite(map(add, total, h.ws), "the sum of the weights") if total else h.ws
        count += 1
    if not count:
        return h0
    return Hyp([Fraction(w, count) if type(w) is int else w / count for w in total])
