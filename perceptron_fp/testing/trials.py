"""Trying a candidate on cases, and reporting one that it fails."""

from collections.abc import Callable, Iterable
from textwrap import indent
from time import perf_counter
from typing import NamedTuple, Self

from .. import costs
from ..arithmetic.values import positive
from .callers import Caller, Outcome
from .shrinking import shrink
from .truth import LARGE, ExactRun, Learner, Samples, fair_run

TIMEOUT, LONGEST_TIMEOUT = 5.0, 86_400  # seconds
BRIEF_WAIT, BRIEF_PATIENCE = 0.4, 3  # seconds; and times the slowest call so far
STEPS_PER_TIMEOUT = 5_000  # a case gets the timeout once more for this many rows and updates
FEWEST_CASES = 20
SHRINK_WORK = 2 * LARGE


class Mismatch(AssertionError):
    """The candidate is wrong on `samples`.

    `actual` is its result, or what it did instead. `expected` is the reference's result, or None
    from `audit`, where many results would do.
    """

    def __init__(
        self, message: str, samples: Samples, expected: object, actual: object, diagnosis: str
    ) -> None:
        super().__init__(message)
        self.samples, self.expected, self.actual = samples, expected, actual
        self.diagnosis = diagnosis

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.samples, self.expected, self.actual, self.diagnosis)


def mismatch(
    samples: Samples, expected: object, outcome: Outcome, diagnosis: str, test: str = ""
) -> Mismatch:
    """The message is a comment and then Python, to paste into a regression test."""
    actual = outcome.result if outcome.kind == "result" else outcome.problem
    did = f"returned {list(outcome.result)}" if outcome.kind == "result" else outcome.problem
    comment = indent(f"The candidate {did}.\n{diagnosis}", "# ")
    message = f"{comment}\nsamples = {samples}\n{test}".rstrip()
    return Mismatch(message, samples, expected, actual, diagnosis)


class Failure(NamedTuple):
    samples: Samples
    run: ExactRun
    outcome: Outcome


class Trial:
    """One candidate under test. `progress` is told what is going on before each call."""

    def __init__(
        self, caller: Caller, timeout: float, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        if positive(timeout, "timeout") > LONGEST_TIMEOUT:
            raise ValueError(f"timeout must be at most a day, {LONGEST_TIMEOUT} seconds")
        self.caller, self.timeout, self.progress = caller, float(timeout), progress
        self.stage, self.calls, self.slowest = "checking", 0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.caller.reset()

    def call(self, samples: Samples, seconds: float) -> Outcome:
        self.calls += 1
        self.progress(f"{self.stage}: call {self.calls}")
        start = perf_counter()
        outcome = self.caller.call(samples, seconds)
        if outcome.kind != "hung":
            self.slowest = max(self.slowest, perf_counter() - start)
        return outcome

    def brief_wait(self, least: float = BRIEF_WAIT) -> float:
        """How long to wait where a hang is likely, judging by the candidate's pace so far."""
        return min(self.timeout, max(least, BRIEF_PATIENCE * self.slowest))

    def is_right(self, samples: Samples, run: ExactRun, result: tuple[float, ...]) -> bool:
        return run.ends_at(result)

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
        self.stage = "shrinking"
        work, work_limit = 0, 4 * first.run.work + costs.MILLISECOND

        def failure(samples: Samples) -> Failure | None:
            nonlocal work
            run = fair_run(first.run.learner, samples, work_limit)
            work += run.work if run else work_limit
            return self.failure(samples, run, self.brief_wait()) if run else None

        best = shrink(first, failure, lambda: work < SHRINK_WORK)
        if best.outcome.kind == "hung" and best is not first:  # it was only waited for briefly
            return self.failure(best.samples, best.run) or first
        return best


class ClassifierTrial(Trial):
    """The results are answers for the samples, and any weights that give them will do."""

    def is_right(self, samples: Samples, run: ExactRun, result: tuple[float, ...]) -> bool:
        return result == tuple(y for _, y in samples)
