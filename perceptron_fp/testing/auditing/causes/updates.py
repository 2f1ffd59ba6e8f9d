"""Causes that lie in which samples get an update, and which way it goes."""

from contextlib import suppress

from ...cases import F, T
from .. import probes
from ..probes import HUGE
from ..subject import (
    LEAST_RATE,
    ROUNDING,
    Fault,
    Subject,
    known,
)
from .evidence import COPIES, features, keeps_updating, moves_away

FALSE_AS_TRUE = (
    "-1 read as a true value, or the label left out of the update, so that a False sample moves "
    "the weights as a True one does"
)

ZERO_ONE = "0/1 labels in a -1/+1 formula, so a False sample never moves the weights"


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
    if first and not (middle or last or keeps_updating(subject) or moves_away(subject)):
        return "It updates only on the first sample: it returns or breaks inside its loop."
    if middle and first != last and all(map(any, zip(*(subject.multiples(s, 3) for s in copies)))):
        return (
            f"It never updates on the {'last' if first else 'first'} sample: its loop is one short."
        )
    return None


def loses_updates(subject: Subject, _: Fault) -> str | None:
    """Of two rivals, only one shows in the weights, whichever class it is."""
    if not subject.zero_features:
        return None
    rivals = (probes.scaled(p * COPIES, HUGE) for p in probes.variants(probes.TWO_RIVALS)[::2])
    shown = {tuple(c > 0 for c in subject.multiples(samples, 2)) for samples in rivals}
    if shown == {(False, True)}:
        return "Each update overwrites the weights, as with = in place of +=."
    if shown == {(True, False)} and keeps_updating(subject):
        return "Its test is inverted: it updates on samples that are right, and not on wrong ones."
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
        return (
            "Some samples move the weights the wrong way. Labels of 1/0 may meet answers of +1/-1, "
            "or an update may use another sample's features or label."
        )
    if len(seen) == 1:
        ((y, _toward),) = seen
        if keeps_updating(subject):
            always = f"the answer is always {not y}, so every {y} sample updates, right or wrong"
            return known(always)
        return known(ZERO_ONE) if y else "A True sample never moves the weights."
    return None


def wants_a_margin(subject: Subject, _: Fault) -> str | None:
    """One update makes the small True row right, though only just."""
    false, true = probes.from_signed([[2**10, 0], [0, 1 / 8]], [F, T])
    step = max(subject.multiples(subject.provoke(probes.TWO_RIVALS * COPIES), 2))
    moved = subject.change([false, *[true] * COPIES])[2]
    if subject.zero_start and step > 0 and moved / true[0][1] > step * (2 - ROUNDING):
        return "It updates on samples that are right but close, as a margin perceptron does."
    return None
