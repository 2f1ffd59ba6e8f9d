"""A candidate under test, and the two verdicts that are not a pass."""

from collections.abc import Callable
from typing import Self

from ..arithmetic.values import positive
from .calling.callers import Caller
from .calling.requests import Outcome, Request, Samples, copy_of

TIMEOUT, LONGEST_TIMEOUT = 5.0, 86_400  # seconds of work
FIRST_CALL = 4  # times the timeout, for a call that may have to import or compile
SLOW = 0.2  # seconds for a call, beyond which calls are spared
PATIENCE = 10  # times the slowest call so far


class Mismatch(AssertionError):
    """The candidate is wrong on `samples`.

    `actual` is its result, or what it did instead. `expected` is the reference's result, or None
    from `audit`, where many results would do. `lines` are the numbers of the lines to look at,
    and `call` is how adapted code was called.
    """

    lines: tuple[int, ...] = ()
    call: str | None = None

    def __init__(
        self, message: str, samples: Samples, expected: object, actual: object, diagnosis: str
    ) -> None:
        super().__init__(message)
        self.samples, self.expected, self.actual = copy_of(samples), expected, actual
        self.diagnosis = diagnosis

    def __reduce__(self) -> tuple[object, ...]:
        arguments = str(self), self.samples, self.expected, self.actual, self.diagnosis
        return type(self), arguments, self.__dict__


class Inconclusive(Exception):
    """The candidate could not be judged. The message says why, and what to do."""

    lines: tuple[int, ...] = ()


class Trial:
    """Makes the calls, and gives each its allowance. `progress` is told of each."""

    def __init__(
        self, caller: Caller, timeout: float, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        if positive(timeout, "timeout") > LONGEST_TIMEOUT:
            raise ValueError(f"timeout must be at most a day, {LONGEST_TIMEOUT} seconds")
        self.caller, self.timeout, self.progress = caller, float(timeout), progress
        self.calls, self.slowest, self.first_call, self.is_warm = 0, 0.0, 0.0, False
        self.warm_up: Request | None = None  # the first samples that it got through
        self.has_begun = False  # whether it has been seen to get past its imports

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()

    @property
    def is_slow(self) -> bool:
        return self.slowest > min(SLOW, self.timeout / PATIENCE / 2)

    def restart(self) -> None:
        self.caller.reset()
        self.is_warm = False

    def call(self, request: Request, wait: float | None = None) -> Outcome:
        """`wait` is a shorter allowance than the timeout. A slow candidate gets more of either."""
        self.calls += 1
        self.progress(f"call {self.calls}")
        if not self.is_warm and self.warm_up and self.first_call and self.caller.can_restart:
            self.caller.call(self.warm_up, FIRST_CALL * self.timeout)
        full = self.timeout * (1 if self.has_begun else FIRST_CALL)
        if "trace" in request.wants:  # our own work is no part of its allowance
            full = max(full, TIMEOUT)
        allowance = max(min(wait or full, full), PATIENCE * self.slowest)
        outcome, seconds = self.caller.call(request, allowance)
        self.is_warm = not outcome.is_endless
        if "trace" in request.wants:
            self.has_begun |= bool(outcome.extra and outcome.extra.is_at_work)
        elif self.is_warm and request.samples:
            self.has_begun = True
            if self.warm_up:
                self.slowest = max(self.slowest, min(seconds, self.timeout / PATIENCE))
            else:
                self.warm_up, self.first_call = request, seconds
        return outcome
