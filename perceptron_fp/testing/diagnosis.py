"""Why a candidate fails `check`. An audit says what it is, and this sets that beside the task."""

from bisect import bisect_left
from collections.abc import Callable
from math import inf, isclose
from typing import Any

from ..hypotheses import adjust
from ..passive_aggressive import PA1, PA2
from .auditing.passive_aggressive import NO_ONE_IN_THE_NORM
from .auditing.profile import Profile
from .auditing.subject import Fault, known
from .auditing.verdict import REFUSES_ONE_CLASS, WRITES, find_options, learner_for, survey
from .trials import Failure, Trial
from .truth import Learner, fair_run

Spelling = Callable[[dict[str, Any]], str]  # writes options as the user would

UNSTEADY = (
    "It gives different results for the same samples: it keeps state from one call to the next, "
    "or draws random numbers."
)
RESETS = "the weights are reset at each pass, or it makes only one"
DEFAULTS = vars(Learner())


def as_arguments(options: dict[str, Any]) -> str:
    def argument(name: str, value: object) -> str:
        if value is adjust:
            return "adjust=adjust"
        if name == "passes" and value in (1, None):
            return "online=True" if value else "passes=None, online=False"
        return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value}"

    return ", ".join(argument(name, value) for name, value in options.items())


def diagnose(trial: Trial, failure: Failure, spell: Spelling) -> str:
    if failure.outcome.kind == "wrote":
        return WRITES
    unsteady = "" if repeats(trial, failure) else f"{UNSTEADY} "
    return unsteady + (cause(trial, failure, spell) or parting(trial, failure))


def cause(trial: Trial, failure: Failure, spell: Spelling) -> str | None:
    asked = failure.run.learner
    if not asked.traits.has_step:  # an audit knows nothing of a user's own rule
        return None
    try:
        profile = survey(trial)
    except Fault as fault:
        return fault.cause
    if words := wrong_c(asked, profile):
        return known(words)
    if learner := learner_for(profile):
        find_options(trial, profile, learner)
    words = stops_early(failure, profile)
    if profile.options is not None and (options := changes(asked, profile.options)):
        return f"{words}It follows another convention, and passes with {spell(options)}."
    if profile.bias == "last":
        words += known("the bias comes last in the weights, not first") + " "
    as_asked = learner and not changes(asked, {"adjust": learner.rule, **learner.options})
    if as_asked and not words and REFUSES_ONE_CLASS not in profile.limits:
        return None
    limits = "".join(f"; {limit}" for limit in profile.limits)
    return f"{words}It is {profile.summary}{limits}. No options of check say that, so use audit."


def changes(asked: Learner, options: dict[str, Any]) -> dict[str, Any]:
    """The options that differ from those asked for, and matter."""
    given = {"adjust": asked.rule, **vars(asked)}
    needed = {"adjust": adjust, **DEFAULTS, **options}
    del needed["rule"], needed["seed"]
    if needed["passes"] and given["order"] != "random":
        del needed["order"]
    if needed["passes"] and Learner(needed["adjust"]).traits.due_on_loss:
        del needed["ties"]
    return {name: value for name, value in needed.items() if given.get(name) != value}


def wrong_c(asked: Learner, profile: Profile) -> str | None:
    """These faults leave a correct PA rule, but with another C than the one asked for."""
    limit, damping = inf, 0.0
    if isinstance(asked.rule, PA1):
        limit = float(asked.rule.c)
    if isinstance(asked.rule, PA2):
        damping = 1 / (2 * float(asked.rule.c))
    if profile.rule == "PA" and limit < inf and profile.order in ("restart", "cyclic"):
        return "PA-I ignores C"
    if not (damping and profile.rule in ("PA", "PA-II")):
        return None
    slips = {
        "PA-II with 1/C for 1/(2C)": 2 * damping,
        "PA-II with C/2 for 1/(2C)": 1 / (4 * damping),
        NO_ONE_IN_THE_NORM: damping - asked.bias,
    }
    found = 1 / (2 * profile.c) if profile.c else 0
    matches = (name for name, wrong in slips.items() if isclose(found, wrong, rel_tol=1e-3))
    return None if isclose(found, damping, rel_tol=1e-3) else next(matches, None)


def stops_early(failure: Failure, profile: Profile) -> str:
    """If it returned weights from partway through the run that was asked for."""
    run = failure.run
    if run.learner.passes:
        return f"{known(RESETS)} " if profile.passes == 1 < run.learner.passes else ""
    made, needed = run.position_of(failure.outcome.result), len(run.path) - 1
    if not made or made == needed or profile.passes == 1:
        return ""
    stop = (
        "it stops early in silence, as with a hidden cap on passes or a stopping rule. Its "
        f"weights are those after {made:,} of the {needed:,} updates that are needed"
    )
    return f"{known(stop)} "


def repeats(trial: Trial, failure: Failure) -> bool:
    """Whether a fresh start gives the same outcome, call after call."""
    if failure.outcome.kind == "hung":
        return True
    trial.caller.reset()
    outcomes = (trial.call(failure.samples, trial.timeout) for _ in range(3))
    return all(outcome[:2] == failure.outcome[:2] for outcome in outcomes)


def parting(trial: Trial, failure: Failure) -> str:
    """The sample with which the results start to differ."""
    samples, learner = failure.samples, failure.run.learner

    def differs(index: int) -> bool:
        run = fair_run(learner, samples[: index + 1])
        return bool(run and trial.failure(samples[: index + 1], run, trial.brief_wait()))

    index = bisect_left(range(len(samples) - 1), True, key=differs)
    before = f"It agrees on the first {index} and parts" if index else "It parts"
    return f"No known cause fits. {before} from the reference at sample {index}, {samples[index]}."
