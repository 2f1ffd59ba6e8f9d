"""The correct learners that a candidate resembles, once no member of the family has matched it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from toolz import unique

from ..calling.requests import Samples
from .any_order import LegalMatch, plain_models
from .cases import CONFLICTING, scaled
from .family import TIES, layouts
from .faults import only
from .matching import Match
from .measuring import LARGE, LARGEST_START, Measures
from .models import Model, inner
from .replays import Unfair
from .shrinking import failure_of
from .subjects import Failure


def is_one_sided(match: Match) -> bool:
    """Some shuffle spares a class its updates on any one case, but not on all of them."""
    if match.model.order != "shuffled":
        return False
    lopsided = (replace(match.model, parts=only(sign)) for sign in (1, -1))
    return any(match.again(model=model).holds(match.agreed) for model in lopsided)


def may_be_a_relative(measures: Measures, legal: LegalMatch) -> bool:
    """Such as an averaged one in a random order: it fits large samples, but by no legal run."""
    if not measures.is_random or measures.subject.classes > 2:
        return False
    any_bias = replace(legal, noise=legal.noise + LARGEST_START * legal.model.rate)
    with suppress(Failure, Unfair):
        cases = list(
            map(
                measures.provoked,
                [measures.probe(1), *measures.subject.cases.fitted([CONFLICTING])],
            )
        )
        once, twice = (
            inner(measures.change(scaled(cases[0], k))[1:], cases[0][0][0]) for k in (1, 2)
        )
        is_in_proportion = 0 < 1.2 * once < twice < 4 * once
        is_fitted = inner(measures.change(cases[-1])[1:], cases[-1][-1][0]) < 0
        larger = (scaled(samples, LARGE) for samples in cases)  # or the noise would excuse a mean
        is_plain = not any(failure_of(any_bias.test, samples) for samples in larger)
        return is_in_proportion and is_fitted and not is_plain
    return False


def may_be_its_start(measures: Measures, samples: Samples) -> bool:
    """Whether it may have started from these weights, and had no need to move."""
    if measures.has_zero_features or measures.subject.classes > 2:
        return False
    with suppress(Failure):
        ws = measures.subject.weights(samples)
        return all((inner(ws, [1, *xs]) > 0) == y for xs, y in samples)
    return False


def likely_models(measures: Measures, samples: Samples) -> Iterator[Model]:
    """The plain learners that a reader might take these weights for."""
    rates = [measures.subject.asked("rate") or 1.0]
    if not measures.is_pa:
        yield from plain_models(measures)
        with suppress(Failure):  # the rate of one update on the first sample
            pairs = zip([1, *samples[0][0]], measures.subject.weights(samples))
            rates.append(max((abs(x), abs(w / x)) for x, w in pairs if x)[1])
    for rate in filter(None, rates):
        yield Model(
            rate=rate, classes=measures.subject.classes, bias=measures.subject.has_bias_entry
        )


def meant_models(measures: Measures) -> Iterator[Model]:
    """The correct learners that it may have been meant to be."""
    step = measures.step or 1.0
    orders = ["shuffled"] if measures.is_shuffled else ["cyclic", "restart", "batch"]
    seen = measures.subject.plan and measures.subject.plan.step
    for rate in unique([step, seen or measures.subject.asked("rate") or 1.0, step / 2]):
        bases = unique(layouts(measures, rate), key=lambda model: (model.bias, model.bias_sign))
        for base, order, ties in product(bases, orders, TIES):
            if rate != step / 2 or order == "batch":
                yield replace(base, order=order, restarts=order == "restart", ties=ties)
