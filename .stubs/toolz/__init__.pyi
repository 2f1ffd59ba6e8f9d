# toolz ships no types; these are the functions that the package uses.
from collections.abc import Callable, Iterator
from typing import TypeVar

_T = TypeVar("_T")

def iterate(func: Callable[[_T], _T], x: _T) -> Iterator[_T]: ...
