"""A run to a fit or a number of passes, as one stream of steps, and its mistakes in each pass."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from ..algorithm import begin
from ..hypotheses import Hyp, adjust
from ..online import check_passes, online_steps
from ..rules import Rule
from ..runs.method import Conventions, Method
from ..runs.reading import Pairs
from ..runs.steps import H, S, Step, Steps
from ..samples import Sample


def steps(samples: Pairs, method: Method, every_visit: bool = False) -> Steps[Hyp, Sample]:
    """The steps of `learn` if the method has a number of passes, and else those of `trace`."""
    if method.passes:
        return online_steps(samples, method, every_visit)
    return begin(samples, method).steps(every_visit)


def in_numbered_passes(visits: Iterable[Step[H, S]]) -> Iterator[tuple[int, Step[H, S]]]:
    """In any order, a new pass begins when a sample comes up again."""
    number, seen = 1, set[int]()
    for step in visits:
        if step.position in seen:
            number, seen = number + 1, set()
        seen.add(step.position)
        yield number, step


def mistakes(
    samples: Pairs, adjust: Rule = adjust, *, passes: int, **options: Unpack[Conventions]
) -> list[int]:
    """How many samples fail their test when they are visited, in each pass of `learn`.

    >>> mistakes([([1], True), ([2], False)], passes=6)
    [2, 2, 1, 2, 1, 0]
    """
    method = Method.of("mistakes", adjust, options, passes=check_passes(passes))
    test, counts = method.test, [0]
    for number, step in in_numbered_passes(online_steps(samples, method, every_visit=True)):
        counts += [0] * (number - len(counts))
        counts[-1] += not test(step.before, step.sample)
    # The run ends at a pass that changes nothing, and the rest would be the same.
    return counts + counts[-1:] * (passes - len(counts))
