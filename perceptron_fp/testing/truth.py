"""The exact run that a candidate is held to, and whether floats can be expected to follow it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..algorithm import loop
from ..arithmetic import dot
from ..budget import scoring_cost
from ..hypotheses import Hyp, Rule, adjust, weigh
from ..inputs import load, zeros
from ..options import passes, visiting
from ..passive_aggressive import Aggressive, PassiveAggressive
from ..samples import Aug, Sample

Samples = list[tuple[list[float], bool]]
Weights = tuple[float, ...]

TOLERANCE = 1e-9  # for any rule but the perceptron's, as a share of the run's largest weight
WATCHING = 3000  # the work that the watch on rounding adds to each step
PRECISION = 2**256  # denominators past this are rounded to it, or long PA runs would not end


class Unfair(Exception):
    """These samples cannot be held against a candidate: rounding may decide the result."""


@dataclass(frozen=True)
class Learner:
    """A rule with its conventions. Models of faults use the last fields, and two more tie rules."""

    rule: Rule
    online: bool = False
    order: str = "restart"
    ties: str = "false"
    bias: bool = True
    seed: int | None = None
    tolerance: float | None = None
    exact_in_floats: bool = False
    scoring: Callable[[Hyp, Aug], Any] = weigh
    relabel: Callable[[Samples], Samples] = list
    bias_last: bool = False

    @property
    def in_floats(self) -> bool:
        """Whether floats can hold its weights exactly, as they do the perceptron's sums."""
        return self.rule is adjust or self.exact_in_floats

    @property
    def allowed_error(self) -> float:
        if self.tolerance is not None:
            return self.tolerance
        return 0 if self.in_floats else TOLERANCE

    def passes(self, score: Any, y: bool) -> bool:
        if self.ties == "true":
            return bool(score >= 0) == y
        if self.ties == "pass":
            return score == 0 or bool(score > 0) == y
        if self.ties == "0/1":  # y·score > 0, with 0 for a False y
            return y and bool(score > 0)
        return passes(score, y, self.ties)


@dataclass(frozen=True)
class Run:
    """The weights at the start and after each update. A run that is not `ended` was cut."""

    learner: Learner
    path: list[Weights]
    ended: bool
    work: int

    @property
    def weights(self) -> Weights:
        return self.path[-1]

    def is_at(self, actual: Sequence[Any], point: Weights, error: float) -> bool:
        if not self.learner.bias and len(actual) == len(point) - 1:
            actual = (0, *actual)
        if len(actual) != len(point):
            return False
        return all(a == w or abs(float(a) - w) <= error > 0 for a, w in zip(actual, point))

    def error(self) -> float:
        allowed = self.learner.allowed_error
        return allowed and allowed * max(abs(w) for ws in self.path for w in ws)

    def ends_at(self, actual: Sequence[Any]) -> bool:
        return self.ended and self.is_at(actual, self.weights, self.error())

    def position_of(self, actual: Sequence[Any]) -> int | None:
        """After how many updates the run has these weights, if it ever does."""
        peak = 0.0  # so far: where a run diverges, its later weights would excuse any error
        for updates, ws in enumerate(self.path):
            peak = max(peak, *map(abs, ws))
            if self.is_at(actual, ws, self.learner.allowed_error * peak):
                return updates
        return None


class Spent(Exception):
    """The run has used up its work."""


def exact_run(learner: Learner, samples: Samples, work_limit: int) -> Run:
    """Run the reference's own loop in exact numbers, watching every branch. May raise Unfair."""
    in_floats = learner.in_floats
    grain = max(x.as_integer_ratio()[1] for xs, _ in samples for x in (1.0, *xs))
    number = int if in_floats and grain == 1 else Fraction
    ss = load([(map(number, xs), y) for xs, y in learner.relabel(samples)], learner.bias)
    h = zeros(ss)
    path = [tuple(map(float, h.ws))]
    travelled = [0.0] * len(h.ws)  # bounds every partial sum, however a candidate groups it
    slack = max(TOLERANCE, 10 * learner.allowed_error)
    work, cost = 0, WATCHING + scoring_cost(h.ws)

    def clear_of(threshold: int, h: Hyp, s: Sample) -> Any:
        """The score, provided that no rounding can put it on the other side of the threshold."""
        nonlocal work
        if (work := work + cost) > work_limit:
            raise Spent
        score = learner.scoring(h, s.a)
        size = dot(travelled, [abs(float(x)) for x in s.a.xs])
        is_exact = in_floats and size * grain**2 < 2**53
        if not is_exact and abs(float(score) - threshold) < slack * size:
            raise Unfair
        return score

    def test(h: Hyp, s: Sample) -> bool:
        if not (learner.online and isinstance(learner.rule, Aggressive)):
            return learner.passes(clear_of(0, h, s), s.y)
        # A PA step shrinks to 0 with the loss, so there the branch at a margin of 1 is harmless.
        if not isinstance(learner.rule, PassiveAggressive):
            clear_of(1 if s.y else -1, h, s)
        return False

    def update(h: Hyp, s: Sample) -> Hyp:
        nonlocal work
        if (work := work + 2 * cost) > work_limit:
            raise Spent
        new = learner.rule(h, s)
        if not isinstance(new, Hyp) or len(new.ws) != len(h.ws):
            raise TypeError("adjust must return a Hyp of the same width")
        if not in_floats:
            new = Hyp(map(shortened, new.ws))
        floats = tuple(map(float, new.ws))
        if in_floats and floats != new.ws:
            raise Unfair
        travelled[:] = [t + abs(a - b) for t, a, b in zip(travelled, floats, path[-1])]
        path.append(floats)
        return new

    def onward(last: int) -> Any:
        return iter(range(last + 1, len(ss)))

    order = onward if learner.online else visiting(learner.order, len(ss), learner.seed)
    ended = True
    try:
        for _ in loop(h, ss, test, update, order):
            pass
    except Spent:
        ended = False
    except OverflowError:
        raise Unfair from None
    if learner.bias_last:
        path = [(*ws[1:], ws[0]) for ws in path]
    return Run(learner, path, ended, work)


def shortened(w: Any) -> Fraction:
    exact = w if type(w) is Fraction else Fraction(w)
    if exact.denominator <= PRECISION:
        return exact
    return Fraction(exact.numerator * PRECISION // exact.denominator, PRECISION)
