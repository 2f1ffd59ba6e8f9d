"""Trying a candidate on cases, and shrinking the first one that it fails."""

from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any, NamedTuple

from .. import costs
from .callers import Caller, Outcome
from .cases import LARGE
from .shrinking import smaller
from .truth import ExactRun, Learner, Samples, Unfair, exact_run

STEPS_PER_TIMEOUT = 5_000  # a case gets the timeout once more for this many rows and updates
FEWEST_CASES = 20
MOST_VISITS, MOST_ENTRIES = 70_000, 2_200_000  # in all the passes over one case
SHRINK_ATTEMPTS, SHRINK_HANGS, SHRINK_WORK = 400, 6, 2 * LARGE


class Mismatch(AssertionError):
    """The candidate is wrong on `samples`.

    `expected` is the reference's result. `actual` is the candidate's, or what it did instead.
    """

    def __init__(
        self, message: str, samples: Samples, expected: Any, actual: Any, diagnosis: str
    ) -> None:
        super().__init__(message)
        self.samples, self.expected, self.actual = samples, expected, actual
        self.diagnosis = diagnosis

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.samples, self.expected, self.actual, self.diagnosis)


class Failure(NamedTuple):
    samples: Samples
    run: ExactRun
    outcome: Outcome


def fair_run(learner: Learner, samples: Samples, work_limit: int = LARGE) -> ExactRun | None:
    """The exact run, if it ends in time and no rounding could change its course."""
    visits = len(samples) * (learner.passes or 1)  # a candidate need not stop at a clean pass
    entries = visits * len(samples[0][0])
    if len(samples) > 2 and (visits > MOST_VISITS or entries > MOST_ENTRIES):
        return None
    try:
        run = exact_run(learner, samples, work_limit)
    except Unfair:
        return None
    return run if run.ended else None


def same_weights(samples: Samples, run: ExactRun, result: tuple[Any, ...]) -> bool:
    return run.ends_at(result)


class Trial:
    """One candidate under test. `progress` is told what is going on before each call."""

    def __init__(
        self,
        caller: Caller,
        timeout: float,
        is_right: Callable[[Samples, ExactRun, tuple[Any, ...]], bool] = same_weights,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.caller, self.timeout, self.is_right = caller, timeout, is_right
        self.progress = progress
        self.stage, self.calls, self.slowest = "checking", 0, 0.0

    def call(self, samples: Samples, seconds: float) -> Outcome:
        self.calls += 1
        self.progress(f"{self.stage}: call {self.calls}")
        start = perf_counter()
        outcome = self.caller.call(samples, seconds)
        if outcome.kind != "hung":
            self.slowest = max(self.slowest, perf_counter() - start)
        return outcome

    def brief_wait(self, least: float = 0.4) -> float:
        """How long to wait where a hang is likely, judging by the candidate's pace so far."""
        return min(self.timeout, max(least, 3 * self.slowest))

    def failure(
        self, samples: Samples, run: ExactRun, seconds: float | None = None
    ) -> Failure | None:
        steps = len(samples) * (run.learner.passes or 1) + len(run.path)
        outcome = self.call(samples, (seconds or self.timeout) * (1 + steps // STEPS_PER_TIMEOUT))
        if outcome.kind == "result" and self.is_right(samples, run, outcome.result):
            return None
        return Failure(samples, run, outcome)

    def first_failure(
        self, learner: Learner, cases: Iterable[tuple[Samples, int]]
    ) -> Failure | None:
        tried = 0
        for samples, work_limit in cases:
            if run := fair_run(learner, samples, work_limit):
                tried += 1
                if failure := self.failure(samples, run):
                    return failure
        if tried < FEWEST_CASES:
            raise ValueError(
                f"only {tried} cases are fit for a check: on the others this adjust does not "
                "converge, or the tolerance is too wide to tell its branches apart"
            )
        return None

    def shrink(self, first: Failure) -> Failure:
        """A small case that fails in the same way. A wrong result may replace a hang."""
        self.stage = "shrinking"
        learner = first.run.learner
        best, variants, seen = first, smaller(first.samples), set()
        attempts = hangs = work = 0
        work_limit = 4 * first.run.work + costs.MILLISECOND
        while attempts < SHRINK_ATTEMPTS and hangs < SHRINK_HANGS and work < SHRINK_WORK:
            if (samples := next(variants, None)) is None:
                break
            if (key := hash(repr(samples))) in seen:
                continue
            seen.add(key)
            run = fair_run(learner, samples, work_limit)
            work += run.work if run else work_limit
            if run:
                attempts += 1
                failure = self.failure(samples, run, self.brief_wait())
                hangs += failure is not None and failure.outcome.kind == "hung"
                kinds = best.outcome.kind, failure and failure.outcome.kind
                if failure and (kinds[0] == kinds[1] or kinds == ("hung", "result")):
                    best, variants = failure, smaller(samples)
        if best.outcome.kind == "hung" and best is not first:  # it was only waited for briefly
            return self.failure(best.samples, best.run) or first
        return best
