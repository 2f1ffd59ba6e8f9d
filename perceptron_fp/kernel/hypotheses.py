"""The kernel form's hypothesis: a weighted sum of kernel values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..arithmetic import Vector, dot, for_scoring
from .inputs import query
from .kernels import Kernel, value


@dataclass(frozen=True)
class KernelHyp:
    """A kernel and its support of (input, weight) pairs. `bias` adds 1 to the kernel."""

    kernel: Kernel
    support: tuple[tuple[Any, Any], ...] = ()
    bias: bool = True


def combine(ws: Vector, values: Vector) -> Any:
    return dot(*for_scoring(ws, values)) if ws else 0


def weigh(h: KernelHyp, x: Any) -> Any:
    """The score of an input that has been checked."""
    values = tuple([value(h.kernel, z, x) + h.bias for z, _ in h.support])
    return combine(tuple([w for _, w in h.support]), values)


def score(h: KernelHyp, x: Any) -> Any:
    """Σ weight·k(input, x) over the support: the number whose sign `lift(h)` reports."""
    return weigh(h, query(h.kernel, x))


def lift(h: KernelHyp) -> Callable[[Any], bool]:
    """The hypothesis as a function from an input to an answer. A score of 0 is False."""
    return lambda x: bool(score(h, x) > 0)
