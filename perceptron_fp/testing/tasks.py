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
from .judging.models import FINEST_GRAIN, Model, Precision, grain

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
        ties = list(TIES) if self.classes == 2 else []
        styles: dict[str, list[Any]] = {
            "last": [],
            "averaged": ["with the start", "sum"],
            "pocket": ties,
        }
        return [replace(self.model, style=style) for style in ["", *styles[self.returns]]]

    @property
    def tie_rule(self) -> str | None:
        """What a `predict` must make of a score of 0, if the task says."""
        is_open = self.model.is_on_loss or self.method.margin or self.returns != "last"
        return None if is_open else self.method.ties

    @property
    def precision(self) -> Precision:
        numbers = self.model.rate, *self.start
        is_exact = self.method.traits.is_fixed and max(map(grain, numbers)) <= FINEST_GRAIN
        share = (0 if is_exact else TOLERANCE) if self.tolerance is None else float(self.tolerance)
        return Precision(share, of_all=True, is_single=bool(self.tolerance))

    @property
    def settings(self) -> dict[str, Any]:
        """The values of the names in a call, and the `kind` of learner to look for."""
        kind = "multiclass" if self.classes > 2 else "PA" if self.model.is_pa else self.returns
        return {
            "T": self.method.passes or TO_A_FIT,
            "rate": self.model.rate,
            "C": float(getattr(self.method.rule, "c", 1e12)),
            "margin": float(self.method.margin),
            "returns": self.returns,
            "kind": kind,
        }
