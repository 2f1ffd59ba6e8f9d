"""The slips that have names. Each changes one part of the core's run.

A slip is named only if its replay gives the candidate's weights on every case tried.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import inf, sqrt
from operator import sub
from typing import Any

from ...runs.results import AnyRun, with_weights
from .matching import Match
from .models import Model, inner
from .replays import leads

Row = Sequence[float]
Change = Callable[[AnyRun], AnyRun]

FEWEST_CASES = 24  # on which a replay is no accident


def moving(other: Callable[[Row, Row, int], Iterable[float]]) -> Change:
    """The move that it makes, from the core's move `m`, the weights `w`, and y as +1 or -1."""

    def change(run: AnyRun) -> AnyRun:
        def adjust(h: Any, s: Any) -> Any:
            move = [new - old for new, old in zip(run.adjust(h, s).ws, h.ws)]
            return with_weights(h, map(sum, zip(h.ws, other(move, h.ws, 1 if s.y else -1))))

        return replace(run, adjust=adjust, adjust_batch=None)

    return change


def times(factor: float, row: Row) -> list[float]:
    return [factor * x for x in row]


def scoring(score: Callable[[Row, Row], float]) -> Change:
    return lambda run: replace(run, test=lambda h, s: run.method.accepts(score(h.ws, s.a.xs), s.y))


def visiting(some: slice) -> Change:
    return lambda run: replace(run, samples=list(run.samples)[some] or run.samples)


def with_the_norm(norm: Callable[[Row], float]) -> Change:
    def change(run: AnyRun) -> AnyRun:
        def adjust(h: Any, s: Any) -> Any:
            step: Any = norm(s.a.xs) and run.method.traits.step(run.score(h, s), norm(s.a.xs), s.y)
            return with_weights(h, [w + step * x for w, x in zip(h.ws, s.a.xs)]) if step else h

        return replace(run, adjust=adjust)

    return change


def with_the_test_reversed(run: AnyRun) -> AnyRun:
    return replace(run, test=lambda h, s: leads(h, s)[0] < 0)


def without_the_label_in_the_test(run: AnyRun) -> AnyRun:
    return replace(run, test=lambda h, s: run.method.accepts(run.score(h, s), True))


def with_the_bias_outside_the_test(run: AnyRun) -> AnyRun:
    def adjust(h: Any, s: Any) -> Any:
        moved = run.adjust(h, s)
        return with_weights(h, [moved.ws[0], *h.ws[1:]]) if run.test(h, s) else moved

    return replace(run, test=lambda h, s: False, adjust=adjust, adjust_batch=None)


def only_adding(run: AnyRun) -> AnyRun:
    def adjust(h: Any, s: Any) -> Any:
        hyps = [*h.hyps[: s.y], run.adjust(h, s).hyps[s.y], *h.hyps[s.y + 1 :]]
        return replace(h, hyps=hyps)

    return replace(run, adjust=adjust)


# A wrong call can cause the first, and scikit-learn and river mean the second.
NO_FALSE_UPDATE = "a False sample never moves the weights, as with 0/1 labels in a -1/+1 formula"
NO_ONE_IN_THE_NORM = "the bias's 1 is left out of the norm"

OF_THE_PERCEPTRON = {
    "the bias moves once for each feature": moving(lambda m, w, y: [len(m[1:]) * m[0], *m[1:]]),
    "the bias moves the wrong way": moving(lambda m, w, y: [-m[0], *m[1:]]),
    "the label is left out of the bias's step": moving(lambda m, w, y: [y * m[0], *m[1:]]),
    "the bias is left out of the score": scoring(lambda w, x: inner(w[1:], x[1:])),
    "the bias is subtracted in the score": scoring(lambda w, x: inner(w, [-1, *x[1:]])),
    "the label is left out of the test": without_the_label_in_the_test,
    "the bias moves on every sample": with_the_bias_outside_the_test,
    "each feature adds the bias to the score": scoring(lambda w, x: inner(w, [len(x) - 1, *x[1:]])),
    "the sign of the update is reversed": moving(lambda m, w, y: times(-1, m)),
    "the features' weights move the wrong way": moving(lambda m, w, y: [m[0], *times(-1, m[1:])]),
    "the label is left out of the update": moving(lambda m, w, y: times(y, m)),
    "the label is left out of the features' step": moving(lambda m, w, y: [m[0], *times(y, m[1:])]),
    "each update replaces the weights": moving(lambda m, w, y: map(sub, m, w)),
    "each update replaces the features' weights": moving(lambda m, w, y: map(sub, m, [0, *w[1:]])),
    "the features are left out of the update": moving(lambda m, w, y: [m[0]] * len(m)),
    "the update is shifted by one index": moving(lambda m, w, y: [sum(m[:2]), *m[2:], 0]),
    "the last feature's weight never moves": moving(lambda m, w, y: [*m[:-1], 0]),
    "it updates on the samples that are right": with_the_test_reversed,
    "the last feature is left out of the score": scoring(lambda w, x: inner(w[:-1], x)),
    "only two features reach the score": scoring(lambda w, x: inner(w[:3], x)),
    "the last sample is skipped": visiting(slice(-1)),
    "the first sample is skipped": visiting(slice(1, None)),
    NO_FALSE_UPDATE: moving(lambda m, w, y: times(max(y, 0), m)),
}
OF_PA = {
    NO_ONE_IN_THE_NORM: with_the_norm(lambda x: inner(x[1:], x[1:])),
    "it divides by the norm, not by its square": with_the_norm(lambda x: sqrt(inner(x, x))),
}
OF_MANY_CLASSES: dict[str, Change] = {"nothing is taken from the predicted class": only_adding}


def slips_of(model: Model) -> dict[str, Change]:
    if model.classes > 2:
        return OF_MANY_CLASSES
    return OF_PA if model.is_pa else OF_THE_PERCEPTRON if model.method.traits.is_fixed else {}


def holds_at_one_length(match: Match) -> bool:
    """A run that may stop anywhere, and elsewhere on each case, can agree by chance."""
    exact, most = replace(match, earliest=inf), match.model.method.passes or 0
    others = range(1, most) if match.early_stop else ()
    models = [match.model, *map(match.model.of_length, others)]
    return any(not exact.with_model(model).through(match.agreed).failed for model in models)


def replayed_slip(attempts: Iterable[Match]) -> tuple[str, Match] | None:
    """A slip that gives all the candidate's weights, and the same model failing without it."""
    for sound in attempts:
        cases = [*sound.candidate.cases.first(), *sound.candidate.cases.more(False, 24)]
        without = sound.through(cases)
        # Weights that never move are the same under many slips.
        if not without.failed or not any(any(sound.candidate.weights(c.samples)) for c in cases):
            continue
        for name, slip in slips_of(sound.model).items():
            match = sound.with_model(replace(sound.model, slip=slip))
            if match.through([without.failed]).agreed:
                match = match.through(cases)
            if not match.failed and len(match.agreed) > FEWEST_CASES and holds_at_one_length(match):
                return name, without
    return None


def in_words(name: str) -> str:
    return f"It gives the same weights as a learner in which {name}."
