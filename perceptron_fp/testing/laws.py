"""Small named checks on a rule or a run. Each returns None or raises `Violation`.

A rule that gives exact weights is held to a law exactly, and one that gives floats to within
rounding. In the laws, l is a hinge loss before an update, n is ‖aug(x)‖², R² is the largest n,
and l* is the hinge loss of a fixed hypothesis u.
The PA bounds are those of Crammer and others (2006), for one pass from zero weights.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from typing import Any, Unpack

from ..arithmetic.number_types import Num, Vector, convert, in_type_of
from ..arithmetic.ties import Ties
from ..arithmetic.values import check_bias, positive, row
from ..arithmetic.vectors import dot
from ..budget import NotConverged, within_budget
from ..hypotheses import Hyp, adjust, test
from ..learners import learn
from ..passive_aggressive import hinge, pa, pa1, pa2
from ..rules import Rule
from ..runs.linear import begin
from ..runs.method import FitOptions, Method
from ..runs.reading import Pairs, exact, labelled, read_samples
from ..samples import Aug, Sample
from ..teaching import mistake_bound
from ..teaching.notation import numeral

__all__ = [
    "Violation",
    "converges",
    "fits",
    "novikoff",
    "pa1_bound",
    "pa1_loss",
    "pa2_bound",
    "pa2_loss",
    "pa_bound",
    "pa_loss",
    "passive",
    "pure",
    "resumes",
]

ROUNDING = Fraction(1, 10**9)  # as a share of the numbers that a result is made from


class Violation(AssertionError):
    """A law does not hold."""


def require(holds: bool, message: str) -> None:
    if not holds:  # not `assert`, which python -O removes
        raise Violation(message)


def fits(h: Hyp, samples: Pairs, *, ties: Ties | None = None) -> None:
    """The hypothesis passes the test of every sample."""
    h = h if ties is None else Hyp(h.ws, ties)
    for index, s in enumerate(read_samples(samples, bias=True)):
        require(test(h, s), f"sample {index} fails, with a score of {numeral(dot(h.ws, s.a.xs))}")


def converges(samples: Pairs, adjust: Rule = adjust, **options: Unpack[FitOptions[Hyp]]) -> None:
    """On separable samples, `fit` with this rule ends, and fits every sample."""
    pairs = list(labelled(samples, row))
    method = Method.of("converges", adjust, options, FitOptions)
    try:
        fits(within_budget(begin(pairs, method)), pairs)
    except NotConverged as error:
        raise Violation(str(error)) from None


def novikoff(
    samples: Pairs, updates: int | Iterable[object], u: Hyp | None = None, *, bias: bool = True
) -> None:
    """A perceptron's updates (a count, or a run such as `trace`) are at most R²‖u‖²/γ²."""
    bound = int(mistake_bound(samples, u, bias=bias))
    if isinstance(updates, Iterable):
        updates = sum(1 for _ in zip(range(bound + 1), updates))
    require(updates <= bound, f"{updates} or more updates, but the bound is {numeral(bound)}")


def pure(adjust: Rule, h: Hyp, s: Sample) -> None:
    """The rule leaves its arguments as they were, and gives the same result twice."""
    copies = deepcopy((h, s))
    first = adjust(*copies)
    require(copies == (h, s), "the rule changed its arguments")
    require(adjust(*copies) == first, "the rule gave two results for the same arguments")


def resumes(
    samples: Pairs, adjust: Rule = adjust, *, learner: Callable[..., Any] = learn, **options: Any
) -> None:
    """An online pass that is stopped anywhere and resumed through `start` equals the whole."""
    pairs = list(labelled(samples, row))
    whole = learner(pairs, adjust, **options)
    for cut in range(len(pairs) + 1):
        start = learner(pairs[:cut], adjust, **options)
        resumed = learner(pairs[cut:], adjust, start=start, **options)
        require(resumed == whole, f"resumed at sample {cut}, the pass ends elsewhere")


def in_fractions(h: Hyp) -> Hyp:
    return Hyp(convert(h.ws, Fraction), h.ties)


def as_exact(s: Sample) -> Sample:
    return Sample(Aug(convert(s.a.xs, Fraction)), s.y)


def updated(adjust: Rule, h: Hyp, s: Sample) -> tuple[Hyp, Fraction]:
    """The new weights in Fractions, and the share by which they may be off.

    The rule gets Fractions if it keeps them exact, and else floats, which code in numpy needs.
    """
    with suppress(TypeError, AttributeError):
        new = adjust(in_fractions(h), as_exact(s))
        if all(type(w) in (int, Fraction) for w in new.ws):
            return in_fractions(new), Fraction(0)
    new = adjust(Hyp(map(float, h.ws), h.ties), Sample(Aug(map(float, s.a.xs)), s.y))
    return in_fractions(new), ROUNDING


