"""What makes a run end: a cap on its updates, and a search for a proof beside it."""

from collections.abc import Sized
from contextlib import suppress
from typing import Any, cast

from . import costs
from .runs.method import H, Method
from .runs.steps import Run, S, steps
from .searches import Searches, finish
from .separability import NotSeparable
from .separability.certificates import WHERE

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

    def __init__(self, method: Method, searches: Searches, pass_cost: int) -> None:
        self.searches, self.max_updates = searches, method.max_updates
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
                self.search_work += next(self.searches.exact)
            return
        self.separable = True

    def exhausted(self, h: object) -> NotConverged:
        """The error for a run that has reached its cap, unless a last look finds a proof."""
        self.search_until(AT_THE_CAP)
        if self.separable and (reason := self.only_rounding()):
            words = (
                f"Only rounding separates the samples. As their floats print, they are {reason}. "
                "exact(samples, decimal=True) reads them that way"
            )
        else:
            known = "The data is" if self.separable else "It is not known whether the data is"
            words = (
                f"{known} separable. {self.searches.advice}, or pass max_updates=None to go on "
                "as the original does"
            )
        return NotConverged(
            f"no fit after {self.max_updates:,} updates. {words}", h, self.separable
        )

    def only_rounding(self) -> str | None:
        """Why the samples are inseparable as they print, if a search of like length finds that."""
        allowance = AT_THE_CAP + 2 * self.search_work
        try:
            for work in self.searches.printed or ():
                if (allowance := allowance - work) < 0:
                    break
        except NotSeparable as error:
            return str(error).removesuffix(WHERE)
        return None


def budget_for(run: Run[Any, Any]) -> Budget:
    pass_cost = len(cast(Sized, run.samples)) * costs.scoring(run.start.ws)
    return Budget(run.method, run.searches(), pass_cost)


def within_budget(run: Run[H, S]) -> H:
    """The hypothesis that a run to a fit ends with, or else NotSeparable or NotConverged."""
    charge = budget_for(run).charge
    return finish(steps(run), lambda step: charge(step.before, step.visits))


def linear_advice(method: Method) -> str:
    """What to do when a run reaches its cap."""
    advice = "Rescale the features, use separate(samples)"
    if method.bias or method.ties_in_a_proof == "mistake":
        return advice
    boundary = f"{method.ties.title()} samples exactly on the boundary"
    return f"Without a bias, a fit may need {boundary}. {advice}"
