"""All that `audit` and `check` ask of a candidate that is called in one given way."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..hypotheses import adjust
from ..passive_aggressive import pa, pa1, pa2
from ..rules import Rule, at_rate
from ..runs.method import Method
from ..separability import NotSeparable
from .auditing import Audit
from .checking import WATCH, Check, Task
from .describing import profile_of
from .inquiries import Evidence, Found, Inquiry
from .judging.matching import Match
from .judging.models import Model
from .judging.subjects import Failure, Subject
from .predictions import check_predict
from .profiles import Profile
from .trials import Inconclusive

Spelling = Callable[[dict[str, Any]], str]
OTHER_PASSES = 1, 2, 3, 7, 20
SHORT_TOLERANCE = 1e-4  # for `check`, where the weights have six or seven digits
DEFAULTS = {
    "adjust": adjust,
    "order": "restart",
    "ties": "false",
    "bias": True,
    "passes": None,
    "margin": 0,
    "returns": "last",
    "classes": 2,
    "tolerance": None,
    "inseparable": "no-answer",
}


def audited(subject: Subject) -> Profile:
    audit = Audit(subject)
    course = audit.answer()
    assert audit.measures
    if isinstance(course, Match) and not (course.loose or course.model.restarts):
        asked = subject.asked("T")
        one_more = bool(asked) and course.passes[0] == asked + 1  # type: ignore[operator]
        check_passes(subject, course.model, one_more)
    profile = profile_of(audit.measures, course)
    model = course.model if profile.ties else replace(course.model, ties="mistake")
    check_prediction(
        audit, replace(model, ties=profile.ties) if profile.ties and profile.classes == 2 else model
    )
    profile.unchecked = list({**dict.fromkeys(profile.unchecked), **subject.unchecked})
    profile.options = options_that_pass(subject, profile)
    return profile


def checked(subject: Subject, task: Task) -> list[str]:
    """What could not be checked."""
    check = Check(subject, task)
    match = check.answer()
    if task.method.passes:
        check_passes(subject, match.model)
    check_prediction(check, match.model)
    return list(subject.unchecked)


def check_passes(subject: Subject, model: Model, one_more: bool = False) -> None:
    """Code that takes a number of passes must make that many, or always one more."""
    for passes in (int(asked), *OTHER_PASSES) if (asked := subject.asked("T")) else ():
        cases = list(subject.cases.long(2 * passes + 4, model.rule != "perceptron")) + list(
            subject.cases.noisy(2)
        )
        task = Task(Method(passes=passes + one_more))
        Check(subject.with_passes(passes), task, given=model, only=cases).answer()


def check_prediction(inquiry: Inquiry[Any], model: Model) -> None:
    subject = inquiry.subject
    try:
        if subject.call and subject.call.predictors and not check_predict(subject, model):
            subject.unchecked["its predict, for which no call was found"] = None
    except Failure as failure:
        raise Found(inquiry, failure) from None


def as_typed(x: float) -> float:
    return int(x) if float(x).is_integer() else x


def options_of(profile: Profile) -> dict[str, Any] | None:
    """The keywords of `check` for these conventions, if it has them."""
    is_plain = (
        profile.start == "zero" and profile.bias in ("first", "none") and not profile.divided_by
    )
    has_an_end = (profile.passes or profile.to_a_fit) and not profile.early_stop
    if not (is_plain and has_an_end and profile.order in ("restart", "cyclic", "batch")):
        return None
    if profile.ties in ("half", "last", "pass") or (
        profile.rule == "perceptron" and not profile.rate
    ):
        return None
    rule: Rule = pa
    if profile.rate:
        rule = adjust if profile.rate == 1 else at_rate(as_typed(profile.rate))
    elif profile.c:
        rule = (pa1 if profile.rule == "PA-I" else pa2)(as_typed(profile.c))
    options = {
        "adjust": rule,
        "order": "restart" if profile.passes and profile.order != "batch" else profile.order,
        "ties": "false" if profile.ties in (None, "first") else profile.ties,
        "bias": profile.bias == "first",
        "margin": as_typed(profile.margin),
        "passes": profile.passes,
        "returns": profile.returns,
        "classes": profile.classes,
        "tolerance": None if profile.precision == "float64" else SHORT_TOLERANCE,
    }
    return {name: value for name, value in options.items() if value != DEFAULTS[name]}


def task_of(options: dict[str, Any]) -> Task:
    given = DEFAULTS | options
    own = {name: given.pop(name) for name in ("returns", "classes", "tolerance", "inseparable")}
    return Task(Method(given.pop("adjust"), **given), **own)


def options_that_pass(subject: Subject, profile: Profile) -> dict[str, Any] | None:
    """Options are given only once `check` has passed under them."""
    if (options := options_of(profile)) is None:
        return None
    if not profile.passes and not subject.asked("T"):
        kind = subject.send(subject.cases.contradiction(), WATCH).kind
        if kind == "result":
            profile.limits.append("it stops at last on inseparable samples, and returns weights")
            options["inseparable"] = "skip"
        elif kind == "hung":
            profile.limits.append("like the original, it does not end on inseparable samples")
    with suppress(Found, Inconclusive, ValueError):
        Check(
            replace(subject, may_give_up=False), task_of(options | {"inseparable": "skip"})
        ).answer()
        return options
    return None


def as_arguments(options: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={value!r}" if name != "adjust" or value is not adjust else "adjust=adjust"
        for name, value in options.items()
    ).replace("'", '"')


def with_its_convention(found: Found, evidence: Evidence, spell: Spelling | None) -> Evidence:
    """A learner that fails a check may be correct under other conventions."""
    check = found.inquiry
    if not isinstance(check, Check) or check.only is not None:
        return evidence
    if evidence.expected is NotSeparable and spell:
        return evidence._replace(
            remark=f"If that is by design, {spell({'inseparable': 'skip'})} leaves this one out."
        )
    if evidence.failure.is_final or evidence.failure.outcome.kind != "result":
        return evidence
    if evidence.faults or any(outcome.kind == "hung" for outcome in check.subject.outcomes.values()):
        if not any(fault.may_be_meant for fault in evidence.faults):
            return evidence
    subject = replace(check.subject, seed=0, bias_last=False)
    try:
        profile = audited(subject) if spell else profile_only(subject)
    except (Found, Inconclusive):
        return evidence
    if profile.options is None or not spell:
        return evidence._replace(remark=f"It follows another convention. It is {profile.summary}.")
    task, options = check.task, DEFAULTS | profile.options
    asked = (
        DEFAULTS
        | task.method.options
        | {"adjust": task.method.rule, "returns": task.returns, "classes": task.classes}
    )
    changes = {name: value for name, value in options.items() if asked[name] != value}
    if not changes:
        return evidence
    return evidence._replace(
        remark=f"It follows another convention, and passes with {spell(changes)}."
    )


def profile_only(subject: Subject) -> Profile:
    audit = Audit(subject)
    course = audit.answer()
    assert audit.measures
    return profile_of(audit.measures, course)
