"""The first place at which a followed run parts from a model, in its author's own names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import dist
from typing import NamedTuple

from toolz import groupby, unique

from ...hypotheses import Hyp
from ...runs.results import AnyRun
from ..calling.requests import Samples, Weights
from ..judging.models import Model, inner
from ..wording import counted, listed, short
from .recording import Event, flat, is_cut
from .statements import CALL, LOOPS, Line
from .visits import Reading, Turn, turns

TIE_WORDS = {"mistake": "a mistake", "false": "negative", "true": "positive"}
CLOSE = 1e-5  # as a share of the largest number
MOST_LINES, FURTHER_VISITS = 6, 4


class Departure(NamedTuple):
    text: str = ""
    lines: tuple[Line, ...] = ()


def told(text: str, events: Iterable[Event]) -> Departure:
    lines = unique(line for event in events for line in event.statement.lines if line.file != CALL)
    return Departure(text, tuple(sorted(list(lines)[:MOST_LINES])))


def writers(names: Iterable[str], events: Iterable[Event]) -> list[Event]:
    wanted = set(names)
    return [event for event in events if event.statement.writes & wanted]


def with_their_sources(tests: list[Event], trace: list[Event]) -> list[Event]:
    deciding = (test.statement for test in tests if test.statement.kind != "Return")
    return tests + writers((name for statement in deciding for name in statement.reads), trace)


def behind(names: Iterable[str], turn: Turn) -> list[Event]:
    """What made these variables in one turn, nearest first, with all that it called."""
    needed, found, called = set(names), list[Event](), list[Event]()
    for event in reversed(turn.events[1:]):
        called.append(event)
        if event.depth == turn.events[0].depth:
            if writers(needed, [event]) or writers((n for n in needed if n[0] == "."), called):
                found += reversed(called)
                needed |= event.statement.reads
            called = []
    return found


class Visit(NamedTuple):
    turn: Turn
    position: int | None  # of its sample, if that can be told
    before: Weights
    after: Weights


@dataclass(frozen=True)
class Following:
    """A trace beside a model. Unless it `is_strict`, any start, order and tie rule will do."""

    trace: list[Event]
    reading: Reading
    visits: list[Visit]
    samples: Samples
    model: Model
    is_strict: bool

    @cached_property
    def run(self) -> AnyRun:
        return self.model.begin(self.samples)

    @property
    def sweeps(self) -> list[list[Visit]]:
        return list(groupby(lambda visit: visit.turn.sweep, self.visits).values())

    @property
    def loops_of_passes(self) -> list[Event]:
        """The heads of the loops that hold its first visit."""
        start = self.visits[0].turn.start
        loops = unique(e.statement for e in self.trace[:start] if e.statement.kind in LOOPS)
        every = (turn for loop in loops for turn in turns(self.trace, loop))
        return [turn.events[0] for turn in every if turn.start < start < turn.end]

    def differing(self, a: Weights, b: Weights) -> list[str]:
        """The variables that hold other values under these two weights."""
        ours, theirs = self.reading.variables(a), self.reading.variables(b)
        gaps = {name: dist(flat(ours[name]), flat(theirs[name])) for name in ours}
        return [name for name in ours if not gaps[name] <= CLOSE * max(map(abs, a + b))]

    def instead(self, visit: Visit) -> Weights | None:
        """The weights that the model leaves, if this visit left others."""
        if visit.position is None:
            return None
        with suppress(ArithmeticError, ValueError):  # its weights may have overflowed
            run = self.run
            h, s = Hyp(visit.before, run.method.ties), list(run.samples)[visit.position]
            gap = inner(h.ws, s.a.xs) * (1 if s.y else -1) - self.model.goal
            is_open = abs(gap) <= CLOSE * max(map(abs, h.ws)) and not self.is_strict
            # Under any tie rule, one of the classes moves weights of 0.
            if is_open and visit.after == visit.before and any(self.visits[-1].after):
                return None
            is_due = is_open or self.model.is_on_loss or not run.test(h, s)
            due: Weights = run.adjust(h, s).ws if is_due else h.ws
            return due if self.differing(due, visit.after) else None
        return None

    def of_the_steps(self, visits: list[Visit]) -> Iterator[Departure]:
        first, shown = visits[0], self.reading.shown
        start = self.run.start.ws
        if self.is_strict and (names := self.differing(start, first.before)):
            text = f"It starts from {shown(first.before)}, not from {shown(start)}."
            yield told(text, writers(names, self.trace[: first.turn.start]))
        for number, (earlier, visit) in enumerate(pairwise([first, *visits])):
            if number and (names := self.differing(earlier.after, visit.before)):
                between = self.trace[earlier.turn.end : visit.turn.start]
                text = f"After one sample it has {shown(earlier.after)}, and at the next"
                yield told(f"{text} {shown(visit.before)}.", writers(names, between))
            if not (due := self.instead(visit)):
                continue
            # For another decision: all that it did, with the helpers of its helpers last.
            head, *events = visit.turn.events
            events.sort(key=lambda event: event.depth > head.depth + 1)
            if (due != visit.before) == (visit.after != visit.before):
                # Another amount. A variable may be right by chance here, so later visits count too.
                later = ((v.after, self.instead(v)) for v in visits[number:][:FURTHER_VISITS])
                names = [name for after, ws in later if ws for name in self.differing(ws, after)]
                events = behind(names, visit.turn) or writers(names, self.trace[visit.turn.start :])
            yield told(self.in_words(visit, due), events)

    def in_words(self, visit: Visit, due: Weights) -> str:
        (xs, y), shown, model = self.samples[visit.position or 0], self.reading.shown, self.model
        score = short(inner(visit.before, [1, *xs]))
        is_due, has_moved = due != visit.before, visit.after != visit.before
        if self.is_strict and score == "0" and is_due != has_moved and not model.goal:
            score += f", which here counts as {TIE_WORDS[model.method.ties]}"
        who = "PA" if model.is_pa else "The rule"
        if model.method.traits.is_fixed:
            who = "A perceptron"
        if is_due and model.rate != 1:
            who = f"At a rate of {short(model.rate)}, a perceptron"
        label = "positive" if y else "negative"
        when = f"In pass {visit.turn.sweep}" if self.is_in_passes else "On its way"
        should = f"updates here, to {shown(due)}" if is_due else "makes no update here"
        did = f"gives {shown(visit.after)}" if has_moved else "makes no update"
        return (
            f"{when} it comes to the sample {short(xs)}, which is {label}.\n"
            f"It has {shown(visit.before)}, so the score is {score}.\n"
            f"{who} {should}.\nThis code {did}."
        )

    @property
    def is_in_passes(self) -> bool:
        """Whether each sweep comes to a sample at most once, and no draw picks it."""
        seen = [(v.turn.sweep, v.position) for v in self.visits if v.position is not None]
        return self.reading.loop.kind == "For" and len(set(seen)) == len(seen)

    def of_the_order(self) -> Iterator[Departure]:
        method = self.model.method
        may_restart = not (self.is_strict and (method.passes or method.order == "cyclic"))
        for sweep in self.sweeps[: -1 if is_cut(self.trace) else None]:
            seen = [visit.position for visit in sweep if visit.position is not None]
            turn, _, before, after = sweep[-1]
            if len(seen) < len(sweep) or (may_restart and before != after):
                continue
            events = with_their_sources(turn.events[:1], self.trace[: turn.start])
            if turn.events[-1].statement.kind in ("Break", "Return"):
                events = turn.events[:0:-1]
            if missed := [short(xs) for i, (xs, _) in enumerate(self.samples) if i not in seen]:
                yield told(f"Pass {turn.sweep} never comes to {listed(missed)}.", events)
            elif self.is_strict and method.order != "random" and seen != sorted(seen):
                yield told(f"It takes the samples in the order {seen}, counting from 0.", events)

    def of_the_length(self, passes: int | None) -> Iterator[Departure]:
        """`passes` is how many it was asked for, if any."""
        made, (turn, _, _, ws), loops = len(self.sweeps), self.visits[-1], self.loops_of_passes
        is_unfinished = any(self.instead(Visit(turn, i, ws, ws)) for i in range(len(self.samples)))
        later = self.trace[turn.end :]
        exits = [e for e in later if e.statement.kind in ("If", "Break", "Return")]
        exits = [e for e in exits if any(loop.statement.holds(e.statement) for loop in loops)]
        events = with_their_sources(exits + loops, self.trace)
        more_would_count = is_unfinished or self.model.returns == "averaged"
        has_chosen_to = any(e.statement.kind in ("While", "Break", "Return") for e in events)
        count = counted(made, "pass")
        if passes and (made > passes or (made < passes and more_would_count)):
            yield told(f"It makes {count} over the samples, and was to make {passes}.", events)
        elif is_unfinished and not passes and (self.is_strict or has_chosen_to):
            yield told(f"It stops after {count}, while a sample is still wrong.", events)

    def of_the_result(self, result: Weights) -> Iterator[Departure]:
        """Its steps were right, so the lines are those that came after each update."""
        ws, head = self.visits[-1].after, self.visits[0].turn
        is_its_last = not self.differing(ws, result)
        if is_its_last and (self.model.returns == "last" or not self.is_strict):
            return
        running = set[object]()
        for turn, *_ in self.visits:
            for last in behind(self.reading.variables(ws), turn)[:1]:
                running.update(e.statement for e in turn.events[: turn.events.index(last) + 1])
        own = (e for e in self.trace[: head.start : -1] if e.depth == head.events[0].depth)
        rest = [e for e in own if e.statement.kind in ("Assign", "AugAssign", "If", "Return")]
        text = f"Its updates end at {self.reading.shown(ws)}, and these lines make its result."
        if rest := [event for event in rest if event.statement not in running]:
            yield told(text, rest)

    def departures(self, passes: int | None, result: Weights) -> Iterator[Departure]:
        yield from self.of_the_steps(self.visits)
        if self.is_in_passes:
            yield from self.of_the_order()
        if self.is_in_passes and not is_cut(self.trace):
            yield from self.of_the_length(passes)
        if result and not is_cut(self.trace) and all(v.position is not None for v in self.visits):
            yield from self.of_the_result(result)
