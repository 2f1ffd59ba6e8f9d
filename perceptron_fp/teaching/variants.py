"""Other results than the last weights, for inseparable data: each is a fold over a run's steps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import islice
from operator import add
from typing import Any, NamedTuple, Self, Unpack

from toolz import partition, partitionby

from ..arithmetic import Num, Vector
from ..arithmetic.ties import agrees
from ..arithmetic.values import row, whole
from ..arithmetic.vectors import finite
from ..hypotheses import Hyp, adjust, lift
from ..multiclass import MultiHyp
from ..multiclass.runs import Classes
from ..rules import Rule
from ..runs.method import Conventions
from ..runs.reading import Pairs
from ..runs.steps import steps
from .runs import AnyRun, AnyStep, Learner


class Pocket(NamedTuple):
    """The hypothesis that has failed the fewest tests so far. The earliest wins a draw."""

    run: AnyRun
    hyp: Any
    failures: int

    @classmethod
    def of(cls, run: AnyRun, h: Any) -> Self:
        return cls(run, h, sum(not run.test(h, s) for s in run.samples))

    def after(self, step: AnyStep) -> Self:
        if step.updated and (new := self.of(self.run, step.after)).failures < self.failures:
            return new
        return self


class Mean(NamedTuple):
    """The mean of the hypotheses after each visit so far. `last` gives it its form."""

    last: Any
    total: Vector = ()
    visits: int = 0

    @classmethod
    def of(cls, run: AnyRun, h: Any) -> Self:
        return cls(h)

    def after(self, step: AnyStep) -> "Mean":
        ws = step.after.ws
        total = finite(map(add, self.total, ws), "the sum of the weights") if self.visits else ws
        return Mean(step.after, total, self.visits + 1)

    @property
    def hyp(self) -> Any:
        h, n = self.last, self.visits
        if not n:
            return h
        ws = [Fraction(w, n) if type(w) is int else w / n for w in self.total]
        if isinstance(h, MultiHyp):
            return MultiHyp(h.classes, map(Hyp, partition(len(h.hyps[0].ws), ws)), h.ties)
        return Hyp(ws, h.ties)


RESULTS: dict[str, type[Mean] | type[Pocket] | None] = {
    "last": None,
    "averaged": Mean,
    "pocket": Pocket,
}


def kept(run: AnyRun) -> AnyRun:
    """A pocket tests every sample again and again, so they cannot be streamed."""
    return replace(run, samples=list(run.samples))


def pocket(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    updates: int | None = None,
    passes: int | None = None,
    classes: Classes = None,
    **options: Unpack[Conventions[Any]],
) -> Any:
    """The hypothesis that fails the fewest tests, within so many `updates` or `passes`.

    The start counts, and the earliest wins a draw. The default order is "cyclic".

    >>> pocket([([1], True), ([2], False), ([3], True), ([4], True)], passes=3)
    Hyp(ws=(1, 1))
    """
    defaults = {"order": "cyclic", "passes": passes}
    learner = Learner.of("pocket", adjust, options, None, classes, **defaults)
    if (updates is None) == (passes is None):
        raise TypeError("pocket() needs either updates= or passes=, to know when to stop")
    run = kept(learner.begin(samples))
    made = islice(steps(run), None if updates is None else whole(updates, "updates"))
    return reduce(Pocket.after, made, Pocket.of(run, run.start)).hyp


def averaged(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    passes: int = 1,
    classes: Classes = None,
    **options: Unpack[Conventions[Any]],
) -> Any:
    """The mean of the hypotheses after each sample of the passes of `learn`. Ints give Fractions.

    >>> averaged([([1], True), ([2], False)])
    Hyp(ws=(Fraction(1, 2), Fraction(0, 1)))
    """
    learner = Learner.of("averaged", adjust, options, None, classes, passes=whole(passes, "passes"))
    run = learner.begin(samples)
    return reduce(Mean.after, steps(run, every_visit=True, every_pass=True), Mean(run.start)).hyp


@dataclass(frozen=True)
class Voted:
    """A classifier: each hypothesis has as many votes as the visits that it lasted."""

    votes: tuple[tuple[Hyp, int], ...]
    ties: str = "false"

    def __call__(self, xs: Iterable[Num]) -> bool:
        query = row(xs)
        lead = sum(count if lift(h)(query) else -count for h, count in self.votes)
        return agrees(lead, True, self.ties)


def voted(
    samples: Pairs, adjust: Rule = adjust, *, passes: int = 1, **options: Unpack[Conventions[Hyp]]
) -> Voted:
    """Freund and Schapire's voted perceptron. A drawn vote goes as a score of 0 does.

    >>> voted([([1], True), ([2], True), ([-3], True)]).votes
    ((Hyp(ws=(1, 1)), 2), (Hyp(ws=(2, -2)), 1))
    """
    run = Learner.of("voted", adjust, options, passes=whole(passes, "passes")).begin(samples)
    hyps = (step.after for step in steps(run, every_visit=True, every_pass=True))
    return Voted(tuple((same[0], len(same)) for same in partitionby(id, hyps)), run.method.ties)
