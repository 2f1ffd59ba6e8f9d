"""A run to be made, and how closely it must be followed."""

from dataclasses import dataclass, replace
from typing import Any

from ..arithmetic.ties import TIES
from ..arithmetic.values import number, one_of, whole
from ..hypotheses import Hyp
from ..multiclass import MultiHyp
from ..runs.method import Method
from ..runs.results import RESULTS, Returns
from .calling.requests import Samples, Weights
from .judging.models import Model
from .judging.replays import FINEST_GRAIN, Precision, grain

ON_INSEPARABLE = "no-answer", "error", "skip"
TOLERANCE = 1e-9  # where floats must round, as a share of the run's largest weight
TO_A_FIT = 100  # passes, for code that must be given a number of them


@dataclass(frozen=True)
class Task:
    method: Method
    returns: Returns = "last"
    classes: int = 2
    tolerance: float | None = None
    inseparable: str = "no-answer"
    own_cases: tuple[Samples, ...] = ()

    def __post_init__(self) -> None:
        one_of("inseparable", self.inseparable, ON_INSEPARABLE)
        if one_of("returns", self.returns, RESULTS) != "last" and not self.method.passes:
            raise ValueError(f"returns={self.returns!r} needs a number of passes")
        if self.tolerance is not None and number(self.tolerance, "tolerance") < 0:
            raise ValueError(f"tolerance must be at least 0, not {self.tolerance}")
        if whole(self.classes, "classes", 2) > 2:
            self.method.rule_with_a_step("multiclass")
        if (start := self.method.start) is not None:
            kind, rows = Hyp if self.classes == 2 else MultiHyp, self.model.rows
            if not isinstance(start, kind) or len(getattr(start, "hyps", [start])) != rows:
                raise TypeError(f"start must be a {kind.__name__}, for {self.classes} classes")
            if not self.method.bias and any(start.ws[:: len(start.ws) // rows or 1]):
                raise ValueError("under bias=False, the bias of start must be 0")

    @property
    def start(self) -> Weights:
        return tuple(map(float, self.method.start.ws)) if self.method.start else ()

    @property
    def width(self) -> int | None:
        return len(self.start) // self.model.rows - 1 if self.start else None

    @property
    def model(self) -> Model:
        return Model(self.method, self.returns, self.classes)

    @property
    def models(self) -> list[Model]:
        """A task leaves open what a mean is divided by, and how a pocket counts a score of 0."""
        styles = ["", "with the start", "sum"] if self.returns == "averaged" else [""]
        if self.returns == "pocket" and self.classes == 2:
            styles += TIES
        return [replace(self.model, style=style) for style in styles]

    @property
    def precision(self) -> Precision:
        if self.tolerance is not None:
            return Precision(float(self.tolerance), of_all=True, is_single=bool(self.tolerance))
        is_exact = grain(self.model.rate, *self.start) <= FINEST_GRAIN
        return Precision(0 if is_exact and self.method.traits.is_fixed else TOLERANCE, of_all=True)

    @property
    def kind(self) -> str:
        """Of the learner to look for in a file."""
        return "multiclass" if self.classes > 2 else "PA" if self.model.is_pa else self.returns

    @property
    def settings(self) -> dict[str, float]:
        """The values of the names in a call."""
        passes, c = self.method.passes or TO_A_FIT, float(getattr(self.method.rule, "c", 1e12))
        return {"T": passes, "rate": self.model.rate, "C": c, "margin": float(self.method.margin)}

    @property
    def keywords(self) -> dict[str, Any]:
        of_the_method = "order", "ties", "bias", "margin", "passes", "start"
        found = {name: getattr(self.method, name) for name in of_the_method}
        for name in "returns", "classes", "tolerance", "inseparable":
            found[name] = getattr(self, name)
        return {"adjust": self.method.rule} | found

    def changes_from(self, other: "Task") -> dict[str, Any]:
        """The keywords of `check` that turn the other task into this one."""
        return {name: own for name, own in self.keywords.items() if own != other.keywords[name]}
