"""The samples that a candidate is tried on, smallest first. Every value is exact as a float.

Write z for y·x, which is what an update adds to the features' weights.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from ..calling.requests import Samples
from .models import inner

T, F = True, False
WIDE, TALL = (5, 6, 7, 8, 9, 17, 33, 65, 130, 260, 1030), (9, 17, 33, 70, 260, 1030)
WRAPPING = 12, 200, 50_000, 2**33  # their squares overflow ints of 8, 16, 32 and 64 bits


def from_signed(zs: Iterable[Sequence[float]], labels: Iterable[bool] = (T, F)) -> Samples:
    return [([float(z if y else -z) + 0.0 for z in row], y) for row, y in zip(zs, labels)]


def mirrored(*z: float) -> Samples:
    """A True and a False sample that ask for the same update. If z is large, one fits both."""
    return from_signed([z, z])


def scaled(samples: Samples, factor: float) -> Samples:
    return [([x * factor + 0.0 for x in xs], y) for xs, y in samples]


def on_an_axis(x: float, axis: int, width: int) -> list[float]:
    return [float(x) if j == axis else 0.0 for j in range(width)]


def countdown(passes: int, trues: int = 1) -> Samples:
    """One update on the False row lowers a weight so far that the True rows need many to undo it.

    Until then every visit to a True row is an update, so the weights count the visits.
    """
    true, false = ([4.0, 0.0], T), ([4.0 * passes + 2] * 2, F)
    return [true, false] * trues


def neighbours(x: float) -> Samples:
    """They take the perceptron about 2x² updates, and PA far more."""
    return [([float(x)], F), ([x + 1.0], T)]


def large_loss(copies: int) -> Samples:
    """Two close rows build up a large weight, so that PA's last step is over 10."""
    return [([0.0, 0.0], F), ([1 / 32, 0.0], T)] * copies + [([1.0, 0.75], F)]


CONFLICTING = from_signed([[3, 2], [-3, 2]])  # an update on either leaves the other wrong
CLEAR = [  # the features alone decide each step
    mirrored(2, 3),
    mirrored(2, 3)[::-1],
    mirrored(-2, -3),
    mirrored(-2, -3)[::-1],
    mirrored(2),
    mirrored(-3)[::-1],
    CONFLICTING,
    from_signed([[-3, 2], [3, 2]], [F, T]),
    from_signed([[3, 1], [5, 2], [-1, 4]], [T, T, F]),
    from_signed([[3, 1], [5, 2], [-1, 4]], [F, F, T]),
]
FIRST = [
    *CLEAR,
    from_signed([[2, 1, 3], [4, 2, 5], [-3, 2, 1]], [F, T, T]),
    mirrored(2) * 2,
]
NEED_A_BIAS: list[list[tuple[list[int], bool]]] = [
    [([0], F), ([1], T)],
    [([0], T), ([1], F)],
    [([1], T), ([2], F)],
    [([0, 0], T), ([1, 2], F), ([1, 0], T)],
    [([0, 0], F), ([0, 1], F), ([1, 0], F), ([1, 1], T)],
    [([3], F), ([4], T)],
    [*(([x], T) for x in range(11, 20)), ([10], F)],  # nine in ten are right long before the end
]


