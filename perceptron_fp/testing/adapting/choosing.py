"""Trying the calls that were worked out, and keeping those that give weights."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from ..calling.requests import Outcome, Request, Samples
from ..judging.cases import Cases
from ..judging.subjects import BRIEFLY
from ..trials import Trial
from ..wording import short
from .calls import Call
from .loading import Unclear
from .running import data_for
from .weights import Offer, slots_of, weights_in

WIDTHS, ROWS = (5, 2, 3, 4, 1, 6, 7, 8, 9, 10, 13, 16, 25, 30, 35, 60, 64), 11
MOST_CRASHES = 3
IGNORES_LABELS = "its weights do not depend on the labels that were passed"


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


@dataclass
class Choosing:
    trial: Trial
    settings: Mapping[str, Any]
    outcomes: dict[Call, Outcome] = field(default_factory=dict)  # of those that gave no weights
    has_waited: bool = False
    crashes: int = 0

    def offer(self, call: Call, samples: Samples) -> Outcome:
        """The wait is brief, as a wrong call may never end. But the first may have to compile."""
        request = Request(samples, "offer", call=call, settings=self.settings)
        outcome = self.trial.call(request, BRIEFLY)
        if not outcome.is_endless or self.trial.has_begun or self.has_waited:
            return outcome
        self.has_waited = True
        if outcome.kind == "hung":
            self.trial.call(request._replace(wants="trace"))
        return outcome if self.trial.has_begun else self.trial.call(request)

    def note(self, call: Call, outcome: Outcome) -> None:
        """An error at one width says less than a run to the end at another."""
        if call not in self.outcomes or self.outcomes[call].kind == "raised" != outcome.kind:
            self.outcomes[call] = outcome

    def tried(self, call: Call) -> tuple[Call, object, bool] | None:
        """The call with its slots, what it gives, and whether that has a bias."""
        classes = self.settings["k"]
        rows = 1 if classes == 2 else classes
        for width in (width for width in WIDTHS if width > 1 or classes == 2):
            offers: list[Offer] = []
            for samples in probes(width, classes):
                outcome = self.offer(call, samples)
                if outcome.is_endless and len(offers) == 2:  # those show where its weights are
                    continue
                if outcome.is_endless:
                    return call, call.names & {"y", "y01"}, True
                if outcome.kind != "result":
                    self.note(call, outcome)
                    if outcome.kind == "raised" and not outcome.error:
                        self.crashes += 1
                        return None
                    break
                offers.append(outcome.extra)
            else:
                try:
                    slots = slots_of(offers, width, rows, self.settings["returns"])
                except Unclear as error:
                    self.note(call, Outcome("unclear", problem=str(error)))
                    continue
                given = [weights_in(offer, slots, rows) for offer in offers]
                doubt = (
                    call.doubt
                    or slots.doubt
                    or (IGNORES_LABELS if any(given[0]) and given[0] == given[1] else "")
                )
                return call._replace(slots=slots, doubt=doubt), given, len(given[0]) > rows * width
        return None

    def working(self, calls: list[Call], adds_ones: bool) -> Iterator[Call]:
        """Each that gives weights of its own. A column of ones is only for code with no bias."""
        seen, hangs, has_bias, later = [], 0, False, list[Call]()
        for call in takewhile(lambda _: self.crashes < MOST_CRASHES, calls):
            needs_ones = call.is_guessed and "X1" in call.names
            if (needs_ones and has_bias) or not (found := self.tried(call)):
                continue
            call, given, is_biased = found
            if not call.slots and any(each.kind != "raised" for each in self.outcomes.values()):
                continue  # it ended under an earlier call, so this one's hang is our doing
            has_bias |= is_biased and not needs_ones and bool(call.slots)
            if given not in seen:
                seen.append(given)
                if (adds_ones and not is_biased and call.is_guessed) or (later and not call.slots):
                    later.append(call)
                else:
                    yield call
            if not call.slots and (hangs := hangs + 1) == 2:
                break
        yield from later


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
    return f"{call.text}  # {given}{kept}"
