"""A candidate as the judging sees it: something that gives weights for samples."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from ..calling.requests import Outcome, Request, Samples, Weights
from ..following.endings import endless_loop, endless_story
from ..following.recording import Trace
from ..following.stories import Following, Story
from ..following.visits import DISTINCT, Plan, plan_of
from ..trials import Trial
from .cases import Cases, scaled
from .models import Model, Precision
from .replays import Unfair

BRIEFLY = 0.3  # seconds of work, where a hang is likely
MOST_WIDTH = 64  # of a learner that takes only one
FEW_ROWS = 20  # an error or a time-out on a larger case is no proof of a fault
SLIPS = "IndexError", "KeyError", "TypeError", "NameError", "AttributeError", "ZeroDivisionError"


@dataclass
class Failure(Exception):
    """No correct learner does this on these samples. `seen` is what is wrong, if known."""

    samples: Samples
    outcome: Outcome
    seen: str = ""
    is_final: bool = False  # whether it is told as it stands, with this story and this expectation
    story: Story | None = None
    expected: object = None


def is_large(samples: Samples) -> bool:
    return len(samples) > FEW_ROWS or len(samples[0][0]) > MOST_WIDTH


@dataclass
class Subject:
    trial: Trial
    classes: int = 2
    call: Any = None  # how adapted code is called
    settings: Mapping[str, Any] = field(default_factory=dict)
    width: int | None = None  # if it takes only one
    least_width: int = 1
    has_bias_entry: bool = True
    bias_last: bool = False
    precision: Precision = field(default_factory=Precision)
    starts_afresh: bool = False  # whether each call needs a new process, so as to repeat
    is_hurried: bool = False  # once a fault is certain, a hang is not waited for in full
    seed: int = 0
    overruns: int = 0  # replays that ran out of visits in search of its weights
    may_give_up: bool = False  # whether an error may stand for a cap
    unchecked: dict[str, None] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    excused: list[Outcome] = field(default_factory=list)

    @property
    def cases(self) -> Cases:
        return Cases(self.width, self.classes, self.seed, self.least_width)

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    def asked(self, setting: str) -> float | None:
        """The value of T or of the rate, if the call to adapted code passes it."""
        return self.settings[setting] if self.call and setting in self.call.names else None

    def with_passes(self, passes: int) -> "Subject":
        return replace(self, settings={**self.settings, "T": passes}, outcomes={})

    def send(self, samples: Samples, seconds: float | None = None, **more: Any) -> Outcome:
        if self.starts_afresh:
            self.trial.restart()
        settings = {**self.settings, "k": self.classes}
        return self.trial.call(Request(samples, call=self.call, settings=settings, **more), seconds)

    def ask(self, samples: Samples) -> Outcome:
        """Its outcome, asked for only once. A hang that its lines show needs no long wait."""
        if (key := repr(samples)) not in self.outcomes:
            caller = self.trial.caller
            is_quick = caller.can_trace and caller.can_restart and not is_large(samples)
            outcome = self.send(samples, BRIEFLY if is_quick or self.is_hurried else None)
            was_cut_short = is_quick and outcome.is_endless and not self.is_hurried
            if was_cut_short and (outcome.kind == "waited" or not self.is_seen_to_loop(samples)):
                outcome = self.send(samples)
            self.outcomes[key] = outcome
        return self.outcomes[key]

    def trace(self, samples: Samples) -> Trace:
        is_possible = self.trial.caller.can_trace and not is_large(samples)
        recorded = self.send(samples, wants="trace").extra if is_possible else None
        return recorded or Trace([], False)

    @cached_property
    def plan(self) -> Plan | None:
        """How its code is built, if that can be followed."""
        narrow, plans = [(xs[:1], y) for xs, y in DISTINCT], []
        for factor in 1 / 16, -1:  # small, so that the bias counts; and its start may fit those
            samples = scaled(next(self.cases.fitted([DISTINCT, narrow]), []), factor)
            trace, result = self.trace(samples) if samples else Trace([], False), Weights()
            if not trace.events:
                return None
            with suppress(Failure):
                result = () if trace.is_cut else self.weights(samples)
            plans.append(plan := plan_of(trace, samples, self.rows, result))
            if plan and plan.has_updated:
                return plan
        return plans[0]

    def is_seen_to_loop(self, samples: Samples) -> bool:
        """Whether nothing counts the turns of its loop, and its updates do not lead to a fit."""
        if endless_story(trace := self.trace(samples)):
            return True
        if not (endless_loop(trace) and (plan := self.plan)):
            return False
        model = Model(rate=plan.step or 1, classes=self.classes, bias=plan.has_bias)
        return any(Following(trace, plan, samples, model, strict=False).wrong_visits())

    def gives_up(self, samples: Samples) -> bool:
        """Whether its error here may only say that it has reached its cap, as on a long run."""
        if not self.may_give_up or (outcome := self.ask(samples)).kind != "raised":
            return False
        on_a_long_run = self.ask(self.cases.contradiction())
        is_same = on_a_long_run.kind == "raised" and on_a_long_run.lines == outcome.lines
        if is_excused := is_same and outcome.error not in SLIPS:
            self.excused.append(outcome)
        return is_excused

    @cached_property
    def takes_one_class(self) -> bool:
        """Some refuse that, and some code the labels from those that are there."""
        both = [self.ask(samples) for samples in islice(self.cases.one_class(), 2)]
        return {outcome.kind for outcome in both} == {"result"} and both[0] != both[1]

    def length(self, samples: Samples) -> int | None:
        """Of one row of the weights that it gives."""
        outcome = self.ask(samples)
        # A program may crash on a width that it does not take, but Python would raise an error.
        has_crashed = outcome.kind == "raised" and not outcome.error and self.trial.caller.can_trace
        if outcome.is_endless or outcome.kind == "wrote" or has_crashed:
            raise Failure(samples, outcome)
        is_whole = outcome.kind == "result" and len(outcome.result) % self.rows == 0
        return len(outcome.result) // self.rows if is_whole else None

    def find_width(self, width: int | None = None) -> None:
        """See whether it takes any width, and whether its weights include a bias."""

        def case(width: int) -> Samples:
            return Cases(width, self.classes).drawn("width", 3, width)

        def extra(width: int) -> int | None:
            length = self.length(case(width))
            return length - width if length and length - width in (0, 1) else None

        usual = width or 2
        self.length(next(Cases(width, self.classes).first()))
        if not width and not (extra(6) is not None and extra(6) == extra(7)):
            least, most = 1 if self.classes == 2 else 2, 4 if self.trial.is_slow else MOST_WIDTH
            extras = {d: e for d in range(least, most + 1) if (e := extra(d)) is not None}
            lengths = {d + e for d, e in extras.items()}
            if len(lengths) == 1 or (extras and self.length(case(most)) == max(lengths)):
                width = usual = max(extras, key=lambda d: (d + extras[d], extras[d]))
        self.width, self.has_bias_entry = width, extra(usual) != 0
        if not width and self.classes == 2 and extra(2) is not None:
            # As when it prints or plots its second weight.
            self.least_width = 2 if self.ask(case(1)).kind == "raised" else 1

    def weights(self, samples: Samples, outcome: Outcome | None = None) -> Weights:
        """Bias first, in every row. If it gives none, this raises Failure, or else Unfair."""
        outcome, width = outcome or self.ask(samples), len(samples[0][0])
        size, ws = width + 1 if self.has_bias_entry else width, outcome.result
        # A few wide rows do not take seconds, for code that is quick on all the others.
        never_ends = outcome.kind == "hung" and len(samples) <= FEW_ROWS and not self.trial.is_slow
        if outcome.kind != "result" and is_large(samples) and not never_ends:
            self.skip(samples, f"it {outcome.problem.splitlines()[0]}")
            raise Unfair
        if outcome.kind != "result":
            raise Failure(samples, outcome)
        if len(ws) != size * self.rows:
            raise Failure(samples, outcome, f"That is {len(ws)} weights for a width of {width}.")
        rows = [ws[k : k + size] for k in range(0, len(ws), size)]
        if not self.has_bias_entry:
            return tuple(w for row in rows for w in (0.0, *row))
        return tuple(w for row in rows for w in (row[-1], *row[:-1])) if self.bias_last else ws

    def skip(self, samples: Samples, reason: str) -> None:
        rows, width = len(samples), len(samples[0][0])
        size = f"{rows:,} rows" if rows > width else f"{width:,} features"
        self.unchecked[f"{size} or more: {reason}"] = None
