"""The multiclass `test` and `adjust`.

A sample of class y against another class r is a True sample with the score s_y - s_r and the
squared norm 2‖x‖² (Kesler's construction). So the core's rules give the step.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from reprlib import repr as brief
from typing import Any, NamedTuple

from ..arithmetic import Num
from ..arithmetic.number_types import convert, for_updating, next_weight_type
from ..arithmetic.values import check_type, one_of, row
from ..arithmetic.vectors import add_multiple, dot, finite, squared_norm
from ..budget import Searches
from ..rules import Traits, checked_hyp
from ..runs.linear import first_hypothesis
from ..runs.method import Method
from ..runs.reading import blame, read_pairs, read_samples
from ..runs.steps import Run
from ..samples import Aug
from .hypotheses import CORE_TIES, MultiHyp, as_class, check_classes
from .separability import verdict

Classified = Iterable[tuple[Iterable[Num], Any]]
Classes = Iterable[Hashable] | None


class MultiSample(NamedTuple):
    a: Aug
    y: int  # the position of its class


def core_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options, with the tie rule as a Method knows it."""
    if (start := options.get("start")) is not None:
        check_type(start, MultiHyp, "start needs a Hyp for each class")
    ties = options.get("ties", start.ties if start else "first")
    return {**options, "ties": CORE_TIES[one_of("ties", ties, CORE_TIES)]}


def against_the_strongest(h: MultiHyp, s: MultiSample) -> tuple[Any, int]:
    """The sample's lead over the strongest other class, and that class: the earliest, in a draw."""
    xs = s.a.xs
    scores = [dot(row.ws, xs) for row in h.hyps]
    own = scores.pop(s.y)
    other = scores.index(best := max(scores))
    return finite([own - best], "the score")[0], other if other < s.y else other + 1


def test(method: Method, h: MultiHyp, s: MultiSample) -> bool:
    if len(h.hyps) == 1:
        return True
    lead, other = against_the_strongest(h, s)
    return method.accepts(lead, True) if s.y > other else method.accepts(-lead, False)


def step_of(rule: Traits, lead: Num, s: MultiSample) -> Num:
    if not rule.due_on_loss:
        return rule.step(lead, s.a.xs[0], True)
    norm = finite([2 * squared_norm(s.a.xs)], "the squared norm")[0]
    return rule.step(lead, norm, True) if norm else 0


def adjust(rule: Traits, h: MultiHyp, s: MultiSample) -> MultiHyp:
    """Add the step to the true class, and take it from the strongest other one."""
    if len(h.hyps) == 1:
        return h
    lead, other = against_the_strongest(h, s)
    if not (step := step_of(rule, lead, s)):
        return h
    hyps, xs = list(h.hyps), s.a.xs
    if type(xs[0]) is not type(step):  # int data takes the type of the step, in every class
        xs = convert(xs, next_weight_type(type(step), type(xs[0])))
        hyps = [checked_hyp(for_updating(row.ws, xs)[0]) for row in hyps]
    for position, signed in (s.y, step), (other, -step):
        hyps[position] = checked_hyp(add_multiple(hyps[position].ws, signed, xs))
    new = copy(h)  # the constructor would check every class again
    object.__setattr__(new, "hyps", tuple(hyps))
    return new


def classes_of(labels: Sequence[Any], given: Classes, start: MultiHyp | None) -> tuple[Any, ...]:
    if given is not None:
        classes = check_classes(given)
        if start and start.classes != classes:
            raise ValueError(f"start has the classes {brief(start.classes)}, not {brief(classes)}")
        return classes
    if start:
        return start.classes
    if not labels:
        raise ValueError("there are no samples to take the classes from; pass classes=")
    try:
        return tuple(sorted(dict.fromkeys(labels)))
    except TypeError:
        raise TypeError("these labels cannot be sorted; list them in order in classes=") from None


def positions_of(labels: Sequence[Hashable], classes: Sequence[Hashable]) -> list[int]:
    positions = {label: position for position, label in enumerate(classes)}
    for index, label in enumerate(labels):
        if label not in positions:
            problem = f"the label {brief(label)} is not one of the classes {brief(classes)}"
            raise blame(index, ValueError(problem))
    return [positions[label] for label in labels]


def begin(samples: Classified, method: Method, given: Classes) -> Run[MultiHyp, MultiSample]:
    rule, pairs = method.builtin_rule("multiclass"), list(read_pairs(samples, row, as_class))
    labels = [label for _, label in pairs]
    classes = classes_of(labels, given, method.start)
    rows = read_samples(((xs, True) for xs, _ in pairs), method.bias)
    ss = [MultiSample(s.a, y) for s, y in zip(rows, positions_of(labels, classes))]
    starts = method.start.hyps if method.start else [None] * len(classes)
    hyps = (first_hypothesis(replace(method, start=h, ties="false"), ss) for h in starts)
    h0 = MultiHyp(classes, hyps, "mistake" if method.ties == "mistake" else "first")

    def score(h: MultiHyp, s: MultiSample) -> Any:
        return against_the_strongest(h, s)[0]

    def searches() -> Searches:
        search = partial(verdict, [(s.a.xs, s.y) for s in ss], classes, method)
        in_floats = any(type(w) is float for w in h0.ws)
        return Searches(
            search(), search(printed=True) if in_floats else None, "Rescale the features"
        )

    return Run(method, ss, h0, score, partial(test, method), partial(adjust, rule), searches)
