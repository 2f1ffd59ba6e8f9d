"""A learner as a value, and its replay: the core's own steps, watched for rounding."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from operator import mul
from typing import Any, NamedTuple

from ...arithmetic.ties import agrees
from ...hypotheses import Hyp
from ...multiclass import MultiHyp
from ...multiclass import runs as multiclass
from ...passive_aggressive import PassiveAggressive
from ...rules import at_rate
from ...runs import linear
from ...runs.method import Method
from ...runs.results import AnyRun, Mean, Returns, kept, with_weights
from ...runs.steps import steps
from ..calling.requests import Samples, Weights

TIE = 1e-6  # some courses count any score this near 0 as a tie
FLOAT32_ERROR, FLOAT64_SLACK, FINEST_GRAIN = 2.0**-24, 1e-11, 2**16
QUICK, MOST_VISITS = 3000, 80_000  # in a run that should be short, and in any


class Unfair(Exception):
    """These samples cannot be held against a candidate: they take too long, or rounding decides."""


def inner(a: Sequence[float], b: Sequence[float]) -> float:
    total: float = sum(map(mul, a, b))
    return total


def scores_of(ws: Weights, xs: list[float]) -> list[float]:
    """One for each row of the weights."""
    return [inner(ws[k:], [1, *xs]) for k in range(0, len(ws), len(xs) + 1)]


def grain(x: float) -> int:
    return float(x).as_integer_ratio()[1]


def is_near(a: Weights, b: Weights, share: float) -> bool:
    return max(abs(x - y) for x, y in zip(a, b)) <= share * max(map(abs, [*a, *b]))


class Precision(NamedTuple):
    """How far a weight may be off: by a `share` of its largest size so far, and some `more`."""

    share: float = 0.0
    more: float = 0.0
    of_all: bool = False  # whether it is the largest of all the weights that counts
    is_single: bool = False  # whether the candidate may compute in float32


@dataclass(frozen=True)
class Model:
    """A method of the core, with the conventions that the core has no option for."""

    method: Method
    returns: Returns = "last"
    classes: int = 2
    start: Callable[[int], Weights] | None = None  # for each width; otherwise the method's
    updates: int | None = None  # a cap, for a method with no passes
    step: str = ""  # "half" at a tie, or divided by the number of "samples" or "mistakes"
    # A mean may be a "sum", be "with the start", or be "lagging": of the weights before each visit.
    # For a pocket, this is the tie rule by which it counts errors.
    style: Any = ""
    stops_when_clean: bool = False  # only a mean shows that
    slip: Callable[[AnyRun], AnyRun] | None = None

    def using(self, **options: Any) -> "Model":
        return replace(self, method=replace(self.method, **options))

    def at(self, rate: float) -> "Model":
        return self.using(rule=at_rate(rate))

    def of_length(self, length: int) -> "Model":
        return self.using(passes=length) if self.method.passes else replace(self, updates=length)

    @property
    def length(self) -> int | None:
        return self.method.passes or self.updates

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def tie_rules(self) -> tuple[str, ...]:
        """Those that it could have, the likeliest first."""
        return ("mistake", "false", "true") if self.rows == 1 else ("mistake", "false")

    @property
    def rate(self) -> float:
        return float(getattr(self.method.rule, "fixed_step", 1))

    @property
    def is_pa(self) -> bool:
        return isinstance(self.method.rule, PassiveAggressive)

    @property
    def is_on_loss(self) -> bool:
        return bool(self.method.traits.due_on_loss and self.method.passes)

    def begin(self, samples: Samples) -> AnyRun:
        """The core's run, in floats."""
        method, size = self.method, len(samples[0][0]) + 1
        if self.step == "samples":
            method = replace(method, rule=at_rate(self.rate / len(samples)))
        if first := self.start(size - 1) if self.start else method.start and method.start.ws:
            rows = (list(map(float, first[k : k + size])) for k in range(0, len(first), size))
            hyps = [Hyp([bias if method.bias else 0.0, *ws]) for bias, *ws in rows]
            start = MultiHyp(range(self.classes), hyps) if self.classes > 2 else hyps[0]
            method = replace(method, start=start)
        if self.classes > 2:
            run: AnyRun = multiclass.begin(samples, method, range(self.classes))
        else:
            run = kept(linear.begin(samples, method))
        if self.step in ("half", "mistakes"):
            run = with_other_steps(run, self.step)
        return self.slip(run) if self.slip else run


def with_other_steps(run: AnyRun, step: str) -> AnyRun:
    def adjust_batch(h: Any, failing: Iterable[Any]) -> Any:
        due, ws = list(failing), h.ws
        for s in due:
            share = 1 / len(due) if step == "mistakes" else 1 if run.score(h, s) else 1 / 2
            ws = [w + share * (new - old) for w, new, old in zip(ws, run.adjust(h, s).ws, h.ws)]
        return with_weights(h, ws)

    return replace(run, adjust=lambda h, s: adjust_batch(h, [s]), adjust_batch=adjust_batch)


