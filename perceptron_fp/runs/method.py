"""A run's conventions, as one value that every learner, table and check works from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, Self, TypedDict

from .. import hypotheses
from ..arithmetic.number_types import for_updating
from ..arithmetic.ties import agrees, check_ties
from ..arithmetic.values import check_bias, one_of, whole
from ..arithmetic.vectors import dot
from ..hypotheses import Hyp
from ..passive_aggressive import pa1, pa2
from ..rules import Rule, Traits, UnitStep, at_rate
from ..samples import Sample
from .orders import ORDERS

# These make a rule from a parameter, and are easily passed in its place.
FACTORIES = [(at_rate, "at_rate", "rate"), (pa1, "pa1", "c"), (pa2, "pa2", "c")]


class Conventions(TypedDict, total=False):
    """The keywords that a function may hand on to `Method`."""

    order: str
    ties: str
    bias: bool
    seed: int | None
    start: Hyp | None


@dataclass(frozen=True)
class Method:
    """A rule and its conventions, checked. With no number of `passes`, the run goes to a fit."""

    rule: Rule = hypotheses.adjust
    order: str = "restart"
    ties: str = "false"
    bias: bool = True
    seed: int | None = None
    start: Hyp | None = None
    passes: int | None = None

    def __post_init__(self) -> None:
        check_rule(self.rule)
        if self.order == "random" and self.seed is None:
            raise ValueError("order='random' needs a seed, so that the run can be repeated")
        checked = {
            "order": one_of("order", self.order, ORDERS),
            "ties": check_ties(self.ties),
            "bias": check_bias(self.bias),
            "seed": None if self.seed is None else whole(self.seed, "seed"),
            "start": None if self.start is None else check_start(self.start, self.bias),
            "passes": None if self.passes is None else whole(self.passes, "passes", least=1),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def of(
        cls,
        function: str,
        rule: Rule,
        options: Mapping[str, Any],
        online: bool = False,
        passes: int | None = None,
    ) -> Self:
        """From the `**options` of a public function. `online` means one pass, unless told more."""
        for name in options:
            if name not in Conventions.__annotations__:
                raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
        if one_of("online", online, (True, False)) and passes is None:
            passes = 1
        return cls(rule, passes=passes, **options)

    @property
    def options(self) -> dict[str, Any]:
        """The conventions that are not the original's, as keywords."""
        pairs = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        return {field.name: value for field, value in pairs if value != field.default}

    @property
    def traits(self) -> Traits:
        if isinstance(self.rule, Traits):
            return self.rule
        return UnitStep() if self.rule is hypotheses.adjust else Traits()

    @property
    def test(self) -> Callable[[Hyp, Sample], bool]:
        """The original's `test`, or its like for another tie rule."""
        if (ties := self.ties) == "false":
            return hypotheses.test
        return lambda h, s: agrees(dot(h.ws, s.a.xs), s.y, ties)

    @property
    def adjust(self) -> Rule:
        """The rule, with a check on each result if it is the user's own."""
        return self.rule if self.traits.has_step else self.guarded

    def guarded(self, h: Hyp, s: Sample) -> Hyp:
        new = self.check_update(h, self.rule(h, s))
        if type(s.a.xs[0]) is Fraction and type(new.ws[0]) not in (Fraction, int):
            raise TypeError("adjust rounded exact weights; write its constants as Fractions")
        return new

    def check_update(self, h: Hyp, new: object) -> Hyp:
        if not isinstance(new, Hyp):
            raise TypeError(f"adjust must return a Hyp, not a {type(new).__name__}")
        if len(new.ws) != len(h.ws):
            raise ValueError(f"adjust turned {len(h.ws)} weights into {len(new.ws)}")
        if not self.bias and new.ws[0] != 0:
            raise ValueError("adjust moved the bias, which must stay 0 under bias=False")
        return new

    def first_hypothesis(self, ss: Sequence[Sample]) -> Hyp:
        """The start, or else zeros, in the width and number type of the samples."""
        h = self.start or Hyp(())
        if not ss:
            return h
        self.check_width(len(ss[0].a.xs) - 1)
        try:
            return Hyp(for_updating(h.ws, ss[0].a.xs)[0])
        except TypeError:
            ours, theirs = type(h.ws[0]).__name__, type(ss[0].a.xs[0]).__name__
            raise TypeError(
                f"start holds {ours}s, but the samples hold {theirs}s; write it in {theirs}s too"
            ) from None

    def check_width(self, features: int) -> None:
        if self.start and len(self.start.ws) not in (0, features + 1):
            raise ValueError(
                f"start has {len(self.start.ws)} weights, but samples of width {features} need "
                f"{features + 1}: the bias, and then one for each feature"
            )


def check_rule(rule: object) -> None:
    if not callable(rule):
        raise TypeError(f"adjust must be a function (Hyp, Sample) -> Hyp, not {rule!r}")
    for factory, name, needed in FACTORIES:
        if rule is factory:
            raise TypeError(f"{name} needs its {needed}, as in {name}(1.0)")


def check_start(start: Hyp, bias: bool) -> Hyp:
    if not isinstance(start, Hyp):
        raise TypeError(f"start must be a Hyp, not a {type(start).__name__}; write Hyp(weights)")
    if not bias and any(start.ws[:1]):
        raise ValueError("under bias=False, the bias of start (its first weight) must be 0")
    # No run makes a -0.0, and a sparse pass, which skips zeros, would keep one.
    return Hyp([w + 0.0 if type(w) is float else w for w in start.ws])
