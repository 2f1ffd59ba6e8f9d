"""Finding a learner's loop over the samples, and its running weights, in a trace.

No name is trusted: the weights are the vector that a loop carries from one sample to the next.
"""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

from toolz import unique

from ..calling.requests import Samples, Weights
from ..wording import short
from .recording import Event, Values, flat, is_cut
from .statements import LOOPS, Statement

FIRST_TURNS, MANY_TURNS = 12, 5


class Turn(NamedTuple):
    """One turn of a loop, from its head at `start`. A sweep is one run of the whole loop."""

    events: list[Event]
    before: Values
    after: Values
    start: int
    sweep: int
    place: int  # in its sweep

    @property
    def end(self) -> int:
        return self.start + len(self.events)


def turns(trace: list[Event], loop: Statement) -> Iterator[Turn]:
    sweep, place, end = 0, 0, -1
    for start, head in enumerate(trace):
        if head.statement != loop:
            continue
        sweep, place = (sweep, place + 1) if start == end else (sweep + 1, 0)
        for end in range(start + 1, len(trace)):
            if trace[end].depth == head.depth and not loop.holds(trace[end].statement):
                if body := [e for e in trace[start + 1 : end] if e.depth == head.depth]:
                    before, after = body[0].values, trace[end].values
                    yield Turn(trace[start:end], before, after, start, sweep, place)
                break


def samples_read(turn: Turn, samples: Samples, weights: str) -> list[int]:
    """Those whose rows it reads: as a variable, or as a row or a column of a table."""
    read, width = list[Any](), len(samples[0][0])
    for statement, _, values in turn.events[1:]:
        read += [values.get(name) for name in statement.reads if name != weights]
        for table, index in statement.picks:
            rows, i = values.get(table), values.get(index)
            if isinstance(rows, tuple) and isinstance(i, int):
                read += rows[i:][:1], tuple(row[i:][:1] for row in rows if isinstance(row, tuple))
    # A row may come after a 1 or before its label. Labels and positions alone have no float.
    table_of_all = [x for xs, _ in samples for x in xs]
    rows = [flat(value) for value in read if isinstance(value, tuple)]
    rows = [row for row in rows if len(row) <= width + 2 and row != table_of_all]
    parts = [row[k : k + width] for row in rows if float in map(type, row) for k in (0, 1)]
    return [i for i, (xs, _) in enumerate(samples) if xs in parts]


class Reading(NamedTuple):
    """Where the weights are. `bias` is "first", "last", "none" or a variable's name."""

    loop: Statement
    vector: str
    bias: str

    @property
    def sign(self) -> int:
        return -1 if "thresh" in self.bias else 1

    def weights(self, values: Values) -> Weights:
        """Bias first."""
        ws = flat(values.get(self.vector, ()))
        if self.bias == "last":
            ws = ws[-1:] + ws[:-1]
        elif self.bias != "first":
            ws = [self.sign * b for b in flat(values.get(self.bias, 0))] + ws
        return tuple(map(float, ws))

    def variables(self, ws: Weights) -> Values:
        """The same weights as its own variables would hold them."""
        within = {"first": ws, "last": ws[1:] + ws[:1], "none": ws[1:]}
        if self.bias in within:
            return {self.vector: within[self.bias]}
        return {self.vector: ws[1:], self.bias: self.sign * ws[0]}

    def shown(self, ws: Weights) -> str:
        pairs = (f"{name} = {short(value)}" for name, value in self.variables(ws).items())
        return " and ".join(f"self{pair}" if pair[0] == "." else pair for pair in pairs)


def reading_of(trace: list[Event], samples: Samples, layout: str) -> Reading | None:
    """The likeliest, given where its result has the bias. The samples' numbers must all differ."""
    width, ranks = len(samples[0][0]), dict[Reading, tuple[int, ...]]()
    for loop in unique(event.statement for event in trace if event.statement.kind in LOOPS):
        if not (found := list(islice(turns(trace, loop), FIRST_TURNS))):
            continue
        body = {event.statement for turn in found for event in turn.events[1:]}
        written = {name for statement in body for name in statement.writes}
        indexes = {index for statement in body for _, index in statement.picks}
        # A sum for a mean or a batch is read only to add to it, while the weights also score.
        pairs = (pair for turn in found for pair in pairwise(turn.events))
        calling = {first.statement for first, second in pairs if second.depth > first.depth}
        scoring = [
            s.reads if s in calling or s.kind == "AugAssign" else s.reads - s.writes for s in body
        ]
        used = (written.union(*scoring) - loop.writes - indexes) & found[0].before.keys()
        sizes = {name: len(flat(found[0].before[name])) for name in sorted(used)}
        apart = ["none"] if layout == "none" else [name for name in sizes if sizes[name] == 1]
        biases = {width: [*apart, "none"], width + 1: ["last" if "last" in layout else "first"]}
        for vector in (name for name in sizes if isinstance(found[0].before[name], tuple)):
            read = (samples_read(turn, samples, vector) for turn in found)
            visited = {each[0] for each in read if len(each) == 1}
            for bias in biases.get(sizes[vector], []) if visited else []:
                beside = [reads for reads in scoring if vector in reads]
                of_the_bias = 2 * any(bias in reads for reads in beside) + (bias in written)
                rank = bool(beside), vector in written, len(visited), of_the_bias
                ranks[Reading(loop, vector, bias)] = rank
    return max(ranks, key=ranks.__getitem__, default=None)


def endless_loop(trace: list[Event]) -> list[Event]:
    """The tests of a `while` loop that has turned many times, if none of them reads a counter."""
    for loop in unique(event.statement for event in trace if event.statement.kind == "While"):
        heads = [i for i, event in enumerate(trace) if event.statement == loop][-MANY_TURNS:]
        if not is_cut(trace) or len(heads) < MANY_TURNS:
            continue
        own = [e for e in trace[heads[-2] : heads[-1]] if e.depth == trace[heads[-1]].depth]
        inner = {e.statement for e in own if e.statement.kind == "For"}  # about samples, not ends
        tests = [e for e in own if e.statement.kind in ("If", "While")]
        tests = [test for test in tests if not any(each.holds(test.statement) for each in inner)]
        names = {name for test in tests for name in test.statement.reads}
        histories = ([trace[i].values.get(name) for i in heads] for name in names)
        has_a_counter = any(type(ns[0]) is int and len(set(ns)) == len(ns) for ns in histories)
        if not (has_a_counter or "time" in names):
            return tests
    return []
