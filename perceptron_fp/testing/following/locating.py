"""From a finding to the lines of the code that it is about. No line is better than a wrong one."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from ...runs.method import Method
from ..calling.requests import Samples
from ..candidates import Candidate
from ..judging.models import Model
from ..verdicts import Finding
from .departures import Departure, Following, Visit, told, with_their_sources, writers
from .visits import Reading, endless_loop, reading_of, samples_read, turns

Follower = Callable[[Samples], Following | None]

MOST_FOLLOWED = 25_000  # statements, in the search for a case that shows a departure


def visits_on(candidate: Candidate, samples: Samples, reading: Reading) -> list[Visit]:
    """There are none if its weights move only between its sweeps: that is a batch."""
    visits = []
    for turn in turns(candidate.trace(samples), reading.loop):
        before, after = reading.weights(turn.before), reading.weights(turn.after)
        read = samples_read(turn, samples, reading.vector)
        if len(read) > 1:  # equal rows, or it counts its errors
            read = [turn.place] if turn.place in read else []
        if len(before) == len(after) == len(samples[0][0]) + 1:
            visits.append(Visit(turn, read[0] if read else None, before, after))
    is_a_batch = all(v.before == v.after for v in visits) and len({v.after for v in visits}) > 1
    return [] if is_a_batch else visits


def read(candidate: Candidate, model: Model, strict: bool) -> tuple[Reading, Model] | None:
    """Where its weights are, and what to compare them with."""
    known = candidate.cases.easy(5)  # their numbers all differ
    if candidate.classes > 2 or (model.method.is_batch and strict):
        return None
    if not (reading := reading_of(candidate.trace(known), known, candidate.bias)):
        return None
    if not strict:
        model = model.using(order="restart", bias=model.method.bias and reading.bias != "none")
    if not (strict or model.is_pa):
        # The result of a faulty learner misleads about its rate. Its first update does not.
        for _, position, before, after in visits_on(candidate, known, reading):
            if position is not None and before != after:
                moves = zip(after, before, [1, *known[position][0]])
                sizes = [float(f"{abs((new - old) / x):.6g}") for new, old, x in moves]
                if (rate := max(sizes, key=sizes.count)) and sizes.count(rate) > 1:
                    model = replace(model.at(rate), step="")
                break
    return reading, model


def follower(candidate: Candidate, model: Model, strict: bool) -> Follower:
    """Its code is read once, for any number of cases."""
    found = read(candidate, model, strict)

    def follow(samples: Samples) -> Following | None:
        if not (found and (visits := visits_on(candidate, samples, found[0]))):
            return None
        reading, nearest = found
        return Following(candidate.trace(samples), reading, visits, samples, nearest, strict)

    return follow


def first_departure(
    finding: Finding, following: Following | None, with_the_result: bool
) -> Departure | None:
    if not following:
        return None
    candidate, is_of_a_task = finding.candidate, finding.is_strict and finding.expected
    passes = following.model.method.passes if is_of_a_task else candidate.given("T")
    result = candidate.weights(following.samples) if with_the_result else ()
    return next(following.departures(passes, result), None)


def located(finding: Finding) -> tuple[Finding, Departure]:
    """With no witness, a smaller case that shows the departure takes the place of its own."""
    candidate, samples, outcome = finding.candidate, finding.samples, finding.outcome
    if outcome.error in ("IndexError", "KeyError") and finding.lines is None:
        trace = candidate.trace(samples)  # for the lines that made its indexes
        raising = [event for event in trace if set(outcome.lines) & set(event.statement.lines)][-1:]
        made = [writers([i], trace)[-1:] for event in raising for _, i in event.statement.picks]
        return finding, Departure("", told("", chain(raising, *made)).lines or outcome.lines)
    if finding.lines is not None or outcome.lines or outcome.kind in ("unclear", "waited", "wrote"):
        return finding, Departure("", finding.lines or outcome.lines)
    model = finding.model or Model(Method(passes=1, ties="mistake"))
    follow = follower(candidate, model, finding.is_strict)
    if outcome.kind == "result" and not (finding.is_witness or finding.is_strict):
        room = MOST_FOLLOWED
        for _, other, _ in chain(candidate.cases.first(), candidate.cases.more(True, 4)):
            if departure := first_departure(finding, follow(other), with_the_result=False):
                return replace(finding, samples=other, outcome=candidate.outcome(other)), departure
            if (room := room - len(candidate.trace(other))) < 0:
                break
    if departure := first_departure(finding, follow(samples), outcome.kind == "result"):
        return finding, departure
    if outcome.kind == "hung" and (tests := endless_loop(trace := candidate.trace(samples))):
        return finding, told("This loop goes on and on.", with_their_sources(tests, trace))
    return finding, Departure()
