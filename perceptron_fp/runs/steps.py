"""The record of a step, and a run of `go` as a stream of them."""

from collections.abc import Callable, Generator
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from .orders import Walk
from .tail_calls import Call

H = TypeVar("H")  # a hypothesis, of the linear or the kernel form
S = TypeVar("S")  # a sample of the same form


class Step(NamedTuple, Generic[H, S]):
    """One visit to a sample. `visits` counts those of the run so far."""

    position: int
    sample: S
    before: H
    after: H
    updated: bool
    visits: int


Steps = Generator[Step[H, S], None, H]  # it returns the last hypothesis


class Run(NamedTuple, Generic[H, S]):
    """A run to a fit, before the first call of `go` is made."""

    first_call: Call
    walk: Walk[S]

    @property
    def start(self) -> H:
        h0: H = self.first_call[1][0]
        return h0

    def steps(self, every_visit: bool = False) -> Steps[H, S]:
        """Make the calls, and report the updates or every visit."""
        go, (h, rest) = self.first_call
        for visits in count(1):
            if type(call := go(h, rest)) is not list:
                break
            go, (after, ahead) = call
            updated = ahead is not rest  # `go` started over
            if updated or every_visit:
                position = self.walk.position
                yield Step(position, self.walk.samples[position], h, after, updated, visits)
            h, rest = after, ahead
        result: H = call
        return result


def finish(work: Generator[S, None, H], watch: Callable[[S], object] = id) -> H:
    """What a generator returns. `watch` sees all that it yields on the way."""
    while True:
        try:
            item = next(work)
        except StopIteration as end:
            result: H = end.value
            return result
        watch(item)
