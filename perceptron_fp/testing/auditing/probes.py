"""Samples that are built so that the weights show what a learner did with them.

Write z for y·x, which is what an update adds. Most probes give each sample a feature of its own.
That feature's weight then counts the updates on that sample, whatever the order was.
"""

from collections.abc import Iterable, Sequence
from random import Random

from ..cases import F, T
from ..truth import Samples

HUGE = 2.0**30  # features this large drown any start, and the bias


def from_signed(zs: Iterable[Sequence[float]], labels: Iterable[bool]) -> Samples:
    return [([float(z if y else -z) + 0.0 for z in row], y) for row, y in zip(zs, labels)]


def with_own_features(
    shared: Sequence[Sequence[float]], labels: Iterable[bool], size: int
) -> Samples:
    count = len(shared)
    zs = ([*row, *(size * (i == j) for j in range(count))] for i, row in enumerate(shared))
    return from_signed(zs, labels)


def scaled(samples: Samples, factor: float) -> Samples:
    return [([x * factor + 0.0 for x in xs], y) for xs, y in samples]


def relabelled(samples: Samples) -> Samples:
    """The same z, with the classes swapped."""
    return [(xs, not y) for xs, y in scaled(samples, -1)]


def variants(samples: Samples) -> list[Samples]:
    """Whatever the start and the tie rule, each sample begins wrong in one of these."""
    return [scaled(each, sign) for each in (samples, relabelled(samples)) for sign in (1, -1)]


def twins(*z: float) -> Samples:
    """A True and a False sample that ask for the same update. One update fits both."""
    return from_signed([z, z], [T, F])


def along(feature: int, width: int, size: float) -> Samples:
    return twins(*(size * (j == feature) for j in range(width)))


def allies(shared_features: int = 1) -> Samples:
    """One update, on either sample, fits both."""
    return with_own_features([[3] * shared_features, [6] * shared_features], [T, F], 1)


# Each needs just one update, which leaves the others wrong.
TWO_RIVALS = with_own_features([[2], [-2]], [T, F], 3)
THREE_RIVALS = with_own_features([[2, 0], [-1, 2], [-1, -2]], [T, T, F], 4)
FOUR_RIVALS = with_own_features([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], [T, F] * 2, 3)

# One update fits all six.
SIX_ALLIES = with_own_features([[10]] * 6, [T, F] * 3, 1)
# The sum of all six leaves the last two wrong.
EASY_AND_HARD = with_own_features([[6]] * 4 + [[-1]] * 2, [T, F] * 3, 1)

RUNG = 16.0  # large enough that the bias hardly shortens the climb


def climb(height: int, trues: int, padding: int = 0) -> Samples:
    """One update on a False row throws a weight down, and it takes `height` on True rows to return.

    So until the top, every visit to a True row is an update, and the weights count the visits.
    """
    true, false = ([RUNG, 0.0], T), ([RUNG * height] * 2, F)
    mixed = min(4, trues)  # so that any shuffle meets a False row early in the first pass
    rows = [true, false] * mixed + [true] * (trues - mixed)
    return [([*xs, *[0.0] * padding], y) for xs, y in rows]


def only_the_bias(y: bool, copies: int) -> Samples:
    """Rows of zeros, and one row of the other class that a single update settles."""
    return [([0.0], y)] * copies + [([HUGE], not y)]


def numbered(count: int, majority: bool, unit: float) -> Samples:
    """Allies that carry their position, all of one class but the middle one.

    Their features add up to 0, so that equal weights give them all the same score.
    """
    zs = ([RUNG, -RUNG, unit * (i + 1), -unit * (i + 1)] for i in range(count))
    return from_signed(zs, (majority != (i == count // 2) for i in range(count)))


def generic(seed: int, count: int, width: int) -> Samples:
    """Samples with no ties, which the sign of feature 0 separates widely. The classes alternate."""
    draw, grain = Random(seed).random, 2**10
    zs = ([1 + draw(), *(8 * draw() - 4 for _ in range(width - 1))] for _ in range(count))
    rounded = ([round(z * grain) / grain for z in row] for row in zs)
    return from_signed(rounded, (i % 2 == seed % 2 for i in range(count)))
