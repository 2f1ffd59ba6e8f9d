"""The exact run that a candidate is held to, and whether floats can be expected to follow it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .. import costs
from ..algorithm import recurse
from ..arithmetic.number_types import EXACT_INTS, Num
from ..arithmetic.ties import agrees
from ..arithmetic.vectors import dot
from ..hypotheses import Hyp
from ..online import in_passes
from ..runs.method import Method
from ..runs.orders import Walk
from ..runs.reading import read_samples
from ..runs.steps import finish
from ..samples import Aug, Sample

Samples = list[tuple[list[float], bool]]
Weights = tuple[float, ...]

TOLERANCE = 1e-9  # for any rule but the perceptron's, as a share of the run's largest weight
FINEST_RATE = 2**16  # the largest denominator of a rate whose sums floats are held to exactly
PRECISION = 2**256  # denominators past this are rounded to it, or long PA runs would not end


class Unfair(Exception):
    """These samples cannot be held against a candidate: rounding may decide the result."""


@dataclass(frozen=True)
class Learner(Method):
    """A method, and how closely a candidate must follow it. Models of faults use the rest."""

    tolerance: float | None = None
    exact_in_floats: bool = False
    scoring: Callable[[Hyp, Aug], Num] | None = None
    verdict: Callable[[Num, bool, str], bool] | None = None
    relabel: Callable[[Samples], Samples] = list
    bias_last: bool = False

    @property
    def in_floats(self) -> bool:
        """Whether floats can hold its weights exactly, as they do the perceptron's sums."""
        step: Any = self.traits.fixed_step
        return self.exact_in_floats or bool(step and FINEST_RATE % Fraction(step).denominator == 0)

    @property
    def allowed_error(self) -> float:
        if self.tolerance is not None:
            return self.tolerance
        return 0 if self.in_floats else TOLERANCE


@dataclass(frozen=True)
class ExactRun:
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


def exact_run(learner: Learner, samples: Samples, work_limit: int) -> ExactRun:
    """Run the reference's own loop in exact numbers, watching every branch. May raise Unfair."""
    in_floats = learner.in_floats
    grain = max(x.as_integer_ratio()[1] for xs, _ in samples for x in (1.0, *xs))
    step: Any = learner.traits.fixed_step or 1
    number = int if in_floats and grain == 1 and type(step) is int else Fraction
    ss = read_samples([(map(number, xs), y) for xs, y in learner.relabel(samples)], learner.bias)
    h, traits = learner.first_hypothesis(ss), learner.traits
    exact_below = EXACT_INTS / grain**2 / Fraction(step).denominator if in_floats else 0
    path = [tuple(map(float, h.ws))]
    travelled = [0.0] * len(h.ws)  # bounds every partial sum, however a candidate groups it
    slack = max(TOLERANCE, 10 * learner.allowed_error)
    work, cost = 0, costs.WATCHING_ROUNDING + costs.scoring(h.ws)

    def clear_of(threshold: int, h: Hyp, s: Sample) -> Num:
        """The score, provided that no rounding can put it on the other side of the threshold."""
        nonlocal work
        if (work := work + cost) > work_limit:
            raise Spent
        score = learner.scoring(h, s.a) if learner.scoring else dot(h.ws, s.a.xs)
        size = sum(t * abs(float(x)) for t, x in zip(travelled, s.a.xs))
        if size >= exact_below and abs(float(score) - threshold) < slack * size:
            raise Unfair
        return score

    def test(h: Hyp, s: Sample) -> bool:
        return (learner.verdict or agrees)(clear_of(0, h, s), s.y, learner.ties)

    def update(h: Hyp, s: Sample) -> Hyp:
        nonlocal work
        if (work := work + 2 * cost) > work_limit:
            raise Spent
        # A PA step shrinks to 0 with the loss, so there the branch at a margin of 1 is harmless.
        if traits.due_on_loss and not (traits.has_step or hasattr(learner.rule, "smooth")):
            clear_of(1 if s.y else -1, h, s)
        if (new := learner.check_update(h, learner.rule(h, s))) is h and learner.passes:
            return h
        if not in_floats:
            new = Hyp(map(shortened, new.ws))
        floats = tuple(map(float, new.ws))
        if in_floats and floats != new.ws:
            raise Unfair
        travelled[:] = [t + abs(a - b) for t, a, b in zip(travelled, floats, path[-1])]
        path.append(floats)
        return new

    ended = True
    try:
        if learner.passes:
            finish(in_passes(h, ss, learner, test, update))
        else:
            finish(recurse(h, Walk(ss, learner), test, update).steps())
    except Spent:
        ended = False
    except OverflowError:
        raise Unfair from None
    if learner.bias_last:
        path = [(*ws[1:], ws[0]) for ws in path]
    return ExactRun(learner, path, ended, work)


def shortened(w: Any) -> Fraction:
    exact = w if type(w) is Fraction else Fraction(w)
    if exact.denominator <= PRECISION:
        return exact
    return Fraction(exact.numerator * PRECISION // exact.denominator, PRECISION)
