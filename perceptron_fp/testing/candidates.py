"""A candidate as the judging sees it: something that gives weights for samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from toolz import partition

from .calling.requests import Outcome, Request, Samples, Weights
from .calling.runner import BRIEFLY, Runner
from .following.recording import Event
from .following.visits import endless_loop
from .judging.cases import WIDTHS, Cases, is_large
from .verdicts import Finding
from .wording import case


@dataclass(frozen=True)
class Candidate:
    runner: Runner
    classes: int
    settings: Mapping[str, float]  # the values of T, rate, C and margin
    call: Any = None  # how adapted code is called
    width: int | None = None  # if it takes only one
    bias: str = "first"  # or "last", "none", "threshold first" or "threshold last"
    seed: int = 0  # of the cases

    @property
    def cases(self) -> Cases:
        return Cases(self.width, self.classes, self.seed)

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def is_guessed(self) -> bool:
        return bool(self.call and self.call.is_guessed)

    def given(self, setting: str) -> Any:
        """The value of T, rate, C or margin, if the call passes it."""
        return self.settings[setting] if self.call and setting in self.call.names else None

    def giving(self, **settings: float) -> "Candidate":
        return replace(self, settings={**self.settings, **settings})

    def request(self, samples: Samples, **more: Any) -> Request:
        given = {
            name: value for name, value in self.settings.items() if self.given(name) is not None
        }
        return Request(samples, self.classes, self.call, given, **more)

    def send(self, samples: Samples, wait: float | None = None, **more: Any) -> Outcome:
        return self.runner.call(self.request(samples, **more), wait)

    def trace(self, samples: Samples) -> list[Event]:
        if self.runner.kind == "program" or is_large(samples):
            return []
        return self.runner.once(self.request(samples, wants="trace")).extra or []

    def patiently(self, request: Request, is_a_try: bool = False) -> Outcome:
        """While a call is a guess or `is_a_try`, a hang proves nothing and is not waited for."""
        runner, is_a_try = self.runner, is_a_try or self.is_guessed
        if runner.kind == "process" and (is_a_try or not runner.has_begun):
            outcome = runner.call(request, BRIEFLY)
            is_stuck = outcome.kind == "hung" and endless_loop(self.trace(request.samples))
            if not outcome.is_endless or (is_stuck and is_a_try):
                return outcome
        return runner.call(request)

    def outcome(self, samples: Samples) -> Outcome:
        return self.runner.once(self.request(samples), self.patiently)

    def weights(self, samples: Samples, outcome: Outcome | None = None) -> Weights:
        """Bias first, in every row. If it gives none, this raises a Finding."""
        outcome, width = outcome or self.outcome(samples), len(samples[0][0])
        size, ws = width if self.bias == "none" else width + 1, outcome.result
        if outcome.kind == "result" and len(ws) != size * self.rows:
            problem = f"returned {list(ws)}, which is {len(ws)} weights for a width of {width}"
            outcome = Outcome("malformed", problem=problem)
        if outcome.kind != "result":
            raise Finding(self, samples, outcome)
        rows = list(partition(size, ws))
        if self.bias == "none":
            rows = [(0.0, *row) for row in rows]
        if self.bias.endswith("last"):
            rows = [row[-1:] + row[:-1] for row in rows]
        sign = -1 if self.bias.startswith("threshold") else 1
        return tuple(w for bias, *row in rows for w in (sign * bias + 0.0, *row))

    def in_its_layout(self, ws: Weights) -> list[float]:
        rows = list(partition(len(ws) // self.rows, ws))
        if self.bias == "none" and not any(row[0] for row in rows):
            return [w for row in rows for w in row[1:]]
        return [w for row in rows for w in (row[1:] + row[:1] if self.bias == "last" else row)]

    @property
    def takes_one_class(self) -> bool:
        """Some refuse that, and some code the labels from those that are there."""
        both = [self.outcome(each.samples) for each in list(self.cases.one_class())[:2]]
        return {outcome.kind for outcome in both} == {"result"} and both[0] != both[1]

    @property
    def refusals(self) -> list[str]:
        """What it has given no weights for, where that was no fault. Each error is told once."""
        found: dict[str, str] = {}
        for (samples, _, call, _, wants, *_), outcome in self.runner.answers.values():
            width, is_its_own = len(samples[0][0]), call == self.call and wants == "weights"
            if outcome.kind == "result" or not is_its_own or self.width not in (None, width):
                continue
            if len({y for _, y in samples}) == 1:
                found["class"] = "it refuses samples of one class"
            elif width == 1 and outcome.kind == "raised":
                found["feature"] = "it raises an error on a single feature"
            else:
                problem = outcome.problem.splitlines()[0]
                found.setdefault(outcome.error, f"on {case(samples)} it {problem}")
        return list(found.values())

    def finding(self, samples: Samples, reason: str = "", **more: Any) -> Finding:
        return Finding(self, samples, self.outcome(samples), reason, **more)

    def with_its_width(self, width: int | None = None) -> "Candidate":
        """Whether it takes any width or only one, and whether its weights include a bias."""

        def length(width: int) -> int:
            """Of a row of its weights, or 0."""
            outcome = self.outcome(samples := Cases(width, self.classes).easy())
            # A program may crash on a width that it does not take, but Python raises an error.
            has_died = outcome.kind == "raised" and not outcome.error
            if outcome.is_endless or (has_died and self.runner.kind != "program"):
                raise Finding(self, samples, outcome)
            return len(outcome.result) // self.rows

        if not width and (length(2) == 0 or length(5) != length(2) + 3):
            taken = [d for d in WIDTHS if not self.runner.is_tired and length(d) - d in (0, 1)]
            if taken and length(taken[0]) == length(taken[-1]):
                width = taken[-1] if length(taken[-1] + 1) != length(taken[-1]) else taken[0]
            elif taken and length(2) == 0:  # it needs more features than most cases have
                width = taken[0]
        usual = width or 2
        return replace(self, width=width, bias="none" if length(usual) == usual else "first")
