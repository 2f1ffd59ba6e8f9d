"""Making a failing case small."""

from collections.abc import Callable, Iterator
from math import copysign, trunc

from ..calling.requests import Samples
from .replays import Unfair
from .subjects import Failure, Subject

MOST_ATTEMPTS, MOST_HANGS = 150, 8


def failure_of(test: Callable[[Samples], object], samples: Samples) -> Failure | None:
    try:
        test(samples)
    except Unfair:
        return None
    except Failure as failure:
        return failure if failure.samples == samples else None
    return None


def is_small(samples: Samples) -> bool:
    """Whether a person can check it by hand."""
    values = [x for xs, _ in samples for x in xs]
    return len(values) < 10 and len(samples[0][0]) < 4 and max(map(abs, values)) < 20


def shrink(subject: Subject, best: Failure, test: Callable[[Samples], object]) -> Failure:
    """A small case that fails the test in the same way. Hangs take time, so few are tried."""
    subject.is_hurried, variants, seen, hangs = True, smaller(best.samples), set[str](), 0
    attempts = MOST_ATTEMPTS // 10 if subject.trial.is_slow else MOST_ATTEMPTS
    while len(seen) < attempts and hangs < MOST_HANGS and (samples := next(variants, None)):
        # Without an error's name it hung or crashed, and each call needs a new process.
        is_costly = best.outcome.kind in ("hung", "waited", "raised") and not best.outcome.error
        if is_small(best.samples) and (hangs > 1 or is_costly):
            break
        if repr(samples) in seen or subject.width not in (None, len(samples[0][0])):
            continue
        if clashes(samples) > clashes(best.samples):
            continue
        if len({y for _, y in samples}) < subject.classes and not subject.takes_one_class:
            continue
        seen.add(repr(samples))
        if failure := failure_of(test, samples):
            if failure.outcome.is_endless:
                hangs += 1
            if failure.outcome.kind == best.outcome.kind:
                best, variants = failure, smaller(samples)
    return best


def clashes(samples: Samples) -> bool:
    """Whether a row has two labels, which would only distract."""
    return len({repr(sample) for sample in samples}) > len({repr(xs) for xs, _ in samples})


def complexity(samples: Samples) -> tuple[float, ...]:
    values = [x for xs, _ in samples for x in xs]
    places = sum(x.as_integer_ratio()[1].bit_length() for x in values)
    size = sum(abs(x) or 1.5 for x in values)  # a 1 shows more of an update than a 0 does
    return len(samples), len(samples[0][0]), places, size, sum(x < 0 for x in values)


def spans(count: int) -> Iterator[tuple[int, int]]:
    """Stretches to leave out: halves, then quarters, down to single items; later ones first."""
    size = count // 2
    while size:
        for end in range(count, 0, -size):
            yield max(0, end - size), end
        size //= 2


def simpler(x: float) -> list[float]:
    return [1.0, -1.0, 0.0, float(trunc(x)), float(trunc(x / 2)), abs(x), x - copysign(1, x), 2 * x]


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
    for divisor in 1024, 16, 2:
        yield [([float(trunc(x / divisor)) for x in xs], y) for xs, y in samples]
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
