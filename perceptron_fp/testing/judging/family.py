"""The search for a model that replays a candidate: its outline first, and then its parameters."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from math import dist, inf, sqrt
from operator import sub
from typing import Any

from ...passive_aggressive import pa, pa1, pa2
from ...runs.method import Method
from .cases import CONFLICTING, SLOWER, Case, mirrored, scaled
from .matching import LONG_RUNS, Match, long_cases, replayed, weights_unless_excused
from .measuring import ROUNDING, Measures, features_of, simplest
from .models import Model
from .replays import NoEvidence, Precision

MEANS = "", "sum", "with the start", "lagging"
SOME_PASSES, LONGEST_MEAN = 8, 1000  # the first stands for any number, until that is measured
IN_PASSES = ("restart", SOME_PASSES), ("batch", SOME_PASSES)
TO_A_FIT = ("restart", None), ("cyclic", None), ("batch", None)
STRIDE = 1e-3  # a margin is tried by this share above a lead, so that rounding does not decide
LEAST_C, MOST_C, HALVINGS = 1e-7, 1e7, 34


def plain_models(measures: Measures, *schedules: Any) -> Iterator[Model]:
    candidate, start = measures.candidate, measures.start if measures.has_a_start else None
    base = Model(Method(bias=candidate.bias != "none"), classes=candidate.classes, start=start)
    for (order, passes), ties in product(schedules, base.tie_rules):
        yield base.using(order=order, passes=passes, ties=ties)


def outlines(measures: Measures) -> Iterator[Model]:
    """Each schedule, kind of step and kind of result, the likeliest first."""
    every = list(plain_models(measures, *IN_PASSES, *TO_A_FIT))
    if measures.is_pa:
        yield from (model.using(rule=pa) for model in every if not model.method.is_batch)
        return
    yield from every
    for model in every:
        yield replace(model, step="samples")
        if model.classes == 2 and model.method.ties == "mistake":
            yield replace(model, step="half")
        if model.classes == 2 and model.method.is_batch:
            yield replace(model, step="mistakes")
    yield from (replace(model, returns="pocket") for model in every)
    for style, stops, model in product(MEANS, (False, True), every):
        if model.method.passes:
            yield replace(model, returns="averaged", style=style, stops_when_clean=stops)


def with_its_rate(measures: Measures, model: Model, precision: Precision) -> Model | None:
    """On large features the rate only scales the run, so one case gives it, and a mean's length."""
    cases, rows, is_a_mean = measures.candidate.cases, model.rows, model.returns == "averaged"
    short = cases.named("", [SLOWER if is_a_mean else CONFLICTING] if rows == 1 else [])
    samples, moved = measures.provoked(next((case.samples for case in short), cases.easy()))
    replay, theirs = replayed(model, Case("", samples), precision), features_of(moved, rows)
    given, fits = measures.candidate.given("T"), []
    lengths = range(1, LONGEST_MEAN + 1 if is_a_mean else len(replay.ends) + 1)
    for length in [given] if given and is_a_mean else lengths:
        ours = features_of(tuple(map(sub, replay.result(length), replay.history[0])), rows)
        rate = max(map(abs, theirs)) / (max(map(abs, ours)) or inf)
        fits.append((dist([rate * w for w in ours], theirs), length, rate))
        if len(fits) > SOME_PASSES and fits[-1][0] >= fits[-2][0]:
            break
    distance, length, rate = min(fits)
    if not (rate and distance <= ROUNDING * max(map(abs, theirs))):
        return None
    return (model.of_length(length) if is_a_mean else model).at(simplest(rate))


