"""Tail calls, which Python lacks: true recursion would overflow its stack within a short run."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def tail_recursive(function: F) -> F:
    """A call from inside is only noted. The outermost call makes those, and returns the result."""
    noted: list[tuple[object, ...]] = []
    running = False

    def call(*arguments: object) -> object:
        nonlocal running
        noted.append(arguments)
        if running:
            return None
        running = True
        try:
            while noted:
                result = function(*noted.pop())
            return result
        finally:
            running = False

    return cast(F, call)
