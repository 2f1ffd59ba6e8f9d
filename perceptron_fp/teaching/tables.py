"""A run as an answer key: one row for each update, or for each visit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee
from typing import Any, Unpack

from ..arithmetic.number_types import counted
from ..arithmetic.values import one_of, whole
from ..hypotheses import adjust
from ..kernel.inputs import LabelledInputs
from ..kernel.kernels import Kernel
from ..multiclass.runs import Classes
from ..rules import Rule
from ..runs.method import Conventions, number_of_passes
from ..runs.steps import steps
from .columns import Linear, columns_for
from .comparison import Comparison
from .formats import Table
from .runs import AnyRun, AnyStep, Learner, in_numbered_passes, rereadable
from .variants import RESULTS, Pocket, kept


def table(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    visits: bool = False,
    returns: str = "last",
    kernel: Kernel | None = None,
    classes: Classes = None,
    max_rows: int = 50,
    **options: Unpack[Conventions[Any]],
) -> Table:
    """The updates of a run to a fit, or of some `passes`, in the numbers as they are written.

    The score is from before the update. The new weights are the old ones plus step·aug(x).
    With `visits`, the samples that cause no update get rows too.

    >>> table([([1], True), ([-2], True)])
    update  sample     x     y  score  step  new weights (bias first)
         1       0   (1)  True      0    +1                    (1, 1)
         2       1  (-2)  True     -1    +1                   (2, -1)
    2 updates in all.
    """
    returns = one_of("returns", returns, RESULTS)
    if returns != "last" and kernel is not None:
        raise ValueError(f"returns={returns!r} has no kernel form")
    defaults = {
        "passes": number_of_passes(passes, online or returns == "averaged"),
        "order": "cyclic" if returns == "pocket" else "restart",
    }
    learner = Learner.of("table", adjust, options, kernel, classes, **defaults)
    ours, theirs = tee(rereadable(samples))
    note = "In floats, rounding decides a step after {updates}, so fit and learn make another run."
    layout = Layout(whole(max_rows, "max_rows"), one_of("visits", visits, (True, False)), returns)
    return tabulate(learner, learner.by_hand(ours), lambda: learner.begin(theirs), layout, note)


@dataclass(frozen=True)
class Layout:
    max_rows: int
    visits: bool = False
    returns: str = "last"
    noun: str = "sample"  # what a sample is called, and its `name`
    name: Callable[[int], object] = str
    option: str = "max_rows"  # what lifts the cut


def tabulate(
    learner: Learner, run: AnyRun, other: Callable[[], AnyRun], layout: Layout, note: str
) -> Table:
    """The table of `run`. It ends with the `note` if the `other` run takes another course."""
    if learner.kernel is not None or layout.returns == "pocket":
        run = kept(run)
    comparison = Comparison(run, other)
    averages = layout.returns == "averaged"
    every_visit = layout.visits or averages  # the mean moves at each one
    all_steps = comparison.beside(steps(run, every_visit=True, every_pass=averages))
    wanted = (pair for pair in in_numbered_passes(all_steps) if every_visit or pair[1].updated)
    shown = list(islice(wanted, layout.max_rows))

    count = counted(sum(step.updated for _, step in shown), "update")
    if every_visit:
        count = f"{counted(sum(len(step.samples) for _, step in shown), 'visit')} and {count}"
    footer, parted = (
        f"Cut after {count}: the run goes on. Raise {layout.option} to see more.",
        comparison.parted,
    )
    if next(wanted, None) is None:
        footer, parted = f"{count} in all.", comparison.parted
    if parted:
        footer += "\n" + note.format(updates=counted(comparison.updates, "update"))

    columns = columns_for(learner, run)
    headings = {
        "update": "update",
        "pass": "pass",
        "sample": layout.noun,
        "x": "x",
        "y": "y",
        "score": columns.score_heading,
        "passed": "passed",
        "step": "step",
        "weights": columns.weights_heading,
    }
    if not every_visit:
        del headings["passed"]
        if (run.method.passes or 1) == 1:
            del headings["pass"]
    if layout.returns == "pocket":
        headings |= {"failures": "wrong", "result": "pocket"}
    elif averages:
        headings["result"] = "mean"
    rows = rows_of(columns, shown, layout, every_visit)
    cells = (tuple(str(each.get(key, "")) for key in headings) for each in rows)
    return Table(tuple(headings.values()), tuple(cells), footer)


def rows_of(
    columns: Linear, shown: Iterable[tuple[int, AnyStep]], layout: Layout, every_visit: bool
) -> Iterator[dict[str, object]]:
    """A batch has a row for each of its samples, and the last of them has the update."""
    run, fold = columns.run, RESULTS[layout.returns]
    result, updates = fold.of(run, run.start) if fold else None, 0

    def results(h: Any) -> dict[str, object]:
        cells: dict[str, object] = {"result": columns.weights(result.hyp)} if result else {}
        if isinstance(result, Pocket):
            cells["failures"] = Pocket.of(run, h).failures
        return cells

    if any(run.start.ws) or isinstance(result, Pocket):
        yield {"update": "start", "weights": columns.start(), **results(run.start)}
    for number, step in shown:
        rows: list[dict[str, object]] = []
        for position, s in step.samples.items():
            passed = run.test(step.before, s)
            is_due = step.updated and not (passed and run.method.is_batch)
            if is_due or every_visit:
                x, y = columns.sample(s)
                rows.append({"pass": number, "sample": layout.name(position), "x": x, "y": y})
                rows[-1]["score"] = columns.score(step.before, s)
                rows[-1]["passed"] = "yes" if passed else "no"
                rows[-1]["step"] = columns.step(step, s) if is_due else ""
        result = result.after(step) if result else None
        if step.updated:
            rows[-1]["update"] = updates = updates + 1
        rows[-1] |= {"weights": columns.weights(step.after), **results(step.after)}
        yield from rows
