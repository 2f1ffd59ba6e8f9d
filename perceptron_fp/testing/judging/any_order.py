"""Holding a candidate to the legal runs, where its order or its start cannot be replayed."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from math import inf
from operator import mul

from ..calling.requests import Samples
from .cases import countdown, scaled
from .family import TYPED_MARGINS, layouts, least_lead
from .legality import LegalRuns
from .matching import LONG_RUNS, Course
from .measuring import Measures
from .models import Model
from .replays import FEWEST_PASSES, Unfair
from .subjects import Failure

COPIES = 12, 36
EARLY_VISITS = 5  # to True rows, which a shuffle may put before the first False one
BY_CHANCE = 5  # a learner that draws its samples may need so many times the passes
STOPS_EARLY = "It stops with sample {} still wrong, though elsewhere it goes on longer."
NO_RUN = "No run of updates on wrong samples, with the step that it takes elsewhere, ends there."


@dataclass
class Reach:
    """How far it goes on a long run: at least so many `passes`, and if it `is_cut`, no more."""

    passes: float = 0
    is_cut: bool = False
    is_whole: bool = False  # whether it visits each sample once in each pass
    is_early: bool = False  # whether it returns weights from early in the run, as a pocket does
    has_no_cap: bool = False  # whether it stops at no fixed number of passes, visits or updates

    @property
    def sure_updates(self) -> float:
        """It does not stop before so many, unless it fits."""
        if self.is_early:
            return 2
        if self.has_no_cap:
            return FEWEST_PASSES
        return self.passes if self.is_whole else self.passes / BY_CHANCE


def counted_down(measures: Measures, rate: float, passes: int, copies: int) -> tuple[float, bool]:
    """The updates for each True row of a countdown, as its weights show, and whether they fit."""
    (samples,) = measures.subject.cases.fitted([countdown(passes * copies, copies)])
    samples = measures.provoked(samples)
    _, first, second, *_ = (w / samples[0][0][0] for w in measures.change(samples))
    return (first - second) / rate / copies, 0 < first < -second


def reach_of(measures: Measures, rate: float) -> Reach:
    """Twice the rows get twice the updates in a number of passes, but not in a number of draws."""
    reach = Reach()
    if measures.subject.classes > 2 or measures.width == 1:  # a countdown needs two features
        return reach
    with suppress(Failure, Unfair):
        for passes in LONG_RUNS[:-1]:
            counts, fits = zip(*(counted_down(measures, rate, passes, copies) for copies in COPIES))
            if not any(fits):
                # Its first pass may come to some True rows before they have gone wrong.
                whole = int(max(counts) + 0.99)
                is_whole = whole > 0 and all(
                    -0.1 < (whole - count) * copies <= EARLY_VISITS
                    for count, copies in zip(counts, COPIES)
                )
                few, many = sorted(map(mul, counts, COPIES))
                is_in_order = bool(measures.first_updates) and not measures.is_shuffled
                has_no_cap = is_in_order and not is_whole and many > max(2 * few, FEWEST_PASSES)
                return Reach(
                    whole if is_whole else min(counts), True, is_whole, many < 1.5, has_no_cap
                )
            reach = Reach(min(counts))
    return reach


@dataclass
class LegalMatch(Course):
    """Each result must be the end of a legal run, at the model's rate, start and margin."""

    noise: float = 0.0
    reach: Reach = field(default_factory=Reach)

    @property
    def most_passes(self) -> float:
        return self.reach.passes if self.reach.is_cut else inf

    def holds_in_general(self) -> bool:
        cases = self.subject.cases
        # Under a margin, large features keep the runs short.
        large = (scaled(samples, 64) for samples in cases.first() if self.model.margin)
        return self.holds(chain(cases.first(), large, cases.more(self.model.bias, 30)))

    def test(self, samples: Samples, visits: int | None = None) -> None:
        subject = self.subject
        runs = LegalRuns(self.model, samples, subject.precision, self.noise)
        longest = max(map(sum, runs.states))
        if longest >= FEWEST_PASSES and subject.gives_up(samples):
            raise Unfair
        ws = subject.weights(samples)
        if not (ends := runs.ending_at(ws)):
            raise Failure(samples, subject.ask(samples), NO_RUN)
        has_not_moved = not any(ws) and not any(map(sum, ends))
        if has_not_moved and longest <= 2 and len({y for _, y in samples}) > 1:
            seen = "Weights of 0 cannot be right for two classes."
            raise Failure(samples, subject.ask(samples), seen)
        if self.reach.is_whole and min(map(sum, ends)) > self.reach.passes * len(samples):
            # So what the long run gave was not its last weights.
            self.reach = Reach(is_cut=True, is_early=True)
        if not all(map(runs.still_wrong, ends)):
            return
        sure_of = self.reach.sure_updates
        if self.reach.is_early and sure_of < max(longest, len(samples)):
            return
        wrong = runs.still_wrong(end := max(ends, key=sum))
        missed = [runs.never_visited(end, comes_again=sure_of > 1) for end in ends]
        if (self.reach.is_whole or longest <= sure_of) and all(missed):
            seen = f"It never updates on sample {missed[0][0]}, which is wrong all along."
            raise Failure(samples, subject.ask(samples), seen)
        if sum(end) < min(sure_of, FEWEST_PASSES):
            raise Failure(samples, subject.ask(samples), STOPS_EARLY.format(wrong[0]))
        if sum(end) < sure_of and not self.early_stop:
            self.early_stop = samples, subject.ask(samples).result

    def stops_short(self) -> Failure | None:
        """Even a pocket fits a case that needs no more passes than it makes on another."""
        subject, seen = self.subject, []
        for samples in self.agreed:
            runs = LegalRuns(self.model, samples, subject.precision, self.noise)
            seen.append((runs, runs.ending_at(subject.weights(samples))))
        distinct = (ends for runs, ends in seen if len(runs.zs) == len(runs.samples))
        passes = max((min(map(max, ends)) for ends in distinct), default=0)
        for runs, ends in seen:
            if max(map(sum, runs.states)) <= passes and all(map(runs.still_wrong, ends)):
                text = STOPS_EARLY.format(runs.still_wrong(ends[0])[0])
                return Failure(runs.samples, subject.ask(runs.samples), text, is_final=True)
        return None


