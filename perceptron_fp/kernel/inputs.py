"""Inputs for a kernel: rows of numbers for a built-in one, and anything for the user's own."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from copy import deepcopy
from typing import Any

from ..inputs import as_pair, labelled, load, stream
from ..values import plain, vector
from .kernels import Kernel, VectorKernel, polynomial, rbf

Pairs = Iterable[tuple[Any, object]]


def check_kernel(kernel: Kernel) -> None:
    if not callable(kernel):
        raise TypeError(f"kernel must be a function of two inputs, not {kernel!r}")
    if any(kernel is factory for factory in (polynomial, rbf)):
        raise TypeError("the kernel needs its parameters, as in polynomial(2, 1) or rbf(1.0)")


def is_hashable(x: Any) -> bool:
    try:
        hash(x)
    except TypeError:
        return False
    return True


def own(x: Any) -> Any:
    """The input in a form that the caller cannot change later."""
    if isinstance(x, Iterator):
        return tuple(x)
    return x if is_hashable(x) else deepcopy(x)


def query(kernel: Kernel, x: Any) -> Any:
    return vector(x) if isinstance(kernel, VectorKernel) else own(x)


def read(samples: Pairs, kernel: Kernel, *, lazily: bool) -> Iterator[tuple[Any, bool]]:
    """Checked samples. Rows of numbers go through the same door as in the linear form."""
    check_kernel(kernel)
    if not isinstance(kernel, VectorKernel):
        return labelled(samples, own)
    return map(as_pair, (stream if lazily else load)(samples, True))


def identity(x: Any) -> Hashable:
    """A key that equal inputs share. An opaque, unhashable input equals only itself."""
    x = plain(x)
    if isinstance(x, list | tuple):
        return tuple(map(identity, x))
    if isinstance(x, Mapping):
        return frozenset((key, identity(item)) for key, item in x.items())
    if isinstance(x, Set):
        return frozenset(x)
    return x if is_hashable(x) else object()
