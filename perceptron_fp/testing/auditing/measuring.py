"""Reading a perceptron's conventions from its weights."""

from array import array
from itertools import count
from math import ceil
from typing import NamedTuple

from ..cases import F, T
from ..truth import Samples, is_dyadic
from . import probes
from .legality import Stepping
from .probes import RUNG
from .profile import Profile
from .subject import FLOAT32_ERROR, ROUNDING, Fault, Subject, close, known, simplest

HEIGHTS = 2**5, 2**9, 2**14, 2**16  # of the climbs that look for a cap
CLIMBERS = 8  # the True rows of a climb
NEAR_THE_TOP = 0.9
FULL_DIGITS = 12

NEVER_UPDATES = "a score of 0 never updates, so samples of both classes stay on the boundary"


class Climb(NamedTuple):
    """What a learner did on `probes.climb`: the sum of its steps on each class."""

    samples: Samples
    trues: float
    falses: float


def climb(subject: Subject, height: int, trues: int, padding: int = 0) -> Climb:
    samples = subject.provoke(probes.climb(height, trues, padding))
    first, second = (w / samples[0][0][0] for w in subject.change(samples)[1:3])
    return Climb(samples, first - second, -second / height)


class BiasStep(NamedTuple):
    """The bias's step as a multiple of the features' step, and how far off that may be."""

    samples: Samples
    factor: float
    error: float


def bias_step(subject: Subject, width: int = 3) -> BiasStep:
    """From one update or, to get clear of a random start, from a long climb."""
    if subject.bias_noise:
        samples, trues, falses = climb(subject, HEIGHTS[-1], subject.climbers, width - 2)
        error = FLOAT32_ERROR * HEIGHTS[-1]
    else:
        samples = subject.provoke(probes.allies(width - 2))
        (trues, falses), error = subject.multiples(samples, 2), ROUNDING
    if trues == falses:
        raise subject.fault(samples)
    unsure = subject.bias_noise + ROUNDING * abs(subject.start(width)[0])
    steps = trues - falses
    return BiasStep(samples, subject.change(samples)[0] / steps, error + unsure / abs(steps))


def find_bias(subject: Subject) -> bool:
    """Whether there is a bias. If it is returned as a threshold, the subject now knows."""
    if not subject.has_bias_entry:
        return False
    factor = bias_step(subject).factor
    subject.bias_sign = -1 if factor < 0 else 1
    return bool(factor or subject.bias_start)


def measure_step(subject: Subject, profile: Profile) -> Stepping:
    small = subject.provoke(probes.TWO_RIVALS)
    # With copies, even one shuffled pass meets both classes while they are wrong.
    least, rate = sorted(map(abs, subject.multiples(subject.provoke(probes.TWO_RIVALS * 8), 2)))
    if not least:
        raise subject.fault(small)
    profile.rate = simplest(rate, ROUNDING + subject.noise / subject.scale / rate)
    if halves := close(2 * least, rate):
        profile.limits.append("a score of exactly 0 gets half a step")
    # Only a zero start is sure to have shown what it does at a tie.
    stepping = Stepping(profile.rate, find_bias(subject), halves or not subject.zero_start)
    if not stepping.bias:
        profile.bias = "none"
    return stepping


def measure_cap(subject: Subject, profile: Profile, rate: float) -> int | None:
    """The most passes or updates that it makes, if a climb finds any."""
    reached = 0
    for height in HEIGHTS:
        try:
            _, trues, falses = climb(subject, height, CLIMBERS)
            if trues < NEAR_THE_TOP * height * falses:
                return name_cap(subject, profile, rate, height)
        except Fault as fault:
            if fault.outcome.kind == "raised":
                profile.limits.append(f"it gives up with an error within {height:,} updates")
                return None
            if not reached:
                raise
            profile.unchecked.append(f"runs of over {reached:,} updates, which take it too long")
            break
        reached = height
    profile.to_a_fit = True
    return None


def name_cap(subject: Subject, profile: Profile, rate: float, height: int) -> int:
    """With twice the rows, a number of passes goes twice as far, and a number of updates not."""
    error = FLOAT32_ERROR * height * 2 * (precision(subject) != "float64")
    once, twice = (climb(subject, height, rows) for rows in (CLIMBERS, 2 * CLIMBERS))
    passes, again = (
        max(1, ceil(simplest(round(steps / rate) / rows, error, digits=2)))
        for steps, rows in ((once.trues, CLIMBERS), (twice.trues, 2 * CLIMBERS))
    )
    updates, more = (round(simplest((c.trues + c.falses) / rate, error)) for c in (once, twice))
    if passes == again or twice.trues >= NEAR_THE_TOP * height * twice.falses:
        profile.passes = passes
        return passes
    if updates == more:
        profile.limits.append(f"it stops after {updates:,} updates")
        return updates
    profile.limits.append(f"it stops after about {updates:,} updates, or {passes:,} passes")
    return min(passes, again)


def measure_order(subject: Subject, profile: Profile) -> None:
    """See which sample gets the first update, among some that are all wrong or all ties."""
    bias, weight, *others = subject.start(4)
    offset = -bias / weight if weight else 0.0  # this much of feature 0 cancels the start's bias
    is_level = bool(weight) and others == [weight] * 3 and is_dyadic(weight) and is_dyadic(offset)
    are_ties = subject.zero_start or (is_level and not subject.bias_noise)
    firsts, unit = [], 1 if are_ties else 2.0**-10  # too little to change a score that is no tie
    for size, majority in (9, T), (10, F), (11, T), (12, F), (13, T), (14, F):
        samples = probes.numbered(size, majority, unit)
        if are_ties:
            samples = [([xs[0] + offset, *xs[1:]], y) for xs, y in samples]
            if not subject.has_moved(samples):
                raise subject.fault([samples[0], samples[size // 2]], known(NEVER_UPDATES))
        else:
            samples = subject.provoke(samples)
        _, _, shared, number, _ = subject.change(samples)
        position = round(-RUNG * number / shared / unit) - 1 if shared else -1
        if position not in range(size):
            return
        firsts.append((position, [y for _, y in samples]))
    if are_ties:
        due = {labels[position] for position, labels in firsts}
        profile.ties = "mistake" if due == {T, F} else "false" if T in due else "true"
    in_order = all(position == labels.index(labels[position]) for position, labels in firsts)
    profile.order = "cyclic" if in_order else "shuffled"


def overshoots(subject: Subject, rate: float, only_the_bias: Samples) -> bool:
    """Whether the bias went on moving after the rows of zeros were right."""
    sign = 1 if only_the_bias[0][1] else -1
    most = max(sign * subject.start(1)[0] + subject.bias_noise, 0) + rate
    return sign * subject.weights(only_the_bias)[0] > most * (1 + ROUNDING)


def precision(subject: Subject) -> str:
    try:
        ws = subject.weights(subject.provoke(probes.twins(10 / 3, 10 / 7)))[1:]
    except Fault:
        return "float64"
    if tuple(array("f", ws)) == ws:
        return "float32"
    digits = next(n for n in count(1) if all(float(f"{w:.{n}g}") == w for w in ws))
    return f"weights of {digits} digits" if digits < FULL_DIGITS else "float64"