def plain_models(measures: Measures) -> list[Model]:
    """Under sign(0) = 0 the first step is half a step, so the rate may be twice what it seems."""
    step = measures.step or 1.0
    plain = [replace(model, margin=measures.margin) for model in layouts(measures, step)]
    return plain + [replace(m, rate=rate, ties="half") for rate in (2 * step, step) for m in plain]


def best_legal_match(measures: Measures) -> LegalMatch:
    """The first that holds on the small cases, or else the one that holds longest."""
    tried = []
    for model in plain_models(measures):
        tried.append(match := LegalMatch(measures.subject, model, noise=measures.noise))
        if match.holds_in_general():
            return match.again(reach=reach_of(measures, model.rate))
    return max(tried, key=lambda match: len(match.agreed))


def legal_with_a_margin(measures: Measures, plain: Model, failed: Samples) -> LegalMatch | None:
    """A margin that explains the case which `failed` without one, and all the others."""
    margins = sorted(TYPED_MARGINS)
    if (seen := least_lead(measures, plain)) and float(f"{seen:.2g}") == seen:
        margins.insert(0, seen)
    for margin in margins:
        match = LegalMatch(measures.subject, replace(plain, margin=margin), noise=measures.noise)
        if match.holds([failed]) and match.agreed and match.holds_in_general():
            match = match.again(reach=reach_of(measures, plain.rate))
            if match.holds_in_general() and match.holds_at_the_edges():
                return match
    return None
