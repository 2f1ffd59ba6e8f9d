"""The built-in kernels, and the checked value of any kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import dist, exp, hypot
from operator import sub
from typing import Any

from ..arithmetic.number_types import Num, Vector, for_scoring, in_type_of, overflow, underflow
from ..arithmetic.values import number, parameter, vector, whole
from ..arithmetic.vectors import dot

Kernel = Callable[[Any, Any], Any]


class VectorKernel(ABC):
    """A kernel on rows of numbers."""

    def __call__(self, x: Iterable[Num], z: Iterable[Num]) -> Any:
        return self.between(vector(x), vector(z))

    def between(self, x: Vector, z: Vector) -> Any:
        """The value for two rows that have been checked one by one."""
        if len(x) != len(z):
            raise ValueError(f"the kernel needs equal widths, not {len(x)} and {len(z)}")
        try:
            return self.formula(*for_scoring(x, z)) if x else self.formula(x, z)
        except OverflowError:
            raise overflow("a kernel value") from None

    @abstractmethod
    def formula(self, x: Vector, z: Vector) -> Any: ...


@dataclass(frozen=True, repr=False)
class Polynomial(VectorKernel):
    degree: int
    constant: Num

    def formula(self, x: Vector, z: Vector) -> Any:
        product = dot(x, z)
        shift = self.constant if type(product) is int else in_type_of(product, self.constant)
        return (product + shift) ** self.degree

    def __repr__(self) -> str:
        return "linear" if self == linear else f"polynomial({self.degree}, {self.constant!r})"


@dataclass(frozen=True, repr=False)
class RBF(VectorKernel):
    sigma: float

    def formula(self, x: Vector, z: Vector) -> float:
        are_floats = x and type(x[0]) is type(z[0]) is float  # others must be subtracted exactly
        distance = (dist(x, z) if are_floats else hypot(*map(sub, x, z))) / self.sigma
        return exp(-distance * distance / 2)

    def __repr__(self) -> str:
        return f"rbf({self.sigma!r})"


linear = Polynomial(1, 0)


def polynomial(degree: int, constant: Num) -> Polynomial:
    """(x·z + constant)^degree.

    >>> polynomial(2, 1)([1, 2], [3, 4])
    144
    """
    shift = number(constant, "constant")
    if shift < 0:
        raise ValueError(f"constant must be at least 0, not {shift}, or this is no kernel")
    return Polynomial(whole(degree, "degree", least=1), shift)


def rbf(sigma: Num) -> RBF:
    """exp(-‖x - z‖²/(2·sigma²)), always a float.

    >>> rbf(0.5)([1, 2], [1, 2])
    1.0
    """
    return RBF(float(parameter(sigma, "sigma")))


def value(kernel: Kernel, x: Any, z: Any) -> Num:
    """k(x, z) as a finite Python number."""
    evaluate = kernel.between if isinstance(kernel, VectorKernel) else kernel
    result: Num = number(evaluate(x, z), "a kernel value")
    return result


def squared_norm(kernel: Kernel, x: Any, bias: bool) -> Any:
    """k(x, x), and 1 more for the bias."""
    norm = value(kernel, x, x)
    if norm < 0:
        raise ValueError("k(x, x) is negative; a kernel must make it a squared norm")
    if norm == 0 and not bias and isinstance(kernel, Polynomial) and (any(x) or kernel.constant):
        raise underflow()
    return norm + bias
