"""Known faults, each as a learner that has it, to compare a failing candidate with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..arithmetic.ties import agrees
from ..arithmetic.vectors import dot
from ..hypotheses import Hyp, adjust
from ..passive_aggressive import PA1, PA2, PassiveAggressive, hinge, pa2
from ..rules import Rule
from ..samples import Aug, Sample
from .truth import Learner, Samples, Unfair


@dataclass(frozen=True)
class FaultyPA(PassiveAggressive):
    """A wrong update that an online pass still treats as PA."""

    update: Rule
    has_step, smooth = False, True

    def size(self, loss: Any, norm: Any) -> Any:
        raise TypeError("a model of a fault has no step size of its own")

    def __call__(self, h: Hyp, s: Sample) -> Hyp:
        return self.update(h, s)


def with_update(learner: Learner, update: Rule, exact: bool = True) -> Learner:
    rule = FaultyPA(update) if isinstance(learner.rule, PassiveAggressive) else update
    return replace(learner, rule=rule, exact_in_floats=exact and learner.rule is adjust)


def rescaled(rule: Rule, of_bias: Callable[[int], Any], of_rest: int = 1) -> Rule:
    """The rule's step, times one factor in the bias (given the width) and one elsewhere."""

    def update(h: Hyp, s: Sample) -> Hyp:
        factors = [of_bias(len(h.ws) - 1)] + [of_rest] * (len(h.ws) - 1)
        return Hyp([w + k * (new - w) for w, new, k in zip(h.ws, rule(h, s).ws, factors)])

    return update


def wrapping(bits: int, each_product: bool) -> Callable[[Hyp, Aug], int]:
    half = 1 << (bits - 1)

    def wrap(n: int) -> int:
        return (n + half) % (2 * half) - half

    def score(h: Hyp, a: Aug) -> int:
        if any(type(x) is not int or wrap(x) != x for x in (*h.ws, *a.xs)):
            raise Unfair  # how a candidate stores such a value is anyone's guess
        products = [wrap(w * x) for w, x in zip(h.ws, a.xs)]
        return sum(products) if each_product else wrap(sum(products))

    return score


def all_true(samples: Samples) -> Samples:
    return [(xs, True) for xs, _ in samples]


def known_faults(learner: Learner) -> Iterator[tuple[str, Learner]]:
    """Each fault's name with a model of it. Some faults have several."""
    rule = learner.rule
    if learner.bias:
        yield "the bias comes last in the weights, not first", replace(learner, bias_last=True)
        yield "bias moved once per feature", with_update(learner, rescaled(rule, lambda d: d))
        yield "bias moved the wrong way", with_update(learner, rescaled(rule, lambda _: -1))
        damped = rescaled(rule, lambda _: Fraction(1, 100))
        yield "bias damped to 0.01 of its step", with_update(learner, damped, exact=False)
    yield (
        "a score of 0 never updates",
        replace(learner, verdict=lambda v, y, ties: v == 0 or agrees(v, y, ties)),
    )
    yield "update sign reversed", with_update(learner, rescaled(rule, lambda _: -1, -1))
    ignoring_false = with_update(learner, lambda h, s: rule(h, s) if s.y else h)
    for model in ignoring_false, replace(ignoring_false, verdict=lambda v, y, _: y and v > 0):
        yield "0/1 labels in a -1/+1 formula, so a False sample never moves the weights", model
    yield "-1 read as a true value, so that every label is True", replace(learner, relabel=all_true)
    if rule is adjust:
        for bits in 8, 16, 32:
            for each_product in False, True:
                scoring = wrapping(bits, each_product)
                yield f"narrow integers wrap, at {bits} bits", replace(learner, scoring=scoring)
    if isinstance(rule, PassiveAggressive):
        yield from pa_faults(learner, rule)


def pa_faults(learner: Learner, rule: PassiveAggressive) -> Iterator[tuple[str, Learner]]:
    def without_the_1(on_zero: Callable[[Any], Any]) -> Rule:
        def update(h: Hyp, s: Sample) -> Hyp:
            xs, sign = s.a.xs, 1 if s.y else -1
            loss, norm = hinge(dot(h.ws, xs), s.y), dot(xs[1:], xs[1:])
            tau = loss and (rule.size(loss, norm) if norm else on_zero(loss))
            return Hyp([w + sign * tau * x for w, x in zip(h.ws, xs)])

        return update

    def dividing_anyway(h: Hyp, s: Sample) -> Hyp:
        if not any(s.a.xs):
            raise ZeroDivisionError
        return rule(h, s)

    if learner.bias:
        on_zero_features = [lambda _: 0, lambda loss: rule.size(loss, Fraction(0))]
        if isinstance(rule, PA1):
            on_zero_features.append(lambda _: Fraction(float(rule.c)))
        for on_zero in on_zero_features:
            model = with_update(learner, without_the_1(on_zero))
            yield "PA moves the bias but leaves its 1 out of the norm", model
        yield (
            "PA skips a zero feature vector although there is a bias",
            with_update(learner, lambda h, s: rule(h, s) if any(s.a.xs[1:]) else h),
        )
    else:
        yield "PA divides by a zero norm", with_update(learner, dividing_anyway)
    if isinstance(rule, PA2):
        c = Fraction(float(rule.c))
        yield "PA-II with 1/C for 1/(2C)", replace(learner, rule=pa2(c / 2))
        yield "PA-II with C/2 for 1/(2C)", replace(learner, rule=pa2(1 / c))
    if learner.passes:
        on_mistakes = replace(learner, rule=lambda h, s: rule(h, s))
        yield "PA updates only on a mistake, not on every hinge loss", on_mistakes
