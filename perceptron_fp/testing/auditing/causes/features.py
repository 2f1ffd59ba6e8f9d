"""Causes that lie in how the features are read, scored or added."""

from statistics import median_low

from .. import probes
from ..probes import HUGE
from ..subject import (
    LEAST_RATE,
    SHIFTED,
    Fault,
    Subject,
    alike,
    close,
    in_brief,
    known,
)
from .evidence import CHANCE, NOT_IN_THE_SCORE, feature_step, features

UNEVEN = 2, -3, 5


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


def shifted(subject: Subject, _: Fault) -> str | None:
    """It looks like a bias that comes last, but no feature reaches the score through its weight."""
    if subject.bias_last and all(feature_step(subject, j, 3) == NOT_IN_THE_SCORE for j in (0, 1)):
        return known(SHIFTED)
    return None


def wrong_vector(subject: Subject, _: Fault) -> str | None:
    """However many updates twins get, and in whichever direction, they add a multiple of x."""
    scale = 1 if subject.zero_features else HUGE
    pairs = probes.variants(probes.scaled(probes.twins(*UNEVEN), scale))
    for samples in *pairs, *(pair[:1] for pair in pairs):
        if subject.ask(samples).kind != "result":
            continue
        moved, xs = subject.change(samples)[1:], samples[0][0]
        factor = max((w / x for w, x in zip(moved, xs)), key=abs)
        error = subject.noise + CHANCE * abs(factor) * scale
        if abs(factor) * scale > LEAST_RATE and not alike(moved, [factor * x for x in xs], error):
            return (
                f"On the features {in_brief(xs)} its weights change by {in_brief(moved)}, which "
                "is no multiple of them. Look at what the update adds."
            )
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
