"""The Passive-Aggressive rules: one update, three step sizes.

Crammer, Dekel, Keshet, Shalev-Shwartz and Singer, "Online Passive-Aggressive Algorithms",
Journal of Machine Learning Research 7 (2006).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from .arithmetic import Num, Vector, constant, dot, for_updating, overflow, underflow
from .hypotheses import Hyp, Rule, moved, weigh
from .samples import Sample
from .values import positive


def hinge(score: Any, y: bool) -> Any:
    """The loss max(0, 1 - y·score), with y as +1 or -1."""
    loss = 1 - score if y else 1 + score
    return loss if loss > 0 else 0


def squared_norm(xs: Vector) -> Any:
    norm = dot(xs, xs, "the squared norm")
    if norm == 0 and any(xs):
        raise underflow()
    return norm


class Aggressive(ABC):
    """A rule that `learn` applies on any hinge loss. With no loss it changes nothing."""

    @abstractmethod
    def __call__(self, h: Hyp, s: Sample) -> Hyp: ...


class PassiveAggressive(Aggressive):
    """The update w + τ·y·x. A subclass gives the size of τ."""

    @abstractmethod
    def size(self, loss: Any, norm: Any) -> Any: ...

    def step(self, loss: Any, norm: Any, y: bool) -> Any:
        """τ·y, for the linear form and the kernel form alike."""
        try:
            tau = self.size(loss, float(norm) if type(norm) is type(loss) is int else norm)
        except OverflowError:
            raise overflow("the step") from None
        return tau if y else -tau

    def __call__(self, h: Hyp, s: Sample) -> Hyp:
        ws, xs = for_updating(h.ws, s.a.xs)
        loss = hinge(dot(ws, xs), s.y)
        if loss == 0 or (norm := squared_norm(xs)) == 0:
            return h
        step = self.step(loss, norm, s.y)
        return moved([w + step * x for w, x in zip(ws, xs)])


@dataclass(frozen=True, repr=False)
class PA(PassiveAggressive):
    """The smallest step that leaves no loss: τ = l/n.

    >>> from perceptron_fp import aug
    >>> pa(Hyp([0, 0]), Sample(aug([1]), True))
    Hyp(ws=(0.5, 0.5))
    """

    def size(self, loss: Any, norm: Any) -> Any:
        return loss / norm

    def __repr__(self) -> str:
        return "pa"


@dataclass(frozen=True, repr=False)
class PA1(PassiveAggressive):
    c: Any

    def size(self, loss: Any, norm: Any) -> Any:
        tau = loss / norm
        return min(constant(self.c, like=tau), tau)

    def __repr__(self) -> str:
        return f"pa1({self.c!r})"


@dataclass(frozen=True, repr=False)
class PA2(PassiveAggressive):
    c: Any

    def size(self, loss: Any, norm: Any) -> Any:
        return loss / (norm + 1 / (2 * constant(self.c, like=loss + norm)))

    def __repr__(self) -> str:
        return f"pa2({self.c!r})"


pa = PA()


def pa1(c: Num) -> PA1:
    """PA-I, whose step is at most c: τ = min(c, l/n).

    >>> from perceptron_fp import aug
    >>> pa1(0.25)(Hyp([0, 0]), Sample(aug([1]), True))
    Hyp(ws=(0.25, 0.25))
    """
    return PA1(aggressiveness(c))


def pa2(c: Num) -> PA2:
    """PA-II, which damps every step: τ = l/(n + 1/(2c)).

    >>> from perceptron_fp import aug
    >>> pa2(1)(Hyp([0, 0]), Sample(aug([1]), True))
    Hyp(ws=(0.4, 0.4))
    """
    return PA2(aggressiveness(c))


def aggressiveness(c: Num) -> Any:
    """A c that works with data of every type: as a float, neither it nor 1/(2c) is lost."""
    checked = positive(c, "c")
    if not 1e-308 <= checked < 2**1024 - 2**970:
        raise ValueError("c must be positive and finite as a float, from 1e-308 up")
    return checked


@dataclass(frozen=True)
class OnLoss(Aggressive):
    rule: Rule

    def __call__(self, h: Hyp, s: Sample) -> Hyp:
        return self.rule(h, s) if hinge(weigh(h, s.a), s.y) else h


def aggressive(rule: Rule) -> Rule:
    """Your own rule with the PA treatment: `learn` applies it on any hinge loss.

    >>> from perceptron_fp import adjust, learn
    >>> learn([([0], True), ([0], False), ([0], False)], aggressive(adjust))
    Hyp(ws=(-1, 0))
    """
    return OnLoss(rule)
