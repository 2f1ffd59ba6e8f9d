"""Recording a call: each statement that the candidate runs, and the numbers that it has then."""

import linecache
import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from numbers import Real
from types import FrameType, ModuleType
from typing import Any, NamedTuple, TypeVar

from .statements import Statement, is_own, statements

R = TypeVar("R")
Values = dict[str, Any]  # each a number, or nested tuples of numbers

MOST_EVENTS, LONGEST = 3000, 400
END = Statement("End")  # of a function


class Event(NamedTuple):
    """A statement that is about to run, so many calls deep, and its function's variables."""

    statement: Statement
    depth: int
    values: Values


class Enough(BaseException):
    """Ends a call once its trace is full."""


def is_cut(trace: list[Event]) -> bool:
    return len(trace) >= MOST_EVENTS


def numbers_in(value: Any, longest: float = LONGEST, depth: int = 3) -> Any:
    """A copy as a number or as nested tuples, or None if it is anything else."""
    if hasattr(type(value), "tolist") and getattr(value, "size", 0) < longest:
        value = value.tolist()
    if isinstance(value, Real):
        return value if isinstance(value, int | float) else float(value)
    if isinstance(value, dict) and all(isinstance(key, Real) for key in value):
        value = [value[key] for key in sorted(value)]
    if not (depth and isinstance(value, list | tuple) and 0 < len(value) < longest):
        return None
    items = tuple(numbers_in(item, longest, depth - 1) for item in value)
    return None if None in items else items


def flat(value: Any) -> list[Any]:
    return [x for item in value for x in flat(item)] if isinstance(value, tuple) else [value]


def snapshot(frame: FrameType) -> Values:
    values = {n: frame.f_globals.get(n) for n in frame.f_code.co_names} | dict(frame.f_locals)
    for name, value in list(values.items()):
        if name == "self" or not (callable(value) or isinstance(value, ModuleType)):
            values |= {f".{key}": each for key, each in getattr(value, "__dict__", {}).items()}
    return {name: copy for name, each in values.items() if (copy := numbers_in(each)) is not None}


def recorded(call: Callable[[], R]) -> tuple[R, list[Event]]:
    """The call must survive `Enough`."""
    trace: list[Event] = []
    running: list[Statement] = []  # in each open function

    def on_line(frame: FrameType, kind: str, _: object) -> Any:
        file = frame.f_code.co_filename
        statement = statements(file, "".join(linecache.getlines(file))).get(frame.f_lineno)
        if kind == "return":
            trace.append(Event(END, len(running), snapshot(frame)))
            running.pop()
        elif statement and (statement is not running[-1] or statement.kind == "While"):
            running[-1] = statement
            trace.append(Event(statement, len(running), snapshot(frame)))
        if is_cut(trace):
            raise Enough
        return on_line

    def on_call(frame: FrameType, *_: object) -> Any:
        """A lambda, a comprehension or a generator counts as part of the line that runs it."""
        code = frame.f_code
        if not is_own(code.co_filename) or code.co_name[0] == "<" or code.co_flags & CO_GENERATOR:
            return None
        running.append(END)
        return on_line

    theirs = sys.gettrace()  # a debugger's, or a coverage run's
    sys.settrace(on_call)
    try:
        return call(), trace
    finally:
        sys.settrace(theirs)
