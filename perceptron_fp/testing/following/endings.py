"""The lines to look at where no one visit is wrong: an endless loop, an error, or a whole loop."""

from collections.abc import Collection

from toolz import concat, groupby, unique

from .recording import Event, Trace
from .slicing import lines_of, with_their_sources, writers
from .statements import LOOPS, TESTS, Line, Statement
from .stories import Story
from .visits import iterations

MANY_TURNS = 20


def endless_loop(trace: Trace) -> list[Event]:
    """The tests of a `while` loop that has turned many times, if none of them reads a counter."""
    heads = groupby(lambda e: e.statement, (e for e in trace.events if e.statement.kind == "While"))
    for statement, turns in heads.items() if trace.is_at_work else ():
        bodies = [body for body, _, _ in iterations(trace, statement.lines[0])]
        if len(turns) < MANY_TURNS or turns[-MANY_TURNS].frame != turns[-1].frame:
            continue
        tests = [e for e in bodies[-1] if e.statement.kind in TESTS and e.frame == turns[-1].frame]
        depth = len(statement.inside) + 1  # a deeper test is about a sample, not about the end
        tests = [test for test in tests if len(test.statement.inside) <= depth]
        counters = (
            [turn.before.get(name) for turn in turns[-MANY_TURNS:]]
            for test in tests
            for name in test.statement.reads
        )
        if not any(all(type(n) is int for n in ns) and len(set(ns)) == len(ns) for ns in counters):
            return with_their_sources(tests, trace.events[turns[-3].position :])
    return []


def endless_story(trace: Trace) -> Story | None:
    """For a loop that goes through the same few states."""
    events = endless_loop(trace)
    turns = [e.before for e in trace.events if events and e.statement is events[0].statement]
    last, periods = turns[-MANY_TURNS // 2 :], range(1, MANY_TURNS // 2)
    if not turns or all(last != turns[-len(last) - period : -period] for period in periods):
        return None
    text = "This loop goes on for ever: it only repeats itself."
    return Story(text, lines_of(events, trace.events), is_proof=True)


def error_story(trace: Trace, lines: tuple[Line, ...]) -> Story:
    """The line that raised, and those that made its indexes or else its arrays."""
    raising = [event for event in trace.events if lines[-1] in event.statement.lines][-1:]
    for event in raising if not trace.is_cut else ():
        arrays = {
            name for name in event.statement.reads if isinstance(event.before.get(name), tuple)
        }
        earlier = trace.events[: event.position]
        made = [
            writers([name], earlier, event.frame)[-1:]
            for name in sorted(event.statement.indexes | arrays)
        ]
        lines = tuple(sorted({*lines, *lines_of(list(concat(made))[:2], trace.events)}))
    return Story("", lines)


def loop_story(trace: Trace, sound: Collection[Statement]) -> Story | None:
    """The lines that compute in its loops and after them, but for those known to be `sound`."""
    first = next((e.position for e in trace.events if e.statement.kind in LOOPS), len(trace.events))
    computing = [
        event
        for event in unique(trace.events[first:], key=lambda event: event.statement)
        if event.statement.computes and event.statement.kind != "For"
    ]
    if not any(event.statement.inside and event.statement.writes for event in computing):
        return None  # a library does its work
    suspects = [event for event in computing if event.statement not in sound]
    suspects.sort(key=lambda event: not (event.statement.inside or event.statement.kind == "While"))
    lines = lines_of(suspects, trace.events)
    return Story("No one step could be singled out. Look at these lines.", lines) if lines else None
