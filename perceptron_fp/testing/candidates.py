"""A candidate as the judging sees it: something that gives weights for samples."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .calling.requests import Outcome, Request, Samples, Weights
from .calling.runner import BRIEFLY, Runner
from .following.recording import Trace
from .following.visits import endless_loop
from .judging.cases import WIDTHS, Cases, is_large
from .verdicts import Finding
from .wording import case


@dataclass(frozen=True)
class Candidate:
    runner: Runner
    classes: int = 2
    call: Any = None  # how adapted code is called
    settings: Mapping[str, Any] = field(default_factory=dict)  # the values of T, rate and C
    width: int | None = None  # if it takes only one
    bias: str = "first"  # or "last", "none", "threshold first" or "threshold last"
    seed: int = 0  # of the cases
    outcomes: dict[str, tuple[Samples, Outcome]] = field(default_factory=dict)  # of this call
    traces: dict[str, Trace] = field(default_factory=dict)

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
        """The value of T, rate or C, if the call passes it."""
        return self.settings[setting] if self.call and setting in self.call.names else None

    def giving(self, **settings: float) -> "Candidate":
        return replace(self, settings={**self.settings, **settings})

    def send(self, samples: Samples, wait: float | None = None, **more: Any) -> Outcome:
        settings = {**self.settings, "k": self.classes}
        request = Request(samples, call=self.call, settings=settings, **more)
        return self.runner.call(request, wait)

    def trace(self, samples: Samples) -> Trace:
        is_possible = self.runner.caller.can_trace and not is_large(samples)
        if (key := self.key(samples)) not in self.traces and is_possible:
            self.traces[key] = self.send(samples, wants="trace").extra
        return self.traces.get(key) or Trace([], False)

    def key(self, samples: Samples) -> str:
        return repr([*map(self.given, ("T", "rate", "C", "margin")), samples])

    def patiently(self, samples: Samples, **more: Any) -> Outcome:
        """While a call is a guess or on trial, a hang proves nothing and is not waited for."""
        runner, is_a_try = self.runner, self.is_guessed or more.get("wants") == "offer"
        if runner.caller.can_restart and (is_a_try or not runner.has_begun):
            outcome = self.send(samples, BRIEFLY, **more)
            if not outcome.is_endless:
                return outcome
            if outcome.kind == "hung" and endless_loop(self.trace(samples)) and is_a_try:
                return outcome
        return self.send(samples, **more)

    def outcome(self, samples: Samples) -> Outcome:
        """It is asked only once."""
        if (key := self.key(samples)) not in self.outcomes:
            self.outcomes[key] = samples, self.patiently(samples)
        return self.outcomes[key][1]

    def weights(self, samples: Samples, outcome: Outcome | None = None) -> Weights:
        """Bias first, in every row. If it gives none, this raises a Finding."""
        outcome, width = outcome or self.outcome(samples), len(samples[0][0])
        size, ws = width if self.bias == "none" else width + 1, outcome.result
        if outcome.kind == "result" and len(ws) != size * self.rows:
            problem = f"returned {list(ws)}, which is {len(ws)} weights for a width of {width}"
            outcome = Outcome("malformed", problem=problem)
        if outcome.kind != "result":
            raise Finding(self, samples, outcome)
        rows = [ws[k : k + size] for k in range(0, len(ws), size)]
        if self.bias == "none":
            return tuple(w for row in rows for w in (0.0, *row))
        if self.bias.endswith("last"):
            rows = [row[-1:] + row[:-1] for row in rows]
        sign = -1 if self.bias.startswith("threshold") else 1
        return tuple(w for bias, *row in rows for w in (sign * bias + 0.0, *row))

    @property
    def takes_one_class(self) -> bool:
        """Some refuse that, and some code the labels from those that are there."""
        both = [self.outcome(each.samples) for each in list(self.cases.one_class())[:2]]
        return {outcome.kind for outcome in both} == {"result"} and both[0] != both[1]

    @property
    def refusals(self) -> list[str]:
        """What it has given no weights for, where that was no fault. Each error is told once."""
        found: dict[str, str] = {}
        for samples, outcome in self.outcomes.values():
            width = len(samples[0][0])
            if outcome.kind == "result" or self.width not in (None, width):
                continue
            if len({y for _, y in samples}) == 1:
                found["class"] = "it refuses samples of one class"
            elif width == 1 and outcome.kind == "raised":
                found["feature"] = "it raises an error on a single feature"
            else:
                problem = outcome.problem.splitlines()[0]
                found.setdefault(outcome.error, f"on {case(samples)} it {problem}")
        return list(found.values())

    def in_its_layout(self, ws: Weights) -> list[float]:
        size = len(ws) // self.rows
        rows = [ws[k : k + size] for k in range(0, len(ws), size)]
        if self.bias == "none" and not any(ws[::size]):
            return [w for row in rows for w in row[1:]]
        return [w for row in rows for w in (row[1:] + row[:1] if self.bias == "last" else row)]

    def finding(self, samples: Samples, reason: str = "", **more: Any) -> Finding:
        return Finding(self, samples, self.outcome(samples), reason, **more)

    def with_its_width(self, width: int | None = None) -> "Candidate":
        """Whether it takes any width or only one, and whether its weights include a bias."""

        def length(width: int) -> int:
            """Of a row of its weights, or 0."""
            outcome = self.outcome(samples := Cases(width, self.classes).easy())
            # A program may crash on a width that it does not take, but Python raises an error.
            has_died = outcome.kind == "raised" and not outcome.error
            if outcome.is_endless or (has_died and self.runner.caller.can_trace):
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
