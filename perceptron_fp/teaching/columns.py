"""What a table says of a sample and of the weights, in each form of hypothesis."""

from typing import Any

from ..arithmetic import Num
from ..arithmetic.vectors import dot, squared_norm
from ..kernel.inputs import takes_rows
from ..multiclass.runs import against_the_strongest, step_of
from .notation import numeral, numerals
from .runs import AnyRun, AnyStep, Learner


class Linear:
    score_heading, weights_heading = "score", "new weights (bias first)"

    def __init__(self, learner: Learner, run: AnyRun) -> None:
        self.learner, self.run, self.rule = learner, run, run.method.traits

    def vector(self, xs: Any) -> str:
        return numerals(xs, self.learner.in_decimals)

    def signed(self, step: Num, y: bool) -> str:
        size = numeral(step if y else -step, self.learner.in_decimals)
        sign = "+" if y else "-"
        return f"≈{sign}{size[1:]}" if size.startswith("≈") else sign + size

    def sample(self, s: Any) -> tuple[str, str]:
        return self.vector(s.a.xs[1:]), str(s.y)

    def score(self, h: Any, s: Any) -> str:
        return numeral(self.run.score(h, s), self.learner.in_decimals)

    def step(self, step: AnyStep, s: Any) -> str:
        if not self.rule.has_step:  # a user's rule has no one number for it
            return self.vector(new - old for new, old in zip(step.after.ws, step.before.ws))
        norm = squared_norm(s.a.xs) if self.rule.due_on_loss else 1
        size = self.rule.step(self.run.score(step.before, s), norm, s.y) if norm else 0
        return self.signed(size, s.y)

    def weights(self, h: Any) -> str:
        return self.vector(h.ws)

    def start(self) -> str:
        return self.weights(self.run.start)


class Kernelised(Linear):
    weights_heading = "sample weights"

    def sample(self, s: Any) -> tuple[str, str]:
        x, kernel = s.input.x, s.kernel
        return self.vector(x) if takes_rows(kernel) else " ".join(repr(x).split()), str(s.y)

    def step(self, step: AnyStep, s: Any) -> str:
        return self.signed(self.rule.step(self.run.score(step.before, s), s.norm, s.y), s.y)

    def weights(self, h: Any) -> str:
        by_input = dict(zip(h.support, h.ws))
        return self.vector(by_input.get(s.input, 0) for s in self.run.samples)

    def start(self) -> str:
        return f"{self.vector(self.run.start.ws)} on earlier inputs"


class Multiclass(Linear):
    score_heading = "scores"

    def name(self, position: int) -> str:
        return " ".join(str(self.run.start.classes[position]).split())

    def sample(self, s: Any) -> tuple[str, str]:
        return self.vector(s.a.xs[1:]), self.name(s.y)

    def score(self, h: Any, s: Any) -> str:
        each = (numeral(dot(row.ws, s.a.xs), self.learner.in_decimals) for row in h.hyps)
        return ", ".join(f"{self.name(k)}: {score}" for k, score in enumerate(each))

    def step(self, step: AnyStep, s: Any) -> str:
        lead, other = against_the_strongest(step.before, s)
        size = step_of(self.rule, lead, s)
        gain, loss = self.signed(size, True), self.signed(-size, False)
        return f"{self.name(s.y)}: {gain}, {self.name(other)}: {loss}"

    def weights(self, h: Any) -> str:
        return ", ".join(f"{self.name(k)}: {self.vector(row.ws)}" for k, row in enumerate(h.hyps))


def columns_for(learner: Learner, run: AnyRun) -> Linear:
    if learner.kernel is not None:
        return Kernelised(learner, run)
    return Linear(learner, run) if learner.classes is None else Multiclass(learner, run)
