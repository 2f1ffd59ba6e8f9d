"""A model's run on some samples: the core's own steps, watched for rounding."""

from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from ...arithmetic.ties import agrees
from ...runs.results import AnyRun, Mean, failures, with_weights
from ...runs.steps import steps
from ..calling.requests import Samples, Weights
from .models import Model, inner

TIE = 1e-6  # some courses count any score this near 0 as a tie
FLOAT32_ERROR, FLOAT64_SLACK, FINEST_GRAIN = 2.0**-24, 1e-11, 2**16
MOST_VISITS = 80_000


@dataclass
class NoEvidence(Exception):
    """This case shows nothing: it takes too long, rounding decides it, or code may refuse it."""

    visits: int = 0  # that it took to see that


class Precision(NamedTuple):
    """How far a weight may be off: by a `share` of its largest size so far, and some `more`."""

    share: float = 0.0
    more: float = 0.0
    of_all: bool = False  # whether it is the largest of all the weights that counts
    is_single: bool = False  # whether the candidate may compute in float32

    @property
    def slack(self) -> float:
        """The same share for a score."""
        return max(FLOAT64_SLACK, self.share * (10 if self.of_all else 1))

    def allows(self, ours: Weights, theirs: Weights, peaks: Weights, updates: int = 1) -> bool:
        share = self.share + (FLOAT32_ERROR * updates if self.is_single and not self.of_all else 0)
        sizes = [max(peak, abs(w)) for peak, w in zip(peaks, ours)]
        sizes = [max(sizes)] * len(sizes) if self.of_all else sizes
        return all(abs(a - b) <= share * s + self.more for a, b, s in zip(ours, theirs, sizes))


def grain(*numbers: float) -> int:
    """The least power of 2 that makes them all whole."""
    return max(float(x).as_integer_ratio()[1] for x in numbers)


def leads(h: Any, s: Any) -> list[float]:
    """Its y·score or, among many classes, its lead and then that of its rival."""
    if type(s.y) is bool:
        return [inner(h.ws, s.a.xs) * (1 if s.y else -1)]
    scores = [inner(row.ws, s.a.xs) for row in h.hyps]
    own, (best, second, *_) = scores.pop(s.y), sorted(scores, reverse=True)
    unmoved = sum(not any(row.ws) for k, row in enumerate(h.hyps) if k != s.y)
    is_exact = best == second == 0 and scores.count(0) == unmoved  # so no rounding decides it
    return [own - best] if is_exact else [own - best, best - second]


