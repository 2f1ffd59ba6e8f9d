"""The algorithm: the third section of the original."""

from collections.abc import Iterator
from typing import Unpack

from .hypotheses import Classifier, Hyp, adjust, lift
from .rules import Rule
from .runs.linear import first_hypothesis, under_options
from .runs.method import FitOptions, Method
from .runs.reading import Pairs, read_samples
from .runs.tail_calls import tail_recursive
from .samples import Sample


def pla(samples: Pairs, adjust: Rule = adjust, **options: Unpack[FitOptions[Hyp]]) -> Classifier:
    """A classifier that agrees with every sample. The defaults are the original's conventions.

    >>> pla([([18], False), ([19], True)])([20])
    True
    """
    method = Method.of("pla", adjust, options, FitOptions)
    ss = read_samples(samples, method.bias)  # each pair as Sample(aug(xs), y)
    h0 = first_hypothesis(method, ss)  # all zeros, unless a start was given
    # With no options these are the original's `test` and `adjust`, and the given order.
    # This `adjust` also counts the updates, and raises if the run cannot end.
    test, adjust, in_order = under_options(method, ss, h0)

    @tail_recursive
    def go(h: Hyp, rest: Iterator[Sample]) -> Classifier:
        match next(rest, None):
            case None:  # every sample has passed
                return lift(h)
            case s if test(h, s):  # this one passes: on to the rest
                return go(h, rest)
            case s:  # this one fails: adjust, and test them all again
                return go(adjust(h, s), in_order(ss))

    return go(h0, in_order(ss))
