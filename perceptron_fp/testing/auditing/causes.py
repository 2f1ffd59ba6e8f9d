"""Why a learner's run is not legal. Each function looks for its own evidence, or gives None.

They use no rate, order or number of passes, as a fault can spoil the measuring of those.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import product
from statistics import median_low

from ..cases import F, T
from ..truth import Samples, Weights
from . import probes
from .measuring import bias_step, climb, overshoots
from .probes import HUGE
from .subject import (
    LEAST_RATE,
    MIDDLE,
    ROUNDING,
    SHIFTED,
    Fault,
    Subject,
    alike,
    close,
    known,
    simplest,
)

Cause = Callable[[Subject, Fault], str | None]

CHANCE = 0.1  # a shuffle can make an average or a decay differ by this share
COPIES, MANY_COPIES = 4, 4096
FALSE_AS_TRUE = (
    "-1 read as a true value, or the label left out of the update, so that a False sample moves "
    "the weights as a True one does"
)
NOT_IN_THE_SCORE = "moves its weight, but does not reach the score. Only some features do"
DELTA_RULE = "That happens when the step depends on the score, as in the delta rule (Adaline)."
ZERO_ONE = "0/1 labels in a -1/+1 formula, so a False sample never moves the weights"


def first_cause(causes: Iterable[Cause], subject: Subject, fault: Fault) -> str | None:
    for cause in causes:
        with suppress(Fault):  # it gave no weights to judge by
            if words := cause(subject, fault):
                return words
    return None


def features(subject: Subject, samples: Samples) -> Weights:
    """How the features' weights move, for the probe at its own scale and sign."""
    tried = subject.provoke(samples)
    pairs = zip(tried[0][0], samples[0][0])
    factor = next(new / old for new, old in pairs if old)
    return tuple(w / factor for w in subject.change(tried)[1:])


def same(subject: Subject, a: Weights, b: Weights) -> bool:
    return alike(a, b, 2 * subject.noise / subject.scale)


def never_moves(subject: Subject, _: Fault) -> str | None:
    rivals = probes.TWO_RIVALS * COPIES
    if any(features(subject, rivals)) or any(features(subject, probes.relabelled(rivals))):
        return None
    if not subject.zero_start:
        return known("the weights never move")
    if any(subject.weights(probes.scaled(rivals, HUGE))[1:]):
        return "Its weights are whole numbers, so a step on small features is lost."
    if subject.weights(rivals)[0]:
        return "Its bias moves, but no feature's weight does."
    return known(
        "the weights never move. From a zero start that happens when a score of 0 never updates, "
        "or the update is lost. Where 0 is True, it also happens with 0/1 labels in a -1/+1 "
        "formula, and with -1 read as a true value"
    )


def skips_a_row(subject: Subject, _: Fault) -> str | None:
    tried = (
        probes.scaled(samples, subject.scale) for samples in probes.variants(probes.THREE_RIVALS)
    )
    first, middle, last = map(any, zip(*(subject.multiples(samples, 3) for samples in tried)))
    copies = probes.variants(probes.scaled(probes.THREE_RIVALS * COPIES, subject.scale))
    if middle and first != last and all(map(any, zip(*(subject.multiples(s, 3) for s in copies)))):
        return (
            f"It never updates on the {'last' if first else 'first'} sample: its loop is one short."
        )
    return None


