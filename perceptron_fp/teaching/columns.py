"""What a table says of a sample and of the weights, in each form of hypothesis."""

from typing import Any

from ..arithmetic import Num
from ..arithmetic.vectors import dot, squared_norm
from ..kernel.dual import dual_step
from ..kernel.inputs import takes_rows
from ..multiclass.runs import against_the_strongest
from ..passive_aggressive import hinge
from ..runs.results import AnyRun, AnyStep
from .notation import numeral, numerals
from .runs import Learner


class Linear:
    score_heading, norm_heading = "score", "squared norm"

    def __init__(self, learner: Learner, run: AnyRun) -> None:
        self.learner, self.run, self.rule = learner, run, run.method.traits

    @property
    def weights_heading(self) -> str:
        return "new weights (bias first)" if self.run.method.bias else "new weights"

    def number(self, x: Num) -> str:
        return numeral(x, self.learner.in_decimals)

    def vector(self, xs: Any) -> str:
        return numerals(xs, self.learner.in_decimals)

    def row(self, ws: Any) -> str:
        return self.vector(ws if self.run.method.bias else ws[1:])

    def signed(self, step: Num) -> str:
        size = self.number(step if step >= 0 else -step)
        sign = "+" if step >= 0 else "-"
        return f"≈{sign}{size[1:]}" if size.startswith("≈") else sign + size

    def input(self, s: Any) -> str:
        return self.vector(s.a.xs[1:])

    def score(self, h: Any, s: Any) -> str:
        return self.number(self.run.score(h, s))

    def loss(self, h: Any, s: Any) -> str:
        return self.number(hinge(self.run.score(h, s), s.y))

    def norm(self, s: Any) -> str:
        return self.number(squared_norm(s.a.xs))

    def step(self, step: AnyStep, s: Any) -> str:
        if not self.rule.has_step:  # a user's function has no one number for it
            return self.row([new - old for new, old in zip(step.after.ws, step.before.ws)])
        return self.signed(self.rule.step_along(s.a.xs, self.run.score(step.before, s), s.y))

    def weights(self, h: Any) -> str:
        return self.row(h.ws)

    def start(self) -> str:
        return self.weights(self.run.start)


class Kernelised(Linear):
    weights_heading = "sample weights"

    def input(self, s: Any) -> str:
        return self.vector(s.input.x) if takes_rows(s.kernel) else " ".join(repr(s.input.x).split())

    def norm(self, s: Any) -> str:
        return self.number(s.norm)

    def step(self, step: AnyStep, s: Any) -> str:
        return self.signed(dual_step(self.rule, step.before, s))

    def weights(self, h: Any) -> str:
        by_input = dict(zip(h.support, h.ws))
        return self.vector(by_input.get(s.input, 0) for s in self.run.samples)

    def start(self) -> str:
        return f"{self.vector(self.run.start.ws)} on earlier inputs"


class Multiclass(Linear):
    score_heading, norm_heading = "scores", "twice the squared norm"

    def name(self, position: int) -> str:
        return " ".join(str(self.run.start.classes[position]).split())

    def score(self, h: Any, s: Any) -> str:
        each = (self.number(dot(row.ws, s.a.xs)) for row in h.hyps)
        return ", ".join(f"{self.name(k)}: {score}" for k, score in enumerate(each))

    def loss(self, h: Any, s: Any) -> str:
        return self.number(hinge(self.run.score(h, s), True))

    def norm(self, s: Any) -> str:
        return self.number(2 * squared_norm(s.a.xs))

    def step(self, step: AnyStep, s: Any) -> str:
        lead, other = against_the_strongest(step.before, s)
        size = self.rule.step_along(s.a.xs, lead, True, rows=2)
        return f"{self.name(s.y)}: {self.signed(size)}, {self.name(other)}: {self.signed(-size)}"

    def weights(self, h: Any) -> str:
        return ", ".join(f"{self.name(k)}: {self.row(row.ws)}" for k, row in enumerate(h.hyps))


def columns_for(learner: Learner, run: AnyRun) -> Linear:
    if learner.kernel is not None:
        return Kernelised(learner, run)
    return Linear(learner, run) if learner.classes is None else Multiclass(learner, run)
