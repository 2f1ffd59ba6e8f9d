"""A run of any form, in the numbers as they are given or as they are written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, Self, Unpack

from toolz import concat

from ..arithmetic import Vector
from ..arithmetic.number_types import with_digits
from ..arithmetic.values import row, whole
from ..hypotheses import Hyp, adjust
from ..kernel import KernelHyp
from ..kernel import learners as kernel_form
from ..kernel.inputs import LabelledInputs
from ..kernel.kernels import Kernel, Polynomial
from ..multiclass import MultiHyp
from ..multiclass import runs as multiclass_form
from ..multiclass.hypotheses import check_classes
from ..multiclass.runs import Classes, core_options
from ..passive_aggressive import PA, PA1, PA2
from ..rules import AtRate, Rule, UnitStep
from ..runs import linear
from ..runs.method import Conventions, Method
from ..runs.reading import as_printed, numbers, read_pairs
from ..runs.results import AnyRun, AnyStep
from ..runs.steps import steps

# Fractions are too slow for a long run. In Decimals this wide the perceptron is still exact, and a
# PA score that would be exactly 0 is below the noise.
DIGITS, NOISE = 400, Decimal("1e-350")
BUILT_IN = UnitStep, AtRate, PA, PA1, PA2


@dataclass(frozen=True)
class Learner:
    """A method in its form: linear, with a kernel, or with classes."""

    method: Method
    kernel: Kernel | None = None
    classes: tuple[Any, ...] | None = None
    # The types that the samples were written in, as far as they have been read.
    written_in: set[type] = field(default_factory=set)

    @classmethod
    def of(
        cls,
        function: str,
        rule: Rule,
        options: Mapping[str, Any],
        kernel: Kernel | None = None,
        classes: Classes = None,
        **defaults: Any,
    ) -> Self:
        if classes is None and isinstance(start := options.get("start"), MultiHyp):
            classes = start.classes
        if classes is not None:
            if kernel is not None:
                raise ValueError("kernel= is for two classes, so it cannot go with classes=")
            classes, options = check_classes(classes), core_options(options)
        return cls(Method.of(function, rule, options, Conventions, **defaults), kernel, classes)

    def begin(self, samples: LabelledInputs) -> AnyRun:
        """The run that `fit` or `learn` makes."""
        if self.kernel is not None:
            return kernel_form.begin(samples, self.method, self.kernel)
        if self.classes is not None:
            return multiclass_form.begin(samples, self.method, self.classes)
        return linear.begin(samples, self.method)

    def by_hand(self, samples: LabelledInputs, kind: type = Fraction) -> AnyRun:
        """The run in the numbers as they are written: 0.1 is a tenth.

        A user's own rule or kernel has its constants inside, so it gets the numbers as given.
        """
        if not self.is_built_in:
            return self.begin(samples)

        def written(xs: Any) -> Vector:
            xs = xs if hasattr(xs, "__array__") else row(xs)
            self.written_in.update(map(type, numbers(xs)))
            return tuple(map(kind, as_printed(xs)))

        method = replace(self.method, start=with_numbers(self.method.start, written))
        return replace(self, method=method).begin(read_pairs(samples, written, lambda y: y))

    def at_length(self, samples: LabelledInputs) -> AnyRun:
        """`by_hand` for a long run. It must be made and read inside `wide_decimals()`."""
        pairs = list(rereadable(samples))
        rows = [xs for xs, _ in pairs if isinstance(xs, Iterable)]
        given = [*self.parameters, *getattr(self.method.start, "ws", ()), *concat(rows)]
        if Fraction in map(type, given):
            return self.by_hand(pairs)
        run = self.by_hand(pairs, Decimal)
        if self.method.traits.is_fixed or self.classes:
            return run

        def test(h: Any, s: Any) -> bool:
            score: Any = run.score(h, s)
            return self.method.accepts(score if abs(score) > NOISE else 0, s.y)

        return replace(run, test=test)

    @property
    def is_built_in(self) -> bool:
        return type(self.method.traits) in BUILT_IN and isinstance(self.kernel, Polynomial | None)

    @property
    def factors(self) -> list[object]:
        """The parameters that the weights and scores are only multiplied by, or added to."""
        return [getattr(self.method.traits, "fixed_step", 1), getattr(self.kernel, "constant", 0)]

    @property
    def parameters(self) -> list[object]:
        return [*self.factors, self.method.margin, getattr(self.method.traits, "c", 0)]

    @property
    def in_decimals(self) -> bool:
        """Whether decimals were given, and no Fraction. A c of 0.5 still leads to thirds."""
        if Fraction in {*self.written_in, *map(type, self.parameters)}:
            return False
        return bool({*self.written_in, *map(type, self.factors)} & {float, Decimal})


def rereadable(samples: LabelledInputs) -> Iterator[tuple[Any, Any]]:
    """The same pairs, with a row that is a generator written out."""
    return read_pairs(samples, lambda x: tuple(x) if isinstance(x, Iterator) else x, lambda y: y)


def wide_decimals() -> AbstractContextManager[object]:
    return localcontext(with_digits(DIGITS))


def with_numbers(h: Any, convert: Any) -> Any:
    """A hypothesis of any form, with each of its rows of numbers converted."""
    if isinstance(h, Hyp):
        return Hyp(convert(h.ws), h.ties)
    if isinstance(h, MultiHyp):
        return MultiHyp(h.classes, [with_numbers(each, convert) for each in h.hyps], h.ties)
    if isinstance(h, KernelHyp):
        return replace(h, support=tuple((convert(x), *convert([w])) for x, w in h.support))
    return h


def in_numbered_passes(visits: Iterable[AnyStep]) -> Iterator[tuple[int, AnyStep]]:
    """In any order, a new pass begins when a sample comes up again."""
    number, seen = 1, set[int]()
    for step in visits:
        if not seen.isdisjoint(step.samples):
            number, seen = number + 1, set()
        seen.update(step.samples)
        yield number, step


def mistakes(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    passes: int,
    kernel: Kernel | None = None,
    classes: Classes = None,
    **options: Unpack[Conventions[Any]],
) -> list[int]:
    """How many samples fail their test when they are visited, in each pass.

    >>> mistakes([([1], True), ([2], False)], passes=6)
    [2, 2, 1, 2, 1, 0]
    """
    learner = Learner.of(
        "mistakes", adjust, options, kernel, classes, passes=whole(passes, "passes")
    )
    counts: Counter[int] = Counter()
    with wide_decimals():
        run, last = learner.at_length(samples), 1
        for last, step in in_numbered_passes(steps(run, every_visit=True)):
            counts[last] += sum(not run.test(step.before, s) for s in step.samples.values())
    # The run ends at a pass that changes nothing, and the rest would be the same.
    return [counts[min(number, last)] for number in range(1, passes + 1)]