def one_feature(subject: Subject, fault: Fault) -> str | None:
    """Some features work, and others do not."""
    for width in dict.fromkeys([3, 5, len(fault.samples[0][0])]):
        positions = sorted({*range(min(width, 5)), width // 2, width - 1})
        steps = {j: feature_step(subject, j, width) for j in positions}
        sound = [step for step in steps.values() if not isinstance(step, str) and step > 0]
        if not sound:
            continue
        usual = median_low(sound)
        for j, step in steps.items():
            if isinstance(step, str):
                return f"With {width} features, feature {j} (counting from 0) {step}."
            if abs(step / usual - 1) > CHANCE:
                return f"Feature {j} (counting from 0) moves {step / usual:.4g} times the step."
    return None


def feature_step(subject: Subject, j: int, width: int) -> float | str:
    """Its weight's move in one update, or what it does instead."""
    try:
        alone = features(subject, probes.along(j, width, 3) * COPIES)
    except Fault as fault:
        if fault.outcome.kind != "hung":
            raise
        return "is never learned: it does not reach the score, or its weight never moves"
    if not any(alone):
        return "never moves"
    if others := [i for i, w in enumerate(alone) if w and i != j]:
        return f"moves the weight of feature {others[0]}"
    # Beside features that do reach the score, one update is enough.
    if alone[j] >= 2 * features(subject, probes.twins(*[3] * width) * COPIES)[j] > 0:
        return NOT_IN_THE_SCORE
    return alone[j]


def shifted(subject: Subject, _: Fault) -> str | None:
    """It looks like a bias that comes last, but no feature reaches the score through its weight."""
    if subject.bias_last and all(feature_step(subject, j, 3) == NOT_IN_THE_SCORE for j in (0, 1)):
        return known(SHIFTED)
    return None


def large_values(subject: Subject, _: Fault) -> str | None:
    if not subject.zero_start:
        return None
    step = feature_step(subject, 0, 1)
    if (
        isinstance(step, str)
        or step <= 0
        or not close(features(subject, probes.twins(6))[0], 2 * step)
    ):
        return None
    if features(subject, probes.twins(2.5)) in [(step * whole / 3,) for whole in (2, 3)]:
        return "It rounds the features to whole numbers: 2.5 is not learned as 2.5."
    for x, bits in (12, 8), (200, 16), (50_000, 32), (2**33, 64):
        samples = probes.twins(x) * 2
        if subject.ask(samples).kind == "result":
            moved = features(subject, samples)[0]
            if close(moved, step * x / 3):
                continue
            if 0 < moved < step * x / 3:
                return f"It clips large values: a feature of {x} counts as {3 * moved / step:.6g}."
        return known(f"narrow integers wrap, at {bits} bits, so that it fails on a feature of {x}")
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
    # A learner with no test also adds them all, but it treats easy and hard samples alike.
    counts = subject.multiples(subject.provoke(probes.EASY_AND_HARD), 6)
    classes = [(counts[k], counts[4 + k]) for k in (0, 1) if counts[k] or counts[4 + k]]
    if classes and not any(close(easy, hard) for easy, hard in classes):
        return (
            "It is a batch perceptron: it adds up all the samples that are wrong, and then "
            "updates once. The online perceptron updates after each one."
        )
    return None


def direction(subject: Subject, _: Fault) -> str | None:
    """Which way each class moves the weights."""
    seen: set[tuple[bool, bool]] = set()
    for probe in probes.TWO_RIVALS, probes.allies():
        for samples in probe * COPIES, probes.relabelled(probe) * COPIES:
            for sign in (1,) if subject.zero_features else (1, -1, 2, -2):
                tried = probes.scaled(samples, sign * subject.scale)
                with suppress(Fault):
                    multiples = zip(subject.multiples(tried, 2), tried)
                    seen |= {(y, c > 0) for c, (_, y) in multiples if abs(c) > LEAST_RATE**2}
    if seen and not any(toward for _, toward in seen):
        return known("update sign reversed, so that the weights move away from a wrong sample")
    if seen == {(T, True), (F, False)}:
        return known(FALSE_AS_TRUE)
    if seen == {(T, False), (F, True)}:
        return (
            "A True sample moves the weights as a False one does: the label is not in the update."
        )
    if len(seen) > 2:
        return "Some samples move the weights the wrong way, as when 1/0 labels meet +1/-1 answers."
    if len(seen) == 1:
        ((y, _toward),) = seen
        if keeps_updating(subject):
            always = f"the answer is always {not y}, so every {y} sample updates, right or wrong"
            return known(always)
        return known(ZERO_ONE) if y else "A True sample never moves the weights."
    return None


def keeps_updating(subject: Subject) -> bool:
    once, often = (features(subject, probes.twins(3) * n)[0] for n in (1, COPIES))
    return often > once * 2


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


def ignores_small_scores(subject: Subject, _: Fault) -> str | None:
    rivals = probes.TWO_RIVALS * COPIES
    small, large = (subject.multiples(probes.scaled(rivals, k), 2) for k in (1 / 2, 2**10))
    if subject.zero_start and subject.bias_sign > 0 and min(small) == 0 < min(large):
        return (
            "It leaves a sample alone that is only slightly wrong: the score is rounded to a "
            "whole number, or compared with something other than 0."
        )
    return None


def wants_a_margin(subject: Subject, _: Fault) -> str | None:
    """One update makes the small True row right, though only just."""
    false, true = probes.from_signed([[2**10, 0], [0, 1 / 8]], [F, T])
    step = max(subject.multiples(subject.provoke(probes.TWO_RIVALS * COPIES), 2))
    moved = subject.change([false, *[true] * COPIES])[2]
    if subject.zero_start and step > 0 and moved / true[0][1] > step * (2 - ROUNDING):
        return "It updates on samples that are right but close, as a margin perceptron does."
    return None


def explodes(subject: Subject, _: Fault) -> str | None:
    subject.returned(MIDDLE)
    outcome = subject.ask(probes.scaled(MIDDLE, HUGE))
    if "infinity" in outcome.problem or any(abs(w) > HUGE**2 for w in outcome.result):
        return f"Its weights explode on large features. {DELTA_RULE}"
    return None


def later_passes(subject: Subject, _: Fault) -> str | None:
    step = max(subject.multiples(subject.provoke(probes.TWO_RIVALS * COPIES), 2))
    for height in 3, 20:
        halves = 2 * climb(subject, height, 1).trues / step if step else 0
        if abs(halves - round(halves)) > 1 / 100:
            return "Its step changes from one pass to the next, as with a rate that decays."
    return None


ILLEGAL: list[Cause] = [
    explodes,
    never_moves,
    skips_a_row,
    shifted,
    one_feature,
    ignores_small_scores,
    batch,
    not_in_proportion,
    direction,
    large_values,
    extra_rows,
    uneven_steps,
    bias_moves,
    bias_in_the_score,
    wants_a_margin,
    later_passes,
]
