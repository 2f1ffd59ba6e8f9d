"""The algorithm: the third section of the original."""

from collections.abc import Iterator
from typing import Unpack

from .hypotheses import Classifier, Hyp, adjust, lift
from .rules import Rule
from .runs.linear import prepare
from .runs.method import FitOptions
from .runs.reading import Pairs
from .runs.steps import Update as Update  # stored pickles look for it here
from .runs.tail_calls import tail_recursive
from .samples import Sample


def pla(samples: Pairs, adjust: Rule = adjust, **options: Unpack[FitOptions[Hyp]]) -> Classifier:
    """A classifier that agrees with every sample. The defaults are the original's conventions.

    >>> pla([([18], False), ([19], True)])([20])
    True
    """
    ss, h0, test, adjust = prepare(samples, adjust, options)  # checks, options and the budget

    @tail_recursive
    def go(h: Hyp, rest: Iterator[Sample]) -> Classifier:
        match next(rest, None):
            case None:  # every sample has passed
                return lift(h)
            case s if test(h, s):  # this one passes: on to the rest
                return go(h, rest)
            case s:  # this one fails: adjust, and start over
                return go(adjust(h, s), iter(ss))

    return go(h0, iter(ss))
