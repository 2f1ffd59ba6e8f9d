"""Tail calls, which Python lacks: true recursion would overflow its stack within a short run."""

from collections.abc import Callable
from typing import Any, ParamSpec, cast

P = ParamSpec("P")
Call = list[Any]  # [function, arguments], not yet called. No hypothesis is a list.


def tail_recursive(function: Callable[P, object]) -> Callable[P, Call]:
    """A call of the decorated function only writes that call down. `Run.steps` makes it."""
    return cast(Callable[P, Call], lambda *arguments: [function, arguments])
