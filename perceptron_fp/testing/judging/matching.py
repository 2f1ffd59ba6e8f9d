"""Holding a candidate to a model, case after case. Both `check` and `audit` do that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from math import inf

from ..calling.requests import Samples, Weights
from ..calling.runner import Runner
from ..candidates import Candidate
from ..verdicts import Finding
from .cases import FEW_ROWS, LONG, Case, Cases, is_large, scaled
from .models import Model
from .replays import MOST_VISITS, NoEvidence, Precision, Replay, replay_of

LONG_RUNS = 24, 300, 1500, 12_000  # in passes
QUICK = 3000  # visits in a run that should be short
FEWEST_PASSES = 5  # that a stopping rule must wait, as scikit-learn's does
OTHER_PASSES = 3, 2, 1, 7, 20
STREAM, MOST_ENTRIES = 12_000, 5_000_000  # rows; products in one run


def replayed(
    model: Model, case: Case, precision: Precision, runner: Runner | None = None
) -> Replay:
    """Its visits are counted against the `runner`."""
    most = min(QUICK + len(case.samples) * (model.method.passes or 10), MOST_VISITS)
    visits = 0
    try:
        replay = replay_of(model, case.samples, precision, MOST_VISITS if case.is_long else most)
        visits = replay.visits
        return replay
    except (NoEvidence, OverflowError) as error:  # a slip may cause the latter
        visits = getattr(error, "visits", most)
        raise NoEvidence from None
    finally:
        if runner:
            runner.visits += visits + FEW_ROWS


def long_cases(model: Model, cases: Cases, *lengths: int) -> Iterator[Case]:
    """Those on which the model's weights still move when it stops, unless `lengths` are given."""
    is_pa, most = not model.method.traits.is_fixed, model.length or 0
    usual = (2 * most + 4, most, most - 1) if most else LONG_RUNS[: 3 if is_pa else 4]
    for length in filter(None, lengths or usual):
        for case in cases.long(length, is_pa):
            yield case
            if model.start or model.method.start:  # which may happen to fit that one
                yield case._replace(samples=scaled(case.samples, -1))


