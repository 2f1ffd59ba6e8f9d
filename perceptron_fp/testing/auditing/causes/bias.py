"""Causes that lie in the bias."""

from itertools import product

from ...cases import F, T
from .. import probes
from ..measuring import bias_step, overshoots
from ..probes import HUGE
from ..subject import (
    ROUNDING,
    Fault,
    Subject,
    known,
    simplest,
)
from .evidence import COPIES, MANY_COPIES, same


def bias_without_a_mistake(subject: Subject, _: Fault) -> str | None:
    true, false = subject.provoke(probes.twins(HUGE / subject.scale))
    few, many = (subject.change([true, false, *[true] * n]) for n in (0, MANY_COPIES))
    drift = abs(few[1] / true[0][0]) * MANY_COPIES / 2  # half of what the extra rows could add
    if same(subject, few[1:], many[1:]) and many[0] - few[0] > 2 * subject.bias_noise + drift > 0:
        return "The bias moves on samples that are right: its update is outside the test."
    return None


def bias_moves(subject: Subject, _: Fault) -> str | None:
    if not subject.has_bias_entry:
        return None
    narrow, wide = (bias_step(subject, width) for width in (3, 5))
    factor, error = narrow.factor * subject.bias_sign, narrow.error + wide.error
    if abs(abs(factor) - 1) <= narrow.error and abs(wide.factor - narrow.factor) <= error:
        rivals = subject.provoke(probes.TWO_RIVALS * 2 * COPIES)
        true, false = subject.multiples(rivals, 2)
        unsure = subject.bias_noise + ROUNDING * (true + abs(subject.start(3)[0]))
        if abs(subject.change(rivals)[0] - narrow.factor * (true - false)) > unsure:
            return "The bias does not add up its steps: one class skips it, or it is overwritten."
        return None
    if max(abs(factor - 3), abs(wide.factor - 5)) <= 5 * error:
        return known("bias moved once per feature")
    if abs(factor - 0.01) <= error < 0.01:
        return known("bias damped to 0.01 of its step")
    if abs(factor) <= error and (subject.bias_start or subject.bias_noise):
        return "The bias hardly moves from its start: it is never updated, or is damped."
    return f"The bias moves {simplest(factor, error):.4g} times the step." if factor else None


def bias_in_the_score(subject: Subject, _: Fault) -> str | None:
    """Rows of zeros are decided by the bias alone, so its updates must come to an end."""
    if not (subject.has_bias_entry and bias_step(subject).factor):
        return None
    step = max(subject.multiples(subject.provoke(probes.TWO_RIVALS * COPIES), 2))
    for copies, y in product((COPIES, MANY_COPIES), (T, F)):
        try:
            if not overshoots(subject, step, probes.only_the_bias(y, copies)):
                continue
        except Fault as fault:
            if fault.outcome.kind != "hung" or copies == MANY_COPIES:  # those may just be slow
                raise
        if subject.bias_sign < 0:
            return known("bias moved the wrong way")
        return "The bias moves, but is left out of the score, or enters it with the wrong sign."
    return None


def bias_weighs_more(subject: Subject, _: Fault) -> str | None:
    """After one True update the score of this False row is below 0, unless the bias counts more."""
    if not (subject.zero_start and subject.bias_sign > 0):
        return None
    for width in 1, 2, 5:
        allies = probes.from_signed([[1, *[0] * (width - 1)], [1.5, *[0] * (width - 1)]], [T, F])
        if (subject.change(allies * COPIES)[0] == 0) != (width > 1):
            return None
    return "The bias counts once per feature in the score: it is added inside the loop."
