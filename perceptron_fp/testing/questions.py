"""All that `audit` and `check` ask of a candidate that is called in one given way."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from toolz import unique

from ..hypotheses import adjust
from ..passive_aggressive import pa, pa1, pa2
from ..rules import Rule, at_rate
from ..runs.method import Method
from ..separability import NotSeparable
from .auditing import Audit
from .checking import WATCH, Check, Task
from .describing import profile_of
from .inquiries import Evidence, Found, Inquiry
from .judging.faults import ONE_PASS_COUNTS
from .judging.matching import Match
from .judging.models import Model
from .judging.subjects import Failure, Subject
from .predictions import check_predict
from .profiles import Profile
from .trials import Inconclusive

Spelling = Callable[[dict[str, Any]], str]
OTHER_PASSES = 1, 2, 3, 7, 20
SHORT_TOLERANCE = 1e-4  # for `check`, where the weights have six or seven digits
DEFAULTS: dict[str, Any] = {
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


def audited(subject: Subject, finds_options: bool = True) -> Profile:
    audit = Audit(subject)
    course = audit.answer()
    assert audit.measures
    model = course.model
    if isinstance(course, Match) and not (course.loose or model.restarts):
        asked = subject.asked("T")
        check_passes(subject, model, one_more=course.passes[0] - 1 == asked)
    profile = profile_of(audit.measures, course)
    if not profile.ties:
        model = replace(model, ties="mistake")  # under which `predict` may give either answer
    elif profile.classes == 2:
        model = replace(model, ties=profile.ties)
    check_prediction(audit, model)
    profile.unchecked = list(unique([*profile.unchecked, *subject.unchecked]))
    profile.options = options_that_pass(subject, profile) if finds_options else None
    return profile


def checked(subject: Subject, task: Task) -> list[str]:
    """What could not be checked."""
    check = Check(subject, task)
    match = check.answer()
    if task.method.passes:
        check_passes(subject, match.model)
    check_prediction(check, match.model)
    if subject.least_width > 1:
        subject.unchecked["a single feature, on which it raises an error"] = None
    return list(subject.unchecked)


def check_passes(subject: Subject, model: Model, one_more: bool = False) -> None:
    """Code that takes a number of passes must make that many, or always one more."""
    if not (asked := subject.asked("T")):
        return
    for passes in int(asked), *OTHER_PASSES:
        long = subject.cases.long(2 * passes + 4, is_pa=model.rule != "perceptron")
        cases = [*long, *subject.cases.noisy(2)]
        task = Task(Method(passes=passes + 1 if one_more else passes))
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
    lacks_a_rate = profile.rule == "perceptron" and not profile.rate
    if profile.ties in ("half", "last", "pass") or lacks_a_rate or profile.margin is None:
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
        task = task_of(options | {"inseparable": "skip"})
        Check(replace(subject, may_give_up=False), task).answer()
        return options
    return None


def as_arguments(options: dict[str, Any]) -> str:
    def shown(value: object) -> str:
        if value is adjust:
            return "adjust"
        return f'"{value}"' if isinstance(value, str) else repr(value)

    return ", ".join(f"{name}={shown(value)}" for name, value in options.items())


def may_be_correct(check: Check, evidence: Evidence) -> bool:
    """Whether a learner that has failed a check is worth an audit."""
    if check.only is not None or evidence.failure.is_final:
        return False
    if any(fault.may_be_meant or fault is ONE_PASS_COUNTS for fault in evidence.faults):
        return True
    has_hung = any(outcome.kind == "hung" for outcome in check.subject.outcomes.values())
    return evidence.failure.outcome.kind == "result" and not evidence.faults and not has_hung


def remark_on(check: Check, evidence: Evidence, spell: Spelling | None) -> str:
    """What would let it pass. With no way to `spell` options, as for a student, in words."""
    if evidence.expected is NotSeparable and spell:
        return f"If that is by design, {spell({'inseparable': 'skip'})} leaves this one out."
    if not may_be_correct(check, evidence):
        return ""
    try:
        subject = replace(check.subject, seed=0, bias_last=False)
        profile = audited(subject, finds_options=bool(spell))
    except (Found, Inconclusive):
        return ""
    if not spell:
        return f"It is not the learner that was asked for, but {profile.summary}."
    if profile.options is None:
        limits = "".join(f" Limit: {limit}." for limit in profile.limits)
        return f"It follows another convention. It is {profile.summary}.{limits}"
    task = check.task
    own = {"adjust": task.method.rule, "returns": task.returns, "classes": task.classes}
    asked, needed = DEFAULTS | task.method.options | own, DEFAULTS | profile.options
    if needed["passes"] and {asked["order"], needed["order"]} == {"restart", "cyclic"}:
        needed["order"] = asked["order"]  # in a number of passes they are the same
    changes = {name: value for name, value in needed.items() if asked[name] != value}
    return f"It follows another convention, and passes with {spell(changes)}." if changes else ""
