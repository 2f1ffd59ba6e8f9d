"""Trying the calls that were worked out, and keeping those that give weights."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from ..calling.requests import Outcome, Request, Samples
from ..candidates import Candidate
from ..judging.cases import WIDTHS, Cases
from ..wording import short
from .calls import Call
from .running import data_for

USUAL_WIDTHS = 5, 2, 3, 4, 1, 6, 7, 8, 9, 10, 13, 16, 25, 30, 35, 60, 64
ROWS, MOST_HANGS = 11, 2


def probes(width: int, classes: int) -> list[Samples]:
    """The first feature alone fits them, so that a learner of any width soon ends."""
    if classes > 2:
        return [Cases(max(2, width), classes).drawn(key, ROWS, width) for key in range(3)]
    rows = [
        [(2.0 + i % 3) * (-1) ** i, *(float((i + j) % 3 - 1) for j in range(1, width))]
        for i in range(ROWS)
    ]
    labelled = [(xs, xs[0] > 0) for xs in rows]
    # Here False needs more updates than True, so a misread label shows, and a bias goes below 0.
    ends = [(-2.0, 5.0), (2.0, 6.0), (2.0, -9.0)] * 4
    harder = [([*end, *[0.0] * width][:width], end[0] < 0) for end in ends]
    return [labelled, [(xs, not y) for xs, y in labelled], harder]


def tried(candidate: Candidate) -> list[Outcome]:
    """Its outcomes at the first width that it takes; or else its first failure."""
    failures = []
    for width in USUAL_WIDTHS if candidate.is_guessed else (*USUAL_WIDTHS, *WIDTHS):
        first, *others = map(candidate.request, probes(width, candidate.classes))
        outcome = candidate.patiently(first, is_a_try=True)
        if outcome.kind == "result":
            return [outcome, *(candidate.patiently(other, is_a_try=True) for other in others)]
        if not (outcome.error or outcome.kind == "unclear"):  # a hang, or the end of its process
            return [outcome]
        failures.append(outcome)
    return failures[:1]


def working_calls(base: Candidate, calls: list[Call]) -> Iterator[Candidate]:
    """Each that gives weights of its own or, if none does, the likeliest.

    The next learner is only for a driver: one that runs, and returns no weights.
    """
    seen, failures = list[object](), dict[Call, Outcome]()
    for call in calls:
        is_a_driver = any(outcome.kind == "unclear" for outcome in failures.values())
        if call.learner != calls[0].learner and (seen or not is_a_driver):
            break
        first, *others = tried(replace(base, call=call))
        if not others:
            failures[call] = first
            costly = sum(not (each.error or each.kind == "unclear") for each in failures.values())
            if costly >= (MOST_HANGS if call.is_guessed else 1):
                break
            continue
        if call.is_guessed and any(first.result) and first.result == others[0].result:
            call = call._replace(doubt="its weights do not depend on the labels that were passed")
        behaviour = [each.result for each in (first, *others)], call.names & {"T", "rate", "C"}
        if behaviour not in seen:
            seen.append(behaviour)
            found = (each.extra for each in (first, *others) if each.extra)
            places = max(found, key=lambda each: (bool(each.bias), not each.doubt))
            yield replace(base, call=call._replace(places=places))
    if not seen:  # an error in a call that ran to its end says less than that run
        call = min(failures, key=lambda each: failures[each].kind in ("raised", "refused"))
        yield replace(base, call=call)


def typed(request: Request) -> str:
    """The call with its values, as its author would type it."""
    tree, values = ast.parse(request.call.text), data_for(request)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in values:
            value = values[node.id]
            as_list = f"np.array({value})" if request.call.arrays else str(value)
            node.id = as_list if isinstance(value, list) else short(value)
    return ast.unparse(tree)


def described(candidate: Candidate) -> str:
    call, settings = candidate.call, candidate.request([]).settings
    given = [f"{name} = {short(value)}" for name, value in settings.items()]
    given.append("numpy arrays" if call.arrays else "lists")
    kept = f"; weights from {call.places.shown}" if call.places else ""
    return f"{call.text}  # {', '.join(given)}{kept}\n{call.not_judged}".rstrip()
