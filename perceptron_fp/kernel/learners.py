"""The linear form's loop and step sizes, applied to weights on inputs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..algorithm import final, loop
from ..arithmetic import Vector, convert, finite, next_weight_type
from ..budget import MAX_UPDATES, Budget, NotConverged, scoring_cost
from ..hypotheses import Rule, adjust
from ..inputs import blame
from ..options import TIES, check_bias, is_builtin, one_of, passes, visiting
from ..passive_aggressive import PA2, PassiveAggressive, hinge
from .hypotheses import KernelHyp, combine, lift, weigh
from .inputs import Pairs, read
from .kernels import Kernel, VectorKernel, squared_norm, value
from .separability import first_twins, verdict


def check_options(rule: Rule, ties: str, bias: bool) -> bool:
    if not is_builtin(rule):
        raise TypeError("this adjust has no kernel form; use adjust, pa, pa1(c) or pa2(c)")
    one_of("ties", ties, TIES)
    return check_bias(bias)


def step(rule: Rule, score: Any, norm: Any, y: bool) -> Any:
    """The weight that an update adds to its sample's input."""
    if not isinstance(rule, PassiveAggressive):
        return 1 if y else -1
    loss = hinge(score, y)
    # As in the Foundry, PA-II alone gives weight to an input of norm 0. No score depends on it.
    if loss == 0 or (norm == 0 and not isinstance(rule, PA2)):
        return 0
    return finite([rule.step(loss, norm, y)], "a weight")[0]


def learn(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    kernel: Kernel,
    start: KernelHyp | None = None,
    ties: str = "false",
    bias: bool = True,
) -> KernelHyp:
    """One online pass, from `start` or from no support. Each update adds a support input.

    >>> from perceptron_fp.kernel import linear
    >>> learn([([2], True), ([3], True)], kernel=linear).support
    (((2,), 1),)
    """
    bias = check_options(adjust, ties, bias)
    h = KernelHyp(kernel, (), bias) if start is None else start
    if not isinstance(h, KernelHyp):
        raise TypeError(f"start must be a KernelHyp, not a {type(h).__name__}")
    if (h.kernel, h.bias) != (kernel, bias):
        raise ValueError(f"start was learned with kernel={h.kernel!r} and bias={h.bias}")
    for index, (x, y) in enumerate(read(samples, kernel, lazily=True)):
        try:
            x = in_type_of_support(h, x)
            norm, score = squared_norm(kernel, x, bias), weigh(h, x)
            if h.support:
                next_weight_type(type(h.support[-1][1]), type(norm))
            due = isinstance(adjust, PassiveAggressive) or not passes(score, y, ties)
            if due and (weight := step(adjust, score, norm, y)):
                h = KernelHyp(kernel, (*h.support, (x, weight)), bias)
        except (TypeError, ValueError) as error:
            raise blame(index, error) from None
    return h


def in_type_of_support(h: KernelHyp, x: Any) -> Any:
    """A row joins the number type of the pass so far, as in the linear form."""
    if not (isinstance(h.kernel, VectorKernel) and h.support and x and h.support[-1][0]):
        return x
    kind = next_weight_type(type(h.support[-1][0][0]), type(x[0]))
    return x if type(x[0]) is kind else convert(x, kind)


class Weights(NamedTuple):
    """A hypothesis inside `fit`, where the support is named by sample index."""

    support: tuple[int, ...]
    ws: Vector


class Values(dict[int, Any]):
    """k(z, x) for one x, by the index of z. Each is computed once, when it is first needed."""

    def __init__(self, compute: Callable[[int, int], Any], index: int, own: Any) -> None:
        super().__init__({index: own})
        self.compute, self.index = compute, index

    def __missing__(self, other: int) -> Any:
        self[other] = found = self.compute(other, self.index)
        return found


def fit(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    kernel: Kernel,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    max_updates: int | None = MAX_UPDATES,
) -> KernelHyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged."""
    bias = check_options(adjust, ties, bias)
    pairs = list(read(samples, kernel, lazily=False))
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    twins = first_twins(xs, ys)

    def compute(j: int, i: int) -> Any:
        try:
            if i == j:
                return squared_norm(kernel, xs[i], bias)
            return value(kernel, xs[j], xs[i]) + bias
        except (TypeError, ValueError) as error:
            raise blame(i, error) from None

    values = {i: Values(compute, i, compute(i, i)) for i in dict.fromkeys(twins)}

    def score(h: Weights, i: int) -> Any:
        return combine(h.ws, tuple(map(values[i].__getitem__, h.support)))

    def test(h: Weights, i: int) -> bool:
        return passes(score(h, i), ys[i], ties)

    def update(h: Weights, i: int) -> Weights:
        if h.ws:
            next_weight_type(type(h.ws[0]), type(values[i][i]))
        weights = dict(zip(h.support, h.ws))
        if change := step(adjust, score(h, i), values[i][i], ys[i]):
            weights[i] = weights.get(i, 0) + change
        return Weights(tuple(weights), tuple(weights.values()))

    def finished(h: Weights) -> KernelHyp:
        return KernelHyp(kernel, tuple((xs[i], w) for i, w in zip(h.support, h.ws)), bias)

    h0 = Weights((), ())
    search = verdict(
        kernel, xs, ys, lambda i: map(values[twins[i]].__getitem__, values), bias, ties
    )
    budget = Budget(search, max_updates, len(xs) * scoring_cost(h0.ws))
    run = loop(h0, twins, test, update, visiting(order, len(xs), seed))
    try:
        return finished(final(h0, budget.watch(run, h0, "Rescale the inputs, change the kernel")))
    except NotConverged as error:
        error.hyp = finished(error.hyp)
        raise


def pla(
    samples: Pairs, adjust: Rule = adjust, *, kernel: Kernel, **options: Any
) -> Callable[[Any], bool]:
    """A classifier that agrees with every sample. The options are those of `fit`."""
    return lift(fit(samples, adjust, kernel=kernel, **options))
