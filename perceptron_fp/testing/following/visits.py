"""Finding a learner's loop over the samples, and its running weights, in a trace.

No name is trusted. The weights are the variable that changes by multiples of the visited rows.
That is settled on samples whose numbers all differ, and then holds for any others.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from operator import mul, sub
from statistics import mode
from typing import NamedTuple

from toolz import groupby, unique

from ..calling.requests import Samples, Weights
from .recording import Event, Trace, Values, flat
from .statements import LOOPS, Line

DISTINCT = [([5.0, 7.0], True), ([11.0, 6.0], False), ([-9.0, 13.0], True), ([-8.0, -15.0], False)]
FIRST_VISITS = 12
CLOSE = 1e-5  # as a share of the largest number


def same(a: Sequence[float], b: Sequence[float]) -> bool:
    largest = max(map(abs, [*a, *b]), default=0)
    return len(a) == len(b) and all(abs(v - w) <= CLOSE * largest for v, w in zip(a, b))


class Storage(NamedTuple):
    """Where the weights are kept. `bias` is "first", "last", "none" or a variable's name."""

    name: str
    bias: str
    bias_sign: int = 1
    by_columns: bool = False  # with many classes

    def places(self, width: int, rows: int) -> list[tuple[str, int] | None]:
        """The variable and the position of each weight, bias first in every row."""
        size = width + 1 if self.bias in ("first", "last") else width
        start = 1 if self.bias == "first" else 0
        found: list[tuple[str, int] | None] = []
        for k in range(rows):
            row = [
                (self.name, j * rows + k if self.by_columns else k * size + j) for j in range(size)
            ]
            within = {"first": row[0], "last": row[-1], "none": None}
            found += [within.get(self.bias, (self.bias, k)), *row[start : start + width]]
        return found

    def read(self, values: Values, width: int, rows: int) -> Weights | None:
        places = self.places(width, rows)
        kept = {}
        for name, own in groupby(lambda place: place[0], filter(None, places)).items():
            if name not in values or len(numbers := flat(values[name])) != len(own):
                return None
            kept[name] = numbers
        ws = (float(kept[place[0]][place[1]]) if place else 0.0 for place in places)
        return tuple(w * self.bias_sign if j % (width + 1) == 0 else w for j, w in enumerate(ws))


class Pointer(NamedTuple):
    """How a visit shows its sample: by a `row`, by a `position`, or by that row of a table."""

    row: str = ""
    position: str = ""
    is_signed: bool = False  # whether the row of a False sample is negated
    is_in_order: bool = True  # whether the loop's count tells equal rows apart


class Visit(NamedTuple):
    events: list[Event]  # from the loop's head
    sweep: int  # which run of the loop it belongs to
    sample: int | None
    is_altered: bool  # whether its row is not as it was given

    @property
    def before(self) -> Values:
        return self.events[0].after

    @property
    def after(self) -> Values:
        return next(e for e in reversed(self.events) if e.frame == self.events[0].frame).after


def iterations(trace: Trace, head: Line) -> Iterator[tuple[list[Event], int, int]]:
    """Each whole turn of a loop, with the number of its sweep and its place in that."""
    events, sweep, place = trace.events, 0, 0
    for event in (event for event in events if event.statement.lines[0] == head):
        end = event.position + 1
        while end < len(events) and is_within(events[end], event):
            end += 1
        body = events[event.position : end]
        has_run = any(other.frame == event.frame for other in body[1:])
        if has_run and not (trace.is_cut and end == len(events)):
            yield body, sweep, place
        goes_on = has_run and end < len(events) and events[end].statement is event.statement
        sweep, place = (sweep, place + 1) if goes_on else (sweep + 1, 0)


def is_within(event: Event, head: Event) -> bool:
    while event.frame != head.frame and event.caller:
        event = event.caller
    is_inside = event.frame == head.frame and head.statement.lines[0] in event.statement.inside
    return is_inside or event is head


