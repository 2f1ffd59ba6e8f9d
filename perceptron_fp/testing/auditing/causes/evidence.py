"""What the causes share: how the weights move on a probe, whatever the rate and the start."""

from collections.abc import Callable

from ...truth import Samples, Weights
from .. import probes
from ..subject import (
    Fault,
    Subject,
    alike,
)

Cause = Callable[[Subject, Fault], str | None]

CHANCE = 0.1  # a shuffle can make an average or a decay differ by this share

COPIES, MANY_COPIES = 4, 4096

NOT_IN_THE_SCORE = "moves its weight, but does not reach the score. Only some features do"


def features(subject: Subject, samples: Samples) -> Weights:
    """How the features' weights move, for the probe at its own scale and sign."""
    tried = subject.provoke(samples)
    pairs = zip(tried[0][0], samples[0][0])
    factor = next(new / old for new, old in pairs if old)
    return tuple(w / factor for w in subject.change(tried)[1:])


def same(subject: Subject, a: Weights, b: Weights) -> bool:
    return alike(a, b, 2 * subject.noise / subject.scale)


def keeps_updating(subject: Subject) -> bool:
    once, often = (features(subject, probes.twins(3) * n)[0] for n in (1, COPIES))
    return often > once * 2


def moves_away(subject: Subject) -> bool:
    return features(subject, probes.twins(3))[0] < 0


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