def with_its_length(measures: Measures, model: Model, precision: Precision) -> Model | None:
    """Longer and longer runs, until one shows a cap. None if the model cannot be it."""
    candidate = measures.candidate
    size = 1 if candidate.width == 1 else measures.size  # there the bias makes a run long

    def lengths(passes: int) -> tuple[list[int], int]:
        """Those at which the model has its features' weights, and that of the whole run."""
        longer = model.of_length(3 * passes + 9)
        cases = [
            case._replace(samples=scaled(case.samples, size))
            for case in long_cases(model, candidate.cases, passes)
        ]
        if not cases:
            raise NoEvidence
        runs = ((case, replayed(longer, case, precision, candidate.runner)) for case in cases)
        case, replay = max(runs, key=lambda pair: pair[1].visits)
        theirs, every = weights_unless_excused(candidate, case), range(1, len(replay.ends) + 1)
        found = [n for n in every if replay.gives(ws := replay.result(n), ws[:1] + theirs[1:])]
        return sorted(found, key=lambda n: dist(replay.result(n)[1:], theirs[1:])), len(every)

    for passes in LONG_RUNS[: 3 if model.is_pa else 4]:
        try:
            found, whole = lengths(passes)
        except NoEvidence:
            break
        if whole in found:
            continue
        if model.returns == "pocket":  # it keeps early weights, unless the run gets to a fit
            longest = bisect_left(
                range(1, passes), True, key=lambda n: (end := lengths(n))[1] not in end[0]
            )
            return model.of_length(min(lengths(longest)[0], default=1) if longest else 1)
        return model.of_length(found[0]) if found else None
    if model.method.passes and not model.is_pa:
        return None  # it has no cap, and another outline stands for that
    return model.using(passes=LONG_RUNS[2]) if model.method.passes else model


def plain_matches(measures: Measures, precision: Precision) -> Iterator[Match]:
    """The attempts with no margin and no C that are right on large features."""
    for outline in measures.candidate.runner.within_bounds(outlines(measures)):
        with suppress(NoEvidence):
            rated = outline if outline.is_pa else with_its_rate(measures, outline, precision)
            for model, candidate in measures.with_its_bias(rated) if rated else []:
                # There one margin or C is as good as another, so a failure rules out them all.
                cases = chain(candidate.cases.first(), candidate.cases.more(False, 15))
                large = (Case("", scaled(case.samples, measures.size), True) for case in cases)
                if Match(candidate, model, precision, 1).through(large).failed:
                    continue
                if model.returns == "averaged":  # its length came with its rate
                    yield Match(candidate, model, precision).through_all()
                elif whole := with_its_length(measures, model, precision):
                    yield Match(candidate, whole, precision).through_all()
                else:
                    break


def with_a_margin(plain: Match) -> Iterator[Match]:
    """A run changes only where the margin passes a lead in it, so those are tried in turn."""
    match, cases = plain, plain.candidate.cases
    while match.failed and (margin := match.margins[1]) < inf:
        hard, unit = match.failed, sqrt(margin / plain.model.rate)  # there leads are near it
        typed, rules = simplest(margin, STRIDE, 9), plain.model.tie_rules
        for each, ties in *product([typed], rules), (margin * (1 + STRIDE), "mistake"):
            model = plain.model.using(margin=each, ties=ties)
            match = plain.with_model(model).through([hard])
            near = (Case("", scaled(cases.easy(7), unit * 0.95**k), True) for k in range(60))
            yield (match := match.through(cases.first()).through(near).through_all())


def with_a_c(plain: Match) -> Iterator[Match]:
    """A larger C brings the weights nearer to plain PA's, so halving finds it."""
    cases = plain.candidate.cases
    small = list(cases.named("", [mirrored(2), mirrored(2**-6)]))
    if cases.classes > 2:  # those have draws between classes
        small = [Case("", scaled(cases.easy(), size)) for size in (1, 2**-4)]
    if not (case := plain.with_model(plain.model).through(small).failed or plain.failed):
        return

    def weights(rule: Any) -> tuple[float, ...]:
        model = plain.model.using(rule=rule)
        return replayed(model, case, plain.precision, plain.candidate.runner).result()

    def is_too_small(rule: Any, goal: float) -> bool:
        try:
            return dist(weights(rule), unbounded) > goal
        except NoEvidence:  # its steps are so small that the run is long, or full of near ties
            return True

    unbounded = weights(pa)
    goal = dist(plain.candidate.weights(case.samples), unbounded)
    for rule in pa1, pa2:
        low, high = LEAST_C, MOST_C
        for _ in range(HALVINGS):
            c = sqrt(low * high)
            low, high = (c, high) if is_too_small(rule(c), goal) else (low, c)
        for c in simplest(high, sqrt(ROUNDING)), high:
            yield plain.with_model(plain.model.using(rule=rule(c))).through_all()
