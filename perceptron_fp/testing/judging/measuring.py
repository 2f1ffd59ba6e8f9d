"""What can be read straight from a candidate's weights: their layout, start and precision.

On large features the bias, the start, a margin and PA's C all count for next to nothing.
"""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import isclose, pi
from operator import sub

from toolz import unique

from ..calling.requests import Samples, Weights
from ..candidates import Candidate
from ..verdicts import Finding
from .cases import Cases, mirrored, scaled
from .models import Model, is_near
from .replays import Precision

ROUNDING = 2e-5  # the share by which a weight may be off. It allows for float32, or six digits
SIZES = 2.0**24, 2.0**10, 1.0  # factors for features; the first that it takes is used
LARGEST_START, SPREAD = 1e3, 6  # a random start stays within so many times the largest one seen
DRAWS, FULL_DIGITS = 16, 12


def simplest(value: float, share: float = ROUNDING, digits: int = 3) -> float:
    """The number as someone would have typed it, if one of so few digits is that near."""
    shorts = (float(f"{value:.{count}g}") for count in range(1, digits + 1))
    return next((short for short in shorts if isclose(short, value, rel_tol=share)), value)


def probe(cases: Cases, size: float) -> Samples:
    """Samples that one update fits or, among many classes, a few."""
    if cases.classes > 2:
        return scaled(cases.easy(cases.classes), size)
    return mirrored(*(size * (1 + j * j % 7 / 8) for j in range(cases.width or 2)))


def features_of(ws: Weights, rows: int) -> Weights:
    return tuple(w for j, w in enumerate(ws) if j % (len(ws) // rows))


@dataclass(frozen=True)
class Measures:
    """A start that does not repeat is taken as 0, give or take `noise`."""

    candidate: Candidate
    size: float
    noise: float = 0.0
    has_a_start: bool = False  # whether the features' weights begin at the same values, not 0

    def start(self, width: int) -> Weights:
        """It comes back as it was from samples that it fits, however large they are."""
        candidate, cases = self.candidate, Cases(width, 2)
        for size in (self.size, -self.size) if self.has_a_start else ():
            with suppress(Finding):
                if (ws := candidate.weights(probe(cases, size))) == candidate.weights(
                    probe(cases, 2 * size)
                ):
                    return ws
        return (0.0,) * (width + 1) * candidate.rows

    def provoked(self, samples: Samples) -> tuple[Samples, Weights]:
        """The samples made large, and mirrored if the start fits them; and how far it moves."""
        start = self.start(len(samples[0][0]))
        for attempt in range(2 * DRAWS if self.noise else 2):
            large = scaled(samples, self.size * (-1) ** attempt * (1 + attempt // 2))
            moved = tuple(map(sub, self.candidate.weights(large), start))
            if max(map(abs, moved[1:])) > self.noise + ROUNDING * max(map(abs, start)) / self.size:
                break
        return large, moved

    def first_step(self, factor: float = 1) -> float:
        """How far a weight moves for each unit of its feature."""
        samples, moved = self.provoked(probe(self.candidate.cases, factor))
        step = abs(moved[1] / samples[0][0][0])
        return simplest(step, ROUNDING + self.noise / self.size / (step or 1))

    @property
    def is_pa(self) -> bool:
        """PA's step falls with the square of the features. A start's weights fall with them."""
        return 0 < 3 * self.first_step(4) < self.first_step() < LARGEST_START / self.size

    @property
    def is_random(self) -> bool:
        """Whether its start changes with the seed of the usual generators."""
        candidate, start = self.candidate, self.start(self.candidate.width or 2)
        probes = (probe(candidate.cases, size) for size in (self.size, -self.size))
        others = (candidate.weights(each, candidate.send(each, seed=1)) for each in probes)
        return bool(self.noise) or (self.has_a_start and start not in others)

    def precision(self) -> tuple[str, Precision]:
        """From the digits of a result that has no end to them."""
        usual = Precision(ROUNDING, is_single=True)
        samples = scaled(self.provoked(probe(self.candidate.cases, pi))[0], 1 / self.size)
        ws = features_of(self.candidate.weights(samples), self.candidate.rows)
        places = next(n for n in range(400) if all(round(w, n) == w for w in ws))
        digits = next(n for n in range(1, 18) if all(float(f"{w:.{n}g}") == w for w in ws))
        if digits < FULL_DIGITS and 10.0**-places <= max(map(abs, ws)) / 1000:
            return f"{digits} digits", usual._replace(more=10.0**-places)
        return "float32" if places and tuple(array("f", ws)) == ws else "float64", usual

    def with_its_bias(self, model: Model) -> Iterator[tuple[Model, Candidate]]:
        """A bias, none or a threshold, from each start that it may have had."""
        candidate, firsts = self.candidate, [0.0]
        yield model, candidate
        if candidate.bias != "none" and not self.start(candidate.width or 2)[0]:
            yield model.using(bias=False), candidate
        if candidate.bias == "none" or candidate.classes > 2:
            return
        if not (self.has_a_start or self.noise):
            moved = self.provoked(probe(candidate.cases, 1))[1][0]
            firsts += [simplest(moved + k * model.rate) for k in (0, -1, 1, -0.5, 0.5)]
        for first, sign in list(product(unique(firsts), (1, -1)))[1:]:

            def start(width: int, first: float = first, sign: int = sign) -> Weights:
                bias, *features = self.start(width)
                return sign * (bias + first), *features

            layout = candidate.bias if sign > 0 else f"threshold {candidate.bias}"
            own = start if first or self.has_a_start else None
            yield replace(model, start=own), replace(candidate, bias=layout)


def measured(candidate: Candidate) -> Measures:
    """It raises a Finding if the candidate gives no weights on the simplest samples."""
    candidate.weights(probe(candidate.cases, 2))  # so that an error is shown on small numbers
    for size in SIZES:
        probes = probe(candidate.cases, size), probe(candidate.cases, -size)
        if not any(candidate.outcome(each).kind in ("raised", "refused") for each in probes):
            break
    (plus, minus), rows = map(candidate.weights, probes), candidate.rows
    # Mirroring the features changes the bias least, once they are large beside the start.
    changes, length = [abs(a - b) for a, b in zip(plus, minus)], len(plus) // rows
    if candidate.bias == "first" and max(changes[length - 1 :: length]) < max(changes[::length]):
        return measured(replace(candidate, bias="last"))
    mirror_image = tuple(-w for w in features_of(minus, rows))
    if rows > 1 or is_near(features_of(plus, rows), mirror_image, ROUNDING / size):
        return Measures(candidate, size)
    if all(candidate.send(each) == candidate.outcome(each) for each in probes * 2):
        return Measures(candidate, size, has_a_start=True)
    # On large features, a weight that is still small has not moved from its start.
    others = (probe(candidate.cases, size * k * (-1) ** k) for k in range(2, DRAWS))
    seen = (abs(w) for samples in others for w in candidate.weights(samples)[1:])
    return Measures(
        candidate, size, SPREAD * max((w for w in seen if w < LARGEST_START), default=0)
    )