class Cases(NamedTuple):
    """Cases for a candidate that takes one `width` or any, and has so many `classes`."""

    width: int | None
    classes: int
    seed: int = 0
    least_width: int = 1

    def fitted(self, cases: Iterable[Sequence[tuple[Sequence[float], Any]]]) -> Iterator[Samples]:
        """At the candidate's width, and with every class. Those that cannot be are left out."""
        for samples in cases:
            width = self.width or max(self.least_width, len(samples[0][0]) + self.classes - 2)
            if (spare := width - len(samples[0][0])) < 0:
                continue
            rows = [([*map(float, xs), *[0.0] * spare], y) for xs, y in samples]
            if self.classes == 2:
                yield rows
            elif spare >= self.classes - 2:  # each further class has a feature of its own
                size = max(abs(x) for xs, _ in rows for x in xs) or 1
                own = (on_an_axis(size, width - k, width) for k in range(1, self.classes - 1))
                yield [(xs, int(y)) for xs, y in rows] + [(xs, k) for k, xs in enumerate(own, 2)]

    @lru_cache(1000)  # noqa: B019  # it keeps only these three numbers alive
    def drawn(
        self, key: object, rows: int, width: int, unit: float = 1, bias: bool = False
    ) -> Samples:
        """Rows of small multiples of the unit, with every class, that some planes separate."""
        draw, width = (
            Random(f"{self.seed} {key}").random,
            self.width or max(width, self.least_width, min(2, self.classes - 1)),
        )

        def between(low: int, high: int) -> int:
            return low + int(draw() * (high - low + 1))  # the same in every Python

        while True:
            planes = [
                [between(-2, 2) if bias or j else 0 for j in range(width + 1)]
                for _ in range(self.classes)
            ]
            samples: Samples = []
            for _ in range(9 * rows):
                xs = [float(between(-4, 4) * unit) for _ in range(width)]
                scores = [inner(plane, [1, *xs]) for plane in planes]
                best, second, *_ = sorted(scores, reverse=True)
                y, lacking = scores.index(best), set(range(self.classes)) - {y for _, y in samples}
                room = max(rows, self.classes) - len(samples)
                if best - second >= 2 * unit and room and (y in lacking or room > len(lacking)):
                    samples.append((xs, y if self.classes > 2 else y == 1))
            if len(samples) == max(rows, self.classes):
                return samples

    def first(self) -> Iterator[Samples]:
        """Any learner ends on these soon, with a bias or without."""
        return chain(self.fitted(FIRST), (self.drawn(k, 2 + k % 2, 2, 1.25) for k in range(4)))

    def more(self, bias: bool, count: int) -> Iterator[Samples]:
        if bias:
            yield from self.fitted(NEED_A_BIAS)
        for k in range(count):
            samples = self.drawn(
                f"more {k}", 3 + k % 5, 1 + k % 4, (1, 0.75, 1.25)[k % 3], bias and k % 2 == 0
            )
            yield samples + samples[:2] if k % 5 == 2 else samples

    def noisy(self, count: int) -> Iterator[Samples]:
        """One row comes again under another label, so that the updates never stop."""
        for k in range(count):
            samples = self.drawn(
                f"noisy {k}", 3 + k % 4, 1 + k % 2, (1.25, 1, 0.75)[k % 3], k % 2 == 0
            )
            xs, y = samples[-1]
            again = xs, (y + 1) % self.classes if self.classes > 2 else not y
            yield [*samples[: k % 4], again, *samples[k % 4 :]]

    def long(self, passes: int, is_pa: bool = False) -> Iterator[Samples]:
        """A case on which the weights still move after about so many passes."""
        if self.width == 1:
            return self.fitted([neighbours(round(passes**0.5))])
        if is_pa:
            gap = 2.0 ** -(passes.bit_length() // 2)
            return self.fitted([[([1024.0, 0.0], F), ([1024.0, 1024 * gap], T)]])
        if self.classes > 2 and self.width:
            others = [([-4.0, -4.0 + 3 * k], 2 + k) for k in range(self.classes - 2)]
            rows = [(xs, int(y)) for xs, y in countdown(passes)] + others
            return iter([[([*xs, *[0.0] * (self.width - 2)], y) for xs, y in rows]])
        return self.fitted([countdown(passes)])

    def unusual(self, bias: bool) -> Iterator[Samples]:
        """Few rows, with values that are small, large or near a tie."""
        sizes = 0.5, 2.5, -1.25, 2**-4, -(2**-8), 2**-12, 2**-22, 1 + 2**-6, 1 + 2**-12, 1 + 2**-17
        yield from self.fitted(mirrored(x) for x in (*sizes, *WRAPPING, 2**24 + 1))
        yield from self.fitted(mirrored(3, x)[::-1] for x in (2**-8, -(2**-14), -(2**20) - 1))
        yield from self.fitted(from_signed([[2, 0], [x, 2**-3]]) for x in (0.5 - 2**-10, 0.375))
        for power in 7, 16, 32:
            yield self.drawn(power, 3, 2, 2**power + 1)
        if not bias:  # only a cap ends a run in which a row of zeros cannot pass
            yield from self.fitted([[([0], y), *mirrored(2)] for y in (T, F)])

    def wide(self) -> Iterator[Samples]:
        for width in [self.width] if self.width else WIDE:
            rest = [float(j % 3 - 1) for j in range(width - 1)]
            yield from self.fitted([[([*rest, 5], T), ([*rest, -3], F)]])  # only the last one tells
            yield self.drawn(f"wide {width}", 3, width)

    def tall(self) -> Iterator[Samples]:
        """Easy rows, and then one that the weights learned from them get wrong."""
        for rows in TALL:
            easy = [([(1.0 + i % 3) * (-1) ** i, 0.0], i % 2 == 0) for i in range(rows - 1)]
            yield from self.fitted(
                [[*easy, ([-3.0, 4.0], T)], [*easy, ([3.0, 4.0], F)][::-1]][: 2 if rows < 20 else 1]
            )
            if rows < 100:
                yield self.drawn(f"tall {rows}", rows, 3, 1.25)

    def stream(self, rows: int) -> Samples:
        """Random labels, so that the updates never stop."""
        draw = Random(rows).random
        label: Callable[[float], Any] = (
            (lambda r: r < 0.5) if self.classes == 2 else (lambda r: int(r * self.classes))
        )
        return [
            ([float(int(7 * draw()) - 3) for _ in range(self.width or 2)], label(draw()))
            for _ in range(rows)
        ]

    def one_class(self) -> Iterator[Samples]:
        if self.classes == 2:
            yield from self.fitted([[(xs, y)] for xs in ([2], [0], [2, 3]) for y in (T, F)])
            yield from self.fitted([[([2], F), ([-1], F)], [([0, 0], T), ([1, 0], T)]])

    def contradiction(self) -> Samples:
        return next(self.noisy(1))
