"""The calls to one candidate. This is the one value that changes while it is judged."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from ..following.recording import is_cut
from .requests import Outcome, Request

T = TypeVar("T")
Caller = Callable[[Request, float], tuple[Outcome, float]]  # given seconds, and those that it took

SEARCH = 100_000  # visits to samples in the replays of one search: about two seconds
TIMEOUT = 5.0  # seconds of work
FIRST_CALL = 4  # times the timeout, for a call that may have to import or compile
BRIEFLY = 0.3  # seconds, where a hang is likely


@dataclass
class Runner:
    """`progress` is told of each call. `seconds` is their work, and `visits` is our own."""

    caller: Caller
    timeout: float
    progress: Callable[[str], object]
    kind: str  # "program", "process" or "thread"
    answers: dict[str, tuple[Request, Outcome]] = field(default_factory=dict)
    seconds: float = 0
    slowest: float = 0
    visits: int = 0
    has_begun: bool = False  # whether it has been seen to get past its imports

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

    def once(self, request: Request, ask: Callable[[Request], Outcome] | None = None) -> Outcome:
        """The same request is not made again."""
        if (key := repr(request)) not in self.answers:
            self.answers[key] = request, (ask or self.call)(request)
        return self.answers[key][1]

    def call(self, request: Request, wait: float | None = None) -> Outcome:
        """`wait` is a shorter allowance than the timeout."""
        self.progress(f"case {len(self.answers) + 1}")
        allowance = self.timeout * (1 if self.has_begun else FIRST_CALL)
        if wait:
            allowance = min(allowance, max(wait, 4 * self.slowest))
        if request.wants == "trace":  # our own work is no part of its allowance
            outcome, _ = self.caller(request, allowance + 1)
            self.has_begun |= is_cut(outcome.extra or [])
            return outcome
        outcome, seconds = self.caller(request, allowance)
        if self.has_begun and not (wait and outcome.is_endless):
            self.seconds += seconds
        if self.has_begun and not outcome.is_endless:
            self.slowest = max(self.slowest, seconds)
        self.has_begun |= bool(request.samples) and not outcome.is_endless
        return outcome
