"""The first thing that goes wrong in a followed run, in its author's own names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import trunc
from typing import NamedTuple

from toolz import groupby

from ..calling.requests import Samples, Weights
from ..judging.models import Model, Precision
from ..judging.replays import FEWEST_PASSES, Replay, Unfair
from ..wording import counted, listed, short
from .recording import Event, Trace
from .slicing import behind, lines_of, tests_of, with_their_sources, writers
from .statements import LOOPS, Line, Statement
from .visits import Plan, Visit, same, visits

ANY_TIES = "mistake", "false", "true", "half"
TIE_WORDS = {"mistake": "a mistake", "false": "negative", "true": "positive"}
LONG_SLICE, FURTHER_VISITS = 200, 4


class Story(NamedTuple):
    """It `is_proof` if it shows a wrong step, and not only where a wrong result comes from."""

    text: str
    lines: tuple[Line, ...]
    is_proof: bool = False


@dataclass
class Following:
    """A trace, held to a model. If it is not `strict`, any start, order and tie rule will do."""

    trace: Trace
    plan: Plan
    samples: Samples
    model: Model
    strict: bool
    measured: Model | None = None  # what its weights suggest, if the model is from its lines

    def __post_init__(self) -> None:
        self.events, self.storage = self.trace.events, self.plan.storage
        self.width, self.rows = len(self.samples[0][0]), self.model.rows
        self.places = self.storage.places(self.width, self.rows)
        self.names = list(dict.fromkeys(place[0] for place in reversed(self.places) if place))
        found = visits(self.trace, self.plan.head, self.plan.pointer, self.samples)
        self.visits = [visit for visit in found if all(self.weights(visit))]
        self.sweeps = list(groupby(lambda visit: visit.sweep, self.visits).values())

    def weights(self, visit: Visit) -> list[Weights]:
        """Before it and after it."""
        return [
            self.storage.read(v, self.width, self.rows) or () for v in (visit.before, visit.after)
        ]

    def shown(self, ws: Sequence[float]) -> str:
        """As its own variables would hold them."""
        size, held = self.width + 1, {name: dict[int, float]() for name in self.names}
        for j, (place, w) in enumerate(zip(self.places, ws)):
            if place:
                held[place[0]][place[1]] = w * self.storage.bias_sign if j % size == 0 else w
        parts = []
        for name, numbers in held.items():
            row = [numbers[j] for j in sorted(numbers)]
            length = self.rows if self.storage.by_columns else len(row) // self.rows
            table = [row[j : j + length] for j in range(0, len(row), length)]
            value: object = table if self.rows > 1 else row
            if name != self.storage.name:  # the bias
                value = row if self.rows > 1 else row[0]
            parts.append(f"{'self' + name if name[0] == '.' else name} = {short(value)}")
        return " and ".join(parts)

    def story(self, text: str, events: Sequence[Event], is_proof: bool = True) -> Story:
        return Story(text, lines_of(events, self.events), is_proof)

    def made(self, names: Sequence[str], window: Sequence[Event]) -> list[Event]:
        """The last statements in the window to write each of these variables."""
        frame = self.visits[0].events[0].frame
        return [event for name in names for event in writers([name], window, frame)[::-1][:2]]

    def differing(self, a: Weights, b: Weights) -> list[str]:
        largest = max(map(abs, [*a, *b]))
        wrong = (p for p, v, w in zip(self.places, a, b) if not same([v, largest], [w, largest]))
        return list(dict.fromkeys(place[0] for place in wrong if place))

    def wrong_start(self) -> Iterator[Story]:
        start, first = self.model.start(len(self.places)), self.weights(self.visits[0])[0]
        if self.strict and (names := self.differing(start, first)):
            text = f"It starts from {self.shown(first)}, and should start from {self.shown(start)}."
            yield self.story(
                text, self.made(names, self.events[: self.visits[0].events[0].position])
            )

    def outcomes(self, before: Weights, position: int) -> list[Weights]:
        """The weights that a visit may leave. It may raise Unfair."""
        found, models = [], [self.model]
        if not self.strict:
            models += [replace(self.model, ties=ties) for ties in ANY_TIES]
            # Under sign(0) = 0, its first update showed only half of its rate.
            models += [replace(self.model, ties="half", rate=2 * self.model.rate)]
            models += [self.measured] if self.measured else []
        for model in models:
            replay = Replay(replace(model, start=lambda _: before), self.samples, Precision())
            xs, y = replay.rows[position]
            found.append(replay.moved(before, replay.moves(before, xs, y), xs))
        return found

    def changes_between(self, earlier: Visit, visit: Visit) -> Iterator[Story]:
        left, found = self.weights(earlier)[1], self.weights(visit)[0]
        if names := self.differing(left, found):
            window = self.events[earlier.events[-1].position + 1 : visit.events[0].position]
            text = (
                f"After one sample it has {self.shown(left)}, and at the next {self.shown(found)}."
            )
            yield self.story(
                f"{text}\nOnly an update should change them.", self.made(names, window)
            )

    def due_instead(self, visit: Visit) -> Weights | None:
        """The weights that it should have left, if it left others."""
        before, after = self.weights(visit)
        with suppress(Unfair):
            if visit.sample is not None:
                allowed = self.outcomes(before, visit.sample)
                if not any(same(after, ws) for ws in allowed) or self.is_stuck(visit):
                    has_moved = after != before or self.is_stuck(visit)
                    return next((ws for ws in allowed if (ws != before) == has_moved), allowed[0])
        return None

    def wrong_visits(self) -> Iterator[Story]:
        for earlier, visit in zip([None, *self.visits], self.visits):
            yield from self.changes_between(earlier, visit) if earlier else ()
            if expected := self.due_instead(visit):
                yield self.wrong_visit(visit, expected)

    def wrong_variables(self, first: Visit) -> list[str]:
        """One may be right by chance at the first wrong visit, so the next few count too."""
        names: list[str] = []
        for visit in self.visits[self.visits.index(first) :][:FURTHER_VISITS]:
            if expected := self.due_instead(visit):
                names += self.differing(expected, self.weights(visit)[1])
        return list(dict.fromkeys(names))

    @property
    def begins_rightly(self) -> bool:
        """Whether all is as it should be up to the end of its first update."""
        for visit in () if not self.visits or any(self.wrong_start()) else self.visits:
            before, after = self.weights(visit)
            if visit.sample is None or not same(after, self.outcomes(before, visit.sample)[0]):
                break
            if after != before:
                return True
        return False

    def is_stuck(self, visit: Visit) -> bool:
        """Under any tie rule, one of two classes moves weights of 0."""
        idle = [v for v in self.visits[: 2 * len(self.samples)] if not any(self.weights(v)[1])]
        labels = {self.samples[v.sample][1] for v in idle if v.sample is not None}
        if len(labels) < self.model.classes or visit is not idle[0] or self.strict:
            return False
        return visit.sample is not None and not any(self.weights(self.visits[-1])[1])

    def wrong_visit(self, visit: Visit, expected: Weights) -> Story:
        assert visit.sample is not None
        (before, after), (xs, y) = self.weights(visit), self.samples[visit.sample]
        size = self.width + 1
        scores = [
            sum(w * x for w, x in zip(before[k:], [1, *xs])) for k in range(0, len(before), size)
        ]
        label = f"of class {y}" if self.rows > 1 else "positive" if y else "negative"
        score = (
            f"the scores are {short(scores)}"
            if self.rows > 1
            else f"the score is {short(scores[0])}"
        )
        is_due, has_moved = expected != before, after != before
        who = "A perceptron" if self.model.rule in ("perceptron", "own") else self.model.rule
        if is_due and self.model.rule == "perceptron" and self.model.rate != 1:
            who = f"At a rate of {short(self.model.rate)}, a perceptron"
        due = (
            f"updates here, to {self.shown(expected)}"
            if is_due
            else "leaves the weights as they are"
        )
        did = f"gives {self.shown(after)}" if has_moved else "makes no update"
        is_a_tie = scores == [0] and not (self.model.margin or self.model.on_loss)
        if self.strict and is_a_tie and is_due != has_moved and self.model.ties in TIE_WORDS:
            score += f", which in this task counts as {TIE_WORDS[self.model.ties]}"
        when = f"In pass {visit.sweep + 1}" if self.is_in_passes else "On its way"
        text = (
            f"{when} it comes to the sample {short(xs)}, which is {label}.\n"
            f"It has {self.shown(before)}, so {score}.\n"
            f"{who} {due}.\nThis code {did}."
        )
        wrong = self.wrong_variables(visit)
        events = self.to_blame(visit, wrong, is_due == has_moved, scores)
        if visit.is_altered:
            head = self.visits[0].events[0]
            earlier = self.events[: visit.events[0].position]
            events = behind([head, *visit.events[1:2]], earlier)[1:]
        elif has_moved and after == tuple(map(trunc, expected)):  # an array of ints
            events += self.made(wrong, self.events[: self.visits[0].events[0].position])
        return self.story(text, events)

    def to_blame(
        self, visit: Visit, wrong: list[str], is_rightly_decided: bool, scores: list[float]
    ) -> list[Event]:
        """A wrong amount points to what wrote it, and a wrong decision to the test and score."""
        window, frame = visit.events[1:], visit.events[0].frame
        written = writers(wrong, window, frame)
        right = [name for name in self.names if name not in wrong]
        if is_rightly_decided:
            sound = behind(writers(right, window, frame), window)
            found = behind(written, window, ends_at=lambda event: event.statement.decides)
            shared = {event.statement for event in sound if event.statement.kind != "Return"}
            shared -= {event.statement for event in written}
            found = [event for event in found if event.statement not in shared]
        else:
            tests = [event for event in window if event.statement.kind == "If"]
            decisive = [test for event in written for test in tests_of(event, window)]
            moved = [event for event in written if not tests_of(event, window)]
            found = behind([*moved, *(decisive if written else tests)], window)
        if not found or (right and not written):  # its update is missing, or is elsewhere
            later = self.events[visit.events[-1].position + 1 :]
            found += [event for event in window if event.statement.kind in LOOPS][-1:]
            found += [*writers(wrong, later, frame)[:1], *writers(right, window, frame)]

        def has_the_score(event: Event) -> bool:
            values = [event.after.get(name) for name in event.statement.writes]
            return (
                event not in written
                and abs(scores[0]) not in (0, 1)
                and any(isinstance(v, float) and same([v], scores) for v in values)
            )

        suspects = [event for event in found if not has_the_score(event)]
        return suspects + self.preparing(found) or visit.events

    def preparing(self, events: list[Event]) -> list[Event]:
        """The statements before the loop that made the labels or rows which these events read."""
        head = self.visits[0].events[0]
        reads = {name for event in [head, *events] for name in event.statement.reads}
        tables = [
            n for n in sorted(reads - set(self.names)) if isinstance(head.before.get(n), tuple)
        ]
        made = self.made(tables, self.events[: head.position])
        return [
            event for event in made if event.statement.decides or "int" in event.statement.reads
        ]

    @property
    def is_in_passes(self) -> bool:
        """Whether the loop's own head picks the sample, and no search or draw in its body does."""
        head, *body = self.visits[0].events
        picking = writers([self.plan.pointer.row, self.plan.pointer.position], body, head.frame)
        is_direct = all(event.statement.indexes & head.statement.writes for event in picking)
        return head.statement.kind == "For" and is_direct and not self.draws

    @property
    def draws(self) -> bool:
        """Whether a pass may come to one sample twice, and other passes to others."""
        passes = {tuple(visit.sample for visit in sweep) for sweep in self.sweeps}
        repeats = any(len(set(seen)) < len(seen) for seen in passes if None not in seen)
        return repeats and len(passes) > 1

    def exits(self, sweep: list[Visit], head: Event) -> list[Event]:
        """What ended a loop after this sweep: a `break` or a `return`, or else its head."""
        start, end = sweep[0].events[0].position, sweep[-1].events[0].position
        before_it = [e for e in self.events[:start] if e.statement is head.statement][-1:]
        begun = before_it[0].position if before_it and head is not sweep[0].events[0] else start
        for event in self.events[end:]:
            is_inside = (
                head.statement.lines[0] in event.statement.inside and event.frame == head.frame
            )
            if is_inside and event.statement.kind in ("Break", "Return"):
                window = self.events[begun : event.position]
                tests = [
                    t
                    for t in tests_of(event, window)
                    if t.statement.lines[0] in event.statement.inside
                ]
                return [event, *with_their_sources(tests[::-1], window)]
            if event.statement is head.statement and head.statement.kind == "While":
                return with_their_sources([event], self.events[: event.position])
        return with_their_sources([head], self.events[: head.position])

    def short_sweeps(self) -> Iterator[Story]:
        for sweep in self.sweeps[: -1 if self.trace.is_cut else None] if self.is_in_passes else ():
            seen, head = [visit.sample for visit in sweep], sweep[0].events[0]
            before, after = self.weights(sweep[-1])
            may_restart = self.model.restarts or not self.strict
            if None in seen or (before != after and may_restart):
                continue
            if missed := [xs for i, (xs, _) in enumerate(self.samples) if i not in seen]:
                text = f"Pass {sweep[0].sweep + 1} never comes to {listed(map(short, missed[:3]))}."
                yield self.story(text, self.exits(sweep, head))
            elif self.strict and self.model.order != "random" and seen != sorted(set(seen)):  # type: ignore[type-var]
                text = (
                    f"It takes the samples in the order {seen}, counting from 0, and not as given."
                )
                yield self.story(text, behind([head], self.events[: head.position])[:3])

    def loop_of_passes(self) -> Event | None:
        event: Event | None = self.visits[0].events[0]
        while event:
            for other in reversed(self.events[: event.position]):
                if (
                    other.statement.kind in LOOPS
                    and other.statement.lines[0] in event.statement.inside
                ):
                    return other
            event = event.caller
        return None

    def wrong_length(self, passes: int | None) -> Iterator[Story]:
        """`passes` is how many were asked for, if any were."""
        made, head, last = len(self.sweeps), self.loop_of_passes(), self.sweeps[-1]
        has_moved = self.weights(last[0])[0] != self.weights(last[-1])[1] or self.is_unfit
        if self.trace.is_cut or not self.is_in_passes or made == passes:
            return
        if passes and (made > passes or has_moved or self.model.averaging):
            text = f"It makes {counted(made, 'pass')} over the samples, and should make {passes}."
        elif self.is_unfit and (self.strict or self.model.returns == "last"):
            text = f"It stops after {counted(made, 'pass')}, while a sample is still wrong."
        else:
            return
        exits = self.exits(last, head or last[0].events[0])
        has_left_early = exits[0].statement.kind not in LOOPS and made < FEWEST_PASSES
        yield self.story(text, exits, is_proof=self.strict or has_left_early)

    @property
    def is_unfit(self) -> bool:
        ws = self.weights(self.visits[-1])[1]
        with suppress(Unfair):
            return any(ws not in self.outcomes(ws, i) for i in range(len(self.samples)))
        return False

    @property
    def updating(self) -> set[Statement]:
        """The statements that decide on an update, and those that make it."""
        if not self.visits:
            return set()
        head, end = self.visits[0].events[0], self.visits[-1].events[-1].position
        updates = writers(self.names, self.events[head.position : end + 1], head.frame)
        tests = (test for event in updates[:1] for test in tests_of(event, self.events))
        sources = behind(updates, self.events[head.position :][:LONG_SLICE])
        return {event.statement for event in [*sources, *tests]}

    @property
    def sound(self) -> set[Statement]:
        """Where no visit is wrong, the statements that write the weights are right."""
        judged = (visit for visit in self.visits if visit.sample is not None)
        events = [event for visit in judged for event in visit.events]
        updates = writers(self.names, events, events[0].frame) if events else []
        tests = (test for event in updates[:1] for test in tests_of(event, events))
        return {event.statement for event in [*updates, *tests]}

    def wrong_result(self, result: Weights) -> Iterator[Story]:
        """What it returns comes from the lines that do not make its running weights."""
        last, is_last = self.weights(self.visits[-1])[1], self.model.returns == "last"
        if not result or self.trace.is_cut or (same(last, result) and (is_last or not self.strict)):
            return
        head, end = self.visits[0].events[0], self.visits[-1].events[-1].position
        running = self.updating
        window = [
            e for e in self.events if e.statement not in running and e.statement.kind not in LOOPS
        ]
        window = [e for e in window if e.position < head.position + LONG_SLICE or e.position > end]
        roots = [e for e in window if e.position > end and e.frame == head.frame]
        found = behind(roots[::-1], window, ends_at=lambda event: event.position < head.position)
        looping = [event for event in found if head.position < event.position <= end]
        is_only_the_bias = is_last and same(last[1:], result[1:])
        if not looping and not is_only_the_bias:  # a test may never let it change
            found += [e for e in window if e.statement.kind == "If" and e.position > head.position]
        text = (
            f"Its updates are right, and end at {self.shown(last)}.\n"
            "The fault is in how it makes its result from them."
        )
        found.sort(key=lambda event: event.position < head.position)
        yield self.story(text, found, is_proof=False)

    def stories(self, passes: int | None, result: Weights) -> Iterator[Story]:
        if self.visits and self.model.order == "batch":
            window = self.events[self.visits[0].events[0].position :][:400]
            found = behind(self.made(self.names, window), window)
            yield self.story("Its update for a pass comes from these lines.", found, is_proof=False)
        elif self.visits:
            last = self.weights(self.visits[-1])[1]
            if result and not self.strict and same(last, (-result[0], *result[1:])):
                result = last  # it returns a threshold
            yield from self.wrong_start()
            yield from self.wrong_visits()
            yield from self.short_sweeps()
            if passes or self.strict or same(last, result):
                yield from self.wrong_length(passes)
            yield from self.wrong_result(result)
