"""More ways to run the original's parts: for the weights, for each update, and in passes."""

from collections.abc import Iterator
from typing import Unpack

from .budget import within_budget
from .hypotheses import Hyp, adjust
from .rules import Rule
from .runs.linear import begin
from .runs.method import Conventions, FitOptions, LearnOptions, Method
from .runs.reading import Pairs
from .runs.steps import Update, steps, updates
from .searches import finish


def fit(samples: Pairs, adjust: Rule = adjust, **options: Unpack[FitOptions[Hyp]]) -> Hyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged.

    >>> fit([([0, 0], False), ([0, 1], False), ([1, 0], False), ([1, 1], True)])
    Hyp(ws=(-2, 2, 1))
    """
    return within_budget(begin(samples, Method.of("fit", adjust, options, FitOptions)))


def trace(
    samples: Pairs, adjust: Rule = adjust, **options: Unpack[Conventions[Hyp]]
) -> Iterator[Update[Hyp]]:
    """Each update, lazily. Like the original, this never ends on inseparable data.

    >>> list(trace([([2], True), ([-1], False)]))
    [Update(index=0, hyp=Hyp(ws=(1, 2)))]
    """
    return updates(begin(samples, Method.of("trace", adjust, options, Conventions)))


def learn(samples: Pairs, adjust: Rule = adjust, **options: Unpack[LearnOptions[Hyp]]) -> Hyp:
    """The hypothesis after a number of `passes` over the samples, which is one by default.

    A PA rule updates on any hinge loss, and other rules on a failed test. `order="random"`
    shuffles each pass. One pass in the given order takes constant memory.

    >>> from perceptron_fp import pa
    >>> first = learn([([1], True)], pa)
    >>> learn([([-1], False)], pa, start=first)
    Hyp(ws=(0.0, 1.0))
    """
    return finish(steps(begin(samples, Method.in_passes("learn", adjust, options))))
