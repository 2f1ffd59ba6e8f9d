"""The options that all learners share: the order, the tie rule, the bias and the rule."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Any

from .hypotheses import Hyp, Rule, adjust, test, weigh
from .passive_aggressive import PassiveAggressive, pa1, pa2
from .samples import Sample
from .values import plain, whole

ORDERS = ("restart", "cyclic", "random")
TIES = ("false", "mistake")

# The indices to test after an update on a sample (-1 at the start): the original's `ss`.
Order = Callable[[int], Iterator[int]]


def one_of(name: str, value: Any, allowed: Collection[Any]) -> Any:
    value = plain(value)
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def check_bias(bias: bool) -> bool:
    return bool(one_of("bias", bias, (True, False)))


def check_order(order: str, seed: int | None) -> int | None:
    """The seed as an int, once it is known to suit the order."""
    if one_of("order", order, ORDERS) == "random" and seed is None:
        raise ValueError("order='random' needs a seed, so that the run can be repeated")
    return None if seed is None else whole(seed, "seed")


def visiting(order: str, count: int, seed: int | None) -> Order:
    """The order in which to test `count` samples."""
    seed = check_order(order, seed)
    if order == "restart":
        return lambda _: iter(range(count))
    if order == "cyclic":
        return lambda last: chain(range(last + 1, count), range(last + 1))

    # Of Random's methods, only this one promises the same draws in every Python version.
    draw, deck = Random(seed).random, list(range(count))

    def shuffled(_: int) -> Iterator[int]:
        """Dealt lazily. The first failure in a fair shuffle is a fair draw among the failures."""
        for k in range(count):
            j = k + int(draw() * (count - k))
            deck[k], deck[j] = deck[j], deck[k]
            yield deck[k]

    return shuffled


def passes(score: Any, y: bool, ties: str) -> bool:
    """Whether a score agrees with a label."""
    return bool(score > 0 if y else score < 0 if ties == "mistake" else score <= 0)


def testing(ties: str) -> Callable[[Hyp, Sample], bool]:
    """The original's `test`, or the one that a score of 0 always fails."""
    if one_of("ties", ties, TIES) == "false":
        return test
    return lambda h, s: passes(weigh(h, s.a), s.y, ties)


def is_builtin(rule: Any) -> bool:
    """Whether this is one of the four rules. What is no rule at all is refused."""
    if rule is pa1 or rule is pa2:
        raise TypeError(f"{rule.__name__} needs its c, as in {rule.__name__}(1.0)")
    if not callable(rule):
        raise TypeError(f"adjust must be a function (Hyp, Sample) -> Hyp, not {rule!r}")
    return rule is adjust or isinstance(rule, PassiveAggressive)


def guarded(rule: Rule, bias: bool) -> Rule:
    """The rule, with a check on each result if it is the user's own."""
    if is_builtin(rule):
        return rule

    def checked(h: Hyp, s: Sample) -> Hyp:
        new = rule(h, s)
        if not isinstance(new, Hyp):
            raise TypeError(f"adjust must return a Hyp, not a {type(new).__name__}")
        if len(new.ws) != len(h.ws):
            raise ValueError(f"adjust turned {len(h.ws)} weights into {len(new.ws)}")
        if not bias and new.ws[0] != 0:
            raise ValueError("adjust moved the bias, which must stay 0 under bias=False")
        if type(s.a.xs[0]) is Fraction and type(new.ws[0]) not in (Fraction, int):
            raise TypeError("adjust rounded exact weights; write its constants as Fractions")
        return new

    return checked
