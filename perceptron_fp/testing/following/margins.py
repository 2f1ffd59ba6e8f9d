"""A learner's margin, read from its visits: it updates below some y·score, and never above it."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf, isclose, sqrt
from operator import sub

from ..calling.requests import Samples
from ..judging.cases import from_signed, scaled
from ..judging.models import Model, Precision
from ..judging.replays import TIE, Replay, Unfair
from ..judging.subjects import Subject
from .stories import Following

# All ask for nearly the same update, so that the y·scores rise in small steps.
RISING = from_signed([[1 + i / 8] for i in range(8)], [True, False] * 4)
FIRST_SIZES = 2**-5, 2**-2, 1  # one of these shows a margin, and the others narrow it down
MORE_SIZES = [64, *(2 ** (k / 3) for k in range(5, -18, -1) if k % 3)]
NARROW = 1.04
ROUNDING = 1e-5  # as a share of the margin. It allows for float32


def decisions(subject: Subject, model: Model, samples: Samples) -> Iterator[tuple[float, float]]:
    """For each visit, its y·score and the multiple of its row by which the weights moved."""
    assert subject.plan
    following = Following(subject.trace(samples), subject.plan, samples, model, strict=False)
    replay = Replay(model, samples, Precision())
    for visit in following.visits:
        before, after = following.weights(visit)
        if visit.sample is not None:
            with suppress(Unfair):
                xs, y = replay.rows[visit.sample]
                lead, *_ = replay.contest(before, xs, y, model.ties)
                yield lead, max(map(abs, map(sub, after, before))) / (max(map(abs, xs)) or 1)


def shortest_between(low: float, high: float) -> float:
    """The number as someone would have typed it."""
    shorts = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
    return next(short for short in shorts if low <= short <= high)


def followed_margin(subject: Subject, *hints: Samples) -> float:
    """0 if its visits cannot be followed, or show none. `hints` are cases that may show one."""
    plan, rising = subject.plan, next(subject.cases.fitted([RISING]), None)
    if not (plan and plan.step and rising):
        return 0
    model, unit = Model(classes=subject.classes, bias=plan.has_bias), 1 / sqrt(plan.step)
    first = hints or [scaled(rising, size * unit) for size in FIRST_SIZES]
    more = [scaled(rising, size * unit) for size in MORE_SIZES]
    low, high = 0.0, inf
    for count, samples in enumerate([*first, *more], 1):
        for lead, step in decisions(subject, model, samples):
            if not step:
                high = min(high, lead * (1 + ROUNDING))
            elif isclose(step, plan.step, rel_tol=0.01):
                low = max(low, lead * (1 - ROUNDING))
            else:  # its steps differ, as under gradient descent
                return 0
        if low > high or (low <= TIE and count == len(first)):
            return 0
        if high < NARROW * low:
            break
    return shortest_between(low, high) if low > TIE and high < inf else 0
