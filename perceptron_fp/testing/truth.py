"""The exact run that a candidate is held to, and whether floats can be expected to follow it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from .. import costs
from ..arithmetic.number_types import EXACT_INTS, Num
from ..arithmetic.ties import agrees
from ..arithmetic.vectors import dot
from ..hypotheses import Hyp
from ..runs.linear import begin
from ..runs.method import Method
from ..runs.steps import finish, steps
from ..samples import Sample

Samples = list[tuple[list[float], bool]]
Weights = tuple[float, ...]

SMALL, LARGE = 4 * costs.MILLISECOND, 500 * costs.MILLISECOND  # an exact run's allowance of work
MOST_VISITS, MOST_ENTRIES = 70_000, 2_200_000  # in all the passes over one case
EXACT_IN_FLOAT32 = 2**24
# A score must be this far from a branch, as a share of all that went into it: so many times a
# given tolerance, and at least some thousand times what float64 can lose.
SLACK, LEAST_SLACK = 10, 1e-11
TOLERANCE = 1e-9  # for any rule but the perceptron's, as a share of the run's largest weight
FINEST_RATE = 2**16
PRECISION = 2**256  # denominators past this are rounded to it, or long PA runs would not end


def is_dyadic(x: float) -> bool:
    """Whether it has so few binary places that floats add its multiples without rounding."""
    return FINEST_RATE % Fraction(x).denominator == 0


class Unfair(Exception):
    """These samples cannot be held against a candidate: they take too long, or rounding decides."""


@dataclass(frozen=True)
class Learner(Method):
    """A method, and how closely a candidate must follow it."""

    tolerance: float | None = None

    @property
    def in_floats(self) -> bool:
        """Whether floats can hold its weights exactly, as they do the perceptron's sums."""
        step: Any = self.traits.fixed_step
        return bool(step) and is_dyadic(step)

    @property
    def allowed_error(self) -> float:
        if self.tolerance is not None:
            return self.tolerance
        return 0 if self.in_floats else TOLERANCE


@dataclass(frozen=True)
class ExactRun:
    """The weights at the start and after each update."""

    learner: Learner
    path: list[Weights]
    work: int

    @property
    def weights(self) -> Weights:
        return self.path[-1]

    def is_at(self, actual: Sequence[float], point: Weights, error: float) -> bool:
        if not self.learner.bias and len(actual) == len(point) - 1:
            actual = (0, *actual)
        if len(actual) != len(point):
            return False
        return all(a == w or abs(a - w) <= error > 0 for a, w in zip(actual, point))

    def error(self) -> float:
        allowed = self.learner.allowed_error
        return allowed and allowed * max(abs(w) for ws in self.path for w in ws)

    def ends_at(self, actual: Sequence[float]) -> bool:
        return self.is_at(actual, self.weights, self.error())

    def position_of(self, actual: Sequence[float]) -> int | None:
        """After how many updates the run has these weights, if it ever does."""
        error = self.error()
        return next((n for n, ws in enumerate(self.path) if self.is_at(actual, ws, error)), None)


def fair_run(learner: Learner, samples: Samples, work_limit: int = LARGE) -> ExactRun | None:
    """The exact run, if it ends in time and no rounding could change its course."""
    visits = len(samples) * (learner.passes or 1)  # a candidate need not stop at a clean pass
    if len(samples) > 2 and (visits > MOST_VISITS or visits * len(samples[0][0]) > MOST_ENTRIES):
        return None
    try:
        return exact_run(learner, samples, work_limit)
    except (Unfair, OverflowError):
        return None


def exact_run(learner: Learner, samples: Samples, work_limit: int) -> ExactRun:
    """Run the reference's own loop in exact numbers, watching every branch. May raise Unfair."""
    in_floats = learner.in_floats
    grain = max(x.as_integer_ratio()[1] for xs, _ in samples for x in (1.0, *xs))
    step: Any = learner.traits.fixed_step or 1
    number = int if in_floats and grain == 1 and type(step) is int else Fraction
    run = begin([(map(number, xs), y) for xs, y in samples], learner)
    h, traits = run.start, learner.traits
    # A tolerance may be there for float32, which is exact for less long.
    exact_ints = EXACT_IN_FLOAT32 if learner.tolerance else EXACT_INTS
    exact_below = exact_ints / grain**2 / Fraction(step).denominator if in_floats else 0
    path = [tuple(map(float, h.ws))]
    travelled = [0.0] * len(h.ws)  # bounds every partial sum, however a candidate groups it
    slack = max(LEAST_SLACK, SLACK * (learner.tolerance or 0))
    work, cost = 0, 3000 + costs.scoring(h.ws)

    def clear_of(threshold: int, h: Hyp, s: Sample) -> Num:
        """The score, provided that no rounding can put it on the other side of the threshold."""
        nonlocal work
        if (work := work + cost) > work_limit:
            raise Unfair
        score = dot(h.ws, s.a.xs)
        size = sum(t * abs(float(x)) for t, x in zip(travelled, s.a.xs))
        if size >= exact_below and abs(float(score) - threshold) < slack * size:
            raise Unfair
        return score

    def test(h: Hyp, s: Sample) -> bool:
        return agrees(clear_of(0, h, s), s.y, learner.ties)

    def update(h: Hyp, s: Sample) -> Hyp:
        nonlocal work
        if (work := work + 2 * cost) > work_limit:
            raise Unfair
        # A PA step shrinks to 0 with the loss, so there the branch at a margin of 1 is harmless.
        if traits.due_on_loss and not traits.has_step:
            clear_of(1 if s.y else -1, h, s)
        if (new := learner.rule(h, s)) is h and learner.passes:
            return h
        if not in_floats:
            new = Hyp(map(shortened, new.ws))
        floats = tuple(map(float, new.ws))
        if in_floats and floats != new.ws:
            raise Unfair
        travelled[:] = [t + abs(a - b) for t, a, b in zip(travelled, floats, path[-1])]
        path.append(floats)
        return new

    finish(steps(replace(run, test=test, adjust=update, widen=None)))
    return ExactRun(learner, path, work)


def shortened(w: Any) -> Fraction:
    exact = w if type(w) is Fraction else Fraction(w)
    if exact.denominator <= PRECISION:
        return exact
    return Fraction(exact.numerator * PRECISION // exact.denominator, PRECISION)
