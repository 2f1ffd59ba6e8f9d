"""The samples that a candidate is tried on, smallest first. Every value is exact as a float."""

from collections.abc import Callable, Iterator
from operator import mul
from random import Random

from .. import costs
from ..passive_aggressive import PA1
from .truth import LARGE, SMALL, Learner, Samples

T, F = True, False

# Each shows a known kind of fault.
FAULT_EXAMPLES: list[list[tuple[list[int], bool]]] = [
    [([0], T)],
    [([1], T)],
    [([2], F)],
    [([2], T)],
    [([0], F)],
    [([2, 3], T)],
    [([4, 5], F)],
    [([1], T), ([2], F)],
    [([2], F), ([-1], F)],
    [([1], T), ([-1], F)],
    [([0], F), ([1], T)],
    [([0, 0], T), ([1, 0], T)],
    [([0, 0], T), ([1, 2], F), ([1, 0], T)],
    [([3], F), ([4], T)],
]
WRAPPING = 12, 13, 200, 210, 50_000, 60_000  # their squares overflow ints of 8, 16 and 32 bits


def in_floats(samples: list[tuple[list[int], bool]]) -> Samples:
    return [(list(map(float, xs)), y) for xs, y in samples]


def neighbours(x: int, bias: bool) -> Samples:
    """They take the perceptron about 2x² updates, and PA far more."""
    one = [] if bias else [1]
    return in_floats([([x, *one], F), ([x + 1, *one], T)])


def large_loss(learner: Learner) -> Samples:
    """PA's last step here is over 10, so a C up to that must limit it.

    A bias keeps every norm above 1, so only a large weight makes a large step. Two close rows
    build that weight up slowly. A run that starts over after each update repeats them by itself.
    """
    copies = 1 if learner.order == "restart" and not learner.passes else 2000
    return [([0.0, 0.0], F), ([1 / 32, 0.0], T)] * copies + [([1.0, 0.75], F)]


def pass_counter(passes: int) -> Samples:
    """Each pass moves the weights, and no score but the first is near 0, for at least this long.

    The False row throws the first weight far down, and the True one brings it back by one step.
    """
    far = 4.0 * passes
    return [([1.0, 0.0], T), ([far + 0.5, far], F)]


def contradiction(bias: bool) -> Samples:
    return in_floats([([1], T), ([1], F)] if bias else [([1], T), ([2], F)])


class RandomCases:
    """Random samples, separable unless `noisy`."""

    def __init__(self, seed: int, bias: bool, noisy: bool) -> None:
        self.rng, self.bias, self.noisy = Random(seed), bias, noisy

    def between(self, low: int, high: int) -> int:
        return low + int(self.rng.random() * (high - low + 1))  # the same in every Python

    def labelled(self, count: int, width: int, value: Callable[[], float], offset: int) -> Samples:
        normal = [self.between(-2, 2) or 1 for _ in range(width)]
        noisy = self.noisy and self.between(0, 1)
        samples: Samples = []
        while len(samples) < count:
            xs = [float(value()) for _ in range(width)]
            if score := sum(map(mul, normal, xs)) + offset:
                samples.append((xs, self.between(0, 1) == 1 if noisy else score > 0))
        return samples

    def grid(self, count: int, width: int, step: float = 1) -> Samples:
        offset = self.between(-2, 2) * self.bias
        return self.labelled(count, width, lambda: self.between(-4, 4) * step, offset)

    def small(self, index: int) -> Samples:
        count, width = self.between(2, min(9, 3 + index // 8)), self.between(1, 2 + index % 3)
        samples = self.grid(count, width, step=0.25 if index % 4 == 3 else 1)
        if index % 5 == 2:  # duplicates, next to each other and apart
            samples = [samples[self.between(0, count - 1)] for _ in range(count + 2)]
        if index % 11 == 6:  # one class
            samples = [(xs, index % 2 == 0) for xs, _ in samples if xs[0] > 0] or samples
        if index % 7 == 4:
            samples.insert(self.between(0, count), ([0.0] * width, self.between(0, 1) == 1))
        return samples

    def scaled(self, power: int, fine: bool) -> Samples:
        """Values of about 2**power, or values of about 1 with that many binary places."""

        def value() -> float:
            if power < 0:
                return self.between(-4, 4) * 2.0**power
            odd = self.between(-2, 2) * 2**power + 2 * self.between(0, 2**power // 8) + 1
            return float(odd / 2**power if fine else odd)

        return self.labelled(self.between(2, 4), self.between(1, 3), value, offset=0)

    def needle(self, width: int) -> Samples:
        """Two rows that only their last feature tells apart."""
        hay = [self.between(-1, 1) for _ in range(width - 1)]
        return in_floats([([*hay, 5], T), ([*hay, -3], F)])

    def tall(self, count: int) -> Samples:
        """Easy rows, and then one that the weights learned from them get wrong."""
        rows = (self.between(1, 3) * (-1) ** self.between(0, 1) for _ in range(count - 1))
        return in_floats([*(([x, 0], x > 0) for x in rows), ([-1, 4], T)])

    def stream(self, count: int) -> Samples:
        """Random labels, so that the updates never stop."""
        return in_floats(
            [
                ([self.between(-3, 3), self.between(-3, 3)], self.rng.random() < 0.5)
                for _ in range(count)
            ]
        )


def suite(learner: Learner, mild: bool = False) -> Iterator[tuple[Samples, int]]:
    """Each case with its allowance. `mild` keeps to what any sound learner finds easy."""
    draw = RandomCases(learner.seed or 0, learner.bias, noisy=bool(learner.passes))
    for samples in map(in_floats, FAULT_EXAMPLES):
        yield from [(samples, SMALL)] * (1 + (len(samples) > 1))  # a second call must agree too
    for x in WRAPPING:
        yield in_floats([([x], T)]), SMALL
    for index in range(100):
        yield draw.small(index), SMALL
    for width in 5, 6, 7, 8, 9, 12, 17, 33, 65, 130, 260, 1030:
        yield draw.needle(width), LARGE
        yield draw.grid(8 if width < 100 else 3, width), LARGE // 5
    for count in 12, 20, 40, 70:
        yield draw.grid(count, 3), LARGE // 10
    for count in 17, 33, 65, 130, 260, 1030:
        yield draw.tall(count), LARGE
    if not mild:
        for power in 4, 7, 8, 11, 16, 20, 25, 32, 40:
            yield from ((draw.scaled(power, fine), SMALL) for fine in (F, T, F, T))
        for power in -4, -8, -12, -16, -22:
            yield [([2.0**power], T), ([-(2.0**power)], F)], SMALL
            yield draw.scaled(power, fine=False), SMALL
    is_perceptron = learner.traits.fixed_step is not None
    if isinstance(learner.rule, PA1):
        yield large_loss(learner), 4 * LARGE
    if learner.passes:
        yield pass_counter(learner.passes), LARGE + learner.passes * costs.MILLISECOND
        for count in (300, 2600, 12_000) if is_perceptron else (300, 2600):
            yield draw.stream(count), LARGE
    elif mild:
        yield from ((in_floats([([far], T), ([1], F)]), LARGE) for far in (300, 3000, 30_000))
    else:
        places = (8, 18, 32, 110) if is_perceptron else (4, 6, 8)
        yield from ((neighbours(x, learner.bias), LARGE) for x in places)
        if is_perceptron:
            yield pass_counter(1500), LARGE
