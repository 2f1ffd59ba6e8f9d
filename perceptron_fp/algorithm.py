"""The algorithm: the third section of the original."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from toolz import iterate

from .budget import MAX_UPDATES, Budget, linear_advice, scoring_cost
from .hypotheses import Classifier, Hyp, Rule, adjust, lift
from .inputs import Pairs, load, zeros
from .options import Order, check_bias, guarded, testing, visiting
from .separability import search

H = TypeVar("H")
S = TypeVar("S")


def loop(
    h0: H,
    ss: Sequence[S],
    test: Callable[[H, S], bool],
    adjust: Callable[[H, S], H],
    order: Order,
) -> Iterator[tuple[int, H, int]]:
    """Each update as (sample index, new hypothesis, calls of `go` so far).

    Python has no tail calls, so `go` returns its next arguments and `iterate` makes the call.
    They are the hypothesis, the indices left to test, and the index that just failed, if any.
    """

    def go(arguments: Any) -> tuple[H, Iterator[int], int | None] | None:
        h, rest, _ = arguments
        match next(rest, None):
            case None:  # no samples left
                return None
            case i if test(h, ss[i]):  # the test passes: on to the rest
                return h, rest, None
            case i:  # the test fails: adjust, and start over
                return adjust(h, ss[i]), order(i), i

    calls: Iterator[Any] = takewhile(bool, iterate(go, (h0, order(-1), None)))
    return ((i, h, count) for count, (h, _, i) in enumerate(calls) if i is not None)


class Update(NamedTuple):
    """The position of a sample that caused an update, and the hypothesis after it."""

    index: int  # type: ignore[assignment]  # hides tuple.index
    hyp: Hyp


def trace(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
) -> Iterator[Update]:
    """Each update, lazily. Like the original, this never ends on inseparable data.

    >>> list(trace([([2], True), ([-1], False)]))
    [Update(index=0, hyp=Hyp(ws=(1, 2)))]
    """
    ss = load(samples, check_bias(bias))
    run = loop(zeros(ss), ss, testing(ties), guarded(adjust, bias), visiting(order, len(ss), seed))
    return (Update(i, h) for i, h, _ in run)


def bounded_trace(
    samples: Pairs,
    adjust: Rule,
    order: str,
    ties: str,
    bias: bool,
    seed: int | None,
    max_updates: int | None,
) -> tuple[Hyp, Iterator[tuple[int, Hyp]]]:
    """The first hypothesis, and updates that end in a fit, NotSeparable or NotConverged."""
    ss = load(samples, check_bias(bias))
    h0 = zeros(ss)
    run = loop(h0, ss, testing(ties), guarded(adjust, bias), visiting(order, len(ss), seed))
    verdict = search(((enumerate(s.a.xs), s.y) for s in ss), len(h0.ws), bias, ties)
    budget = Budget(verdict, max_updates, len(ss) * scoring_cost(h0.ws))
    return h0, budget.watch(run, h0, linear_advice(bias, ties))


def final(h0: H, updates: Iterator[tuple[int, H]]) -> H:
    """The hypothesis that a run ends with."""
    return reduce(lambda _, update: update[1], updates, h0)


def fit(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    max_updates: int | None = MAX_UPDATES,
) -> Hyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged.

    >>> fit([([0, 0], False), ([0, 1], False), ([1, 0], False), ([1, 1], True)])
    Hyp(ws=(-2, 2, 1))
    """
    return final(*bounded_trace(samples, adjust, order, ties, bias, seed, max_updates))


def pla(samples: Pairs, adjust: Rule = adjust, **options: Any) -> Classifier:
    """A classifier that agrees with every sample. The options are those of `fit`.

    >>> pla([([18], False), ([19], True)])([20])
    True
    """
    return lift(fit(samples, adjust, **options))