def samples_in(value: object, samples: Samples, is_signed: bool) -> list[int]:
    """Those whose features are in this row, perhaps after a 1."""
    row, width = flat(value), len(samples[0][0])
    if not isinstance(value, tuple) or len(row) > width + 2:
        return []
    own = ([-x for x in xs] if is_signed and not y else xs for xs, y in samples)
    return [i for i, xs in enumerate(own) if xs in (row[:width], row[1 : width + 1])]


def first_read(body: list[Event], name: str) -> object:
    own = (event for event in body[1:] if event.frame == body[0].frame)
    return next((e.before.get(name) for e in own if name in e.statement.reads), None)


def visits(trace: Trace, head: Line, pointer: Pointer, samples: Samples) -> list[Visit]:
    found = []
    for body, sweep, place in iterations(trace, head):
        index = first_read(body, pointer.position) if pointer.position else place
        if not (isinstance(index, int) and -len(samples) <= index < len(samples)):
            index = None
        row = first_read(body, pointer.row)
        if pointer.position:
            is_table = isinstance(row, tuple) and len(row) == len(samples)
            row = row[index] if isinstance(row, tuple) and is_table and index is not None else None
        matching = samples_in(row, samples, pointer.is_signed)
        if matching and not (index in matching and pointer.is_in_order):
            index = matching[0] if len(matching) == 1 else None
        sample = None if index is None else index % len(samples)
        found.append(Visit(body, sweep, sample, bool(row) and not matching))
    return found


def pointers(bodies: list[list[Event]], samples: Samples) -> Iterator[Pointer]:
    own = list(
        unique(
            (e for body in bodies for e in body if e.frame == body[0].frame),
            key=lambda e: e.statement,
        )
    )
    written = sorted({name for event in own for name in event.statement.writes})
    read = sorted({name for event in own for name in event.statement.reads})
    indexes = {name for body in bodies[:9] for event in body for name in event.statement.indexes}
    for name, is_signed in product(written, (False, True)):
        rows = [row for body in bodies if (row := first_read(body, name)) is not None]
        found = [samples_in(row, samples, is_signed) for row in rows]
        if found and all(found):
            is_in_order = all(b[0] in (0, a[0] + 1) for a, b in pairwise([[-1], *found]))
            yield Pointer(name, "", is_signed, is_in_order)
    for name in (name for name in written if name in indexes):
        for table, is_signed in product(read, (False, True)):
            value = first_read(bodies[0], table)
            if isinstance(value, tuple):
                found = [samples_in(row, samples, is_signed) for row in value]
                if all(found):
                    yield Pointer(table, name, is_signed, found == sorted(found))
        yield Pointer(position=name)


def storages(found: list[Visit], width: int, rows: int) -> Iterator[Storage]:
    """Those that the visits read, and not only to add to them, as a batch's sum is."""
    values, events = found[0].before, [event for visit in found for event in visit.events]
    callers = {event.caller for event in events}
    read = {
        name
        for event in events
        for name in event.statement.reads
        if event in callers or event.statement.decides or name not in event.statement.writes
    }
    known = {name for event in events for name in event.statement.reads | event.statement.writes}
    sizes = {name: len(flat(values[name])) for name in sorted(known & values.keys())}
    own = found[0].events[0].statement.writes
    biases = [name for name, size in sizes.items() if size == rows and name not in own]
    for name, by_columns in product(sizes, (False, True)[:rows]):
        if name in read and name not in own and isinstance(values[name], tuple):
            places = {rows * (width + 1): ["first", "last"], rows * width: [*biases, "none"]}
            yield from (Storage(name, bias, 1, by_columns) for bias in places.get(sizes[name], []))


class Plan(NamedTuple):
    """How a learner is built. `step` is the multiple of its row that its first update added."""

    head: Line
    pointer: Pointer
    storage: Storage
    step: float | None
    has_bias: bool
    has_updated: bool  # by a multiple of a whole row, which shows that it reads its input rightly


