"""From a statement back to those that it depends on."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from toolz import unique

from .recording import Event
from .statements import CALL, LOOPS, TESTS, Line

MOST_LINES = 6


def writers(names: Iterable[str], events: Iterable[Event], frame: int) -> list[Event]:
    """The events that write these names. Only an attribute is shared between frames."""
    own, shared = set(names), {name for name in names if name.startswith(".")}
    return [e for e in events if e.writes & (own if e.frame == frame else shared)]


def tests_of(event: Event, window: Sequence[Event]) -> list[Event]:
    """The tests that let it run. Any earlier test in its function may have led to a `return`."""
    return [
        other
        for other in window
        if other.frame == event.frame
        and other.position < event.position
        and other.statement.kind == "If"
        and (other.statement.lines[0] in event.statement.inside or event.statement.kind == "Return")
    ]


def sources(event: Event, window: Sequence[Event]) -> Iterator[Event]:
    """What wrote the names that it reads, and what its calls returned or changed."""
    earlier = [other for other in window if other.position < event.position]
    for name in sorted(event.statement.reads):
        found = writers([name], earlier, event.frame)
        if not found and event.caller in window and name in event.before and name[0] != ".":
            assert event.caller  # an argument
            found = writers(event.caller.statement.reads, earlier, event.caller.frame)
        yield from reversed(found)
    for other in reversed(window):
        is_result = other.statement.kind == "Return" or (
            event.statement.kind == "Expr" and other.statement.writes
        )
        if other.caller is event and is_result:
            yield other


def behind(
    roots: Iterable[Event],
    window: Sequence[Event],
    ends_at: Callable[[Event], bool] = lambda _: False,
) -> list[Event]:
    """The roots and all that they depend on within the window, nearest first."""
    found = list(unique(roots, key=lambda event: event.statement.lines))
    seen, count = {event.statement.lines for event in found}, len(found)
    for number, event in enumerate(found):
        if ends_at(event):
            continue
        for other in [
            *sources(event, window),
            *(tests_of(event, window) if number >= count else []),
        ]:
            if other.statement.lines not in seen:
                seen.add(other.statement.lines)
                found.append(other)
    return found


def with_their_sources(roots: Sequence[Event], window: Sequence[Event]) -> list[Event]:
    return behind(roots, window, ends_at=lambda event: event not in roots)


def lines_of(events: Sequence[Event], everything: Sequence[Event]) -> tuple[Line, ...]:
    """Of the first few that do more than hand values on to the candidate's own functions."""
    callers = {event.caller for event in everything}
    telling = [
        event
        for event in events
        if event.statement.computes or event.statement.kind in LOOPS + TESTS or event not in callers
    ]
    lines = unique(line for event in telling or events for line in event.statement.lines)
    return tuple(sorted([line for line in lines if line.file != CALL][:MOST_LINES]))
