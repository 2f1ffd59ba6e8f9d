"""The correct learners that agree with what was measured, likeliest first."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from math import dist, sqrt

from toolz import concat, unique

from ..calling.requests import Samples, Weights
from .cases import CLEAR, mirrored, scaled
from .matching import MANY_PASSES, QUICK, Match
from .measuring import HUGE, LARGE, ROUNDING, Measures, simplest
from .models import Averaging, Model, Parts, Pocketing
from .replays import MOST_VISITS, Replay, Unfair
from .subjects import Failure

TIES = "mistake", "false", "true"
ORDERS = ("cyclic", False), ("restart", True), ("batch", False)
RULES_WITH_C = "PA-I", "PA-II"
TYPED_CS = [digit * 10.0**power for power in range(-3, 2) for digit in (1, 2, 2.5, 3, 5)]
TYPED_MARGINS = 1.0, 0.5, 0.1, 2.0, 0.01, 0.05, 0.2, 0.25, 0.3, 1.5, 3.0, 5.0, 10.0
LEAST_C, MOST_C, HALVINGS = 1e-7, 1e7, 34


def layouts(measures: Measures, rate: float) -> Iterator[Model]:
    """With a bias, a threshold or neither, from each start that the bias may have had."""
    subject, biases = measures.subject, [0.0]
    if measures.has_zero_features and subject.has_bias_entry and subject.classes == 2:
        biases += [simplest(measures.first_bias + shift) for shift in (-rate, rate, 0)]
    signs = [(True, 1), (True, -1), (False, 1)] if subject.has_bias_entry else [(False, 1)]
    for first, (bias, sign) in product(unique(biases), signs):

        def start(count: int, first: float = first, sign: int = sign) -> Weights:
            measured, *features = measures.start(count)
            return (sign * (measured + first), *features)

        if bias or not start(measures.width + 1)[0]:
            yield Model(rate=rate, classes=subject.classes, bias=bias, bias_sign=sign, start=start)


def plain(measures: Measures, orders: Iterable[tuple[str, bool]]) -> Iterator[Model]:
    bases = layouts(measures, measures.step or 1.0)
    for base, (order, restarts), ties in product(bases, orders, TIES):
        yield replace(base, order=order, restarts=restarts, ties=ties)


def with_half_batches(models: Iterable[Model]) -> Iterator[Model]:
    """On the probes a batch may take two steps at once."""
    for model in models:
        yield model
        if model.order == "batch":
            yield replace(model, rate=model.rate / 2)


def averaged(measures: Measures) -> Iterator[Model]:
    orders = ["shuffled"] if measures.is_shuffled else ["cyclic", "batch"]
    for model in with_half_batches(plain(measures, [(order, False) for order in orders])):
        is_zero = not any(model.start(measures.width + 1))  # then the rate is a mere factor
        divisors = ["any"] if is_zero else ["visits", "visits and start"]
        for divisor, lags, stops in product(divisors, (False, True), (False, True)):
            yield replace(model, averaging=Averaging(divisor, lags, stops))


def with_other_steps(model: Model) -> Iterator[Model]:
    """On the probes a mean, or sign(0) = 0, halves a step."""
    for rate in model.rate, 2 * model.rate:
        yield replace(model, rate=rate, divided_by="samples")
        if model.ties == "mistake":
            yield replace(model, rate=rate, ties="half")
    if model.order == "batch":
        yield replace(model, divided_by="mistakes")


def pockets(measures: Measures) -> Iterator[Model]:
    count = measures.width + 1
    orders = [*ORDERS, ("cyclic", True)]  # the last counts updates
    for model in with_half_batches(plain(measures, orders)):
        if model.start(count)[0] == model.bias_sign * measures.start(count)[0]:
            for ties, *flags in product((None, *TIES), (False, True), (False, True), (True, False)):
                if ties != model.ties:
                    yield replace(model, pocketing=Pocketing(ties, *flags))


def least_lead(measures: Measures, model: Model) -> float:
    """The least y·score that its weights let stand, which is its margin. 0 if that is not seen."""
    if samples := measures.least_fitted:
        replay = Replay(model, samples, measures.subject.precision)
        with suppress(Unfair):
            ws = replay.after(1)[1].ws
            least = min(replay.contest(ws, xs, y, model.ties)[0] for xs, y in replay.rows)
            if least > 1e-3 * model.rate:
                return simplest(least, 1e-3 * (1 + model.rate / least))
    return 0


def holds_on_large_features(measures: Measures, model: Model) -> bool:
    """There one margin is as good as another, so a failure rules out them all."""
    if model.classes > 2 or measures.size < LARGE:
        return True
    cases = (scaled(samples, measures.size) for samples in measures.subject.cases.fitted(CLEAR))
    return Match(measures.subject, replace(model, margin=1.0), most_visits=QUICK).holds(cases)


def with_a_margin(measures: Measures, model: Model) -> Iterator[Model]:
    if not holds_on_large_features(measures, model):
        return
    margins = [measures.margin, least_lead(measures, model)]
    is_hidden = model.classes > 2 or model.pocketing or any(model.start(measures.width + 1))
    if is_hidden and model.order in ("cyclic", "batch") and not model.divided_by:
        margins += TYPED_MARGINS
    for margin in unique(filter(None, margins)):
        yield replace(model, margin=margin)
        if model.ties == "mistake":
            yield replace(model, margin=margin, ties="pass")


def pa_rules(measures: Measures, parts: Parts = Parts()) -> Iterator[Model]:  # noqa: B008
    """On huge features C plays no part, so they show all the rest. Small ones then show C."""
    subject = measures.subject
    schedules = [("shuffled" if measures.is_shuffled else "cyclic", False, True, "mistake")]
    schedules += [(order, restarts, False, ties) for order, restarts in ORDERS[:2] for ties in TIES]
    if subject.classes > 2:
        schedules.insert(1, ("cyclic", False, True, "true"))
    for base, (order, restarts, on_loss, ties) in product(layouts(measures, 0), schedules):
        model = replace(
            base, rule="PA", order=order, restarts=restarts, on_loss=on_loss, ties=ties, parts=parts
        )
        match, cases = Match(subject, model, most_visits=2 * QUICK), subject.cases
        usual = chain(cases.first(), match.long_cases(), cases.more(False, 5))
        if match.holds(scaled(samples, HUGE) for samples in usual) and match.agreed:
            small = match.again(most_visits=MOST_VISITS)
            if small.holds(telling_of_c(match)):
                yield model
            elif small.failure:
                yield from with_a_c(match, small.failure.samples)


def telling_of_c(match: Match) -> Iterator[Samples]:
    """Cases that show a small C, and then a larger one."""
    cases, is_online = match.subject.cases, match.model.on_loss and match.passes[1] < MANY_PASSES
    yield from cases.fitted([mirrored(2), mirrored(2**-6)])
    yield from cases.noisy(16) if is_online else ()
    yield from match.large_losses() if match.model.parts == Parts() else ()


def measured_c(match: Match, rule: str, samples: Samples) -> float:
    """A larger C brings the weights nearer to plain PA's, so halving finds it."""

    def weights(model: Model) -> Weights:
        replay = Replay(replace(model, order="cyclic"), samples, match.subject.precision)
        return replay.after(match.passes[0])[0]

    unbounded, low, high = weights(match.model), LEAST_C, MOST_C
    goal = dist(match.subject.weights(samples), unbounded)
    for _ in range(HALVINGS):
        middle = sqrt(low * high)
        is_too_small = dist(weights(replace(match.model, rule=rule, c=middle)), unbounded) > goal
        low, high = (middle, high) if is_too_small else (low, middle)
    return high


