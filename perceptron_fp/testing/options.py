"""The task under which `check` passes a learner that an audit has accounted for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..hypotheses import adjust
from ..passive_aggressive import pa, pa1, pa2
from ..rules import Rule, at_rate
from ..runs.method import Method
from ..separability import NotSeparable
from .auditing import audited
from .candidates import Candidate
from .checking import checked
from .profiles import Profile
from .tasks import Task
from .verdicts import Finding
from .wording import as_typed

Spelling = Callable[[dict[str, Any]], str]

SHORT_TOLERANCE = 1e-4  # where the weights have six or seven digits


def passed_task(candidate: Candidate, profile: Profile) -> Task | None:
    """Its own conventions, provided that `check` passes with them under the same call."""
    has_an_end = profile.passes or profile.to_a_fit
    if profile.start != "zero" or profile.order in (None, "shuffled") or not has_an_end:
        return None
    rule: Rule = pa if profile.rule == "PA" else adjust
    if profile.c:
        rule = (pa1 if profile.rule == "PA-I" else pa2)(as_typed(profile.c))
    elif profile.rate not in (None, 1):
        rule = at_rate(as_typed(profile.rate or 1))
    order = "restart" if profile.passes and profile.order == "cyclic" else str(profile.order)
    ties: Any = profile.ties if profile.ties in ("true", "mistake") else "false"
    bias, margin = profile.bias != "none", as_typed(profile.margin or 0)
    tolerance = None if profile.precision == "float64" else SHORT_TOLERANCE
    try:
        method = Method(rule, order, ties, bias, margin, passes=profile.passes)
        task = Task(method, profile.returns, profile.classes, tolerance)
        checked(replace(candidate, settings=task.settings), task)
    except Finding as finding:
        return replace(task, inseparable="skip") if finding.expected is NotSeparable else None
    except ValueError:  # check has no such task
        return None
    return task


def with_options(candidate: Candidate) -> Profile:
    if not (task := passed_task(candidate, profile := audited(candidate))):
        return profile
    if task.inseparable == "skip":
        limit = "it stops at last on inseparable samples, and returns weights"
        profile = replace(profile, limits=[*profile.limits, limit])
    return replace(profile, options=task.changes_from(Task(Method())))


def as_arguments(options: dict[str, Any]) -> str:
    shown = {name: "adjust" if value is adjust else repr(value) for name, value in options.items()}
    return ", ".join(f"{name}={value}" for name, value in shown.items()).replace("'", '"')


def with_its_convention(finding: Finding, task: Task, spell: Spelling | None) -> Finding:
    """If it is another correct learner, which. With no way to `spell` options, in words alone."""
    if finding.expected is NotSeparable and spell:
        skip = spell({"inseparable": "skip"})
        return replace(finding, reason=f"{finding.reason} If that is by design, pass {skip}.")
    if finding.outcome.kind != "result" or not finding.model or finding.is_replayed:
        return finding
    with suppress(Finding):
        candidate = replace(finding.candidate, settings=task.settings, width=None, seed=0)
        profile = audited(candidate, is_quick=True)
        if candidate.is_guessed and task.kind != "last" and task.kind not in profile.summary:
            reason = f"There is no {task.kind} learner here. The one found is {profile.summary}."
            return replace(finding, reason=reason, is_witness=False, lines=())
        reason = f"It is not the learner that was asked for, but {profile.summary}."
        if spell and (own := passed_task(candidate, profile)):
            changes = own.changes_from(task)
            if own.method.passes and task.method.order == "cyclic" and not own.method.is_batch:
                del changes["order"]  # in a number of passes, "restart" is the same
            if changes:
                reason = f"It follows another convention, and passes with {spell(changes)}."
        if candidate.call and candidate.call.left_alone:
            reason += candidate.call.left_alone
            return replace(finding, reason=reason, is_witness=False, lines=())
        return replace(finding, reason=reason, is_replayed=True)
    return finding
