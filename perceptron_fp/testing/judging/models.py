"""A learner as a value, from which the core makes a run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import mul
from typing import Any

from ...hypotheses import Hyp
from ...multiclass import MultiHyp
from ...multiclass import runs as multiclass
from ...passive_aggressive import PassiveAggressive
from ...rules import at_rate
from ...runs import linear
from ...runs.method import Method
from ...runs.results import AnyRun, Returns, kept, with_weights
from ..calling.requests import Samples, Weights


def inner(a: Sequence[float], b: Sequence[float]) -> float:
    total: float = sum(map(mul, a, b))
    return total


def scores_of(ws: Weights, xs: list[float]) -> list[float]:
    """One for each row of the weights."""
    return [inner(ws[k:], [1, *xs]) for k in range(0, len(ws), len(xs) + 1)]


def is_near(a: Sequence[float], b: Sequence[float], share: float) -> bool:
    return max(abs(x - y) for x, y in zip(a, b)) <= share * max(map(abs, [*a, *b]))


@dataclass(frozen=True)
class Model:
    """A method of the core, with the conventions that the core has no option for."""

    method: Method
    returns: Returns = "last"
    classes: int = 2
    start: Callable[[int], Weights] | None = None  # for each width; otherwise the method's
    updates: int | None = None  # a cap, for a method with no passes
    step: str = ""  # "half" at a tie, or divided by the number of "samples" or "mistakes"
    # A mean may be a "sum", be "with the start", or be "lagging": of the weights before each visit.
    # For a pocket, this is the tie rule by which it counts errors.
    style: Any = ""
    stops_when_clean: bool = False  # only a mean shows that
    slip: Callable[[AnyRun], AnyRun] | None = None

    def using(self, **options: Any) -> "Model":
        return replace(self, method=replace(self.method, **options))

    def at(self, rate: float) -> "Model":
        return self.using(rule=at_rate(rate))

    def of_length(self, length: int) -> "Model":
        return self.using(passes=length) if self.method.passes else replace(self, updates=length)

    @property
    def length(self) -> int | None:
        return self.method.passes or self.updates

    @property
    def rows(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def tie_rules(self) -> tuple[str, ...]:
        """Those that it could have, the likeliest first."""
        return ("mistake", "false", "true") if self.rows == 1 else ("mistake", "false")

    @property
    def rate(self) -> float:
        return float(getattr(self.method.rule, "fixed_step", 1))

    @property
    def is_pa(self) -> bool:
        return isinstance(self.method.rule, PassiveAggressive)

    @property
    def is_on_loss(self) -> bool:
        return bool(self.method.traits.due_on_loss and self.method.passes)

    @property
    def tie_rule(self) -> str | None:
        """What a `predict` must make of a score of 0, if the run says."""
        return None if self.goal or self.returns != "last" else self.method.ties

    @property
    def goal(self) -> float:
        """The y·score below which it updates."""
        return 1.0 if self.is_on_loss else float(self.method.margin)

    def begin(self, samples: Samples) -> AnyRun:
        """The core's run, in floats."""
        method, size = self.method, len(samples[0][0]) + 1
        if self.step == "samples":
            method = replace(method, rule=at_rate(self.rate / len(samples)))
        if first := self.start(size - 1) if self.start else method.start and method.start.ws:
            rows = (list(map(float, first[k : k + size])) for k in range(0, len(first), size))
            hyps = [Hyp([bias if method.bias else 0.0, *ws]) for bias, *ws in rows]
            start = MultiHyp(range(self.classes), hyps) if self.classes > 2 else hyps[0]
            method = replace(method, start=start)
        if self.classes > 2:
            run: AnyRun = multiclass.begin(samples, method, range(self.classes))
        else:
            run = kept(linear.begin(samples, method))
        if self.step in ("half", "mistakes"):
            run = with_other_steps(run, self.step)
        return self.slip(run) if self.slip else run


def with_other_steps(run: AnyRun, step: str) -> AnyRun:
    def adjust_batch(h: Any, failing: Iterable[Any]) -> Any:
        due, ws = list(failing), h.ws
        for s in due:
            share = 1 / len(due) if step == "mistakes" else 1 if run.score(h, s) else 1 / 2
            ws = [w + share * (new - old) for w, new, old in zip(ws, run.adjust(h, s).ws, h.ws)]
        return with_weights(h, ws)

    return replace(run, adjust=lambda h, s: adjust_batch(h, [s]), adjust_batch=adjust_batch)
