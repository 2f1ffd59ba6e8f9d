"""A finding as a verdict, in words."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from ..separability import NotSeparable
from .adapting.choosing import described, typed
from .calling.requests import Outcome, printable
from .following.locating import located
from .following.recording import is_cut
from .following.statements import CALL, Line
from .following.visits import endless_loop
from .judging.cases import is_large
from .verdicts import Finding, Inconclusive, Mismatch
from .wording import case, short

WIDEST_LINE = 200
ADVICE = 'If that is not how it is called, say how with --call or adapt, as in "train(X, y, T)".'
NOT_LOADED = "It does not load"
NO_BIAS = "It has no bias of its own. If its caller adds a column of ones, that is X1 in a call."
IF_MEANT = "Only its author knows whether that is meant. To hold it to one exact run, use check."


def listing(lines: Iterable[Line]) -> list[str]:
    shown, file = [], None
    for line in lines:
        if line.file != file:
            shown.append(f"In {printable(Path(file := line.file).name)}:")
        shown.append(f"{line.number:>5} | {printable(line.text[:WIDEST_LINE])}")
    return shown


def at_lines(error: Mismatch | Inconclusive, lines: Iterable[Line]) -> Mismatch | Inconclusive:
    error.lines = tuple(line.number for line in lines)
    return error


def not_loaded(outcome: Outcome) -> Mismatch | Inconclusive:
    problem = outcome.problem if outcome.kind == "unclear" else f"it {outcome.problem}"
    opening = "It cannot be called" if outcome.error == "NoCall" else f"{NOT_LOADED} here"
    lines = ["", *listing(outcome.lines)]
    if outcome.kind != "malformed":
        return at_lines(Inconclusive(f"{opening}: {problem}" + "\n".join(lines)), outcome.lines)
    problem = f"{NOT_LOADED}: {outcome.problem}."  # no Python would load it
    error = Mismatch(problem + "\n".join(lines), [], None, outcome.problem, problem)
    return at_lines(error, outcome.lines)


def doubt_of(finding: Finding) -> str:
    """Why the cause may lie with us: with how it was loaded, called, or waited for."""
    candidate, call, outcome = finding.candidate, finding.candidate.call, finding.outcome
    if call and call.cause:
        return f"This may not be its fault: {call.cause}."
    if outcome.kind == "unclear":
        return "So it cannot be judged here."
    if call and not call.is_guessed and {line.file for line in outcome.lines} == {CALL}:
        return "The error is in the call itself, and not in the code."
    if candidate.is_guessed and outcome.kind != "result":
        return "The call is a guess, so that proves nothing."
    if outcome.is_endless and finding.expected is not NotSeparable and not never_ends(finding):
        return "Nothing shows whether it ever would. If it is only slow, raise the timeout."
    if call and call.places and call.places.doubt:
        return f"This may not be its fault: {call.places.doubt}."
    lacks_a_bias = candidate.bias == "none" and finding.model and finding.model.method.bias
    if candidate.is_guessed and lacks_a_bias:
        return NO_BIAS
    if call and call.doubt and not finding.is_replayed:
        return f"This may not be its fault: {call.doubt}."
    return ""


def never_ends(finding: Finding) -> bool:
    """Its loop has no count to end it. If that cannot be seen, it is quick on other samples."""
    candidate = finding.candidate
    if finding.outcome.kind != "hung":
        return False
    if is_cut(trace := candidate.trace(finding.samples)):
        return bool(endless_loop(trace))
    has_ended = any(outcome.kind == "result" for _, outcome in candidate.runner.answers.values())
    return has_ended and candidate.runner.slowest < candidate.runner.timeout / 20


def what_it_did(finding: Finding) -> list[str]:
    """For adapted code, in its author's terms."""
    candidate, outcome, call = finding.candidate, finding.outcome, finding.candidate.call
    problem = outcome.problem.strip().rstrip(".")
    did = f"{problem[:1].upper()}{problem[1:]}." if outcome.kind == "unclear" else f"It {problem}."
    if outcome.kind == "result":
        layout = " (bias first)" if call and call.has_its_bias_apart else ""
        did = f"It ends with the weights {short(outcome.result)}{layout}."
        if isinstance(finding.expected, tuple):
            did += f" They should be {short(candidate.in_its_layout(finding.expected))}."
    text = case(finding.samples)
    if is_large(finding.samples):
        text = f"{len(finding.samples):,} samples of {len(finding.samples[0][0]):,} features"
    elif call:
        text = typed(candidate.request(finding.samples))
    return [indent(text, "    "), did]


def as_a_test(finding: Finding, comments: list[str], test: str) -> list[str]:
    """For a function of samples: comments, and then code to paste into a regression test."""
    outcome, expected = finding.outcome, finding.expected
    did = f"returned {list(outcome.result)}" if outcome.kind == "result" else outcome.problem
    if isinstance(expected, tuple) and not test:
        ws = finding.candidate.in_its_layout(expected)
        close = f"pytest.approx(expected, abs={1e-9 * max(map(abs, [1, *ws])):.2g})"
        is_exact = all(w * 2**32 % 1 == 0 for w in ws) and finding.model.method.traits.is_fixed
        due = "expected" if is_exact else close
        test = f"expected = {ws}\nassert list(candidate(samples)) == {due}"
    elif expected and not test:
        test = "with pytest.raises(Exception):\n    candidate(samples)"
    lines = "\n".join([f"The candidate {did}.", *comments]).splitlines()
    return [*(f"# {line}" for line in lines), f"samples = {finding.samples}", test]


def verdict_on(finding: Finding, test: str = "") -> Mismatch | Inconclusive:
    if doubt := doubt_of(finding):
        finding = replace(finding, is_witness=False)
    finding, (text, lines) = located(finding)
    lines, candidate = tuple(line for line in lines if line.file != CALL), finding.candidate
    outcome, call, reason = finding.outcome, candidate.call, finding.reason
    error: Mismatch | Inconclusive
    if not finding.is_witness:
        on = "On this call:" if call else "On these samples:"
        parts = ["" if doubt else reason, on, *what_it_did(replace(finding, expected=None)), text]
        parts += [*listing(lines), *([reason, doubt] if doubt else [IF_MEANT if text else ""])]
        if call:
            is_open = call.is_guessed and outcome.kind != "unclear" and (doubt or not text)
            parts += [f"Call: {described(candidate)}", ADVICE if is_open else ""]
        error = Inconclusive("\n".join(filter(None, parts)))
    else:
        parts = list(filter(None, [text, *listing(lines), reason]))
        if call:
            parts = ["It goes wrong on this call:", *what_it_did(finding), *parts, call.not_judged]
        else:
            parts = as_a_test(finding, parts, test)
        actual = outcome.result if outcome.kind == "result" else outcome.problem
        diagnosis = (
            reason or text or f"It {outcome.problem or 'ends at other weights than it should'}."
        )
        message = "\n".join(filter(None, parts))
        error = Mismatch(message, finding.samples, finding.expected, actual, diagnosis)
    error.call = call.text if call else None
    return at_lines(error, lines)
