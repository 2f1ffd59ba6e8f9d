"""Online passes, as in the Cognitive Foundry: each sample is seen, and the pass goes on."""

from collections.abc import Callable, Iterable, Iterator

from toolz import peekn

from .arithmetic.number_types import for_updating
from .hypotheses import Hyp, adjust
from .rules import Rule
from .runs.method import Method
from .runs.orders import Walk
from .runs.reading import Pairs, blame, read_samples, stream_samples
from .runs.steps import H, S, Step, Steps, finish
from .samples import Sample


def learn(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    passes: int = 1,
    start: Hyp | None = None,
    order: str = "cyclic",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
) -> Hyp:
    """The hypothesis after a number of passes over the samples, from `start` or from zeros.

    A PA rule updates on any hinge loss, and other rules on a failed test. `order="random"`
    shuffles each pass. One pass in the given order takes constant memory.

    >>> from perceptron_fp import pa
    >>> first = learn([([1], True)], pa)
    >>> learn([([-1], False)], pa, start=first)
    Hyp(ws=(0.0, 1.0))
    """
    method = Method(adjust, order, ties, bias, seed, start, check_passes(passes))
    return finish(online_steps(samples, method))


def check_passes(passes: int) -> int:
    if passes is None:  # to a Method that means a run to a fit
        raise TypeError("passes must be an int; to go on until every sample passes, use fit")
    return passes


def is_streamed(method: Method) -> bool:
    """Whether the samples are needed only once, and in the order in which they come."""
    return method.passes == 1 and method.order != "random"


def online_steps(samples: Pairs, method: Method, every_visit: bool = False) -> Steps[Hyp, Sample]:
    read = stream_samples if is_streamed(method) else read_samples
    first, ss = peekn(1, read(samples, method.bias))
    h0 = method.first_hypothesis(first)
    return in_passes(h0, ss, method, method.test, method.adjust, widen, every_visit)


def widen(h: Hyp, s: Sample) -> Hyp:
    """A stream shows its number type only as it goes, and the weights follow it."""
    return h if type(h.ws[0]) is type(s.a.xs[0]) else Hyp(for_updating(h.ws, s.a.xs)[0])


def in_passes(
    h: H,
    samples: Iterable[S],
    method: Method,
    test: Callable[[H, S], bool],
    adjust: Callable[[H, S], H],
    prepare: Callable[[H, S], H] = lambda h, s: h,
    every_visit: bool = False,
) -> Steps[H, S]:
    """The updates, or every visit, up to the last pass or to one that changes nothing."""
    always, visits = method.traits.due_on_loss, 0
    for one_pass in each_pass(samples, method):
        changed = False
        for position, s in one_pass:
            try:
                before = prepare(h, s)
            except (TypeError, ValueError) as error:
                raise blame(position, error) from None
            h = adjust(before, s) if always or not test(before, s) else before
            visits += 1
            if h is not before or every_visit:
                changed |= h is not before
                yield Step(position, s, before, h, h is not before, visits)
        if not changed:
            break
    return h


def each_pass(samples: Iterable[S], method: Method) -> Iterator[Iterable[tuple[int, S]]]:
    if is_streamed(method):
        yield enumerate(samples)
        return
    walk = Walk(tuple(samples), method)
    for _ in range(method.passes or 0):
        yield ((walk.position, s) for s in walk.start_over())
