"""A profile, from the course that a candidate has passed and from what was measured."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from toolz import unique

from .judging.any_order import LegalMatch
from .judging.family import TIES, least_lead
from .judging.matching import Course, Match
from .judging.measuring import Measures, simplest
from .judging.models import Averaging
from .judging.replays import Replay, Unfair
from .judging.subjects import Failure
from .profiles import Profile
from .wording import counted

NO_CAP = 700  # passes: a learner that made so many and never stopped short is taken to have none
MANY_CLASS_TIES = {"false": "first", "true": "last"}


def profile_of(measures: Measures, course: Course) -> Profile:
    subject, model = course.subject, course.model
    profile = Profile(
        model.rule,
        rate=model.rate if model.rule == "perceptron" else None,
        c=model.c or None,
        margin=model.margin,
        returns=model.returns,
        classes=model.classes,
        width=subject.width,
        precision=measures.precision,
        early_stop=course.early_stop,
        unchecked=list(subject.unchecked),
    )
    describe_the_start(profile, measures, course)
    if isinstance(course, Match):
        describe_a_replay(profile, course)
    elif isinstance(course, LegalMatch):
        describe_any_order(profile, measures, course)
    if model.margin and not is_margin_measured(profile, measures, course):
        profile.margin = None
        profile.unchecked.append("the size of its margin")
    if model.classes > 2:
        profile.ties = MANY_CLASS_TIES.get(profile.ties or "", profile.ties)
    place = "last" if subject.bias_last else "first"
    profile.bias = (
        "none" if not model.bias else place if model.bias_sign > 0 else f"threshold {place}"
    )
    if not model.bias:
        keeps_one = subject.call and subject.call.slots and subject.call.slots.bias
        reason = "its bias never moves, so" if keeps_one else "with no bias"
        profile.limits.append(f"{reason} it cannot fit [50] False, [150] True")
    if subject.width:
        profile.limits.append(f"it takes only {counted(subject.width, 'feature')}")
    if subject.least_width > 1:
        profile.limits.append("it raises an error on a single feature")
    if model.classes == 2 and subject.ask(next(subject.cases.one_class())).kind == "raised":
        profile.limits.append("it refuses samples of one class")
    if any(outcome.kind == "raised" for outcome in subject.excused):
        profile.limits.append("it gives up with an error on a long run")
    return profile


def is_margin_measured(profile: Profile, measures: Measures, course: Course) -> bool:
    """Whether it was seen, or one a little smaller or larger would give other weights."""
    model = course.model
    if model.margin == measures.margin:
        return True
    if profile.rate != model.rate:  # then only their ratio is known
        return False
    if model.margin == least_lead(measures, replace(model, margin=0)):
        return True
    others = (course.again(model=replace(model, margin=k * model.margin)) for k in (0.9, 1.1))
    return not any(other.holds(course.agreed) for other in others)


def describe_the_start(profile: Profile, measures: Measures, course: Course) -> None:
    bias, *features = ws = course.model.start(measures.width + 1)
    if (
        measures.noise
        or len(set(features)) > 1
        or (len(features) == 1 and features[0] not in (0, bias))
    ):
        profile.start = "random"
    elif any(ws):
        profile.start = "constant" if features[0] else "bias"
        profile.first_weights = tuple(map(simplest, ws))
    if measures.noise > course.model.rate / 2 and course.model.bias:
        profile.unchecked.append("the bias's step on short runs, which its random start hides")


def describe_a_replay(profile: Profile, match: Match) -> None:
    model, (least, most) = match.model, match.longest
    profile.order, profile.passes = model.order, least if least == most else None
    profile.to_a_fit = most == inf and least > NO_CAP
    if most < inf and model.restarts:
        profile.limits.append(f"it stops after {counted(int(most), 'update')}")
        profile.passes = None

    if profile.to_a_fit and match.subject.asked("T"):
        profile.limits.append("T does not end a long run")

    def holds(**changes: object) -> bool:
        other = match.again(model=replace(model, **changes))  # type: ignore[arg-type]
        return other.holds(match.agreed[:60]) and len(other.agreed) > len(match.agreed[:60]) / 2

    if not model.on_loss and not any(holds(ties=ties) for ties in TIES if ties != model.ties):
        profile.ties = model.ties
    if model.on_loss and model.classes > 2:
        profile.ties = "first" if model.ties != "true" else "last"
    profile.divided_by = model.divided_by or None
    if model.averaging and model.averaging.divisor == "any":
        profile.rate = rate_of_a_mean(match, model.averaging)


def rate_of_a_mean(match: Match, style: Averaging) -> float | None:
    """The rate, if one of the usual divisors gives the weights with a round one."""
    samples, found = match.agreed[0], []
    for divisor in "visits", "visits and start", "one":
        model = replace(match.model, rate=1, averaging=style._replace(divisor=divisor))
        with suppress(Failure, Unfair):
            ours = Replay(model, samples, match.subject.precision).after(match.passes[0])[0]
            rate = simplest(max(map(abs, match.subject.weights(samples))) / max(map(abs, ours)))
            if match.again(model=replace(model, rate=rate)).holds(match.agreed[:30]):
                found.append(rate)
    return min(found, key=lambda rate: len(f"{rate:g}"), default=None)


def describe_any_order(profile: Profile, measures: Measures, legal: LegalMatch) -> None:
    reach = legal.reach
    profile.order = "shuffled" if measures.is_shuffled else None
    profile.passes = int(reach.passes) if reach.is_whole else None
    profile.to_a_fit = not reach.is_cut and reach.passes > NO_CAP
    if reach.is_early:
        profile.unchecked.append(
            "which weights it keeps on a long run, where it acts like a pocket"
        )
    with suppress(Failure):
        if profile.start == "zero" and not profile.margin and (updates := measures.first_updates):
            labels = set(unique(labels[at] for at, labels in updates))
            profile.ties = "mistake" if len(labels) > 1 else "false" if True in labels else "true"
    if legal.model.ties == "half":
        profile.ties = "half"
