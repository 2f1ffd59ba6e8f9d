"""What makes a run end: a cap on its updates, and a search for a proof beside it.

Work is counted in estimated nanoseconds and never read from a clock, so that the same call
always has the same outcome.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from .arithmetic import Vector
from .separability import Search
from .values import whole

H = TypeVar("H")

MAX_UPDATES = 1_000_000
SHARE = 4  # the search gets one part of work for this many of the loop's
GRACE = 20_000_000  # a run shorter than this, plus GRACE_PASSES over the data, pays nothing
GRACE_PASSES = 20
AT_THE_CAP = 100_000_000  # what the search may use before a small cap is reported


class NotConverged(RuntimeError):
    """The run needs more than `max_updates`. `hyp` is the last hypothesis.

    `separable` is True if some hypothesis is known to pass every test, and None if that is open.
    """

    def __init__(self, message: str, hyp: Any, separable: bool | None = None) -> None:
        super().__init__(message)
        self.hyp = hyp
        self.separable = separable

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.hyp, self.separable), self.__dict__


def check_cap(max_updates: int | None) -> int | None:
    return None if max_updates is None else whole(max_updates, "max_updates")


def scoring_cost(ws: Vector) -> int:
    """The work of one test. Exact PA weights grow, and so bring the verdict forward."""
    if ws and type(ws[0]) is Fraction:
        bits: int = max(w.denominator for w in ws).bit_length()
        return 600 + len(ws) * (2500 + bits + bits**2 // 1000)
    return 600 + len(ws) * 45


class Budget:
    """Rations a search for a proof against a loop's work. NotSeparable comes out of it."""

    def __init__(self, search: Search[object], max_updates: int | None, pass_cost: int) -> None:
        self.search = search
        self.max_updates = check_cap(max_updates)
        self.grace = GRACE + GRACE_PASSES * pass_cost
        self.loop_work = self.search_work = 0
        self.separable: bool | None = None

    def spend(self, work: int) -> None:
        self.loop_work += work
        if self.loop_work - self.grace > SHARE * self.search_work and not self.separable:
            self.search_until((self.loop_work - self.grace) // SHARE)

    def search_until(self, work: int) -> None:
        with suppress(StopIteration):
            while self.search_work <= work:
                self.search_work += next(self.search)
            return
        self.separable = True

    def exhausted(self, h: object, advice: str) -> NotConverged:
        """The error for a run that has reached its cap, unless a last look finds a proof."""
        self.search_until(AT_THE_CAP)
        known = (
            "The data is separable"
            if self.separable
            else "It is not known whether the data is separable"
        )
        return NotConverged(
            f"no fit after {self.max_updates:,} updates. {known}. {advice}, or pass "
            "max_updates=None to go on as the original does",
            h,
            self.separable,
        )

    def watch(
        self, updates: Iterable[tuple[int, H, int]], h: Any, advice: str
    ) -> Iterator[tuple[int, H]]:
        """Pass on updates from `h`, each given with the count of steps so far, until one is due."""
        charged = 0
        for made, (index, new, steps) in enumerate(updates):
            self.spend((steps - charged + 2) * scoring_cost(h.ws))  # an update is about 2 tests
            if made == self.max_updates:
                raise self.exhausted(h, advice)
            h, charged = new, steps
            yield index, new


def linear_advice(bias: bool, ties: str) -> str:
    """What to do when a run reaches its cap."""
    advice = "Rescale the features, use separate(samples)"
    if bias or ties == "mistake":
        return advice
    return f"Without a bias, a fit may need False samples exactly on the boundary. {advice}"
