"""A run as an answer key: one row for each update, or for each visit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Unpack

from ..arithmetic import Num
from ..arithmetic.ties import agrees
from ..arithmetic.values import one_of, whole
from ..arithmetic.vectors import dot, squared_norm
from ..hypotheses import Hyp, adjust
from ..kernel.dual import Dual, DualForm, KernelSample
from ..kernel.inputs import LabelledInputs, takes_rows
from ..kernel.kernels import Kernel
from ..kernel.learners import dual_steps
from ..rules import Rule
from ..runs.method import Conventions, Method
from ..runs.steps import Step
from ..samples import Sample
from .formats import Table
from .notation import numeral, numerals
from .runs import in_numbered_passes, steps


def table(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    visits: bool = False,
    kernel: Kernel | None = None,
    max_rows: int = 50,
    **options: Unpack[Conventions],
) -> Table:
    """The updates of `trace`, or of `learn` if it has `passes`, under that function's options.

    The score is from before the update. The new weights are the old ones plus step·aug(x).
    With `visits`, the samples that cause no update get rows too.

    >>> table([([1], True), ([-2], True)])
    update  sample     x     y  score  step  new weights
         1       0   (1)  True      0    +1       (1, 1)
         2       1  (-2)  True     -1    +1      (2, -1)
    2 updates in all.
    """
    start: Any = None if kernel is None else options.pop("start", None)
    method = Method.of("table", adjust, options, online, passes)
    form = (
        Linear(samples, method)
        if kernel is None
        else Kernelised(samples, DualForm(kernel, method, start))
    )
    return tabulate(form, max_rows, one_of("visits", visits, (True, False)))


class Linear:
    """What a table says of the linear form."""

    weights_heading = "new weights"

    def __init__(self, samples: LabelledInputs, method: Method) -> None:
        self.samples, self.method = samples, method
        self.start = numerals(method.start.ws) if method.start and any(method.start.ws) else None

    def steps(self, every_visit: bool) -> Iterator[Step[Hyp, Sample]]:
        return steps(self.samples, self.method, every_visit)

    def describe(self, step: Step[Hyp, Sample]) -> tuple[str, Num, str, str]:
        """The input, its score, the step and the new weights."""
        xs, rule = step.sample.a.xs, self.method.traits
        score, taken = dot(step.before.ws, xs), ""
        if step.updated and rule.has_step:
            norm = squared_norm(xs) if rule.due_on_loss else 1
            taken = signed(norm and rule.step(score, norm, step.sample.y), step.sample.y)
        elif step.updated:  # a user's rule has no one number for it
            taken = numerals(new - old for new, old in zip(step.after.ws, step.before.ws))
        return numerals(xs[1:]), score, taken, numerals(step.after.ws)


class Kernelised:
    """What a table says of the kernel form, where each sample has a weight."""

    weights_heading = "sample weights"

    def __init__(self, samples: LabelledInputs, form: DualForm) -> None:
        self.samples, self.form, self.method = list(samples), form, form.method
        self.weights: list[Num] = [0] * len(self.samples)
        self.start = f"{numerals(form.start.ws)} on earlier inputs" if form.start.ws else None

    def steps(self, every_visit: bool) -> Iterator[Step[Dual, KernelSample]]:
        return dual_steps(self.samples, self.form, every_visit)

    def describe(self, step: Step[Dual, KernelSample]) -> tuple[str, Num, str, str]:
        s, taken = step.sample, ""
        x: Any = s.input.x
        if step.updated:
            taken = signed(self.form.rule.step(s.score(step.before), s.norm, s.y), s.y)
            self.weights[step.position] = dict(zip(*step.after)).get(s.input, 0)
        shown = numerals(x) if takes_rows(self.form.kernel) else " ".join(repr(x).split())
        return shown, s.score(step.before), taken, numerals(self.weights)


def signed(step: Num, y: bool) -> str:
    text = numeral(step if y else -step)
    return "≈" * text.startswith("≈") + ("+" if y else "-") + text.removeprefix("≈")


def tabulate(
    form: Linear | Kernelised,
    max_rows: int,
    visits: bool = False,
    noun: str = "sample",
    name: Callable[[int], object] = str,
    option: str = "max_rows",
) -> Table:
    """`name` gives what a sample is called; `option` is what lifts the cut."""
    with_passes = visits or (form.method.passes or 1) > 1
    numbered: Iterable[tuple[int, Step[Any, Any]]] = in_numbered_passes(form.steps(with_passes))
    run = ((number, step) for number, step in numbered if visits or step.updated)
    columns = ["update", "pass", noun, "x", "y", "score", "passed", "step", form.weights_heading]
    hidden = {"pass": not with_passes, "passed": not visits}
    rows: list[Sequence[object]] = []
    updates = 0
    for number, step in islice(run, whole(max_rows, option)):
        updates += step.updated
        x, score, taken, weights = form.describe(step)
        passed = "yes" if agrees(score, step.sample.y, form.method.ties) else "no"
        update, y = updates if step.updated else "", step.sample.y
        rows.append(
            [update, number, name(step.position), x, y, numeral(score), passed, taken, weights]
        )
    count = f"{len(rows)} visit{'s' * (len(rows) != 1)} and " * visits
    count += f"{updates} update{'s' * (updates != 1)}"
    footer = f"{count} in all."
    if next(run, None) is not None:
        footer = f"Cut after {count}: the run goes on. Raise {option} to see more."
    if form.start:
        rows.insert(0, ["start", *[""] * (len(columns) - 2), form.start])
    header, *cells = (
        tuple(str(cell) for cell, column in zip(row, columns) if not hidden.get(column))
        for row in (columns, *rows)
    )
    return Table(header, tuple(cells), footer)
