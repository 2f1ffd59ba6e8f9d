"""Whether rounding makes two runs part: the one in floats, and the one by hand."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..runs.results import AnyRun, AnyStep
from ..runs.steps import steps

ROUNDING = Fraction(1, 10**8)  # scores are the same if they differ by a smaller share


class Comparison:
    """Follows another run beside this one. `updates` counts those before they `parted`."""

    def __init__(self, run: AnyRun, begin_other: Callable[[], AnyRun]) -> None:
        self.run, self.begin_other, self.updates, self.parted = run, begin_other, 0, False
        self.seen: dict[int, Any] = {}  # this run's samples so far, by position

    def other_visits(self) -> Iterator[tuple[AnyRun, AnyStep]]:
        with suppress(OverflowError, TypeError):  # then there is no such run to compare with
            other = self.begin_other()
            for step in steps(other, every_visit=True, every_pass=True):
                yield other, step

    def beside(self, visits: Iterable[AnyStep]) -> Iterator[AnyStep]:
        """The same visits, each compared as it goes by."""
        others = self.other_visits()
        for step in visits:
            self.seen |= step.samples
            if not self.parted and (theirs := next(others, None)):
                with suppress(OverflowError):
                    self.parted = not alike((self.run, step), theirs)
                if step.updated and not self.parted:
                    self.updates += 1
            yield step


def alike(*visits: tuple[AnyRun, AnyStep]) -> bool:
    """Whether two visits leave their samples with the same scores, but for rounding."""
    if not any(step.updated for _, step in visits):
        return True

    def scores(run: Any, step: AnyStep) -> list[Fraction]:
        hyps = step.before, step.after
        return [Fraction(run.score(h, s)) for h in hyps for s in step.samples.values()]

    ours, theirs = (scores(*visit) for visit in visits)
    noise = ROUNDING * max(map(abs, ours + theirs))
    return all(abs(a - b) <= noise for a, b in zip(ours, theirs))
