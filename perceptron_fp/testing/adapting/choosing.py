"""Trying the calls that were worked out, and keeping those that give weights."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..calling.requests import Outcome, Samples, Unclear
from ..candidates import Candidate
from ..judging.cases import WIDTHS, Cases
from ..wording import short
from .calls import Call
from .running import data_for
from .weights import slots_of, weights_in

USUAL_WIDTHS = 5, 2, 3, 4, 1, 6, 7, 8, 9, 10, 13, 16, 25, 30, 35, 60, 64, 784
ROWS, MOST_HANGS = 11, 2
IGNORES_LABELS = "its weights do not depend on the labels that were passed, so it may want others"


def probes(width: int, classes: int) -> list[Samples]:
    """The first feature alone fits them, so that a learner of any width soon ends."""
    if classes > 2:
        return [Cases(width, classes).drawn(key, ROWS, width) for key in range(3)]
    rows = [
        [(2.0 + i % 3) * (-1) ** i, *(float((i + j) % 3 - 1) for j in range(1, width))]
        for i in range(ROWS)
    ]
    labelled = [(xs, xs[0] > 0) for xs in rows]
    # With a large second feature, both classes need updates, so a misread label shows.
    harder = [([xs[0], 5.0, *xs[2:]][:width], y) for xs, y in labelled[::-1][1:]]
    return [labelled, [(xs, not y) for xs, y in labelled], harder]


def tried(candidate: Candidate, widths: tuple[int, ...]) -> tuple[Call, list[Any]] | Outcome:
    """The call with the place of its weights, and those weights; or what it did instead."""
    call, failures = candidate.call, []
    for width in (width for width in widths if width > 1 or candidate.classes == 2):
        outcomes: list[Outcome] = []
        for samples in probes(width, candidate.classes):
            outcomes.append(candidate.patiently(samples, wants="offer"))
            if outcomes[-1].kind != "result":
                break
        last, offers = outcomes[-1], [each.extra for each in outcomes if each.kind == "result"]
        if len(offers) < 2:  # two show where its weights are
            if last.is_endless or not (last.error or last.kind == "unclear"):
                return last
            failures.append(last)
            continue
        try:
            slots = slots_of(offers, width, candidate.rows, candidate.settings["returns"])
        except Unclear as error:
            failures.insert(0, Outcome("unclear", problem=str(error)))
            continue
        given = [weights_in(offer, slots, candidate.rows) for offer in offers]
        if call.is_guessed and given[0] == given[1] and (any(given[0]) or call.has_other_labels):
            call = call._replace(doubt=IGNORES_LABELS)
        return call._replace(slots=slots), [len(given[0]) > candidate.rows * width, *given]
    return failures[0]


def working_calls(base: Candidate, calls: list[Call]) -> Iterator[Candidate]:
    """Each that gives weights of its own or, if none does, the likeliest.

    A column of ones is only for code with no bias. The next learner is only for a driver: one that
    runs, and returns no weights.
    """
    seen, later, failures, has_bias = list[Any](), [], dict[Call, Outcome](), False
    for call in calls:
        is_a_driver = any(outcome.kind == "unclear" for outcome in failures.values())
        if call.learner != calls[0].learner and (seen or not is_a_driver):
            break
        needs_ones = call.is_guessed and "X1" in call.names
        if needs_ones and has_bias:
            continue
        candidate = replace(base, call=call, outcomes={}, traces={})
        found = tried(candidate, USUAL_WIDTHS if call.is_guessed else (*USUAL_WIDTHS, *WIDTHS))
        if isinstance(found, Outcome):
            failures[call] = found
            costly = sum(not (each.error or each.kind == "unclear") for each in failures.values())
            if costly >= (MOST_HANGS if call.is_guessed else 1):
                break
            continue
        call, given = found
        has_bias = has_bias or (given[0] and not needs_ones)
        if (result := (given, call.names & {"T", "rate", "C"})) not in seen:
            seen.append(result)
            if call.is_guessed and call.adds_ones and not given[0]:
                later.append(replace(candidate, call=call))
            else:
                yield replace(candidate, call=call)
    yield from later
    if not seen:  # an error in a call that ran to its end says less than that run
        yield replace(
            base, call=min(failures, key=lambda each: failures[each].kind in ("raised", "refused"))
        )


def typed(call: Call, samples: Samples, settings: Mapping[str, Any]) -> str:
    """The call with its values, as its author would type it."""
    values = {name: short(settings[name]) for name in ("T", "rate", "C", "k", "margin")}
    for name, value in data_for(call, samples, settings["k"]).items():
        values[name] = f"np.array({value})" if call.arrays and name != "d" else str(value)

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            is_ours = node.id in values and isinstance(node.ctx, ast.Load)
            return ast.Name(values[node.id]) if is_ours else node

    return ast.unparse(Filling().visit(ast.parse(call.text)))


def described(call: Call, settings: Mapping[str, Any]) -> str:
    used = [
        f"{name} = {short(settings[name])}"
        for name in ("T", "rate", "C", "margin")
        if name in call.names
    ]
    given = ", ".join([*used, "numpy arrays" if call.arrays else "lists"])
    kept = f"; weights from {call.slots.shown}" if call.slots else ""
    return f"{call.text}  # {given}{kept}\n{call.not_judged}".rstrip()