def with_a_c(match: Match, samples: Samples) -> Iterator[Model]:
    found = []
    for rule in RULES_WITH_C if match.model.on_loss else ():
        with suppress(Unfair, Failure):
            c = measured_c(match, rule, samples)
            found += [(rule, simplest(c, share)) for share in (sqrt(ROUNDING), ROUNDING)]
    # After several passes both rules can fit, and then the true C is the one with few digits.
    found.sort(key=lambda pair: len(f"{pair[1]:.12g}".strip("0.")))
    is_measured = match.model.on_loss and match.model.order == "cyclic" and match.passes[1] == 1
    for rule, c in unique([*found, *product(RULES_WITH_C, () if is_measured else TYPED_CS)]):
        if 2 * LEAST_C < c < MOST_C:
            yield replace(match.model, rule=rule, c=c)


def family(measures: Measures) -> Iterator[Model]:
    if measures.is_pa:
        yield from pa_rules(measures)
        yield from (replace(model, rule="PA", on_loss=True) for model in layouts(measures, 0))
        return
    if not measures.step:  # every member moves on the probes, in proportion to them
        return
    # The legal runs take a plain learner whose order is its own.
    in_order = [] if measures.is_shuffled else list(plain(measures, ORDERS))
    usual = [*with_half_batches(in_order), *averaged(measures)]
    usual += concat(map(with_other_steps, in_order))
    yield from usual
    yield from pockets(measures) if in_order else ()
    for model in usual:
        yield from with_a_margin(measures, model)
    likeliest = with_half_batches(in_order[: len(ORDERS) * len(TIES)])
    for model, ties in product(likeliest, (None, "mistake", "false")):
        yield from with_a_margin(measures, replace(model, pocketing=Pocketing(ties)))
