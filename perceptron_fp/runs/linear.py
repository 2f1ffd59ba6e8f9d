"""The original's parts, with a method's options applied to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from toolz import peekn

from .. import hypotheses
from ..arithmetic.number_types import Num, for_updating
from ..arithmetic.vectors import dot
from ..budget import budget_for
from ..hypotheses import Hyp
from ..rules import ROUNDED, Rule, Traits, trusted_hyp
from ..samples import Sample
from ..searches import Search
from ..separability import search
from .method import Method
from .reading import Pairs, read_samples, stream_samples
from .steps import Run, passes_over

Test = Callable[[Hyp, Sample], bool]
InOrder = Callable[[Sequence[Sample]], Iterator[Sample]]


def begin(samples: Pairs, method: Method) -> Run[Hyp, Sample]:
    if method.is_streamed:
        first, stream = peekn(1, stream_samples(samples, method.bias))
        return replace(run_from(method, stream, first_hypothesis(method, first)), widen=widen)
    ss = read_samples(samples, method.bias)
    return run_from(method, ss, first_hypothesis(method, ss))


def run_from(method: Method, ss: Iterable[Sample], h0: Hyp) -> Run[Hyp, Sample]:
    def search_for_a_proof() -> Search[object]:
        rows = ((enumerate(s.a.xs), s.y) for s in ss)
        return search(rows, len(h0.ws), method.bias, method.ties_in_a_proof)

    return Run(method, ss, h0, sample_score, test_of(method), adjust_of(method), search_for_a_proof)


def sample_score(h: Hyp, s: Sample) -> Num:
    return dot(h.ws, s.a.xs)


def test_of(method: Method) -> Test:
    """The original's `test`, or its like for a margin."""
    if not method.margin:
        return hypotheses.test
    return lambda h, s: method.accepts(dot(h.ws, s.a.xs), s.y)


def adjust_of(method: Method) -> Rule:
    """The rule, checked unless it only adds its step."""
    is_trusted = method.rule is hypotheses.adjust or type(method.rule).__call__ is Traits.__call__
    return method.rule if is_trusted else partial(checked_update, method)


def checked_update(method: Method, h: Hyp, s: Sample) -> Hyp:
    if not isinstance(new := method.rule(h, s), Hyp):
        raise TypeError(f"adjust must return a Hyp, not a {type(new).__name__}")
    if len(new.ws) != len(h.ws):
        raise ValueError(f"adjust turned {len(h.ws)} weights into {len(new.ws)}")
    if not method.bias and new.ws[0] != 0:
        raise ValueError("adjust moved the bias, which must stay 0 under bias=False")
    if type(s.a.xs[0]) is Fraction and type(new.ws[0]) not in (Fraction, int):
        raise TypeError(ROUNDED)
    return new if new.ties == h.ties else trusted_hyp(new.ws, h.ties)


def widen(h: Hyp, s: Sample) -> Hyp:
    """A stream shows its number type only as it goes, and the weights follow it."""
    if type(h.ws[0]) is type(s.a.xs[0]):
        return h
    return trusted_hyp(for_updating(h.ws, s.a.xs)[0], h.ties)


def start_of(method: Method, width: int | None) -> Hyp:
    """The method's start, checked against the samples' width if there are any."""
    start = Hyp(()) if method.start is None else method.start
    if not isinstance(start, Hyp):
        raise TypeError(f"start must be a Hyp, not a {type(start).__name__}; write Hyp(weights)")
    if not method.bias and any(start.ws[:1]):
        raise ValueError("under bias=False, the bias of start (its first weight) must be 0")
    if width is not None and len(start.ws) not in (0, width + 1):
        raise ValueError(
            f"start has {len(start.ws)} weights, but samples of width {width} need {width + 1}: "
            "the bias, and then one for each feature"
        )
    # No run makes a -0.0, and a sparse pass, which skips zeros, would keep one.
    return Hyp([w + 0.0 if type(w) is float else w for w in start.ws], method.ties)


def first_hypothesis(method: Method, ss: Sequence[Any]) -> Hyp:
    """The start, or else zeros, in the width and number type of the samples."""
    if not ss:
        return start_of(method, None)
    h, xs = start_of(method, len(ss[0].a.xs) - 1), ss[0].a.xs
    try:
        return Hyp(for_updating(h.ws, xs)[0], method.ties)
    except TypeError:
        ours, theirs = type(h.ws[0]).__name__, type(xs[0]).__name__
        raise TypeError(
            f"start holds {ours}s, but the samples hold {theirs}s; write it in {theirs}s too"
        ) from None


def under_options(method: Method, ss: Sequence[Sample], h0: Hyp) -> tuple[Test, Rule, InOrder]:
    """What `go` needs: its `test`, an `adjust` that keeps to the budget, and the order."""
    run = run_from(method, ss, h0)
    budget, pass_after, last, visits = budget_for(run), passes_over(ss, method), -1, 0

    def in_order(_: Sequence[Sample]) -> Iterator[Sample]:
        nonlocal last, visits
        for position, s in pass_after(last):
            last, visits = position, visits + 1
            yield s

    def adjust(h: Hyp, s: Sample) -> Hyp:
        due = [each for each in in_order(ss) if not run.test(h, each)] if method.is_batch else [s]
        budget.charge(h, visits)
        return run.adjust_all(h, due)

    return run.test, adjust, in_order
