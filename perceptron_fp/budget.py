"""What makes a run end: a cap on its updates, and a search for a proof beside it."""

from collections.abc import Sized
from contextlib import suppress
from typing import Any, cast

from . import costs
from .hypotheses import Hyp
from .runs.method import H, Method
from .runs.steps import Run, S, steps
from .searches import Search, finish

SHARE = 4  # the search gets one part of work for this many of the loop's
GRACE = 20 * costs.MILLISECOND  # a run shorter than this, plus GRACE_PASSES, pays nothing
GRACE_PASSES = 20
AT_THE_CAP = 100 * costs.MILLISECOND  # what the search may use before a small cap is reported


class NotConverged(RuntimeError):
    """The run needs more than `max_updates`. `hyp` is the last hypothesis.

    `separable` is True if some hypothesis is known to pass every test, and None if that is open.
    """

    def __init__(self, message: str, hyp: Any, separable: bool | None = None) -> None:
        super().__init__(message)
        self.hyp = hyp
        self.separable = separable

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.hyp, self.separable), self.__dict__


class Budget:
    """Counts a run's updates, and rations a search against its work. Either can end the run."""

    def __init__(self, method: Method, search: Search[object], pass_cost: int) -> None:
        self.method, self.search, self.max_updates = method, search, method.max_updates
        self.progress, self.grace = method.progress, GRACE + GRACE_PASSES * pass_cost
        self.updates = self.visits = self.loop_work = self.search_work = 0
        self.separable: bool | None = None

    def charge(self, h: Any, visits: int) -> None:
        """Account for one update of `h`, which comes after so many visits in all."""
        tests, self.visits = visits - self.visits, visits
        self.spend((tests + costs.TESTS_IN_AN_UPDATE) * costs.scoring(h.ws))
        if self.updates == self.max_updates:
            raise self.exhausted(h)
        self.count(1)

    def count(self, updates: int) -> None:
        self.updates += updates
        if self.progress:
            self.progress(self.updates, self.separable)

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

    def exhausted(self, h: Any) -> NotConverged:
        """The error for a run that has reached its cap, unless a last look finds a proof."""
        self.search_until(AT_THE_CAP)
        known = "The data is" if self.separable else "It is not known whether the data is"
        words = f"no fit after {self.max_updates:,} updates. {known} separable."
        if self.separable and any(type(w) is float for w in h.ws):
            words += " That is true of its floats; exact(samples, decimal=True) reads decimals."
        if not (self.method.bias or self.method.ties_in_a_proof == "mistake"):
            words += " Without a bias, a fit may need samples exactly on the boundary."
        words += " Rescale the features"
        if isinstance(h, Hyp):
            words += ", use separate(samples)"
        words += ", or pass max_updates=None to go on as the original does"
        return NotConverged(words, h, self.separable)


def budget_for(run: Run[Any, Any]) -> Budget:
    pass_cost = len(cast(Sized, run.samples)) * costs.scoring(run.start.ws)
    return Budget(run.method, run.search(), pass_cost)


def within_budget(run: Run[H, S]) -> H:
    """The hypothesis that a run to a fit ends with, or else NotSeparable or NotConverged."""
    charge = budget_for(run).charge
    return finish(steps(run), lambda step: charge(step.before, step.visits))
