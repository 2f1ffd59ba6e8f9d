"""Hypotheses: the second section of the original."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import add, sub
from typing import Any

from .arithmetic import Num, Vector, dot, finite, for_scoring, for_updating
from .samples import Aug, Sample, aug
from .values import vector


@dataclass(frozen=True)
class Hyp:
    """Weights, bias first. `Hyp(())` is all zeros at any width."""

    ws: Vector

    def __init__(self, ws: Iterable[Num]) -> None:
        object.__setattr__(self, "ws", vector(ws, "weight"))


Rule = Callable[[Hyp, Sample], Hyp]
Classifier = Callable[[Iterable[Num]], bool]


def weigh(h: Hyp, a: Aug) -> Any:
    """The weighted sum of an augmented input."""
    ws, xs = h.ws, a.xs
    if len(ws) != len(xs) or type(ws[0]) is not type(xs[0]):
        ws, xs = for_scoring(ws, xs)
    return dot(ws, xs)


def ap(h: Hyp, a: Aug) -> bool:
    """The hypothesis's answer for an augmented input. A score of 0 is False.

    >>> ap(Hyp([-2, 2, 1]), aug([1, 1])), ap(Hyp([-2, 2, 1]), aug([1, 0]))
    (True, False)
    """
    score: float = weigh(h, a)
    return score > 0


def test(h: Hyp, s: Sample) -> bool:
    """Whether the hypothesis gives the sample's answer.

    >>> test(Hyp([0, 0]), Sample(aug([2]), False))
    True
    """
    return ap(h, s.a) == s.y


test.__test__ = False  # type: ignore[attr-defined]  # or pytest collects it where it is imported


def adjust(h: Hyp, s: Sample) -> Hyp:
    """Add a True sample to the weights, and subtract a False one.

    >>> adjust(Hyp([0, 0, 0]), Sample(aug([2, 3]), True))
    Hyp(ws=(1, 2, 3))
    """
    ws, xs = for_updating(h.ws, s.a.xs)
    return moved(map(add if s.y else sub, ws, xs))


def moved(ws: Iterable[Num]) -> Hyp:
    """The result of an update. Its operands were checked, so only overflow can spoil it."""
    h = object.__new__(Hyp)
    object.__setattr__(h, "ws", finite(ws, "a weight"))
    return h


def lift(h: Hyp) -> Classifier:
    """The hypothesis as a function from features to an answer.

    >>> lift(Hyp([-2, 2, 1]))([1, 1])
    True
    """
    return lambda xs: ap(h, aug(xs))


def score(h: Hyp, xs: Iterable[Num]) -> Any:
    """The number whose sign `lift(h)` reports.

    >>> score(Hyp([-2, 2, 1]), [1, 1])
    1
    """
    return weigh(h, aug(xs))
