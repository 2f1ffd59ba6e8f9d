"""Small samples whose run can be worked by hand, and is as long as a teacher asks."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import count, islice
from operator import mul
from random import Random
from typing import Any, Unpack

from ..arithmetic.number_types import counted
from ..arithmetic.values import whole
from ..hypotheses import adjust
from ..rules import Rule
from ..runs.method import Conventions
from ..runs.steps import steps
from .runs import Learner

Exercise = list[tuple[list[int], Any]]

LARGEST_DENOMINATOR = 100
REACHES = 3, 2, 4, 1, 5  # of a feature, either side of 0. Each fresh start takes the next
CHANGES = 60  # of one sample, before a fresh start
MOST_TERMS = 600_000  # products in all the runs of a search: a few seconds


def exercise(  # type: ignore[misc]  # its `seed` is the order's too
    seed: int | str,
    adjust: Rule = adjust,
    *,
    size: int = 4,
    features: int = 2,
    updates: int = 4,
    passes: int | None = None,
    classes: int | Iterable[Hashable] | None = None,
    **options: Unpack[Conventions[Any]],
) -> Exercise:
    """Distinct samples of small whole numbers, with every class, whose run makes so many updates.

    The run goes to a fit, or makes some `passes`. Under order="random", `seed` is the order's too.

    >>> from perceptron_fp import trace
    >>> len(list(trace(exercise("Ada", updates=5))))
    5
    """
    seed = seed if isinstance(seed, str) else whole(seed, "seed")
    size, features = whole(size, "size", 1), whole(features, "features", 1)
    updates = whole(updates, "updates")
    if isinstance(classes, int):
        classes = range(whole(classes, "classes", 2))
    shuffle = {"seed": seed} if options.get("order") == "random" else {}
    learner = Learner.of("exercise", adjust, options, None, classes, passes=passes, **shuffle)
    labels = learner.classes or (False, True)
    if size < len(labels):
        raise ValueError(f"{len(labels)} classes need a size of at least {len(labels)}")
    # Of Random's methods, only this one promises the same draws in every Python version.
    draw, terms = Random(seed).random, 0

    def distance(samples: Exercise) -> int:
        """How far they are from what was asked. Updates that are not tidy count as missing."""
        nonlocal terms
        made, is_tidy, visits = tidy_updates(learner, samples, most=2 * updates + 1)
        terms += (2 * size + visits) * (features + 1) * (len(labels) - 1)
        missing_classes = len(labels) - len({y for _, y in samples})
        repeated_rows = size - len({tuple(xs) for xs, _ in samples})
        return abs(made - updates) + (0 if is_tidy else 1) + missing_classes + repeated_rows

    for start in count():
        if terms + size * features > MOST_TERMS:
            break
        reach = REACHES[start % len(REACHES)]
        samples = separated(draw, reach, size, features, labels, learner.method.bias)
        least = distance(samples)
        for _ in range(CHANGES):
            if least == 0 and is_fair(learner, samples):
                return samples
            changed = list(samples)
            changed[int(draw() * size)] = row(draw, reach, features), pick(draw, labels)
            if terms < MOST_TERMS and (new := distance(changed)) <= least:
                samples, least = changed, new
    raise ValueError(
        f"found no {counted(size, 'sample')} of {counted(features, 'feature')} whose run makes "
        f"{counted(updates, 'update')} and can be worked by hand; ask for another number of "
        "updates, or another size"
    )


def pick(draw: Callable[[], float], values: Sequence[Any]) -> Any:
    return values[int(draw() * len(values))]


def row(draw: Callable[[], float], reach: int, features: int) -> list[int]:
    return [pick(draw, range(-reach, reach + 1)) for _ in range(features)]


def separated(
    draw: Callable[[], float], reach: int, size: int, width: int, labels: Sequence[Any], bias: bool
) -> Exercise:
    """Rows that planes have labelled, so that a search begins near a run that ends."""
    planes, samples = [row(draw, reach, width + 1) for _ in labels], []
    for _ in range(size):
        xs = row(draw, reach, width)
        scores = [sum(map(mul, plane, [int(bias), *xs])) for plane in planes]
        samples.append((xs, labels[scores.index(max(scores))]))
    return samples


def tidy_updates(learner: Learner, samples: Exercise, most: int) -> tuple[int, bool, int]:
    """The updates up to the first with long fractions, whether none has any, and the visits."""
    made, visits = 0, 0
    for step in islice(steps(learner.by_hand(samples)), most):
        ws, visits = step.after.ws, step.visits
        exact = () if learner.method.traits.is_fixed else (w for w in ws if type(w) is Fraction)
        if any(w.denominator > LARGEST_DENOMINATOR for w in exact):
            return made, False, visits
        made += 1
    return made, True, visits + len(samples)


def is_fair(learner: Learner, samples: Exercise) -> bool:
    """Every sample can move the weights, and code that computes in floats makes the same run."""
    if not (learner.method.bias or all(any(xs) for xs, _ in samples)):
        return False
    by_hand = [list(step.samples) for step in steps(learner.by_hand(samples))]
    in_floats = islice(steps(learner.begin(samples)), len(by_hand) + 1)
    return by_hand == [list(step.samples) for step in in_floats]
