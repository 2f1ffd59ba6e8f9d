"""Smaller versions of a failing case."""

from collections.abc import Iterator
from math import trunc

from .truth import Samples


def complexity(samples: Samples) -> tuple[float, ...]:
    values = [x for xs, _ in samples for x in xs]
    places = sum(x.as_integer_ratio()[1].bit_length() for x in values)
    negatives = sum(x < 0 for x in values)
    return len(samples), len(samples[0][0]), places, sum(map(abs, values)), negatives


def spans(count: int) -> Iterator[tuple[int, int]]:
    """Stretches to leave out: halves, then quarters, down to single items; later ones first."""
    size = count // 2
    while size:
        for end in range(count, 0, -size):
            yield max(0, end - size), end
        size //= 2


def simpler(x: float) -> list[float]:
    return [
        0.0,
        1.0,
        -1.0,
        float(trunc(x)),
        float(trunc(x / 2)),
        abs(x),
        x - (x > 0) + (x < 0),
        2 * x,
    ]


def variants(samples: Samples) -> Iterator[Samples]:
    width = len(samples[0][0])
    for length in range(1, min(len(samples), 9)):
        yield samples[:length]
    for start, end in spans(len(samples)):
        yield samples[:start] + samples[end:]
    for start, end in spans(width):
        yield [(xs[:start] + xs[end:], y) for xs, y in samples]
    for start, end in spans(width):
        yield [(xs[:start] + [0.0] * (end - start) + xs[end:], y) for xs, y in samples]
    for j in range(width):
        # Moving a whole column keeps the gaps that make a run long.
        for shift in (trunc(samples[0][0][j] / parts) for parts in (1, 2, 4, 8, 16, 32)):
            yield [([*xs[:j], xs[j] - shift, *xs[j + 1 :]], y) for xs, y in samples]
    for i, (xs, y) in enumerate(samples):
        for j, x in enumerate(xs):
            for new in simpler(x):
                yield [*samples[:i], ([*xs[:j], new, *xs[j + 1 :]], y), *samples[i + 1 :]]


def smaller(samples: Samples) -> Iterator[Samples]:
    limit = complexity(samples)
    return (variant for variant in variants(samples) if complexity(variant) < limit)
