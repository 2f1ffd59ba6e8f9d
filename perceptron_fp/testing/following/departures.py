"""The first place at which a followed run parts from a model, in its author's own names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from toolz import groupby

from ...runs.results import with_weights
from ..calling.requests import Samples, Weights
from ..judging.models import Model, Precision, Replay, Unfair, scores_of
from ..wording import counted, listed, short
from .recording import Event, Trace
from .slicing import behind, lines_of, tests_of, with_their_sources, writers
from .statements import LOOPS, Line
from .visits import Reading, Turn, samples_read, turns

TIE_WORDS = {"mistake": "a mistake", "false": "negative", "true": "positive"}
CLOSE = 1e-5  # as a share of the largest number
LONG_SLICE, FURTHER_VISITS = 200, 4


class Departure(NamedTuple):
    text: str
    lines: tuple[Line, ...]


class Visit(NamedTuple):
    turn: Turn
    positions: list[int]  # of its sample, or of all in a batch; none if that cannot be told
    before: Weights
    after: Weights


def differing(a: Weights, b: Weights) -> list[int]:
    largest = max(map(abs, [*a, *b]), default=0)
    return [j for j, (v, w) in enumerate(zip(a, b)) if not abs(v - w) <= CLOSE * largest]


class Following:
    """A trace beside a model. Unless it is `strict`, any start, order and tie rule will do."""

    def __init__(
        self, trace: Trace, reading: Reading, samples: Samples, model: Model, strict: bool
    ) -> None:
        self.trace, self.events, self.reading = trace, trace.events, reading
        self.samples, self.model, self.strict = samples, model, strict
        self.shape = len(samples[0][0]), model.rows
        self.places = reading.places(*self.shape)
        every = map(self.visit, turns(trace, reading.loop))
        self.visits = [visit for visit in every if visit.before and visit.after]
        self.sweeps = list(groupby(lambda visit: visit.turn.sweep, self.visits).values())

    def visit(self, turn: Turn) -> Visit:
        read = samples_read(turn, self.samples, self.reading.name)
        if self.reading.is_batch:
            read = list(range(len(self.samples)))
        elif len(read) > 1:  # equal rows, or it counts its errors
            read = [turn.place] if turn.place in read else []
        before, after = (self.reading.weights(v, *self.shape) for v in (turn.before, turn.after))
        return Visit(turn, read, before, after)

    def shown(self, ws: Weights) -> str:
        return self.reading.shown(ws, *self.shape)

    def names(self, indices: Sequence[int]) -> list[str]:
        return list(dict.fromkeys(place[0] for j in indices if (place := self.places[j])))

    def told(self, text: str, events: Sequence[Event]) -> Departure:
        return Departure(text, lines_of(events, self.events))

    def made(self, names: Sequence[str], window: Sequence[Event]) -> list[Event]:
        """The last statement in the window to write each of these variables."""
        frame = self.visits[0].turn.events[0].frame
        return [event for name in names for event in writers([name], window, frame)[-1:]]

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.model, self.samples, Precision(CLOSE))

    def due(self, before: Weights, positions: list[int]) -> list[Weights]:
        """The weights that a visit may leave; the model's own come first. Any, if none."""
        run = self.replay.run
        h, ss = with_weights(run.start, before), [self.replay.ss[i] for i in positions]
        always_due = run.method.traits.due_on_loss and run.method.passes
        gaps = [self.replay.leads(h, s)[0] - self.replay.goal for s in ss]
        is_tie = any(abs(gap) <= CLOSE * max(map(abs, before)) for gap in gaps)
        # Under any tie rule, one of the classes moves weights of 0.
        is_stuck = not any(self.visits[-1].after)
        if is_tie and not is_stuck and not (self.strict and self.replay.is_exact) and any(before):
            return []
        own = self.replay.adjusted(h, [s for s in ss if always_due or not run.test(h, s)])
        if not is_tie or self.strict:
            return [own]
        moved = self.replay.adjusted(h, ss)
        return [moved] if is_stuck else [] if len(ss) > 1 else [moved, before]

    def instead(self, visit: Visit) -> Weights | None:
        """The weights that the model leaves, if this visit left others."""
        with suppress(ArithmeticError, ValueError, Unfair):  # its weights may have overflowed
            allowed = self.due(visit.before, visit.positions) if visit.positions else []
            if allowed and all(differing(ws, visit.after) for ws in allowed):
                return allowed[0]
        return None

    def of_the_start(self) -> Iterator[Departure]:
        start, first = self.replay.run.start.ws, self.visits[0]
        if self.strict and (names := self.names(differing(start, first.before))):
            text = f"It starts from {self.shown(first.before)}, not from {self.shown(start)}."
            yield self.told(text, self.made(names, self.events[: first.turn.events[0].position]))

    def of_the_visits(self) -> Iterator[Departure]:
        for number, (earlier, visit) in enumerate(pairwise([self.visits[0], *self.visits])):
            if number and (names := self.names(differing(earlier.after, visit.before))):
                ends = earlier.turn.events[-1].position + 1, visit.turn.events[0].position
                left, found = self.shown(earlier.after), self.shown(visit.before)
                text = f"After one sample it has {left}, and at the next {found}."
                yield self.told(text, self.made(names, self.events[slice(*ends)]))
            if expected := self.instead(visit):
                # A variable may be right by chance here, so the next few visits count too.
                later = ((v, self.instead(v)) for v in self.visits[number:][:FURTHER_VISITS])
                wrong = [j for v, ws in later if ws for j in differing(ws, v.after)]
                events = self.behind_a_visit(visit, expected, self.names(wrong))
                yield self.told(self.in_words(visit, expected), events)

    @property
    def begins_rightly(self) -> bool:
        """Whether all is as it should be up to the end of its first update."""
        for visit in self.visits if self.visits and not any(self.of_the_start()) else ():
            if not visit.positions or self.instead(visit):
                break
            if visit.after != visit.before:
                return True
        return False

    def in_words(self, visit: Visit, expected: Weights) -> str:
        (xs, y), before, method = self.samples[visit.positions[0]], visit.before, self.model.method
        scores = scores_of(before, xs)
        label = f"of class {y}" if scores[1:] else "positive" if y else "negative"
        score = f"scores are {short(scores)}" if scores[1:] else f"score is {short(scores[0])}"
        is_due, has_moved = expected != before, visit.after != before
        if self.strict and scores == [0] and is_due != has_moved and not self.replay.goal:
            score += f", which here counts as {TIE_WORDS[method.ties]}"
        when = f"In pass {visit.turn.sweep + 1}" if self.is_in_passes else "On its way"
        where = f"{when} it comes to the sample {short(xs)}, which is {label}.\n"
        where += f"It has {self.shown(before)}, so the {score}."
        if self.reading.is_batch:
            where = f"It begins pass {visit.turn.place + 1} with {self.shown(before)}."
        due = f"updates here, to {self.shown(expected)}" if is_due else "makes no update here"
        did = f"gives {self.shown(visit.after)}" if has_moved else "makes no update"
        who = "A perceptron" if method.traits.is_fixed else "PA" if self.model.is_pa else "The rule"
        if is_due and self.model.rate != 1:
            who = f"At a rate of {short(self.model.rate)}, a perceptron"
        return f"{where}\n{who} {due}.\nThis code {did}."

    def behind_a_visit(self, visit: Visit, expected: Weights, wrong: list[str]) -> list[Event]:
        """Another amount points to what wrote it, and another decision to the test and score."""
        head, *window = visit.turn.events
        written = writers(wrong, window, head.frame)
        right = [name for name in self.names(range(len(expected))) if name not in wrong]
        if (expected != visit.before) == (visit.after != visit.before):
            shared = behind(writers(right, window, head.frame), window)
            sound = {
                e.statement for e in shared if e.statement.kind != "Return" and e not in written
            }
            stop = not self.reading.is_batch  # in a batch, a wrong test changes the amount
            found = behind(written, window, ends_at=lambda e: stop and e.statement.decides)
            found = [event for event in found if event.statement not in sound]
        else:
            tests = [test for event in written for test in tests_of(event, window)]
            moved = [event for event in written if not tests_of(event, window)]
            every_test = [event for event in window if event.statement.kind == "If"]
            found = behind([*moved, *(tests if written else every_test)], window)
        if right and not written:  # its update is missing, or comes after the loop
            later = self.events[window[-1].position + 1 :]
            found = [*writers(wrong, later, head.frame)[:1], *writers(right, window, head.frame)]
        return found + [e for e in window if e.statement.kind in LOOPS and found][-1:]

    @property
    def is_in_passes(self) -> bool:
        """Whether each sweep comes to a sample at most once, and no draw picks it."""
        seen = [[i for visit in sweep for i in visit.positions] for sweep in self.sweeps]
        is_counted = self.visits[0].turn.events[0].statement.kind == "For"
        return is_counted and all(len(set(each)) == len(each) for each in seen)

    def exits(self, sweep: list[Visit], head: Event) -> list[Event]:
        """What ended a loop after this sweep: a `break` or a `return`, or else its head."""
        first, last = (sweep[k].turn.events[0].position for k in (0, -1))
        begun = [e for e in self.events[: first + 1] if e.statement is head.statement][-1].position
        for event in (event for event in self.events[last:] if event.frame == head.frame):
            window, kind = self.events[begun : event.position], event.statement.kind
            if head.statement.lines[0] in event.statement.inside and kind in ("Break", "Return"):
                blocks = event.statement.inside
                tests = [t for t in tests_of(event, window) if t.statement.lines[0] in blocks]
                return [event, *with_their_sources(tests[::-1], window)]
            if event.statement is head.statement and kind == "While":
                return with_their_sources([event], self.events[: event.position])
        return with_their_sources([head], self.events[: head.position])

    def of_the_order(self) -> Iterator[Departure]:
        method = self.model.method
        for sweep in self.sweeps[: -1 if self.trace.is_cut else None]:
            seen, head = [i for visit in sweep for i in visit.positions], sweep[0].turn.events[0]
            may_restart = not (self.strict and (method.passes or method.order == "cyclic"))
            if len(seen) < len(sweep) or (may_restart and sweep[-1].before != sweep[-1].after):
                continue
            if missed := [xs for i, (xs, _) in enumerate(self.samples) if i not in seen]:
                text = (
                    f"Pass {sweep[0].turn.sweep + 1} never comes to {listed(map(short, missed))}."
                )
                yield self.told(text, self.exits(sweep, head))
            elif self.strict and method.order in ("restart", "cyclic") and seen != sorted(seen):
                text = f"It takes the samples in the order {seen}, counting from 0."
                yield self.told(text, behind([head], self.events[: head.position])[:3])

    @property
    def loop_of_passes(self) -> Event | None:
        event = self.visits[0].turn.events[0] if self.visits else None
        while event:
            for other in reversed(self.events[: event.position]):
                is_around = other.statement.lines[0] in event.statement.inside
                if is_around and other.statement.kind in LOOPS:
                    return other
            event = event.caller
        return None

    def of_the_length(self, passes: int | None) -> Iterator[Departure]:
        """`passes` is how many it was asked for, if any."""
        made, last = len(self.sweeps), self.sweeps[-1]
        ends = (Visit(last[-1].turn, [i], *[last[-1].after] * 2) for i in range(len(self.samples)))
        is_unfinished = any(map(self.instead, ends))
        exits = self.exits(last, self.loop_of_passes or last[0].turn.events[0])
        more_would_count = is_unfinished or self.model.returns == "averaged"
        if passes and (made > passes or (made < passes and more_would_count)):
            text = f"It makes {counted(made, 'pass')} over the samples, and was to make {passes}."
        elif is_unfinished and not passes and (self.strict or exits[0].statement.kind != "For"):
            text = f"It stops after {counted(made, 'pass')}, while a sample is still wrong."
        else:
            return
        yield self.told(text, exits)

    def of_the_result(self, result: Weights) -> Iterator[Departure]:
        """It comes from the lines that do not make the running weights."""
        head, last = self.visits[0].turn.events[0], self.visits[-1]
        if not differing(last.after, result) and (self.model.returns == "last" or not self.strict):
            return
        end, names = last.turn.events[-1].position, self.names(range(len(result)))
        loop = self.events[head.position : min(end + 1, head.position + LONG_SLICE)]
        updates = writers(names, loop, head.frame)
        tests = [test for event in updates[:1] for test in tests_of(event, loop)]
        running = {event.statement for event in behind([*updates, *tests], loop)}
        after = self.events[end + 1 :]
        window = [*self.events[: head.position], *loop, *after]
        window = [e for e in window if e.statement not in running and e.statement.kind not in LOOPS]
        roots = [
            e for e in reversed(after) if e.frame == head.frame and e.statement.kind not in LOOPS
        ]
        found = behind(roots, window, ends_at=lambda event: event.position < head.position)
        found = [event for event in found if event.position > head.position]
        found += [e for e in window if e.statement.kind == "If" and e in loop]  # a pocket's test
        text = f"Its updates end at {self.shown(last.after)}, and these lines make its result."
        if found:
            yield self.told(text, found)

    def departures(self, passes: int | None, result: Weights) -> Iterator[Departure]:
        if not self.visits:
            return
        yield from self.of_the_start()
        yield from self.of_the_visits()
        if self.is_in_passes and not self.reading.is_batch:
            yield from self.of_the_order()
            yield from () if self.trace.is_cut else self.of_the_length(passes)
        if result and not self.trace.is_cut and all(visit.positions for visit in self.visits):
            yield from self.of_the_result(result)

    def as_first_seen(self) -> Model:
        """The weights of a faulty learner mislead about its rate. Its first update does not."""
        model = self.model.using(order="batch" if self.reading.is_batch else "restart")
        for visit in self.visits if not self.reading.is_batch and model.rows == 1 else ():
            if visit.positions and visit.after != visit.before:
                moves = zip(visit.after, visit.before, [1, *self.samples[visit.positions[0]][0]])
                sizes = [float(f"{abs((new - old) / x):.6g}") for new, old, x in moves if x]
                if (rate := max(sizes[::-1], key=sizes.count)) and sizes.count(rate) > 1:
                    return replace(model.at(rate), step="")
                break
        return model
