"""`pla`, `fit` and `learn`: the linear form's runs and step sizes, with weights on inputs."""

from collections.abc import Callable
from itertools import count
from typing import Any

from .. import costs
from ..algorithm import recurse
from ..budget import MAX_UPDATES, Budget, NotConverged, Progress, Searches
from ..hypotheses import adjust
from ..online import check_passes, in_passes, is_streamed
from ..rules import Rule
from ..runs.method import Method
from ..runs.orders import Walk
from ..runs.steps import Steps, finish
from .dual import Dual, DualForm, KernelSample, same_type
from .hypotheses import KernelHyp, lift
from .inputs import LabelledInputs, read_inputs, stream_inputs
from .kernels import Kernel
from .separability import first_twins, verdict

ADVICE = "Rescale the inputs, change the kernel"


def pla(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    kernel: Kernel,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    start: KernelHyp | None = None,
    max_updates: int | None = MAX_UPDATES,
    progress: Progress | None = None,
) -> Callable[[Any], bool]:
    """A classifier that agrees with every sample: `lift(fit(...))`."""
    form = DualForm(kernel, Method(adjust, order, ties, bias, seed), start)
    return lift(within_budget(samples, form, max_updates, progress), ties=ties)


def fit(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    kernel: Kernel,
    order: str = "restart",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
    start: KernelHyp | None = None,
    max_updates: int | None = MAX_UPDATES,
    progress: Progress | None = None,
) -> KernelHyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged."""
    form = DualForm(kernel, Method(adjust, order, ties, bias, seed), start)
    return within_budget(samples, form, max_updates, progress)


def learn(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    kernel: Kernel,
    passes: int = 1,
    start: KernelHyp | None = None,
    order: str = "cyclic",
    ties: str = "false",
    bias: bool = True,
    seed: int | None = None,
) -> KernelHyp:
    """Online passes, from `start` or from no support. A sample's first update adds its input.

    >>> from perceptron_fp.kernel import linear
    >>> learn([([2], True), ([3], True)], kernel=linear).support
    (((2,), 1),)
    """
    method = Method(adjust, order, ties, bias, seed, passes=check_passes(passes))
    form = DualForm(kernel, method, start)
    return form.finished(finish(dual_steps(samples, form)))


def dual_steps(
    samples: LabelledInputs, form: DualForm, every_visit: bool = False
) -> Steps[Dual, KernelSample]:
    """The steps of online passes or, with no budget, of a run to a fit."""
    method, h0 = form.method, form.start
    pairs = (
        stream_inputs(samples, form.kernel, [z.x for z in h0.support[-1:]])
        if is_streamed(method)
        else read_inputs(samples, form.kernel)
    )
    ss = map(form.sample, count(), pairs)
    if method.passes:
        return in_passes(h0, ss, method, form.test, form.adjust, same_type, every_visit)
    return recurse(h0, Walk(tuple(ss), method), form.test, form.adjust).steps(every_visit)


def within_budget(
    samples: LabelledInputs, form: DualForm, max_updates: int | None, progress: Progress | None
) -> KernelHyp:
    pairs = read_inputs(samples, form.kernel)
    twins = first_twins(form.kernel, pairs)
    each = {twin: form.sample(twin, pairs[twin]) for twin in dict.fromkeys(twins)}
    ss = [each[twin] for twin in twins]
    searches = Searches(
        *(verdict(form.kernel, ss, form.method, printed) for printed in (False, True))
    )
    budget = Budget(searches, len(ss) * costs.TEST, ADVICE, max_updates, progress)
    run = recurse(form.start, Walk(ss, form.method), form.test, form.adjust)
    try:
        return form.finished(finish(run.steps(), budget.charge))
    except NotConverged as error:
        error.hyp = form.finished(error.hyp)
        raise
