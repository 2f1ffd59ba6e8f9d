"""A check for black boxes, which give a classifier and no weights."""

import warnings
from collections.abc import Callable
from itertools import chain

from .calling.requests import Samples, classifier_job
from .calling.runner import TIMEOUT
from .candidates import Candidate
from .judging.cases import Case, is_large, neighbours
from .judging.matching import affordable
from .reports import verdict_on
from .sessions import session_with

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
    with session_with(candidate, timeout, isolate, job_for=classifier_job) as session:
        own = Candidate(session.runner, seed=seed)
        cases, long = own.cases, [Case("long", neighbours(x)) for x in (8, 32)]
        large = affordable(own, 1, cases.wide(), cases.tall(), long)
        # Many libraries refuse one class. Those cases go last, so that they hide nothing worse.
        for name, samples, _ in chain(
            cases.first(), cases.more(True, 60), large, cases.one_class()
        ):
            outcome, labels = own.outcome(samples), tuple(y for _, y in samples)
            if outcome.result == labels or (
                outcome.is_endless and (is_large(samples) or name == "long")
            ):
                continue
            wrong = [i for i, answer in enumerate(outcome.result) if answer != labels[i]]
            problem = f"gets sample {wrong[0]} wrong" if wrong else outcome.problem
            reason = f"The samples are separable, but it {problem}."
            finding = own.finding(
                samples, reason, is_witness=True, expected=labels, lines=outcome.lines
            )
            raise verdict_on(finding, TEST)
    for note in own.refusals:
        warnings.warn(f"not checked: {note}", stacklevel=2)
