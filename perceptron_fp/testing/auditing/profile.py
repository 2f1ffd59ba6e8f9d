"""What an audit finds out about a correct learner."""

from dataclasses import dataclass, field
from typing import Any

TIE_WORDS = {"false": "0 is False", "true": "0 is True", "mistake": "0 is a mistake"}
BIAS_WORDS = {
    "last": "the bias last",
    "none": "no bias",
    "threshold first": "a threshold (the bias negated) first",
    "threshold last": "a threshold (the bias negated) last",
}
ORDER_WORDS = {
    "restart": "starting over after each update",
    "cyclic": "in order",
    "shuffled": "in an order of its own",
}


@dataclass(repr=False)
class Profile:
    """A correct learner's conventions. What could not be found out is None.

    `rule` is "perceptron", with its step in `rate`, or "PA", "PA-I" or "PA-II", with `c`.
    It makes at most `passes` passes, or goes on `to_a_fit`. `options` are the keywords under which
    `check` passes, or None if there are none.
    """

    rule: str
    rate: float | None = None
    c: float | None = None
    start: str = "zero"
    ties: str | None = None
    passes: int | None = None
    to_a_fit: bool = False
    order: str | None = None
    bias: str = "first"
    precision: str = "float64"
    limits: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    options: dict[str, Any] | None = None

    @property
    def summary(self) -> str:
        length = "runs to a fit" if self.to_a_fit else "visits the samples"
        if self.passes:
            length = f"{self.passes:,} pass{'es' * (self.passes > 1)}"
        parts = (
            self.rate and f"rate {self.rate:g}",
            self.c and f"C = {self.c:g}",
            f"{self.start} start",
            TIE_WORDS.get(self.ties or ""),
            f"{length} {ORDER_WORDS[self.order]}" if self.order else length,
            BIAS_WORDS.get(self.bias),
            self.precision != "float64" and self.precision,
        )
        return f"a correct {self.rule}: {', '.join(str(part) for part in parts if part)}"

    def __repr__(self) -> str:
        notes = [f"Limit: {note}." for note in self.limits]
        notes += [f"Not checked: {note}." for note in self.unchecked]
        return "\n".join([self.summary, *notes])
