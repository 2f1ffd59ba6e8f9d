"""What an audit finds out about a correct learner."""

from dataclasses import dataclass, field, replace
from math import inf, isclose
from typing import Any

from ..passive_aggressive import PA, PA1, PA2
from ..runs.results import Returns
from .calling.requests import Samples, Weights
from .calling.runner import BRIEFLY
from .judging.any_order import AnyOrder
from .judging.cases import from_signed
from .judging.matching import Match
from .judging.measuring import ROUNDING, Measures, simplest
from .wording import case, counted, short

NO_CAP = 700  # passes: a learner that made so many and never stopped short is taken to have none
NARROW = 1.03  # a margin is measured if it is known to within this factor
RULES: dict[type, str] = {PA: "PA", PA1: "PA-I", PA2: "PA-II"}
TIE_WORDS = {
    "false": "0 is False",
    "true": "0 is True",
    "mistake": "0 is a mistake",
    "half": "0 gets half a step",
    "first": "the first class wins a draw",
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


@dataclass(frozen=True, repr=False)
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
    returns: Returns = "last"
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
            start = f"a start of {short(self.first_weights)} (bias first)"
        if self.first_weights and len(set(self.first_weights)) == 1:
            start = f"constant ({self.first_weights[0]:g}) start"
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


def profile_of(account: Match | AnyOrder, measures: Measures) -> Profile:
    candidate, model = account.candidate, account.model
    start = model.start(candidate.width or 2) if model.start and not measures.is_random else ()
    kind = "constant" if any(start[1:]) else "bias" if any(start) else "zero"
    takes_one_class = candidate.takes_one_class  # asked first, so that a refusal is among them
    limits, unchecked = candidate.refusals, []
    if not model.method.bias:
        limits.append("with no bias it cannot fit [50] False, [150] True")
    if candidate.width:
        limits.append(f"it does not take every width, and was tried at {candidate.width}")
    if model.updates:
        limits.append(f"it stops after {counted(model.updates, 'update')}")
    if measures.noise > model.rate / 2 and model.method.bias:
        unchecked.append("the bias's step on short runs, which its random start hides")
    if candidate.runner.is_tired:
        unchecked.append("the larger cases, as it is slow")
    profile = Profile(
        RULES.get(type(model.method.rule), "perceptron"),
        rate=None if model.is_pa or model.style == "sum" else model.rate,
        divided_by=model.step if model.step in ("samples", "mistakes") else None,
        c=getattr(model.method.rule, "c", None),
        start="random" if measures.is_random else kind,
        first_weights=tuple(map(simplest, start)) if any(start) else None,
        ties="half" if model.step == "half" else None,
        returns=model.returns,
        classes=model.classes,
        width=candidate.width,
        bias=candidate.bias if model.method.bias else "none",
        early_stop=account.early_stop,
        limits=limits,
        unchecked=unchecked,
    )
    if isinstance(account, AnyOrder):
        return with_any_order(profile, account, measures, takes_one_class)
    method = model.method
    order = "cyclic" if method.passes and not method.is_batch else method.order
    profile = replace(profile, order=order, passes=method.passes, to_a_fit=not model.length)
    if method.margin:
        return with_its_margin(profile, account)
    rules = [ties for ties in model.tie_rules if ties != method.ties]
    others = (account.with_model(model.using(ties=ties)) for ties in rules)
    if profile.ties or model.is_on_loss:
        return profile
    if not all(other.through(account.agreed).failed for other in others):
        return profile
    is_first = model.rows > 1 and method.ties == "false"
    return replace(profile, ties="first" if is_first else method.ties)


def with_its_margin(profile: Profile, match: Match) -> Profile:
    """It updated at a lead of `low`, and let one of `high` stand."""
    low, high = match.margins
    if not (0 < low <= high <= NARROW * low and profile.rate) or profile.returns == "pocket":
        return replace(profile, margin=None, unchecked=[*profile.unchecked, "its margin's size"])
    margin = simplest((low + high) / 2, (high - low) / low / 2 + ROUNDING, digits=9)
    if isclose(margin, low, rel_tol=ROUNDING):
        return replace(profile, margin=margin, ties=match.model.method.ties)
    return replace(profile, margin=margin, ties="pass" if isclose(margin, high) else None)


def with_any_order(
    profile: Profile, learner: AnyOrder, measures: Measures, takes_one_class: bool
) -> Profile:
    """The first update on these samples fits them all, and a weight shows which one it was."""
    candidate, updated, order = learner.candidate, set(), None
    for count in range(9, 15) if candidate.classes == 2 else ():
        labels = [(i == count // 2) == (count % 2 == 0) for i in range(count)]
        rows = from_signed(([1, i / 2**10] for i in range(count)), labels)
        for each in candidate.cases.named("", [rows]):
            _, shared, own, *_ = measures.provoked(each.samples)[1]
            at = round(2**10 * own / (shared or inf)) % count
            updated.add(labels[at])
            order = order if at == labels.index(labels[at]) else "shuffled"
    if profile.start == "zero" and not profile.ties:
        alone = [case.samples for case in candidate.cases.one_class()][:2]
        if takes_one_class:
            updated = {samples[0][1] for samples in alone if any(candidate.weights(samples))}
            profile = replace(profile, ties="false" if True in updated else "true")
        profile = replace(profile, ties="mistake") if len(updated) == 2 else profile
    passes = int(learner.passes) if learner.is_whole else None
    is_long = not learner.is_cut and learner.passes > NO_CAP
    to_a_fit = is_long and not candidate.send(candidate.cases.contradiction(), BRIEFLY).result
    return replace(profile, order=order, passes=passes, to_a_fit=to_a_fit)
