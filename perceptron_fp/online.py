"""One online pass, as in the Cognitive Foundry: each sample is seen once and then forgotten."""

from collections.abc import Iterator

from .arithmetic import for_updating
from .hypotheses import Hyp, Rule, adjust
from .inputs import Pairs, blame, stream
from .options import check_bias, guarded, testing
from .passive_aggressive import Aggressive
from .samples import Sample


def learn(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    start: Hyp | None = None,
    ties: str = "false",
    bias: bool = True,
) -> Hyp:
    """Fold a rule over any iterable of samples, in constant memory, from `start` or from zeros.

    A PA rule updates on any hinge loss, and other rules on a failed test.

    >>> from perceptron_fp import pa
    >>> first = learn([([1], True)], pa)
    >>> learn([([-1], False)], pa, start=first)
    Hyp(ws=(0.0, 1.0))
    """
    h = check_start(start, bias)
    for _, _, h in scan(samples, adjust, h, ties, bias):  # noqa: B007, B020
        pass
    return h


def scan(
    samples: Pairs, adjust: Rule, h: Hyp, ties: str, bias: bool
) -> Iterator[tuple[Sample, Hyp, Hyp]]:
    """Each sample, with the hypothesis before it and after it."""
    test, rule, always = testing(ties), guarded(adjust, bias), isinstance(adjust, Aggressive)
    for index, s in enumerate(stream(samples, check_bias(bias))):
        # A stream shows its width and number type only as it goes.
        if len(h.ws) != len(s.a.xs) or type(h.ws[0]) is not type(s.a.xs[0]):
            try:
                ws, _ = for_updating(h.ws, s.a.xs)
            except (TypeError, ValueError) as error:
                raise blame(index, error) from None
            h = h if ws is h.ws else Hyp(ws)
        before, h = h, rule(h, s) if always or not test(h, s) else h
        yield s, before, h


def check_start(start: Hyp | None, bias: bool) -> Hyp:
    if start is None:
        return Hyp(())
    if not isinstance(start, Hyp):
        raise TypeError(f"start must be a Hyp, not a {type(start).__name__}")
    if not check_bias(bias) and start.ws and start.ws[0] != 0:
        raise ValueError("under bias=False, the bias of start (its first weight) must be 0")
    # No run makes a -0.0, and a sparse pass, which skips zeros, would keep one.
    return Hyp([w + 0.0 if type(w) is float else w for w in start.ws])