class Replay:
    """A model on some samples. `play` makes its run, and notes what a comparison needs."""

    def __init__(self, model: Model, samples: Samples, precision: Precision) -> None:
        self.model, self.precision, self.run = model, precision, model.begin(samples)
        self.ss, start = list(self.run.samples), self.run.start.ws
        self.history, self.ends = [start], list[Mean]()  # after each update; at each length
        self.peaks, self.visits = list(map(abs, start)), 0
        self.highest_failed, self.lowest_passed = -inf, inf  # of the leads that it has tested
        self.goal = 1.0 if model.is_on_loss else float(model.method.margin)
        # Floats follow the perceptron exactly while every number is a small multiple of one grain.
        rate = getattr(self.run.method.rule, "fixed_step", 1)
        finest = max(map(grain, (rate, self.goal, *start)))
        self.is_exact = model.method.traits.is_fixed and finest <= FINEST_GRAIN
        finest *= max(grain(x) for xs, _ in samples for x in xs) ** 2
        digits = 2**24 if precision.is_single else 2**53
        self.exact_below = digits / finest if self.is_exact and model.step != "mistakes" else 0
        self.slack = max(FLOAT64_SLACK, precision.share * (10 if precision.of_all else 1))
        self.longest_input = max(sum(map(abs, s.a.xs)) for s in self.ss)

    def adjusted(self, h: Any, due: Iterable[Any]) -> Weights:
        return tuple(self.run.adjust_all(h, due).ws)

    def leads(self, h: Any, s: Any) -> list[float]:
        """Its y·score or, among many classes, its lead and then that of its rival."""
        if self.model.classes == 2:
            score: Any = self.run.score(h, s)
            return [score if s.y else -score]
        scores = [inner(row.ws, s.a.xs) for row in h.hyps]
        own, (best, second, *_) = scores.pop(s.y), sorted(scores, reverse=True)
        unmoved = sum(not any(row.ws) for k, row in enumerate(h.hyps) if k != s.y)
        is_exact = best == second == 0 and scores.count(0) == unmoved  # so no rounding decides it
        return [own - best] if is_exact else [own - best, best - second]

    def refuse_if_rounding_decides(self, gap: float, s: Any) -> None:
        if abs(gap) > TIE + self.slack * max(self.peaks) * self.longest_input:
            return
        size = inner(self.peaks, [abs(x) for x in s.a.xs] * self.model.rows)
        is_exact = size == 0 or size < self.exact_below
        if not (gap == 0 and is_exact) and abs(gap) <= TIE + (0 if is_exact else self.slack * size):
            raise Unfair

    def watch(self, h: Any, s: Any, is_updated: bool) -> None:
        lead, *others = self.leads(h, s)
        if is_updated and (lead < self.goal or not self.run.test(h, s)):
            self.highest_failed = max(self.highest_failed, lead)
            for gap in others:
                self.refuse_if_rounding_decides(gap, s)
        else:
            self.lowest_passed = min(self.lowest_passed, lead)
        if not (self.model.is_pa and self.model.is_on_loss):  # its step shrinks to 0 with the loss
            self.refuse_if_rounding_decides(lead - self.goal, s)

    def play(self, most_visits: int) -> "Replay":
        """It raises Unfair."""
        model, mean = self.model, Mean.of(self.run)
        for step in steps(self.run, every_visit=True):
            if (visits := step.visits) > most_visits:
                raise Unfair
            for s in step.samples.values():
                self.watch(step.before, s, step.updated)
            if step.updated:
                self.history.append(step.after.ws)
                self.peaks = list(map(max, self.peaks, map(abs, step.after.ws)))
            self.visits = visits
            mean = mean.after(step) if model.returns == "averaged" else Mean(step.after)
            if visits % len(self.ss) == 0 if model.method.passes else step.updated:
                self.ends.append(mean)
                if len(self.ends) == model.updates:
                    break
        self.ends = self.ends or [mean]
        return self

    def result(self, length: int | None = None) -> Weights:
        """What it returns at the end, or would at another length. A pocket is left to `pocket`."""
        length, start = length or self.model.length or len(self.ends), self.history[0]
        h, total, visits = self.ends[min(length, len(self.ends)) - 1]
        last: Weights = h.ws
        if not visits:
            return last
        # The passes after a clean one change nothing but the mean.
        idle = 0 if self.model.stops_when_clean else max(0, length - len(self.ends))
        idle *= 1 if self.model.method.is_batch else len(self.ss)
        lags, style = self.model.style == "lagging", self.model.style
        with_start = lags or style == "with the start"
        count = 1 if style == "sum" else visits + idle + (style == "with the start")
        sums = zip(total, last, start)
        return tuple((t + (idle - lags) * w + with_start * first) / count for t, w, first in sums)

    def errors(self, ws: Weights) -> int:
        """As the model's pocket counts them."""
        h, ties, count = with_weights(self.run.start, ws), self.model.style, 0
        for s in self.ss:
            self.refuse_if_rounding_decides(self.leads(h, s)[0] - (0 if ties else self.goal), s)
            count += not (agrees(self.run.score(h, s), s.y, ties) if ties else self.run.test(h, s))
        return count

    def expected(self) -> Weights:
        if self.model.returns != "pocket":
            return self.result()
        if len(self.history) * len(self.ss) > MOST_VISITS:
            raise Unfair
        best: Weights = min(self.history, key=self.errors)
        return best

    def gives(self, ours: Weights, theirs: Weights) -> bool:
        """Whether the weights are the same but for rounding."""
        share, more, of_all, is_single = self.precision
        if self.model.returns == "averaged":
            share = max(share, FLOAT64_SLACK)
        if is_single and not of_all:
            share += FLOAT32_ERROR * len(self.history)
        sizes: list[float] = list(map(max, self.peaks, map(abs, ours)))
        sizes = [max(sizes)] * len(sizes) if of_all else sizes
        return all(abs(a - b) <= share * size + more for a, b, size in zip(ours, theirs, sizes))