class Rounding(NamedTuple):
    """Floats follow the perceptron exactly while every number is a small multiple of one grain."""

    exact_below: float
    slack: float
    longest_input: float

    @classmethod
    def of(cls, model: Model, run: AnyRun, precision: Precision) -> "Rounding":
        longest = max(sum(map(abs, s.a.xs)) for s in run.samples)
        finest = grain(getattr(run.method.rule, "fixed_step", 1), model.goal, *run.start.ws)
        if finest > FINEST_GRAIN or not model.method.traits.is_fixed or model.step == "mistakes":
            return cls(0, precision.slack, longest)
        finest *= grain(*{x for s in run.samples for x in s.a.xs}) ** 2
        return cls(2 ** (24 if precision.is_single else 53) / finest, precision.slack, longest)

    def most(self, peaks: Weights) -> float:
        """By which any score may be off."""
        return self.slack * max(peaks) * self.longest_input

    def may_decide(self, gap: float, peaks: Weights, s: Any) -> bool:
        size = inner(peaks, [*map(abs, s.a.xs)] * (len(peaks) // len(s.a.xs)))
        if size == 0 or size < self.exact_below:
            return 0 < abs(gap) <= TIE
        return abs(gap) <= TIE + self.slack * size


class Replay(NamedTuple):
    model: Model
    precision: Precision
    run: AnyRun
    history: list[Weights]  # the start, and the weights after each update
    ends: list[Mean]  # at each length that the run could have had
    peaks: Weights  # the largest size of each weight
    margins: tuple[float, float]  # the highest lead that it updated on, and the lowest it let stand
    visits: int

    def result(self, length: int | None = None) -> Weights:
        """The last weights or the mean, at the end or at another length."""
        length, style = length or self.model.length or len(self.ends), self.model.style
        h, total, visits = self.ends[min(length, len(self.ends)) - 1]
        if not visits:
            return tuple(h.ws)
        # The passes after a clean one change nothing but the mean.
        idle = 0 if self.model.stops_when_clean else max(0, length - len(self.ends))
        idle *= visits // len(self.ends)
        of_the_start = 1 if style in ("lagging", "with the start") else 0
        of_the_last = idle - 1 if style == "lagging" else idle
        count = 1 if style == "sum" else visits + of_the_last + of_the_start
        sums = zip(total, h.ws, self.history[0])
        return tuple((t + of_the_last * w + of_the_start * first) / count for t, w, first in sums)

    def expected(self) -> Weights:
        if self.model.returns != "pocket":
            return self.result()
        run, ties, ss = self.run, self.model.style, list(self.run.samples)
        rounding = Rounding.of(self.model, run, self.precision)
        goal = 0 if ties else self.model.goal

        def errors(ws: Weights) -> int:
            h = with_weights(run.start, ws)
            if any(rounding.may_decide(leads(h, s)[0] - goal, self.peaks, s) for s in ss):
                raise NoEvidence
            if ties:
                return sum(not agrees(run.score(h, s), s.y, ties) for s in ss)
            return failures(run, h)

        if len(self.history) * len(ss) > MOST_VISITS:
            raise NoEvidence
        return min(self.history, key=errors)

    def gives(self, ours: Weights, theirs: Weights) -> bool:
        """Whether the weights are the same but for rounding."""
        precision = self.precision
        if self.model.returns == "averaged":
            precision = precision._replace(share=max(precision.share, FLOAT64_SLACK))
        return precision.allows(ours, theirs, self.peaks, len(self.history))

    def has_as_a_pocket(self, result: Weights) -> bool:
        """Whether it is among the running weights, and no pass ends with clearly better ones.

        Pockets differ in when they look and in how they count a tie, so both are left open.
        """
        near = Rounding.of(self.model, self.run, self.precision).most(self.peaks)
        ends = {end.last.ws for end in self.ends}

        def errors(ws: Weights, goal: float) -> int:
            h = with_weights(self.run.start, ws)
            return sum(leads(h, s)[0] <= goal for s in self.run.samples)

        return any(self.gives(ws, result) for ws in self.history) and any(
            errors(result, goal - near - 1e-300) <= min(errors(ws, goal + near) for ws in ends)
            for goal in {0.0, self.model.goal}
        )


def replay_of(model: Model, samples: Samples, precision: Precision, most_visits: int) -> Replay:
    run = model.begin(samples)
    rounding, goal, mean = Rounding.of(model, run, precision), model.goal, Mean.of(run)
    is_smooth = model.is_pa and model.is_on_loss  # then its step shrinks to 0 with the loss
    history, ends, peaks = [run.start.ws], list[Mean](), tuple(map(abs, run.start.ws))
    highest, lowest, visits, near = -inf, inf, 0, TIE + rounding.most(peaks)
    for step in steps(run, every_visit=True):
        if (visits := step.visits) > most_visits:
            raise NoEvidence(visits)
        for s in step.samples.values():
            lead, *gaps = leads(step.before, s)
            if step.updated and (lead < goal or not run.test(step.before, s)):
                highest = max(highest, lead)
            else:
                lowest, gaps = min(lowest, lead), []
            for gap in gaps if is_smooth else [lead - goal, *gaps]:
                if abs(gap) <= near and rounding.may_decide(gap, peaks, s):
                    raise NoEvidence(visits)
        if step.updated:
            history.append(step.after.ws)
            peaks = tuple(map(max, peaks, map(abs, step.after.ws)))
            near = TIE + rounding.most(peaks)
        mean = mean.after(step) if model.returns == "averaged" else Mean(step.after)
        if visits % len(samples) == 0 if model.method.passes else step.updated:
            ends.append(mean)
            if len(ends) == model.updates:
                break
    return Replay(model, precision, run, history, ends or [mean], peaks, (highest, lowest), visits)
