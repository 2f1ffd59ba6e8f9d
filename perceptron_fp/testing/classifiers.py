"""A check for black boxes, which give a classifier and no weights."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from reprlib import repr as brief

from ..arithmetic.values import label
from .calling.requests import Samples, copy_of
from .calling.runner import TIMEOUT
from .judging.cases import LONG, Case, is_large, neighbours
from .judging.matching import affordable
from .reports import verdict_on
from .sessions import Session

TEST = "classify = candidate(samples)\nassert all(classify(xs) == y for xs, y in samples)"


def check_classifier(
    candidate: Callable[[Samples], Callable[[list[float]], object]],
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
    isolate: bool = True,
) -> None:
    """Raise Mismatch unless the candidate's classifier fits all the separable data it is given.

    >>> from perceptron_fp import pla
    >>> check_classifier(pla)
    """

    def answers(samples: Samples) -> list[bool]:
        queries = copy_of(samples)
        if not callable(classify := candidate(samples)):
            raise TypeError(f"it returned {brief(classify)}, not a classifier")
        given = [classify(xs) for xs, _ in queries]
        try:
            return list(map(label, given))
        except ValueError as error:
            raise ValueError(f"it gave an answer that is no label: {error}") from None

    with Session(answers, timeout, isolate).candidates(2, {}) as (own,):
        cases, long = own.cases._replace(seed=seed), [Case(LONG, neighbours(x)) for x in (8, 32)]
        large = affordable(own, 1, cases.wide(), cases.tall(), long)
        # Many libraries refuse one class. Those cases go last, so that they hide nothing worse.
        every = chain(cases.first(), cases.more(True, 60), large, cases.one_class())
        for name, samples, _ in every:
            outcome, labels = own.outcome(samples), tuple(y for _, y in samples)
            may_be_slow = outcome.is_endless and (is_large(samples) or name == LONG)
            if outcome.result != labels and not may_be_slow:
                wrong = [i for i, answer in enumerate(outcome.result) if answer != labels[i]]
                problem = f"gets sample {wrong[0]} wrong" if wrong else outcome.problem
                reason = f"The samples are separable, but it {problem}."
                finding = own.finding(samples, reason, expected=labels, lines=outcome.lines)
                raise verdict_on(replace(finding, is_witness=True), TEST)
    for note in own.refusals:
        warnings.warn(f"not checked: {note}", stacklevel=2)
