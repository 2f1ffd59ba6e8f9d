"""From a finding to the lines of the code that it is about. No line is better than a wrong one."""

from dataclasses import replace
from itertools import chain

from ...runs.method import Method
from ..calling.requests import Samples, Weights
from ..candidates import Candidate
from ..judging.models import Model
from ..verdicts import Finding
from .departures import Departure, Following
from .recording import Trace
from .slicing import lines_of, writers
from .statements import Line
from .visits import endless_loop, readings

VISITS_IN_AN_EVENT = 4  # what it costs to follow one statement


def follow(candidate: Candidate, samples: Samples, model: Model, strict: bool) -> Following | None:
    """Which variables are its weights is settled on samples whose numbers all differ."""
    known = candidate.cases.easy(2 * candidate.classes + 1)
    ranked = list(readings(candidate.trace(known), known, candidate.rows))
    best = max((rank for rank, _ in ranked), default=None)  # type: ignore[type-var]
    likely = [reading for rank, reading in ranked if rank == best]
    if not likely:
        return None
    reading = next((each for each in likely if each.bias in candidate.bias), likely[0])
    if model.method.is_batch != reading.is_batch and (strict or model.is_pa):
        return None
    if not strict:
        if not model.is_pa:
            model = Following(candidate.trace(known), reading, known, model, strict).as_first_seen()
        model = model.using(bias=reading.bias != "none" and model.method.bias)
    candidate.runner.visits += VISITS_IN_AN_EVENT * len(candidate.trace(samples).events)
    return Following(candidate.trace(samples), reading, samples, model, strict)


def lines_of_an_error(trace: Trace, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """The line that raised, and those that made its indexes."""
    raising = [event for event in trace.events if lines[-1] in event.statement.lines][-1:]
    for event in raising if not trace.is_cut else ():
        earlier, indexes = trace.events[: event.position], sorted(event.statement.indexes)
        made = [each for name in indexes for each in writers([name], earlier, event.frame)[-1:]]
        lines = tuple(sorted({*lines, *lines_of(made, trace.events)}))
    return lines


def first_departure(finding: Finding, samples: Samples, with_the_result: bool) -> Departure | None:
    candidate, strict, result = finding.candidate, finding.is_strict, Weights()
    model = finding.model or Model(Method(passes=1, ties="mistake"), classes=candidate.classes)
    if not (following := follow(candidate, samples, model, strict)):
        return None
    if with_the_result and candidate.outcome(samples).kind == "result":
        result = candidate.weights(samples)
    passes = model.method.passes if strict and finding.expected else candidate.given("T")
    return next(following.departures(passes, result), None)


def located(finding: Finding) -> tuple[Finding, Departure]:
    """With no witness, a smaller case that shows the departure takes the place of its own."""
    candidate, samples, outcome = finding.candidate, finding.samples, finding.outcome
    if finding.lines is not None or outcome.kind in ("unclear", "waited", "wrote"):
        return finding, Departure("", finding.lines or outcome.lines)
    if outcome.lines:
        is_about_an_index = outcome.error in ("IndexError", "KeyError")
        trace = candidate.trace(samples) if is_about_an_index else Trace([], False)
        return finding, Departure("", lines_of_an_error(trace, outcome.lines))
    if outcome.kind == "result" and not (finding.is_witness or finding.is_strict):
        usual = chain(candidate.cases.first(), candidate.cases.more(True, 4))
        for other in (case.samples for case in candidate.runner.within_bounds(usual)):
            if departure := first_departure(finding, other, with_the_result=False):
                return replace(finding, samples=other, outcome=candidate.outcome(other)), departure
    if departure := first_departure(finding, samples, with_the_result=outcome.kind == "result"):
        return finding, departure
    if outcome.kind == "hung" and (tests := endless_loop(trace := candidate.trace(samples))):
        return finding, Departure("This loop goes on and on.", lines_of(tests, trace.events))
    return finding, Departure("", ())
