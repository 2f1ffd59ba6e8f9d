"""Finding a learner's loop over the samples, and its running weights, in a trace.

No name is trusted: the weights are the vector that a loop carries from one sample to the next.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolz import groupby, unique

from ..calling.requests import Samples, Weights
from ..wording import short
from .recording import Event, Trace, Values, flat
from .slicing import with_their_sources
from .statements import LOOPS, TESTS, Line

FIRST_TURNS, MANY_TURNS = 12, 5


class Turn(NamedTuple):
    """One turn of a loop, from its head. A sweep is one run of the whole loop."""

    events: list[Event]
    sweep: int
    place: int

    @property
    def before(self) -> Values:
        return self.events[0].after

    @property
    def after(self) -> Values:
        return next(e for e in reversed(self.events) if e.frame == self.events[0].frame).after


def turns(trace: Trace, head: Line) -> Iterator[Turn]:
    events, sweep, place = trace.events, 0, 0
    for event in (event for event in events if event.statement.lines[0] == head):
        end = event.position + 1
        while end < len(events) and is_within(events[end], event):
            end += 1
        body = events[event.position : end]
        has_run = any(other.frame == event.frame for other in body[1:])
        if has_run and not (trace.is_cut and end == len(events)):
            yield Turn(body, sweep, place)
        goes_on = has_run and end < len(events) and events[end].statement is event.statement
        sweep, place = (sweep, place + 1) if goes_on else (sweep + 1, 0)


def is_within(event: Event, head: Event) -> bool:
    while event.frame != head.frame and event.caller:
        event = event.caller
    is_inside = event.frame == head.frame and head.statement.lines[0] in event.statement.inside
    return is_inside or event is head


def values_read(event: Event) -> Iterator[object]:
    """Those of its names, and for X[i] both that row and that column."""
    values = event.before
    yield from (values.get(name) for name in event.statement.reads)
    for table, index in event.statement.picks:
        rows, i = values.get(table), values.get(index)
        if isinstance(rows, tuple) and isinstance(i, int):
            yield rows[i:][:1]
            yield tuple(row[i:][:1] for row in rows if isinstance(row, tuple))


def samples_read(turn: Turn, samples: Samples, weights: str) -> list[int]:
    """The samples whose rows it reads: perhaps after a 1, or before a label."""
    width, found = len(samples[0][0]), set[int]()
    table = [x for xs, _ in samples for x in xs]
    for event in turn.events[1:]:
        own = event.before.get(weights)
        for row in (flat(v) for v in values_read(event) if isinstance(v, tuple) and v is not own):
            is_one_row = len(row) <= width + 2 and (row != table or len(samples) == 1)
            is_data = is_one_row and float in map(type, row)  # and no labels or positions
            parts = [row[:width], row[1 : width + 1]] if is_data else []
            found.update(i for i, (xs, _) in enumerate(samples) if xs in parts)
    return sorted(found)


class Reading(NamedTuple):
    """Where the weights are. `bias` is "first", "last", "none" or a variable's name."""

    loop: Line
    name: str
    bias: str
    is_batch: bool

    @property
    def sign(self) -> int:
        return -1 if "thresh" in self.bias else 1

    def places(self, width: int, rows: int) -> list[tuple[str, int] | None]:
        """The variable and the position of each weight, bias first in every row."""
        size = width + 1 if self.bias in ("first", "last") else width
        found: list[tuple[str, int] | None] = []
        for k in range(rows):
            row = [(self.name, k * size + j) for j in range(size)]
            within = {"first": row[0], "last": row[-1], "none": None}
            features = row[1:] if self.bias == "first" else row[:width]
            found += [within.get(self.bias, (self.bias, k)), *features]
        return found

    def weights(self, values: Values, width: int, rows: int) -> Weights:
        """Nothing if its variables are not there, or have another size."""
        places = self.places(width, rows)
        for name, own in groupby(lambda place: place[0], filter(None, places)).items():
            if name not in values or len(flat(values[name])) != len(own):
                return ()
        ws = (float(flat(values[place[0]])[place[1]]) if place else 0.0 for place in places)
        return tuple(w if j % (width + 1) else self.sign * w for j, w in enumerate(ws))

    def shown(self, ws: Sequence[float], width: int, rows: int) -> str:
        """As its own variables would hold them."""
        held = sorted((place, w) for place, w in zip(self.places(width, rows), ws) if place)
        parts = []
        for name in dict.fromkeys([self.name, *(name for (name, _), _ in held)]):
            row = [w if name == self.name else self.sign * w for (n, _), w in held if n == name]
            value = row[0] if name != self.name and rows == 1 else row
            parts.append(f"{'self' + name if name[0] == '.' else name} = {short(value)}")
        return " and ".join(parts)


def readings(trace: Trace, samples: Samples, rows: int) -> Iterator[tuple[object, Reading]]:
    """Each with its rank. The samples' numbers must all differ."""
    width = len(samples[0][0])
    for loop in unique(e.statement.lines[0] for e in trace.events if e.statement.kind in LOOPS):
        if not (found := list(turns(trace, loop))[:FIRST_TURNS]):
            continue
        events, values = [e for turn in found for e in turn.events[1:]], found[0].before
        callers = {event.caller for event in events}
        written = {name for event in events for name in event.writes}
        # A sum for a mean or a batch is read only to add to it, while the weights also score.
        scoring = [
            e.statement.reads - (set() if e in callers or e.statement.decides else e.writes)
            for e in events
        ]
        carried = set().union(*scoring) & values.keys() - found[0].events[0].statement.writes
        sizes = {name: len(flat(values[name])) for name in (carried | written) & values.keys()}
        for name in sorted(name for name in carried if isinstance(values[name], tuple)):
            read = [samples_read(turn, samples, name) for turn in found]
            visited = {each[0] for each in read if len(each) == 1}
            own = {n for n, size in sizes.items() if size == rows} - found[0].events[0].writes
            biases = {rows * (width + 1): ["first", "last"], rows * width: [*sorted(own), "none"]}
            for bias in biases.get(sizes[name], []):
                is_beside = any({name, bias} <= reads for reads in scoring)
                is_index = any(bias in event.statement.indexes for event in events)
                rank = (
                    name in written,
                    len(visited),
                    (is_beside and not is_index) + (bias in written) / 2,
                )
                yield rank, Reading(loop, name, bias, not visited and name in written)


def endless_loop(trace: Trace) -> list[Event]:
    """The tests of a `while` loop that has turned many times, if none of them reads a counter."""
    heads = groupby(lambda e: e.statement, (e for e in trace.events if e.statement.kind == "While"))
    for statement, seen in heads.items() if trace.is_cut else ():
        if len(seen) < MANY_TURNS or seen[-MANY_TURNS].frame != seen[-1].frame:
            continue
        last = trace.events[seen[-2].position : seen[-1].position]
        depth = len(statement.inside) + 1  # a deeper test is about a sample, not about the end
        tests = [e for e in last if e.statement.kind in TESTS and e.frame == seen[-1].frame]
        tests = [test for test in tests if len(test.statement.inside) <= depth]
        names = {name for test in tests for name in test.statement.reads}
        histories = ([turn.before.get(name) for turn in seen[-MANY_TURNS:]] for name in names)
        has_a_counter = any(type(ns[0]) is int and len(set(ns)) == len(ns) for ns in histories)
        if not (has_a_counter or "time" in names):
            return with_their_sources(tests, trace.events[seen[-3].position :])
    return []
