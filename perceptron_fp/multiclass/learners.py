"""`pla`, `fit`, `trace` and `learn`, as in the core. By default the labels are sorted."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Unpack

from ..arithmetic import Num
from ..budget import within_budget
from ..hypotheses import adjust
from ..rules import Rule
from ..runs.method import Conventions, FitOptions, LearnOptions, Method
from ..runs.steps import Update, steps, updates
from ..searches import finish
from .hypotheses import MultiHyp, lift
from .runs import Classes, Classified, begin, core_options


class ClassConventions(Conventions[MultiHyp], total=False):
    classes: Classes


class ClassFitOptions(FitOptions[MultiHyp], total=False):
    classes: Classes


class ClassLearnOptions(LearnOptions[MultiHyp], total=False):
    classes: Classes


def pla(
    samples: Classified, adjust: Rule = adjust, **options: Unpack[ClassFitOptions]
) -> Callable[[Iterable[Num]], Any]:
    """A function from features to a class, which agrees with every sample."""
    classes = options.pop("classes", None)
    method = Method.of("pla", adjust, core_options(options), FitOptions)
    return lift(within_budget(begin(samples, method, classes)))


def fit(samples: Classified, adjust: Rule = adjust, **options: Unpack[ClassFitOptions]) -> MultiHyp:
    """A hypothesis that passes every test, or else NotSeparable or NotConverged."""
    classes = options.pop("classes", None)
    method = Method.of("fit", adjust, core_options(options), FitOptions)
    return within_budget(begin(samples, method, classes))


def trace(
    samples: Classified, adjust: Rule = adjust, **options: Unpack[ClassConventions]
) -> Iterator[Update[MultiHyp]]:
    """Each update, lazily. It never ends on inseparable data."""
    classes = options.pop("classes", None)
    method = Method.of("trace", adjust, core_options(options), Conventions)
    return updates(begin(samples, method, classes))


def learn(
    samples: Classified, adjust: Rule = adjust, **options: Unpack[ClassLearnOptions]
) -> MultiHyp:
    """The hypothesis after a number of `passes`, which is one by default."""
    classes = options.pop("classes", None)
    method = Method.in_passes("learn", adjust, core_options(options))
    return finish(steps(begin(samples, method, classes)))
