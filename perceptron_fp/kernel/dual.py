"""The kernel form's hypothesis, samples and `adjust` during a run."""

from dataclasses import dataclass
from typing import NamedTuple

from ..arithmetic.number_types import Num, Vector, next_weight_type
from ..arithmetic.vectors import finite
from ..rules import Traits
from ..runs.method import Method
from ..runs.reading import blame
from .hypotheses import KernelHyp, combine
from .kernels import Kernel, squared_norm, value


@dataclass(frozen=True, eq=False)
class Held:
    """An input as a key: quick to hash, whatever it holds."""

    x: object


class Dual(NamedTuple):
    """A hypothesis during a run: a weight for each input of the support."""

    support: tuple[Held, ...]
    ws: Vector


class KernelSample(dict[Held, Num]):
    """A sample, and its kernel values by input. Each is computed once, when first needed."""

    def __init__(self, kernel: Kernel, bias: bool, position: int, x: object, y: bool) -> None:
        self.kernel, self.bias, self.position = kernel, bias, position
        self.input, self.y = Held(x), y
        self.norm = self[self.input]

    def __missing__(self, other: Held) -> Num:
        try:
            if other is self.input:
                self[other] = squared_norm(self.kernel, other.x, self.bias)
            else:
                self[other] = value(self.kernel, other.x, self.input.x) + self.bias
        except (TypeError, ValueError) as error:
            raise blame(self.position, error) from None
        return self[other]


def dual_score(h: Dual, s: KernelSample) -> Num:
    return combine(h.ws, tuple(map(s.__getitem__, h.support)))


def dual_step(rule: Traits, h: Dual, s: KernelSample) -> Num:
    """An input of no length gets a step only from a rule that does not divide by that length."""
    try:
        return rule.step(dual_score(h, s), s.norm, s.y)
    except ZeroDivisionError:
        if s.norm:
            raise
        return 0


def dual_adjust(rule: Traits, h: Dual, s: KernelSample) -> Dual:
    if not (step := dual_step(rule, h, s)):
        return h
    if h.ws:  # rounded weights must not pass for exact
        next_weight_type(type(h.ws[-1]), type(s.norm))
    weights = dict(zip(h.support, h.ws))
    weights[s.input] = finite([weights.get(s.input, 0) + step], "a weight")[0]
    return Dual(tuple(weights), tuple(weights.values()))


def first_dual(kernel: Kernel, method: Method) -> Dual:
    h = KernelHyp(kernel, (), method.bias) if method.start is None else method.start
    if not isinstance(h, KernelHyp):
        raise TypeError(f"start must be a KernelHyp, not a {type(h).__name__}")
    if (h.kernel, h.bias) != (kernel, method.bias):
        raise ValueError(f"start was learned with kernel={h.kernel!r} and bias={h.bias}")
    return Dual(tuple(Held(x) for x, _ in h.support), tuple(w for _, w in h.support))


def finished(h: Dual, kernel: Kernel, method: Method) -> KernelHyp:
    support = tuple((held.x, w) for held, w in zip(h.support, h.ws))
    return KernelHyp(kernel, support, method.bias, method.ties)
