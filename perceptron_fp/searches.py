"""Work that is done in small steps, so that a run and its search for a proof can take turns."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
S = TypeVar("S")
Search = Generator[int, None, T]  # yields the rough cost in nanoseconds of its next step


def finish(work: Generator[S, None, T], watch: Callable[[S], object] = id) -> T:
    """What a generator returns. `watch` sees all that it yields on the way."""
    while True:
        try:
            item = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        watch(item)