def loss(h: Hyp, s: Sample) -> Any:
    return hinge(dot(in_fractions(h).ws, as_exact(s).a.xs), s.y)


def leaves_loss(adjust: Rule, h: Hyp, s: Sample, formula: Callable[[Num, Num], Num]) -> None:
    """The loss after an update is formula(l, n). A zero vector keeps its loss.

    Where there was a loss, a step that goes too far is as wrong as one that falls short.
    """
    (new, share), xs = updated(adjust, h, s), as_exact(s).a.xs
    before, norm = loss(h, s), dot(xs, xs)
    after: Any = 1 - (1 if s.y else -1) * dot(new.ws, xs) if before else loss(new, s)
    due = formula(before, norm) if norm else before
    size = 1 + before + sum(abs(w * x) for w, x in zip(new.ws, xs))
    problem = f"the loss after the update is {numeral(after, bool(share))}, not {numeral(due)}"
    require(abs(after - due) <= share * size, problem + ("; it goes too far" if after < 0 else ""))


def passive(adjust: Rule, h: Hyp, s: Sample) -> None:
    """A sample with no loss changes nothing."""
    if not loss(h, s):
        new, share = updated(adjust, h, s)
        moved = max((abs(a - b) for a, b in zip(new.ws, in_fractions(h).ws)), default=0)
        allowed = share * max(map(abs, new.ws), default=0)
        require(moved <= allowed, "the weights moved on a sample with no loss")


def pa_loss(adjust: Rule, h: Hyp, s: Sample) -> None:
    """PA: the loss after an update is 0."""
    leaves_loss(adjust, h, s, lambda before, norm: 0)


def pa1_loss(adjust: Rule, h: Hyp, s: Sample, c: Num) -> None:
    """PA-I: the loss after an update is max(0, l - c·n)."""
    leaves_loss(adjust, h, s, lambda before, norm: max(0, before - exact_c(c) * norm))


def pa2_loss(adjust: Rule, h: Hyp, s: Sample, c: Num) -> None:
    """PA-II: the loss after an update is l/(1 + 2c·n)."""
    leaves_loss(adjust, h, s, lambda before, norm: before / (1 + 2 * exact_c(c) * norm))


def exact_c(c: Num) -> Any:
    return in_type_of(Fraction(0), positive(c, "c"))


class OnePass:
    """The terms of the PA bounds, for a rule that is applied on every loss."""

    def __init__(self, samples: Pairs, adjust: Rule, u: Hyp, bias: bool) -> None:
        ss, u = read_samples(exact(samples), check_bias(bias)), in_fractions(u)
        h, self.losses, self.share = Hyp([0] * len(ss[0].a.xs) if ss else ()), Vector(), Fraction(0)
        for s in ss:
            self.losses += (loss(h, s),)
            if self.losses[-1]:
                h, share = updated(adjust, h, s)
                self.share = max(self.share, share)
        self.u_losses = tuple(loss(u, s) for s in ss)
        self.r_squared = max((dot(s.a.xs, s.a.xs) for s in ss), default=0)
        self.u_squared = dot(u.ws, u.ws)


def at_most(name: str, value: Num, bound: Num) -> None:
    require(value <= bound, f"{name} is {numeral(value)}, above the bound of {numeral(bound)}")


def pa_bound(samples: Pairs, u: Hyp, adjust: Rule = pa, *, bias: bool = True) -> None:
    """PA, where every l* is 0: Σl² ≤ ‖u‖²R²."""
    run = OnePass(samples, adjust, u, bias)
    if any(run.u_losses):
        raise ValueError("this bound needs a u with no loss, such as separate(samples)")
    at_most("Σl²", dot(run.losses, run.losses), run.u_squared * run.r_squared * (1 + run.share))


def pa1_bound(
    samples: Pairs, u: Hyp, c: Num, adjust: Rule | None = None, *, bias: bool = True
) -> None:
    """PA-I: mistakes ≤ max(R², 1/c)·(‖u‖² + 2c·Σl*). A score of 0 counts as a mistake."""
    run, c = OnePass(samples, adjust or pa1(c), u, bias), exact_c(c)
    bound = max(run.r_squared, 1 / c) * (run.u_squared + 2 * c * sum(run.u_losses))
    at_most("the number of mistakes", sum(each >= 1 for each in run.losses), bound)


def pa2_bound(
    samples: Pairs, u: Hyp, c: Num, adjust: Rule | None = None, *, bias: bool = True
) -> None:
    """PA-II: Σl² ≤ (R² + 1/(2c))·(‖u‖² + 2c·Σl*²)."""
    run, c = OnePass(samples, adjust or pa2(c), u, bias), exact_c(c)
    theirs = run.u_squared + 2 * c * dot(run.u_losses, run.u_losses)
    at_most(
        "Σl²", dot(run.losses, run.losses), (run.r_squared + 1 / (2 * c)) * theirs * (1 + run.share)
    )
