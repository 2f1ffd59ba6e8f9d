"""Recording a call: each statement that the candidate runs, and the numbers that it leaves."""

import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from numbers import Real
from types import FrameType, ModuleType
from typing import Any, NamedTuple, TypeVar

from .statements import Statement, is_own, line_at, statements

R = TypeVar("R")
Values = dict[str, Any]  # each a number, or nested tuples of numbers

MOST_EVENTS, LONGEST, DEEPEST = 3000, 400, 3


@dataclass(eq=False)
class Event:
    """One run of a statement, with its function's variables and their attributes."""

    statement: Statement
    position: int
    frame: int
    caller: "Event | None"
    before: Values
    after: Values = field(default_factory=dict)

    @property
    def writes(self) -> set[str]:
        changed = (name for name, value in self.after.items() if value != self.before.get(name))
        return {*self.statement.writes, *changed}


class Trace(NamedTuple):
    events: list[Event]
    is_cut: bool


class Enough(BaseException):
    """Ends a call once its trace is full."""


def numbers_in(value: Any, depth: int = DEEPEST) -> Any:
    """A copy as a number or as nested tuples, or None if it is anything else."""
    if type(value).__module__.startswith("numpy") and getattr(value, "size", LONGEST) < LONGEST:
        value = value.tolist()
    if isinstance(value, Real):
        return value if isinstance(value, int | float) else float(value)
    if isinstance(value, dict) and all(isinstance(key, int) for key in value):
        value = [value[key] for key in sorted(value)]
    if not (depth and isinstance(value, list | tuple) and 0 < len(value) < LONGEST):
        return None
    items = tuple(numbers_in(item, depth - 1) for item in value)
    return None if None in items else items


def flat(value: Any) -> list[float]:
    return [x for item in value for x in flat(item)] if isinstance(value, tuple) else [value]


def variables(frame: FrameType) -> Iterator[tuple[str, Any]]:
    shared = {n: frame.f_globals[n] for n in frame.f_code.co_names if n in frame.f_globals}
    for name, value in {**shared, **frame.f_locals}.items():
        yield name, value
        if not (isinstance(value, ModuleType | type) or (callable(value) and name != "self")):
            yield from ((f".{key}", each) for key, each in getattr(value, "__dict__", {}).items())


def snapshot(frame: FrameType, earlier: Values) -> Values:
    """What has not changed stays the same object."""
    values = {}
    for name, value in variables(frame):
        if (copy := numbers_in(value)) is not None:
            values[name] = earlier[name] if earlier.get(name) == copy else copy
    return values


def recorded(call: Callable[[], R]) -> tuple[R, Trace]:
    """The call must survive `Enough`."""
    events: list[Event] = []
    running: list[Event | None] = [None]  # the latest event of each open frame
    frames = count()

    def on_call(frame: FrameType, *_: object) -> Any:
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if not is_own(file) or (name.startswith("<") and name not in ("<module>", "<lambda>")):
            return None  # a comprehension counts as part of its statement
        source = statements(file, "".join(linecache.getlines(file)))
        if name == "<lambda>" and (whole := source.get(frame.f_lineno)):
            own = (line_at(file, frame.f_lineno),)
            source = {frame.f_lineno: whole._replace(lines=own, kind="Return", writes=frozenset())}
        number, caller = next(frames), next(filter(None, reversed(running)), None)
        running.append(None)

        def on_line(frame: FrameType, kind: str, _: object) -> Any:
            last, statement = running[-1], source.get(frame.f_lineno)
            is_the_same = last and last.statement is statement and last.statement.kind != "While"
            if kind == "line" and (not statement or is_the_same):
                return on_line
            values = snapshot(frame, last.before if last else {})
            if last:
                last.after = values
            if kind == "return":
                running.pop()
            elif kind == "line" and statement:
                if len(events) == MOST_EVENTS:
                    raise Enough
                events.append(Event(statement, len(events), number, caller, values, values))
                running[-1] = events[-1]
            return on_line

        return on_line

    theirs = sys.gettrace()  # a debugger's, or a coverage run's
    sys.settrace(on_call)
    try:
        result = call()
    finally:
        sys.settrace(theirs)
    return result, Trace(events, len(events) == MOST_EVENTS)
