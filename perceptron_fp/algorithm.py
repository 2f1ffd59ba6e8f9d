"""The algorithm: the third section of the original, and then two more ways to run it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .budget import MAX_UPDATES, Progress, within_budget
from .hypotheses import Classifier, Hyp, adjust, lift
from .rules import Rule
from .runs.method import Method
from .runs.orders import Walk
from .runs.reading import Pairs, read_samples
from .runs.steps import H, Run, S
from .runs.tail_calls import Call, tail_recursive
from .samples import Sample


def pla(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    start: Hyp | None = None,
    max_updates: int | None = MAX_UPDATES,
    progress: Progress | None = None,
) -> Classifier:
    """A classifier that agrees with every sample. The defaults are the original's conventions.

    >>> pla([([18], False), ([19], True)])([20])
    True
    """
    run = begin(samples, Method(adjust, order, ties, bias, seed, start))
    return lift(within_budget(run, max_updates, progress), ties=ties)


def begin(samples: Pairs, method: Method) -> Run[Hyp, Sample]:
    """The original's `where`: the training samples and the first hypothesis, handed to `go`."""
    ss = read_samples(samples, method.bias)
    h0 = method.first_hypothesis(ss)
    return recurse(h0, Walk(ss, method), method.test, method.adjust)


def recurse(
    h0: H, ss: Walk[S], test: Callable[[H, S], bool], adjust: Callable[[H, S], H]
) -> Run[H, S]:
    """The original's `go h0 ss`. As in Haskell, nothing happens until a result is asked for."""

    @tail_recursive
    def go(h: H, rest: Iterator[S]) -> H | Call:
        match next(rest, None):
            case None:  # every sample has passed
                return h
            case s if test(h, s):  # this one passes: on to the rest
                return go(h, rest)
            case s:  # this one fails: adjust, and start over
                return go(adjust(h, s), ss.start_over())

    return Run(go(h0, ss.start_over()), ss)


# The original ends here. `fit` gives the weights of the same run, and `trace` its updates.


def fit(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    start: Hyp | None = None,
    max_updates: int | None = MAX_UPDATES,
    progress: Progress | None = None,
) -> Hyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged.

    >>> fit([([0, 0], False), ([0, 1], False), ([1, 0], False), ([1, 1], True)])
    Hyp(ws=(-2, 2, 1))
    """
    run = begin(samples, Method(adjust, order, ties, bias, seed, start))
    return within_budget(run, max_updates, progress)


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
    start: Hyp | None = None,
) -> Iterator[Update]:
    """Each update, lazily. Like the original, this never ends on inseparable data.

    >>> list(trace([([2], True), ([-1], False)]))
    [Update(index=0, hyp=Hyp(ws=(1, 2)))]
    """
    run = begin(samples, Method(adjust, order, ties, bias, seed, start))
    return (Update(step.position, step.after) for step in run.steps())
