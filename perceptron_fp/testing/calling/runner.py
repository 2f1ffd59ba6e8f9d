"""The calls to one candidate: how long each may take, and what came of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ...arithmetic.values import positive
from .callers import Caller
from .requests import Outcome, Request

T = TypeVar("T")

SEARCH = 100_000  # visits to samples in the replays of one search: about two seconds
TIMEOUT, LONGEST_TIMEOUT = 5.0, 86_400  # seconds of work
FIRST_CALL = 4  # times the timeout, for a call that may have to import or compile
BRIEFLY = 0.3  # seconds, where a hang is likely


class Runner:
    """`progress` is told of each call. `seconds` is their work."""

    def __init__(self, caller: Caller, timeout: float, progress: Callable[[str], object]) -> None:
        if positive(timeout, "timeout") > LONGEST_TIMEOUT:
            raise ValueError(f"timeout must be at most a day, {LONGEST_TIMEOUT} seconds")
        self.caller, self.timeout, self.progress = caller, float(timeout), progress
        self.calls, self.seconds, self.slowest = 0, 0.0, 0.0
        self.visits = 0  # the oracle's own work, in replays
        self.has_begun = False  # whether it has been seen to get past its imports

    @property
    def is_tired(self) -> bool:
        """Whether it has worked so long that cases which are not needed should be left out."""
        return self.seconds > max(self.timeout, TIMEOUT) - BRIEFLY

    def within_bounds(self, attempts: Iterable[T]) -> Iterator[T]:
        """So that a search ends soon, and at the same attempt on every machine."""
        most = self.visits + SEARCH
        for attempt in attempts:
            yield attempt
            if self.visits > most:
                return

    def call(self, request: Request, wait: float | None = None) -> Outcome:
        """`wait` is a shorter allowance than the timeout."""
        self.calls += 1
        self.progress(f"call {self.calls}")
        allowance = self.timeout * (1 if self.has_begun else FIRST_CALL)
        if wait:
            allowance = min(allowance, max(wait, 4 * self.slowest))
        if "trace" in request.wants:  # our own work is no part of its allowance
            allowance += 1
        outcome, seconds = self.caller.call(request, allowance)
        if "trace" in request.wants:
            self.has_begun |= bool(outcome.extra and outcome.extra.is_cut)
        elif outcome.is_endless:
            self.seconds += seconds if self.has_begun and not wait else 0
        elif request.samples:
            if self.has_begun:
                self.seconds, self.slowest = self.seconds + seconds, max(self.slowest, seconds)
            self.has_begun = True
        return outcome