def series(model: Model, cases: Cases, one_class: bool, stream: int = 0) -> list[Iterator[Case]]:
    """All the cases for a model. In each series, the later ones are more work."""
    length, bias = model.length or 0, model.method.bias
    is_slow = length > LONG_RUNS[1]
    every = [cases.first(), cases.more(bias, 10 if is_slow else 30), long_cases(model, cases)]
    if 0 < length <= 2 * LONG_RUNS[2]:
        every.append(cases.noisy(4 if is_slow else 16))
    every.append(cases.unusual(zero_rows=bool(length) and not bias))
    if bias and one_class:
        every.append(cases.one_class())
    if bias and model.is_pa:
        every.append(cases.large_loss(2000 // (length or 2000) or 1))
    if stream and length == 1 and model.returns != "pocket":  # which would take its square
        every.append(cases.stream(stream))
    return [*every, cases.wide(), cases.tall()]


def affordable(candidate: Candidate, passes: float, *every: Iterable[Case]) -> Iterator[Case]:
    """Each series, up to a case that is too much work for us or for it."""
    for cases in every:
        for case in cases:
            visits, width = len(case.samples) * passes, len(case.samples[0][0])
            is_too_much = 2 * visits > MOST_VISITS or visits * width > MOST_ENTRIES
            if candidate.runner.is_tired or (is_large(case.samples) and is_too_much):
                break
            yield case


def weights_unless_excused(candidate: Candidate, case: Case, strict: bool = False) -> Weights:
    """It raises NoEvidence where correct code may give no weights, and elsewhere a Finding."""
    try:
        return candidate.weights(samples := case.samples)
    except Finding as finding:
        kind = finding.outcome.kind
        if is_large(samples):  # but a few wide rows do not take seconds
            is_excused = kind != "hung" or len(samples) > FEW_ROWS
        elif case.name == LONG:
            is_excused = finding.outcome.is_endless or not strict
        elif kind == "refused" and (case.is_edge or not strict):
            is_excused = True
        elif len(samples[0][0]) == 1 and not candidate.width and kind in ("raised", "refused"):
            is_excused = bool(candidate.outcome([([*xs, 0.0], y) for xs, y in samples]).result)
        else:
            is_excused = False
        if is_excused:
            raise NoEvidence from None
        raise


@dataclass(frozen=True)
class Match:
    """How far a model gives a candidate's weights. It may stop early, from the `earliest` pass."""

    candidate: Candidate
    model: Model
    precision: Precision
    earliest: float = FEWEST_PASSES
    agreed: tuple[Case, ...] = ()
    failed: Case | None = None
    early_stop: tuple[Samples, Weights] | None = None
    margins: tuple[float, float] = -inf, inf  # all from the first to below the last would do

    @property
    def is_strict(self) -> bool:
        return self.earliest == inf

    def with_model(self, model: Model, candidate: Candidate | None = None) -> "Match":
        return Match(candidate or self.candidate, model, self.precision, self.earliest)

    def through(self, cases: Iterable[Case]) -> "Match":
        match = self
        for case in () if self.failed else cases:
            with suppress(NoEvidence):
                if (match := match.after(case)).failed:
                    break
        return match

    def through_all(self, stream: int = 0) -> "Match":
        if self.failed:
            return self
        candidate = self.candidate
        first, *rest = series(self.model, candidate.cases, candidate.takes_one_class, stream)
        return self.through(
            chain(first, affordable(candidate, self.model.method.passes or 1, *rest))
        )

    def after(self, case: Case) -> "Match":
        candidate, model = self.candidate, self.model
        replay = replayed(model, case, self.precision, candidate.runner)
        if not model.length and len(replay.history) > (candidate.given("T") or inf):
            raise NoEvidence  # it may need more passes than it was given
        theirs = weights_unless_excused(candidate, case, self.is_strict)
        low, high = max(self.margins[0], replay.margins[0]), replay.margins[1]
        if model.returns == "pocket" and not self.is_strict:
            agrees = replay.has_as_a_pocket(theirs)
        else:
            agrees = replay.gives(replay.expected(), theirs)
        if agrees:
            margins = low, min(high, self.margins[1])
            return replace(self, agreed=(*self.agreed, case), margins=margins)
        # On tiny features, a rule that stops at a tiny step does so at once.
        earliest = 1 if case.is_edge and case.name != LONG and not self.is_strict else self.earliest
        sooner = (length for length in range(1, len(replay.ends)) if length >= earliest)
        if model.method.passes and any(replay.gives(replay.result(n), theirs) for n in sooner):
            stop = self.early_stop or (case.samples, candidate.outcome(case.samples).result)
            return replace(self, agreed=(*self.agreed, case), early_stop=stop)
        return replace(self, failed=case, margins=(low, high))

    def with_other_settings(self) -> Iterator[tuple[str, "Match"]]:
        """Code that takes a number of passes, a rate or a C must use the one that it is given."""
        candidate, model, rule = self.candidate, self.model, self.model.method.rule
        others = []
        if (given := candidate.given("T")) and (model.length or not self.is_strict):
            others += [("T", n, model.of_length(n)) for n in (given, *OTHER_PASSES)]
        if (rate := candidate.given("rate")) and model.method.traits.is_fixed:
            others.append(("rate", rate / 4, model.at(model.rate / 4)))
        if (given := candidate.given("C")) and hasattr(rule, "c"):
            rules = [replace(rule, c=c) for c in (given, given / 4)]  # type: ignore[type-var]
            others += [("C", each.c, model.using(rule=each)) for each in rules]
        for name, value, other in others:
            noisy = candidate.cases.noisy(2 if other.length else 0)
            long = long_cases(other, candidate.cases, 2 * min(other.length or 9, 20) + 4)
            match = self.with_model(other, candidate.giving(**{name: value}))
            yield name, match.through(chain(candidate.cases.first(), noisy, long))
