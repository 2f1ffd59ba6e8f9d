"""The samples that a candidate is tried on, smallest first. Every value is exact as a float.

Write z for y·x, which is what an update adds to the features' weights.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import cos, pi, sin
from random import Random
from typing import Any, NamedTuple

from ..calling.requests import Samples
from .models import inner

T, F = True, False
WIDTHS = *range(1, 65), 100, 256, 784  # that a learner of one fixed width may have
WIDE, TALL = (5, 6, 7, 8, 9, 17, 33, 65, 130, 260, 1030), (9, 17, 33, 70, 260, 1030)
WRAPPING = 12, 200, 50_000, 2**33  # their squares overflow ints of 8, 16, 32 and 64 bits
FEW_ROWS, FEW_FEATURES = 20, 64
LONG, LARGE_LOSS = "a cap on the passes", "a C that is ignored"


class Case(NamedTuple):
    """It is named for the kind of fault that it catches. Correct code may refuse an edge."""

    name: str
    samples: Samples
    is_edge: bool = False

    @property
    def is_long(self) -> bool:
        return self.name in (LONG, LARGE_LOSS)


def is_large(samples: Samples) -> bool:
    return len(samples) > FEW_ROWS or len(samples[0][0]) > FEW_FEATURES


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


CONFLICTING = from_signed([[3, 2], [-3, 2]])  # an update on either leaves the other wrong
SLOWER = from_signed([[17, 6], [-5, 2]])  # a batch takes several updates too
FIRST = {  # the features alone decide each step
    "the first update, or the tie rule": [
        *(mirrored(2 * sign, 3 * sign)[::order] for sign in (1, -1) for order in (1, -1)),
        mirrored(2),
        mirrored(-3)[::-1],
    ],
    "a later update": [CONFLICTING, from_signed([[-3, 2], [3, 2]], [F, T])],
    "an update on a sample that is right": [
        from_signed([[3, 1], [5, 2], [-1, 4]], [T, T, F]),
        from_signed([[3, 1], [5, 2], [-1, 4]], [F, F, T]),
        from_signed([[2, 1, 3], [4, 2, 5], [-3, 2, 1]], [F, T, T]),
        mirrored(2) * 2,
    ],
}
NEED_A_BIAS: list[Any] = [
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

    def named(self, name: str, every: Iterable[Any], is_edge: bool = False) -> Iterator[Case]:
        """At the candidate's width, and with every class. Those that cannot be are left out."""
        for samples in every:
            width = self.width or len(samples[0][0]) + self.classes - 2
            if (spare := width - len(samples[0][0])) < self.classes - 2:
                continue
            rows = [([*map(float, xs), *[0.0] * spare], y) for xs, y in samples]
            if self.classes > 2:  # each further class has a feature of its own
                size = max(abs(x) for xs, _ in rows for x in xs) or 1
                own = (on_an_axis(size, width - k, width) for k in range(1, self.classes - 1))
                rows = [(xs, int(y)) for xs, y in rows] + [(xs, k) for k, xs in enumerate(own, 2)]
            yield Case(name, rows, is_edge)

    @lru_cache(1000)  # noqa: B019  # it keeps only these three numbers alive
    def drawn(
        self, key: object, rows: int, width: int, unit: float = 1, bias: bool = False
    ) -> Samples:
        """Rows of small multiples of the unit, with every class, that some planes separate."""
        draw = Random(f"{self.seed} {key}").random
        width = self.width or max(width, min(2, self.classes - 1))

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

    def easy(self, rows: int = 0) -> Samples:
        """Any learner soon fits these, with a bias or without. Their numbers all differ."""
        width, samples = self.width or 2, []
        for i in range(rows or 2 * self.classes):
            y = i % self.classes
            rest = [(1 + i + j / 8) / 16 * (-1) ** (i // 2) for j in range(width)]
            angle = 2 * pi * (y + 0.15) / self.classes
            main = [round(40 * turn(angle)) / 8 for turn in (cos, sin)]
            xs = [a + b for a, b in zip([*main, *[0] * width], rest)]
            samples.append((xs, y if self.classes > 2 else y == 0))
        return samples

    def first(self) -> Iterator[Case]:
        """Any learner ends on these soon, with a bias or without."""
        for name, every in FIRST.items():
            yield from self.named(name, every)
        for k in range(4):
            yield Case("features cut to whole numbers", self.drawn(k, 2 + k % 2, 2, 1.25))

    def more(self, bias: bool, count: int) -> Iterator[Case]:
        if bias:
            yield from self.named("the bias in the score", NEED_A_BIAS)
        for k in range(count):
            unit, has_bias = (1, 0.75, 1.25)[k % 3], bias and k % 2 == 0
            samples = self.drawn(f"more {k}", 3 + k % 5, 1 + k % 4, unit, has_bias)
            yield Case(
                "the order, or a skipped sample", samples + samples[: 2 if k % 5 == 2 else 0]
            )

    def noisy(self, count: int) -> Iterator[Case]:
        """One row comes again under another label, so that the updates never stop."""
        for k in range(count):
            unit = (1.25, 1, 0.75)[k % 3]
            samples = self.drawn(f"noisy {k}", 3 + k % 4, 2 - k % 2, unit, k % 2 == 0)
            xs, y = samples[-1]
            again = xs, (y + 1) % self.classes if self.classes > 2 else not y
            yield Case("the number of passes", [*samples[: k % 4], again, *samples[k % 4 :]])

    def contradiction(self) -> Samples:
        return next(self.noisy(1)).samples

    def long(self, passes: int, is_pa: bool = False) -> Iterator[Case]:
        """A case on which the weights still move after about so many passes."""
        name, samples = LONG, countdown(passes)
        if self.width == 1:
            samples = neighbours(round(passes**0.5))
        elif is_pa:
            samples = [([1024.0, 0.0], F), ([1024.0, 2.0 ** (10 - passes.bit_length() // 2)], T)]
        if self.classes > 2 and (self.width or is_pa) and self.width != 1:
            # The other classes share its features, so that no two of them are near a draw.
            size = 256.0 if is_pa else 1.0
            others = [([-4 * size, (3 * k - 4) * size], 2 + k) for k in range(self.classes - 2)]
            samples = [(xs, int(y)) for xs, y in samples] + others
            return Cases(self.width, 2).named(name, [samples], is_edge=True)
        return self.named(name, [samples], is_edge=True)

    def large_loss(self, copies: int) -> Iterator[Case]:
        """Two close rows build up a large weight, so that PA's last step is over 10."""
        samples = [([0.0, 0.0], F), ([1 / 32, 0.0], T)] * copies + [([1.0, 0.75], F)]
        return self.named(LARGE_LOSS, [samples], is_edge=True)

    def unusual(self, zero_rows: bool) -> Iterator[Case]:
        """Few rows, with values that are small, large or near a tie."""
        small = 0.5, 2.5, -1.25, 2**-4, -(2**-8), 2**-12, 2**-22, 1 + 2**-6, 1 + 2**-12, 1 + 2**-17
        edges: dict[str, list[Any]] = {
            "small values lost": [
                *map(mirrored, small),
                mirrored(3, 2**-8),
                mirrored(3, -(2**-14)),
            ],
            "a score near 0 or 1": [from_signed([[2, 0], [x, 2**-3]]) for x in (511 / 1024, 3 / 8)],
            "narrow ints or floats": [
                *map(mirrored, [*WRAPPING, 2**24 + 1]),
                mirrored(3, -1 - 2**20),
            ],
            "a row of zeros": [[([0], y), *mirrored(2)] for y in (T, F) if zero_rows],
        }
        for name, every in edges.items():
            yield from self.named(name, every, is_edge=True)
        for power in 7, 16, 32:
            yield Case("narrow ints or floats", self.drawn(power, 3, 2, 2**power + 1), True)

    def one_class(self) -> Iterator[Case]:
        alone = [[(xs, y)] for xs in ([2, 3], [2], [0]) for y in (T, F)]
        pairs = [[([2], F), ([-1], F)], [([0, 0], T), ([1, 0], T)]]
        return self.named("one class", alone + pairs if self.classes == 2 else [], is_edge=True)

    def wide(self) -> Iterator[Case]:
        for width in [self.width] if self.width else WIDE:
            name, rest = "features that are left out", [float(j % 3 - 1) for j in range(width - 1)]
            yield from self.named(name, [[([*rest, 5], T), ([*rest, -3], F)]], is_edge=True)
            yield Case(name, self.drawn(f"wide {width}", 3, width), True)

    def tall(self) -> Iterator[Case]:
        """Easy rows, and then one that the weights learned from them get wrong."""
        for rows in TALL:
            name = "rows that are left out"
            easy = [([(1.0 + i % 3) * (-1) ** i, 0.0], i % 2 == 0) for i in range(rows - 1)]
            every = [[*easy, ([-3.0, 4.0], T)], [*easy, ([3.0, 4.0], F)][::-1]]
            yield from self.named(name, every[: 2 if rows < FEW_ROWS else 1], is_edge=True)
            if rows < 100:
                yield Case(name, self.drawn(f"tall {rows}", rows, 3, 1.25), True)

    def stream(self, rows: int) -> Iterator[Case]:
        """Random labels, so that the updates never stop."""
        draw, samples = Random(rows).random, []
        for _ in range(rows):
            xs = [float(int(7 * draw()) - 3) for _ in range(self.width or 2)]
            y = int(draw() * self.classes)
            samples.append((xs, y if self.classes > 2 else y == 1))
        yield Case("a slip late in a stream", samples, True)
