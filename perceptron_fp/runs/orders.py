"""The order in which a run visits its samples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from .method import Method

S = TypeVar("S")
Order = Callable[[int], Iterable[int]]  # the positions to visit after an update at this one


def restart(count: int, seed: int | None) -> Order:
    return lambda _: range(count)


def cyclic(count: int, seed: int | None) -> Order:
    return lambda last: chain(range(last + 1, count), range(last + 1))


def shuffled(count: int, seed: int | None) -> Order:
    # Of Random's methods, only this one promises the same draws in every Python version.
    draw, deck = Random(seed).random, list(range(count))

    def deal(_: int) -> Iterator[int]:
        """Dealt lazily. The first failure in a fair shuffle is a fair draw among the failures."""
        for k in range(count):
            j = k + int(draw() * (count - k))
            deck[k], deck[j] = deck[j], deck[k]
            yield deck[k]

    return deal


ORDERS = {"restart": restart, "cyclic": cyclic, "random": shuffled}


class Walk(Generic[S]):
    """The samples of a run, and the position of the one that was visited last."""

    def __init__(self, samples: Sequence[S], method: "Method") -> None:
        self.samples, self.method, self.position = samples, method, -1
        self.order = ORDERS[method.order](len(samples), method.seed)

    def start_over(self) -> Iterator[S]:
        """Every sample once more. In the original's order, that is from the top."""
        for position in self.order(self.position):
            self.position = position
            yield self.samples[position]
