"""The order in which a run visits its samples."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from random import Random
from typing import Literal

OrderName = Literal["restart", "cyclic", "random", "batch"]
Order = Callable[[int], Iterable[int]]  # the positions to visit after a visit to this one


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


ORDERS = {"restart": restart, "cyclic": cyclic, "random": shuffled, "batch": restart}
