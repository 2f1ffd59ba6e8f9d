# toolz ships no types; these are the functions that the package uses.
from collections.abc import Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")

def peekn(n: int, seq: Iterable[_T]) -> tuple[tuple[_T, ...], Iterator[_T]]: ...
