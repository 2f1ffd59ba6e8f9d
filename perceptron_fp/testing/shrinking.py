"""Making a failing case small."""

from collections.abc import Callable, Iterator
from math import trunc
from typing import Protocol, TypeVar

from .callers import Outcome
from .truth import Samples

MOST_ATTEMPTS, MOST_HANGS = 400, 6


class Failed(Protocol):
    @property
    def samples(self) -> Samples: ...
    @property
    def outcome(self) -> Outcome: ...


Case = TypeVar("Case", bound=Failed)


def shrink(
    first: Case,
    attempt: Callable[[Samples], Case | None],
    has_time: Callable[[], bool] = lambda: True,
) -> Case:
    """A small case that fails in the same way. A wrong result may replace a hang."""
    best, variants, hangs = first, smaller(first.samples), 0
    seen: set[int] = set()
    while len(seen) < MOST_ATTEMPTS and hangs < MOST_HANGS and has_time():
        if (samples := next(variants, None)) is None:
            break
        if (key := hash(repr(samples))) in seen:
            continue
        seen.add(key)
        if failed := attempt(samples):
            hangs += failed.outcome.kind == "hung"
            kinds = best.outcome.kind, failed.outcome.kind
            if kinds[0] == kinds[1] or kinds == ("hung", "result"):
                best, variants = failed, smaller(samples)
    return best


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


def changed(samples: Samples) -> Iterator[Samples]:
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
    return (variant for variant in changed(samples) if complexity(variant) < limit)
