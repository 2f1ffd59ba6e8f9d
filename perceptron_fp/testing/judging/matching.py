"""Holding a candidate to a model, case after case. Both `check` and `audit` do that."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Self

from ..calling.requests import Samples, Weights
from .cases import large_loss, scaled
from .models import Model
from .replays import FEWEST_PASSES, MOST_PASSES, MOST_VISITS, Replay, Span, TooLong, Unfair
from .subjects import Failure, Subject, is_large

ANY: Span = 1, inf
LONG_RUNS = 24, 300, 1500, 12_000  # in passes
QUICK = 4000  # visits, for a case that is only there to be small
MOST_OVERRUNS, BRIEF = 3, 150  # after so many replays that lead nowhere, the others get few visits
MANY_PASSES, MANY_ENTRIES = 200, 5_000_000
FEWEST_CASES, LARGE_LOSS = 8, 2000
MISTAKE_DRIVEN_PASSES = 100  # with fewer, PA on mistakes alone is an online pass gone wrong


@dataclass
class Course(ABC):
    """A candidate that goes through cases until one fails."""

    subject: Subject
    model: Model
    agreed: list[Samples] = field(default_factory=list)
    failure: Failure | None = None
    early_stop: tuple[Samples, Weights] | None = None  # a case that a stopping rule cuts short

    @property
    @abstractmethod
    def most_passes(self) -> float: ...

    def again(self, **changes: Any) -> Self:
        return replace(self, agreed=[], failure=None, early_stop=None, **changes)

    @abstractmethod
    def test(self, samples: Samples, visits: int | None = None) -> None:
        """Raise Failure, or Unfair for a case that cannot be judged (within so many `visits`)."""

    def holds(self, cases: Iterable[Samples], visits: int | None = None) -> bool:
        for samples in () if self.failure else cases:
            try:
                self.test(samples, visits)
            except Unfair:
                continue
            except Failure as failure:
                self.failure = failure
                break
            self.agreed.append(samples)
        return not self.failure

    def holds_at_the_edges(self) -> bool:
        """On unusual values, one class, and wide and tall cases."""
        subject, cases, passes = self.subject, self.subject.cases, self.most_passes
        self.holds(cases.unusual(self.model.bias or passes == inf), QUICK)
        if not self.failure and self.model.bias and subject.takes_one_class:
            self.holds(cases.one_class(), QUICK)
        large = affordable(
            subject, passes if passes < MOST_PASSES else 1, cases.wide(), cases.tall()
        )
        return self.holds(large, MOST_VISITS)


@dataclass
class Match(Course):
    """How far a model gives a candidate's weights, and with how many `passes`.

    If it is `loose`, each case may have its own number of passes, as under a stopping rule.
    """

    passes: Span = ANY
    loose: bool = False
    must_fit: bool = False  # whether a case that needs more passes is left out
    most_visits: int = MOST_VISITS  # in one replay
    spans: list[Span] = field(default_factory=list, init=False)  # for each case that agreed

    @property
    def longest(self) -> Span:
        return max(self.spans, default=ANY) if self.loose else self.passes

    @property
    def most_passes(self) -> float:
        return self.longest[1]

    @property
    def is_telling(self) -> bool:
        """Some runs are too short to tell from a fault."""
        if self.model.rule != "perceptron" and not self.model.on_loss:
            return self.passes[1] >= MISTAKE_DRIVEN_PASSES
        if self.model.restarts:
            return self.passes[1] >= FEWEST_PASSES
        return self.model.order != "batch" or self.passes[1] > 1  # one may add up every sample

    def replay(self, samples: Samples, visits: int | None = None) -> Replay:
        return Replay(self.model, samples, self.subject.precision, visits or self.most_visits)

    def test(self, samples: Samples, visits: int | None = None) -> None:
        if visits or self.must_fit:  # before the candidate is asked
            _, end = self.replay(samples, visits).after(self.most_passes)
            if self.must_fit and not end.is_clean:
                raise Unfair
        if (
            self.subject.gives_up(samples)
            and not self.replay(samples).after(FEWEST_PASSES)[1].is_clean
        ):
            raise Unfair
        is_lost = self.passes[1] == inf and self.subject.overruns >= MOST_OVERRUNS
        replay = self.replay(samples, BRIEF if is_lost else None)
        try:
            span = replay.passes_that_give(self.subject.weights(samples), self.passes)
        except TooLong:
            if self.passes[1] == inf:
                self.subject.overruns += 1
            raise
        if not span:
            raise Failure(samples, self.subject.ask(samples))
        self.spans.append(span)
        if not self.loose:
            self.passes = span
        elif span[1] < self.longest[0] - 1 and not self.early_stop:
            self.early_stop = samples, self.subject.ask(samples).result

    def holds_in_general(self) -> bool:
        """Whether it holds on small cases, long runs and, if it has a cap, inseparable samples."""
        cases = self.subject.cases
        if not (self.holds(cases.first()) and self.holds(self.long_cases())):
            return False
        is_slow = MANY_PASSES < self.longest[0] <= self.most_passes < MOST_PASSES
        self.holds(cases.more(self.model.bias, 10 if is_slow else 30))
        if self.most_passes <= 2 * LONG_RUNS[-2] and not self.must_fit:
            self.holds(cases.noisy(5 if is_slow else 16))
        return not self.failure and len(self.agreed) >= FEWEST_CASES

    def holds_at_the_edges(self) -> bool:
        return super().holds_at_the_edges() and self.holds(self.large_losses(), MOST_VISITS)

    def large_losses(self) -> Iterator[Samples]:
        """A case that tells PA from PA-I with a large C."""
        copies = int(LARGE_LOSS // self.most_passes) if self.model.on_loss else 1
        if self.model.rule.startswith("PA") and self.model.bias and copies:
            yield from self.subject.cases.fitted([large_loss(copies)])

    def long_cases(self) -> Iterator[Samples]:
        """Longer and longer runs until a cap shows, and then those that narrow it down."""
        is_pa = self.model.rule != "perceptron"
        if self.subject.width == 1 and not self.model.bias:
            return
        for passes in LONG_RUNS[: 3 if is_pa or self.model.order == "shuffled" else None]:
            if (
                passes > LONG_RUNS[0]
                and self.spans
                and min(most for _, most in self.spans[-2:]) < passes / 2
            ):
                break
            yield from self.long(passes)
        tried = None
        while self.passes[0] < self.passes[1] < inf and self.passes != tried:
            tried = self.passes
            middle = int(sum(tried)) // 2
            for passes in middle, middle - 1:
                yield from self.long(max(passes, 1))

    def long(self, passes: int) -> Iterator[Samples]:
        for samples in self.subject.cases.long(passes, self.model.rule != "perceptron"):
            yield samples
            if any(self.replay(samples).start):  # which may happen to fit them
                yield scaled(samples, -1)


def affordable(subject: Subject, passes: float, *series: Iterable[Samples]) -> Iterator[Samples]:
    """Each series of growing cases, up to one that is too much work for us or for it."""
    for cases in series:
        for samples in cases:
            visits = len(samples) * passes
            if is_large(samples) and (
                visits > MOST_VISITS / 2 or visits * len(samples[0][0]) > MANY_ENTRIES
            ):
                subject.skip(samples, "they would take too long")
                break
            skipped = len(subject.unchecked)
            yield samples
            if len(subject.unchecked) > skipped:
                break
