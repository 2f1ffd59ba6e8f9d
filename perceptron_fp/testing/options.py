"""The keywords under which `check` passes a learner that an audit has accounted for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..hypotheses import adjust
from ..passive_aggressive import pa, pa1, pa2
from ..rules import Rule, at_rate
from ..runs.method import Method
from .auditing import audited
from .candidates import Candidate
from .checking import checked
from .profiles import Profile
from .tasks import Task
from .verdicts import Finding, Inconclusive

Options = dict[str, Any]
Spelling = Callable[[Options], str]

AUDITED = {"T": 10, "rate": 0.5, "C": 0.5, "margin": 0, "returns": None, "kind": ""}
SHORT_TOLERANCE = 1e-4  # where the weights have six or seven digits
OF_THE_METHOD = {
    "adjust": adjust,
    "order": "restart",
    "ties": "false",
    "bias": True,
    "passes": None,
    "margin": 0,
}
OF_THE_TASK = {"returns": "last", "classes": 2, "tolerance": None, "inseparable": "no-answer"}
DEFAULTS: Options = OF_THE_METHOD | OF_THE_TASK


def as_typed(x: float) -> float:
    return int(x) if float(x).is_integer() else x


def options_of(profile: Profile) -> Options | None:
    """Whether `check` passes with them remains to be seen."""
    has_an_end = profile.passes or profile.to_a_fit
    if profile.start != "zero" or profile.order in (None, "shuffled") or not has_an_end:
        return None
    rule: Rule = pa
    if profile.rule == "perceptron":
        rule = adjust if profile.rate in (None, 1) else at_rate(as_typed(profile.rate or 1))
    elif profile.c:
        rule = (pa1 if profile.rule == "PA-I" else pa2)(as_typed(profile.c))
    options = {
        "adjust": rule,
        "order": "restart" if profile.passes and profile.order != "batch" else profile.order,
        "ties": profile.ties if profile.ties in ("true", "mistake") else "false",
        "bias": profile.bias != "none",
        "margin": as_typed(profile.margin or 0),
        "passes": profile.passes,
        "returns": profile.returns,
        "classes": profile.classes,
        "tolerance": None if profile.precision == "float64" else SHORT_TOLERANCE,
    }
    return {name: value for name, value in options.items() if value != DEFAULTS[name]}


def with_options(candidate: Candidate, profile: Profile) -> Profile:
    """They are given only once `check` has passed with them, under the same call."""
    if (options := options_of(profile)) is None:
        return profile
    given = DEFAULTS | options
    method = Method(given["adjust"], **{name: given[name] for name in list(OF_THE_METHOD)[1:]})
    task = Task(method, **{name: given[name] for name in OF_THE_TASK})
    try:
        checked(replace(candidate, settings=task.settings), task)
    except Finding as finding:
        if finding.expected is None or isinstance(finding.expected, tuple):
            return profile
        limits = [*profile.limits, "it stops at last on inseparable samples, and returns weights"]
        return replace(profile, limits=limits, options=options | {"inseparable": "skip"})
    except (Inconclusive, ValueError):
        return profile
    return replace(profile, options=options)


def as_arguments(options: Options) -> str:
    def shown(value: object) -> str:
        if value is adjust:
            return "adjust"
        return f'"{value}"' if isinstance(value, str) else repr(value)

    return ", ".join(f"{name}={shown(value)}" for name, value in options.items())


def with_its_convention(finding: Finding, task: Task, spell: Spelling | None) -> Finding:
    """If it is another correct learner, which. With no way to `spell` options, in words alone."""
    if finding.expected and not isinstance(finding.expected, tuple) and spell:
        skip = spell({"inseparable": "skip"})
        return replace(finding, reason=f"{finding.reason} If that is by design, pass {skip}.")
    if finding.outcome.kind != "result" or not finding.model or finding.is_replayed:
        return finding
    with suppress(Finding):
        candidate = replace(finding.candidate, settings=task.settings, width=None, seed=0)
        profile = audited(candidate, is_quick=True)
        reason = f"It is not the learner that was asked for, but {profile.summary}."
        kind, name = task.settings["kind"], profile.summary.partition(":")[0]
        if candidate.is_guessed and kind != "last" and kind not in name:
            reason = f"There is no {kind} learner here. The one found is {profile.summary}."
            return replace(finding, reason=reason, is_witness=False, lines=())
        if spell and (options := with_options(candidate, profile).options) is not None:
            own = {
                "adjust": task.method.rule,
                **{name: getattr(task, name) for name in OF_THE_TASK},
            }
            asked, needed = DEFAULTS | task.method.options | own, DEFAULTS | options
            if needed["passes"] and {asked["order"], needed["order"]} == {"restart", "cyclic"}:
                needed["order"] = asked["order"]  # in a number of passes they are the same
            if changes := {name: value for name, value in needed.items() if asked[name] != value}:
                reason = f"It follows another convention, and passes with {spell(changes)}."
        return replace(finding, reason=reason, is_replayed=True)
    return finding
