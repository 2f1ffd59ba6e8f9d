"""The check: does it make exactly the run that a task asks for?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf

from ..separability import NotSeparable
from .calling.requests import Samples
from .candidates import Candidate
from .judging import slips
from .judging.cases import LONG, Case
from .judging.matching import STREAM, Match, replayed
from .judging.replays import NoEvidence
from .predictions import check_predict
from .tasks import Task
from .verdicts import Finding, Inconclusive
from .wording import case as in_words

FEWEST_CASES, MOST_SHRINKS = 20, 100
WATCH = 1.0  # seconds of work on inseparable samples, after which it is taken to go on for ever
NO_FIT = "No weights fit these samples, so it should report an error. It passes all other cases."


def checked(candidate: Candidate, task: Task) -> list[str]:
    """What could not be checked, or else a Finding."""
    try:
        match = best_match(replace(candidate, seed=task.method.seed or 0), task)
        if not match.failed:
            others = (each for _, each in match.with_other_settings() if each.failed)
            match = next(others, match)
    except Finding as finding:  # it gave no weights
        raise with_the_expected(finding, Match(candidate, task.model, task.precision)) from None
    if match.failed:
        raise with_the_expected(match.candidate.finding(shrunk(match, match.failed)), match)
    candidate, method = match.candidate, task.method
    if len(match.agreed) < FEWEST_CASES and not candidate.runner.is_tired:
        raise ValueError(
            f"only {len(match.agreed)} cases are fit for a check with this rule and options"
        )
    if not (method.passes or candidate.given("T") or task.inseparable == "skip"):
        samples, must_raise = candidate.cases.contradiction(), task.inseparable == "error"
        outcome = candidate.send(samples, None if must_raise else WATCH)
        if outcome.kind in ("result", "wrote") or (must_raise and outcome.is_endless):
            raise Finding(
                candidate, samples, outcome, NO_FIT, True, expected=NotSeparable, lines=()
            )
    slow = ["the larger cases, as it is slow"] if candidate.runner.is_tired else []
    return [*candidate.refusals, *slow, *check_predict(candidate, task.model.tie_rule, strict=True)]


def best_match(candidate: Candidate, task: Task) -> Match:
    """One that holds, or else the one that holds longest. Adapted code may keep its bias last."""
    candidate, attempts = candidate.with_its_width(task.width), []
    is_open = candidate.call and not candidate.call.has_its_bias_apart and candidate.bias == "first"
    for bias in ("first", "last") if is_open else (candidate.bias,):
        for model in task.models:
            match = Match(replace(candidate, bias=bias), model, task.precision, earliest=inf)
            for samples in task.own_cases:
                try:
                    match = match if match.failed else match.after(Case(LONG, samples))
                except NoEvidence:
                    raise Inconclusive(
                        f"The case {in_words(samples)} cannot be judged: rounding decides a step, "
                        "or its run is too long. Use numbers that floats hold exactly."
                    ) from None
            if not (match := match.through_all(STREAM)).failed:
                return match
            attempts.append(match)
    return max(attempts, key=lambda match: len(match.agreed))


def with_the_expected(finding: Finding, match: Match) -> Finding:
    finding = replace(finding, is_witness=True, is_strict=True, model=match.model)
    with suppress(NoEvidence):
        replay = replayed(match.model, Case(LONG, finding.samples), match.precision)
        return replace(finding, expected=replay.expected())
    return finding


def smaller(samples: Samples, keeps_width: bool) -> Iterator[Samples]:
    """With some rows or some columns left out: halves first, and then down to single ones."""

    def stretches(count: int) -> Iterator[tuple[int, int]]:
        for size in (count >> k for k in range(1, count.bit_length())):
            yield from ((max(0, end - size), end) for end in range(count, 0, -size))

    for start, end in stretches(len(samples)):
        if {y for _, y in samples[:start] + samples[end:]} == {y for _, y in samples}:
            yield samples[:start] + samples[end:]
    for start, end in stretches(0 if keeps_width else len(samples[0][0])):
        yield [(xs[:start] + xs[end:], y) for xs, y in samples]


def shrunk(match: Match, failed: Case) -> Samples:
    """A smaller case on which its weights differ too. Two features show more than one."""
    fresh, samples = match.with_model(match.model), failed.samples
    keeps_width = bool(match.candidate.width) or len(samples[0][0]) <= 2
    variants = smaller(samples, keeps_width)
    with suppress(Finding):
        for _ in range(MOST_SHRINKS):
            if fresh.candidate.runner.is_tired or not (variant := next(variants, None)):
                break
            if fresh.through([failed._replace(samples=variant)]).failed:
                samples, variants = variant, smaller(variant, keeps_width)
    return samples


def with_its_slip(finding: Finding, task: Task) -> Finding:
    """Named, if one replays it."""
    with suppress(Finding):  # it gives no weights on some other case
        if finding.model and finding.outcome.kind == "result":
            sound = Match(finding.candidate, finding.model, task.precision, earliest=inf)
            if found := slips.replayed_slip([sound]):
                is_replayed = found[0] != slips.NO_FALSE_UPDATE
                return replace(finding, reason=slips.in_words(found[0]), is_replayed=is_replayed)
    return finding
