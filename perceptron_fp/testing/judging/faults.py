"""The faults that have names. Each is a correct learner with one part changed.

A fault is named only if its replay gives the candidate's weights on every case tried.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import sqrt
from operator import gt
from typing import Any, NamedTuple

from ..calling.requests import Samples
from .models import Model, Parts, Row, add, inner


class Fault(NamedTuple):
    name: str
    parts: Parts
    suits: Callable[[Model], object] = lambda model: True
    may_be_meant: bool = False  # whether some correct learner outside the family does the same


def is_pa(model: Model) -> bool:
    return model.rule.startswith("PA")


def steps_along(change: Callable[[Row], Row]) -> Parts:
    return Parts(update=lambda ws, step, xs: add(ws, step, change(xs)))


def bias_times(factor: float) -> Parts:
    return steps_along(lambda xs: [factor * xs[0], *xs[1:]])


def features_as(change: Callable[[float], float]) -> Parts:
    return Parts(samples=lambda samples: [(list(map(change, xs)), y) for xs, y in samples])


def wrapped(bits: int) -> Parts:
    def score(ws: Row, xs: Row) -> float:
        total, half = inner(ws, xs), 2 ** (bits - 1)
        return (total + half) % (2 * half) - half if total % 1 == 0 else total

    return Parts(score=score)


def only(sign: int) -> Parts:
    return Parts(moves=lambda moves, classes: [move for move in moves if move[1] == sign])


def all_true(samples: Samples) -> Samples:
    return [(xs, True) for xs, _ in samples]


def with_features(samples: Samples) -> Samples:
    return [(xs, y) for xs, y in samples if any(xs)]


def from_all_others(moves: Any, classes: int) -> Any:
    return [(k, 1.0 if k == moves[0][0] else -1.0) for k in range(classes)]


def two(model: Model) -> bool:
    return model.classes == 2


def many(model: Model) -> bool:
    return model.classes > 2


def has_bias(model: Model) -> bool:
    return model.bias


def last(model: Model) -> bool:
    return model.returns == "last"


NEVER_MOVES = Fault("the weights never move", Parts(size=lambda size, _: 0))
ONLY_ON_MISTAKES = Fault(
    "it updates only on a mistake, not on every loss",
    Parts(is_due=lambda due, lead: lead <= 0),
    lambda m: m.on_loss,
)
ONE_PASS_COUNTS = Fault(
    "only one pass counts, as when the weights are reset at each pass",
    Parts(on_a_new_pass=lambda ws, start: start),
    last,
)
FAULTS = [
    NEVER_MOVES,
    Fault(
        "the bias moves once for each feature",
        steps_along(lambda xs: [len(xs) - 1, *xs[1:]]),
        has_bias,
    ),
    Fault("the bias moves the wrong way", bias_times(-1), has_bias),
    Fault("the bias never moves", bias_times(0), has_bias, may_be_meant=True),
    Fault(
        "the bias is left out of the score",
        Parts(score=lambda ws, xs: inner(ws[1:], xs[1:])),
        has_bias,
    ),
    Fault(
        "the bias is added to the score once for each feature",
        Parts(score=lambda ws, xs: inner(ws, [len(xs) - 1, *xs[1:]])),
        has_bias,
    ),
    Fault(
        "the bias moves on every sample, right or wrong",
        Parts(on_no_update=lambda ws, step, xs: add(ws, step, [1, *[0] * len(xs)])),
        has_bias,
    ),
    Fault("the sign of the update is reversed", Parts(size=lambda size, _: -size)),
    Fault("a score of 0 never causes an update", Parts(is_due=lambda due, lead: due and lead != 0)),
    Fault("it updates on every sample, right or wrong", Parts(is_due=lambda due, lead: True)),
    Fault("it updates on the samples that are right", Parts(is_due=lambda due, lead: lead >= 0)),
    Fault("the answer is always True", Parts(score=lambda ws, xs: 1), two),
    Fault(
        "a False sample never moves the weights, as with 0/1 labels in a -1/+1 formula",
        only(1),
        two,
    ),
    Fault("a True sample never moves the weights", only(-1), two),
    Fault(
        "every label is read as True, as when -1 counts as a true value",
        Parts(samples=all_true),
        two,
    ),
    Fault("the label is left out of the update", Parts(moves=lambda moves, _: [(0, 1.0)]), two),
    Fault(
        "each update replaces the weights",
        Parts(update=lambda ws, step, xs: [step * x for x in xs]),
    ),
    Fault("the features are left out of the update", steps_along(lambda xs: [1] * len(xs))),
    Fault("the update is shifted by one index", steps_along(lambda xs: [sum(xs[:2]), *xs[2:], 0])),
    Fault("the last feature's weight never moves", steps_along(lambda xs: [*xs[:-1], 0])),
    Fault("the first feature's weight never moves", steps_along(lambda xs: [xs[0], 0, *xs[2:]])),
    Fault(
        "the last feature is left out of the score", Parts(score=lambda ws, xs: inner(ws[:-1], xs))
    ),
    Fault(
        "only the first feature reaches the score", Parts(score=lambda ws, xs: inner(ws[:2], xs))
    ),
    Fault("only two features reach the score", Parts(score=lambda ws, xs: inner(ws[:3], xs))),
    Fault("the features are cut to whole numbers", features_as(lambda x: float(int(x)))),
    Fault(
        "the weights are cut to whole numbers",
        Parts(update=lambda ws, step, xs: [float(int(w)) for w in add(ws, step, xs)]),
    ),
    *(
        Fault(f"the score wraps round in an int of {bits} bits", wrapped(bits))
        for bits in (8, 16, 32)
    ),
    Fault("the last sample is skipped", Parts(samples=lambda samples: samples[:-1])),
    Fault("the first sample is skipped", Parts(samples=lambda samples: samples[1:])),
    Fault("only the first sample is used", Parts(samples=lambda samples: samples[:1])),
    ONE_PASS_COUNTS,
    Fault(
        "signed errors cancel, so that a pass with mistakes looks clean",
        Parts(is_clean=lambda steps: abs(sum(steps)) <= 1e-9 * sum(map(abs, steps))),
        lambda model: two(model) and not model.restarts,
    ),
    Fault(
        "the step is divided by the number of the update",
        Parts(size=lambda size, n: size / (n + 1)),
        last,
        True,
    ),
    *(
        Fault(
            "the bias's 1 is left out of the norm",
            Parts(norm=lambda xs: inner(xs[1:], xs[1:]), samples=kept),
            lambda model: is_pa(model) and model.bias,
        )
        for kept in (list, with_features)  # where that norm is 0, most skip the sample
    ),
    Fault(
        "it divides by the norm, not by its square",
        Parts(norm=lambda xs: sqrt(inner(xs, xs))),
        is_pa,
    ),
    Fault(
        "it divides by the square of the sum of sizes",
        Parts(norm=lambda xs: sum(map(abs, xs)) ** 2),
        is_pa,
    ),
    ONLY_ON_MISTAKES,
    Fault(
        "it skips a sample whose features are all 0, although there is a bias",
        Parts(samples=with_features),
        lambda model: is_pa(model) and model.bias,
    ),
    Fault(
        "only the weights after an update are averaged",
        Parts(is_averaged=bool),
        lambda m: m.averaging,
    ),
    Fault(
        "the bias is not averaged",
        Parts(result=lambda result, last: (last[0], *result[1:])),
        lambda model: model.averaging and model.bias,
    ),
    Fault("the pocket keeps the worst weights", Parts(is_better=gt), lambda m: m.pocketing),
    Fault(
        "the pocket's count of errors is never lowered",
        Parts(best_count=lambda new, old: old),
        lambda m: m.pocketing,
    ),
    Fault(
        "the pocket keeps the weights, but not the bias",
        Parts(result=lambda result, last: (last[0], *result[1:])),
        lambda model: model.pocketing and model.bias,
    ),
    Fault("nothing is taken from the predicted class", only(1), many),
    Fault("nothing is added to the true class", only(-1), many),
    Fault("the step is taken from every other class", Parts(moves=from_all_others), many),
]


def measured_faults(bias_factors: Iterable[float]) -> Iterator[Fault]:
    """Those that have a number in them."""
    for factor in bias_factors:
        if factor not in (0, 1, -1):
            yield Fault(f"the bias moves {factor:g} times the step", bias_times(factor), has_bias)
    for level in 0.5, 1:
        parts = Parts(score=lambda ws, xs, level=level: inner(ws, xs) - level)  # type: ignore[misc]
        yield Fault(f"the score is compared with {level:g}, not with 0", parts, two, True)


def spoiled(models: Iterable[Model], fault: Fault) -> Iterator[Model]:
    return (replace(model, parts=fault.parts) for model in models if fault.suits(model))
