"""What an audit finds out about a correct learner."""

from dataclasses import dataclass, field
from typing import Any

from .calling.requests import Samples, Weights
from .wording import case, counted, short

TIE_WORDS = {
    "false": "0 is False",
    "true": "0 is True",
    "mistake": "0 is a mistake",
    "half": "0 gets half a step",
    "first": "the first class wins a draw",
    "last": "the last class wins a draw",
}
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
    "batch": "with one update for each pass",
}


@dataclass(repr=False)
class Profile:
    """A correct learner's conventions. What was not measured is None.

    `rule` is "perceptron", with its step in `rate`, or "PA", "PA-I" or "PA-II", with `c`.
    It makes at most `passes` passes, or goes on `to_a_fit`. `early_stop` is a case that a stopping
    rule ends sooner, with its weights. `options` are the keywords under which `check` passes.
    """

    rule: str
    rate: float | None = None
    divided_by: str | None = None  # the step, by the count of "samples" or of "mistakes"
    c: float | None = None
    start: str = "zero"  # or "constant", "random", or "bias" if only that is not 0
    first_weights: Weights | None = None  # bias first, for two features or for its one width
    ties: str | None = None
    passes: int | None = None
    to_a_fit: bool = False
    order: str | None = None
    margin: float | None = 0
    returns: str = "last"
    classes: int = 2
    width: int | None = None
    bias: str = "first"
    precision: str = "float64"
    early_stop: tuple[Samples, Weights] | None = None
    call: str | None = None
    limits: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    options: dict[str, Any] | None = None

    @property
    def summary(self) -> str:
        length = counted(self.passes, "pass") if self.passes else None
        if self.to_a_fit:
            length = "runs to a fit"
        if self.order:
            length = f"{length or 'visits the samples'} {ORDER_WORDS[self.order]}"
        start = f"{self.start} start"
        if self.first_weights and self.start == "constant":
            start = f"constant ({self.first_weights[1]:g}) start"
        if self.first_weights and self.start == "bias":
            start = f"zero start but for a bias of {self.first_weights[0]:g}"
        ties = TIE_WORDS.get(self.ties or "")
        if self.margin != 0:
            ties = {
                "mistake": "a score on the margin is a mistake",
                "pass": "a score on the margin passes",
            }.get(self.ties or "")
        elif self.classes > 2 and self.ties == "mistake":
            ties = "a draw is a mistake"
        parts = (
            self.classes > 2 and f"{self.classes} classes",
            self.rate and f"rate {self.rate:g}",
            self.divided_by and f"divided by the number of {self.divided_by}",
            self.c and f"C = {self.c:g}",
            self.margin and f"margin {self.margin:g}",
            start,
            ties,
            length,
            BIAS_WORDS.get(self.bias),
            self.precision != "float64" and self.precision,
        )
        kinds = (
            self.returns != "last" and self.returns,
            self.order == "batch" and "batch",
            self.margin != 0 and "margin",
            self.classes > 2 and "multiclass",
            self.rule,
        )
        name = " ".join(str(kind) for kind in kinds if kind)
        return f"a correct {name}: {', '.join(str(part) for part in parts if part)}"

    def __repr__(self) -> str:
        notes = [f"Limit: {note}." for note in self.limits]
        if self.early_stop:
            samples, ws = self.early_stop
            ending = f"it ends at {short(ws)}, with a sample still wrong"
            notes.insert(0, f"It has a stopping rule: on {case(samples)} {ending}.")
        notes += [f"Not checked: {note}." for note in self.unchecked]
        return "\n".join([self.summary, *notes, *([f"Call: {self.call}"] if self.call else [])])
