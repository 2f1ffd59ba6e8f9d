"""`audit`: a learner's profile, or the case and the cause of its fault."""

import random
import sys
from dataclasses import replace
from typing import Any

from ...hypotheses import adjust
from ...passive_aggressive import pa, pa1, pa2
from ...rules import Rule, at_rate
from ..callers import Candidate, Job, Outcome, attempt, read_weights
from ..cases import contradiction, suite
from ..forking import caller_for
from ..trials import TIMEOUT, Trial, mismatch
from ..truth import Learner, Samples
from .causes import ILLEGAL, SILENT, first_cause
from .causes.silences import keeps_state
from .measuring import precision
from .passive_aggressive import NO_C, PAAudit
from .perceptrons import PerceptronAudit
from .profile import Profile
from .subject import MIDDLE, Fault, Subject, alike, gave_weights, known

WRITES = known("it writes to the caller's rows, or aliases them")
REFUSES_ONE_CLASS = "it refuses samples of one class"
SHORT_TOLERANCE = 1e-4  # for `check`, where the weights have six or seven digits


def audit(candidate: Candidate, *, timeout: float = TIMEOUT, isolate: bool = True) -> Profile:
    """The conventions of a correct perceptron or PA learner. A faulty one raises Mismatch.

    The candidate takes a list of (list of floats, bool), and returns its weights, with the bias
    first, last or left out. `timeout` and `isolate` are as in `check`.

    >>> from perceptron_fp import at_rate, learn
    >>> audit(lambda samples: learn(samples, at_rate(0.5), passes=3, ties="true"))
    a correct perceptron: rate 0.5, zero start, 0 is True, 3 passes in order
    """
    with Trial(caller_for(seeded(attempt(candidate, read_weights)), isolate), timeout) as trial:
        return audit_trial(trial)


def seeded(job: Job) -> Job:
    """The job with the usual global generators seeded, so that an audit can be repeated."""

    def call(samples: Samples) -> Outcome:
        generators: list[Any] = [(random.seed, random.getstate, random.setstate)]
        if numpy := sys.modules.get("numpy"):
            generators.append((numpy.random.seed, numpy.random.get_state, numpy.random.set_state))
        states = [get() for _, get, _ in generators]
        try:
            for seed, _, _ in generators:
                seed(0)
            return job(samples)
        finally:
            for (_, _, restore), state in zip(generators, states):
                restore(state)

    return call


def audit_trial(trial: Trial) -> Profile:
    """`audit`, for any way of calling a candidate."""
    try:
        profile = survey(trial)
    except Fault as fault:
        cause = fault.cause or unexplained(fault)
        raise mismatch(fault.samples, None, fault.outcome, cause) from None
    if learner := learner_for(profile):
        find_options(trial, profile, learner)
    return profile


def survey(trial: Trial, trust_repeats: bool = True) -> Profile:
    """The profile without its options, or else a Fault, with its cause if one is found."""
    trial.stage = "auditing"
    subject = Subject(trial, trust_repeats)
    try:
        subject.introduce()
        profile = Profile("PA" if subject.is_pa else "perceptron")
        (PAAudit if subject.is_pa else PerceptronAudit)(subject, profile).run()
    except Fault as fault:
        if trust_repeats and start_has_changed(subject):
            return survey(trial, trust_repeats=False)
        trial.stage, subject.in_a_hurry = "diagnosing", True
        fault.cause = cause_of(subject, fault)
        raise
    describe(subject, profile)
    return profile


def start_has_changed(subject: Subject) -> bool:
    """A start that is seeded by the clock repeats for a second, and then does not."""
    if subject.zero_start or subject.noise:
        return False
    first, now = (subject.ask(MIDDLE, again).result for again in (False, True))
    return len(first) == len(now) > 0 and not alike(first[:2], now[:2])


def cause_of(subject: Subject, fault: Fault) -> str | None:
    if fault.outcome.kind == "wrote":
        return WRITES
    if cause := first_cause([keeps_state], subject, fault) or fault.cause:
        return cause
    is_silent = not gave_weights(fault.samples, fault.outcome)
    causes = [*SILENT] if is_silent else []
    if not subject.is_pa and (subject.is_introduced or not is_silent):  # or nothing is measured yet
        causes += ILLEGAL
    return first_cause(causes, subject, fault) or fault.seen


def unexplained(fault: Fault) -> str:
    count, width = len(fault.outcome.result), len(fault.samples[0][0])
    if fault.outcome.kind != "result":
        return "The samples are separable, so a perceptron should return weights for them."
    if not gave_weights(fault.samples, fault.outcome):
        return f"It returned {count} weights for {width} features."
    return "No run of updates on wrong samples, with the step it takes elsewhere, ends there."


def describe(subject: Subject, profile: Profile) -> None:
    """Add what every kind of learner has: a start, a layout and a precision."""
    bias, *features = subject.start(3)
    if subject.noise or len(set(features)) > 1:
        profile.start = "random"
    elif features[0]:
        profile.start = f"constant ({features[0]:g})"
    elif not subject.zero_start:
        profile.start = (
            f"zero (but for a bias of {bias:g})" if bias else "zero (but for a random bias)"
        )
    if profile.bias != "none":
        place = "last" if subject.bias_last else "first"
        profile.bias = f"threshold {place}" if subject.bias_sign < 0 else place
    if subject.refuses_one_class:
        profile.limits.append(REFUSES_ONE_CLASS)
    profile.precision = precision(subject)


def learner_for(profile: Profile) -> Learner | None:
    """The reference with these conventions, if it has them."""
    if profile.start != "zero" or profile.order not in ("restart", "cyclic"):
        return None
    if profile.bias not in ("first", "none") or not (profile.passes or profile.to_a_fit):
        return None
    if NO_C in profile.unchecked:
        return None
    rule: Rule = pa
    if profile.rate:
        rule = adjust if profile.rate == 1 else at_rate(as_typed(profile.rate))
    elif profile.c:
        rule = (pa1 if profile.rule == "PA-I" else pa2)(as_typed(profile.c))
    order = "restart" if profile.passes else profile.order
    learner = Learner(rule, order, profile.ties or "false", profile.bias == "first")
    tolerance = None if profile.precision == "float64" else SHORT_TOLERANCE
    return replace(learner, passes=profile.passes, tolerance=tolerance)


def as_typed(x: float) -> float:
    return int(x) if x.is_integer() else x


def find_options(trial: Trial, profile: Profile, learner: Learner) -> None:
    """Options are given only once `check` has passed under them."""
    if profile.limits:
        return
    trial.stage = "checking"
    try:
        failure = trial.first_failure(learner, suite(learner))
    except ValueError:  # too few cases are fair to it
        return
    if failure:
        xs = [abs(x) for xs, _ in failure.samples for x in xs]
        profile.limits.append(
            f"it parts from the reference on {len(failure.samples):,} samples with values from "
            f"{min(filter(None, xs), default=0):.3g} to {max(xs):.3g}, where `check` shows how"
        )
        return
    options: dict[str, Any] = {} if learner.rule is adjust else {"adjust": learner.rule}
    options |= learner.options
    if not learner.passes:
        outcome = trial.call(contradiction(learner.bias), trial.brief_wait(least=1))
        if outcome.kind == "result":
            profile.limits.append("it stops at last on inseparable samples, and returns weights")
            options["inseparable"] = "skip"
        elif outcome.kind == "hung":
            profile.limits.append("like the original, it does not end on inseparable samples")
    profile.options = options
