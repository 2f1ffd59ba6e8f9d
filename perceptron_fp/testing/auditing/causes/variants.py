"""Causes that make it another algorithm, whose step is not the perceptron's."""

from contextlib import suppress

from .. import probes
from ..measuring import climb
from ..probes import HUGE
from ..subject import (
    MIDDLE,
    ROUNDING,
    Fault,
    Subject,
    alike,
    close,
    known,
)
from .evidence import COPIES, features, same

DELTA_RULE = "That happens when the step depends on the score, as in the delta rule (Adaline)."


def explodes(subject: Subject, _: Fault) -> str | None:
    subject.returned(MIDDLE)
    outcome = subject.ask(probes.scaled(MIDDLE, HUGE))
    if "infinity" in outcome.problem or any(abs(w) > HUGE**2 for w in outcome.result):
        return f"Its weights explode on large features. {DELTA_RULE}"
    return None


def not_in_proportion(subject: Subject, _: Fault) -> str | None:
    small, double = (features(subject, probes.twins(x))[0] for x in (3, 6))
    if not subject.zero_start or min(small, double) <= 0 or close(double, 2 * small):
        return None
    with suppress(Fault):  # a step that grows with the score overflows here
        large, larger = (features(subject, probes.twins(x))[0] for x in (2**10, 2**11))
        if abs(larger - 2 * large) < abs(large) / 100:
            return None
        if abs(larger - large) < large / 100:
            return known("PA divides by the norm unsquared (or it normalises the features)")
    return (
        f"A feature of 3 gets a weight of {small:.4g}, and one of 6 gets {double:.4g}. {DELTA_RULE}"
    )


def batch(subject: Subject, _: Fault) -> str | None:
    allies = subject.multiples(subject.provoke(probes.SIX_ALLIES), 6)
    moved = [c for c in allies if c]
    if len(moved) < 2 or not all(c > 0 and close(c, moved[0]) for c in moved):
        return None
    forward = subject.provoke(probes.generic(0, 6, 2))
    backward = subject.change(forward[::-1])[1:]
    if not (subject.noise or alike(subject.change(forward)[1:], backward)):
        return None  # a sum does not care about the order
    # A learner with no test also adds them all, but it treats easy and hard samples alike.
    counts = subject.multiples(subject.provoke(probes.EASY_AND_HARD), 6)
    classes = [(counts[k], counts[4 + k]) for k in (0, 1) if counts[k] or counts[4 + k]]
    if classes and not any(close(easy, hard) for easy, hard in classes):
        return (
            "It is a batch perceptron: it adds up all the samples that are wrong, and then "
            "updates once. The online perceptron updates after each one."
        )
    return None


def extra_rows(subject: Subject, _: Fault) -> str | None:
    """Rows that are already right should change nothing."""
    few, many = (
        sorted(subject.multiples(subject.provoke(probes.TWO_RIVALS * n), 2)) for n in (2, 64)
    )
    if not few[0] > 0 < many[0] or same(subject, tuple(few), tuple(many)):
        return None
    gaps = [1 - low / high for low, high in (few, many)]
    growth = many[1] / few[1]
    if close(growth, 1 / 32):
        return "Its step is divided by the number of samples."
    if gaps[1] < gaps[0] / 2 and gaps[0] > ROUNDING / 2 and many[0] > few[0]:
        return "It is an averaged perceptron: it returns a mean of its weights, not the last ones."
    if growth < 1:
        return "Its weights shrink on samples that are right, as with weight decay or a penalty."
    return (
        "It updates on samples that it already gets right: it makes no test, or compares labels "
        "and answers that are coded differently (1/0 against +1/-1)."
    )


def uneven_steps(subject: Subject, _: Fault) -> str | None:
    first, second, false = subject.multiples(subject.provoke(probes.THREE_RIVALS * COPIES), 3)
    steps = sorted([first, second, false])
    if steps[0] <= 0 or same(subject, (steps[0],), (steps[2],)):
        return None
    if close(steps[1], steps[2]) and close(2 * steps[0], steps[2]):
        return None  # half a step at a tie
    if close(first, second):
        return f"A False sample moves the weights {false / first:.4g} times as far as a True one."
    sizes = ", ".join(f"{step:.6g}" for step in reversed(steps))
    return (
        f"Three updates had the steps {sizes}. Its rate decays, or it is an averaged perceptron, "
        "which returns a mean of its weights."
    )


def later_passes(subject: Subject, _: Fault) -> str | None:
    step = max(subject.multiples(subject.provoke(probes.TWO_RIVALS * COPIES), 2))
    for height in 3, 20:
        halves = 2 * climb(subject, height, 1).trues / step if step else 0
        if abs(halves - round(halves)) > 1 / 100:
            return "Its step changes from one pass to the next, as with a rate that decays."
    return None
