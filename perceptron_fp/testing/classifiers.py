"""A check for black boxes, which give a classifier and no weights."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

from ..separability import NotSeparable, separate
from .calling.callers import caller_for
from .calling.requests import Samples, classifier_job
from .inquiries import Evidence, Inquiry
from .judging.cases import neighbours
from .judging.matching import affordable
from .judging.replays import Unfair
from .judging.shrinking import failure_of
from .judging.subjects import Failure, Subject, is_large
from .reports import mismatch
from .trials import TIMEOUT, Trial
from .wording import case

LONG = [neighbours(8), neighbours(32)]
TEST = "classify = candidate(samples)\nassert all(classify(xs) == y for xs, y in samples)"


@dataclass
class Fitting(Inquiry[None]):
    def run(self) -> None:
        cases = self.subject.cases
        large = affordable(self.subject, 1, cases.wide(), cases.tall())
        # Many libraries refuse one class. Those cases go last, so that they hide nothing worse.
        for samples in chain(cases.first(), cases.more(True, 60), large, LONG, cases.one_class()):
            if failure := failure_of(self.test, samples):
                raise failure

    def test(self, samples: Samples) -> None:
        try:
            separate(samples)
        except NotSeparable:
            raise Unfair from None
        outcome = self.subject.ask(samples)
        if outcome.is_endless and is_large(samples):
            self.subject.skip(samples, f"it {outcome.problem}")
        elif outcome.is_endless and samples in LONG:
            self.subject.unchecked[f"the long run on {case(samples)}: it {outcome.problem}"] = None
        elif outcome.kind != "result":
            raise Failure(samples, outcome, f"The samples are separable, and it {outcome.problem}.")
        elif wrong := [i for i, (_, y) in enumerate(samples) if outcome.result[i] != y]:
            raise Failure(
                samples, outcome, f"The samples are separable, but it gets sample {wrong[0]} wrong."
            )

    def explain(self, failure: Failure) -> Evidence:
        return Evidence(failure, tuple(y for _, y in failure.samples))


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
    with Trial(caller_for(partial(classifier_job, candidate), isolate), timeout) as trial:
        inquiry = Fitting(Subject(trial, seed=seed))
        try:
            inquiry.run()
        except Failure as failure:
            raise mismatch(inquiry.subject, inquiry.evidence(failure), TEST) from None
    for note in inquiry.subject.unchecked:
        warnings.warn(f"not checked: {note}", stacklevel=2)