def first_step(found: list[Visit], storage: Storage, samples: Samples, rows: int) -> float | None:
    """The multiple of an input by which most weights moved, 0 if no two agree, or else None."""
    for visit in found:
        before, after = (
            storage.read(v, len(samples[0][0]), rows) for v in (visit.before, visit.after)
        )
        if before and after and before != after and visit.sample is not None:
            moves = zip(map(sub, after, before), [1, *samples[visit.sample][0]] * rows)
            ratios = [float(f"{abs(w / x):.6g}") for w, x in moves if w and x]
            return mode(ratios) if len(set(ratios)) < len(ratios) else 0
    return None


def steps_taken(
    found: list[Visit], storage: Storage, samples: Samples, rows: int
) -> Iterator[tuple[float, float]]:
    """For each change that is a multiple of the visited row: that step, and the bias's."""
    width = len(samples[0][0])
    for visit in found:
        before, after = (storage.read(v, width, rows) for v in (visit.before, visit.after))
        if visit.sample is None or not before or not after:
            continue
        xs, y = samples[visit.sample]
        at, sign = (y * (width + 1), 1) if rows > 1 else (0, 1 if y else -1)
        bias, *moved = list(map(sub, after, before))[at : at + width + 1]
        step = max(((abs(x), w / x) for w, x in zip(moved, xs) if x), default=(0, 0))[1]
        if step and same(moved, [step * x for x in xs]):
            yield sign * step, sign * bias


def plan_of(trace: Trace, samples: Samples, rows: int, result: Weights) -> Plan | None:
    """The reading that best explains a trace, and the `result` (bias first) if there was one."""
    width, ranked = len(samples[0][0]), []
    for head in unique(e.statement.lines[0] for e in trace.events if e.statement.kind in LOOPS):
        bodies = [body for body, _, _ in iterations(trace, head)][:FIRST_VISITS]
        for pointer in pointers(bodies, samples) if bodies else []:
            found = visits(trace, head, pointer, samples)
            first = found[:FIRST_VISITS]
            for storage in storages(first, width, rows):
                steps = list(steps_taken(first, storage, samples, rows))
                last = storage.read(found[-1].after, width, rows) or ()
                ratios = {round(bias / step, 3) for step, bias in steps}
                step = abs(steps[0][0]) if steps else first_step(first, storage, samples, rows)
                rank = (
                    step is not None,
                    len({visit.sample for visit in found} - {None}) == len(samples),
                    len(steps),
                    bool(result) and same(last[1:], result[1:]),
                    ratios in ({1}, {-1}),
                    bool(result) and same(list(map(abs, last)), list(map(abs, result))),
                    len({visit.sample for visit in found}),
                    len(found),
                    is_beside(storage, first),
                )
                if step is not None or rank[3] or trace.is_cut:
                    if rows == 1 and ratios == {-1} and is_a_threshold(storage, first, samples):
                        storage = storage._replace(bias_sign=-1)
                    has_bias = storage.bias != "none" and (ratios != {0} or any(last[:1]))
                    ranked.append((rank, Plan(head, pointer, storage, step, has_bias, bool(steps))))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def is_a_threshold(storage: Storage, found: list[Visit], samples: Samples) -> bool:
    """Whether it updates just when the score is wrong with the bias subtracted, and not added."""
    agrees = {1: True, -1: True}
    for visit, sign in product(found, agrees):
        before, after = (
            storage.read(v, len(samples[0][0]), 1) for v in (visit.before, visit.after)
        )
        if before and visit.sample is not None:
            xs, y = samples[visit.sample]
            if score := sum(map(mul, before, [sign, *xs])):
                agrees[sign] &= ((score > 0) != y) == (after != before)
    return agrees[-1] and not agrees[1]


def is_beside(storage: Storage, found: list[Visit]) -> tuple[bool, bool]:
    """How surely a variable is the bias: it is read with the weights, and nothing else is."""
    if storage.bias in ("first", "last", "none"):
        return False, True
    statements = {event.statement for visit in found for event in visit.events}
    beside = [s for s in statements if {storage.name, storage.bias} <= s.reads - s.indexes]
    is_in_the_score = any(storage.name not in s.writes for s in beside)
    is_updated = bool(beside) and any(storage.bias in s.writes for s in statements)
    return is_in_the_score, is_updated
