"""A run as an answer key: one row for each update, or for each visit."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile, tee
from sys import maxsize
from typing import Any, Unpack

from ..arithmetic.number_types import counted
from ..arithmetic.values import one_of, plain, whole
from ..hypotheses import adjust
from ..kernel.inputs import LabelledInputs
from ..kernel.kernels import Kernel
from ..multiclass.runs import Classes
from ..passive_aggressive import PassiveAggressive
from ..rules import Rule
from ..runs.method import Conventions, number_of_passes
from ..runs.results import RESULTS, AnyRun, AnyStep, Returns, failures, kept
from ..runs.steps import steps
from .columns import Linear, columns_for
from .formats import Table
from .runs import Learner, in_numbered_passes, rereadable

Row = dict[str, object]  # by the key of its column
MOST_LISTED = 20  # samples under a question sheet


def table(
    samples: LabelledInputs,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    visits: bool = False,
    returns: Returns = "last",
    first: int = 0,
    kernel: Kernel | None = None,
    classes: Classes = None,
    max_rows: int = 50,
    **options: Unpack[Conventions[Any]],
) -> Table:
    """The updates of a run to a fit, or of some `passes`, in the numbers as they are written.

    The score is from before the update. The new weights are the old ones plus step·aug(x).
    With `visits`, the samples that cause no update get rows too. They count from `first`.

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
    ours, theirs, given = tee(rereadable(samples), 3)
    labels: list[object] = []

    def label(position: int) -> str:
        labels.extend(y for _, y in islice(given, max(0, position + 1 - len(labels))))
        return " ".join(str(plain(labels[position])).split())

    first, visits = whole(first, "first"), one_of("visits", visits, (True, False))
    layout = Layout(whole(max_rows, "max_rows"), lambda i: i + first, label, visits, returns)
    note = "In floats, rounding decides a step after {updates}, so fit and learn make another run."
    return tabulate(learner, learner.by_hand(ours), lambda: learner.begin(theirs), layout, note)


@dataclass(frozen=True)
class Layout:
    max_rows: int
    name: Callable[[int], object]  # of the sample at a position
    label: Callable[[int], object]
    visits: bool = False
    returns: Returns = "last"
    noun: str = "sample"
    option: str = "max_rows"  # what lifts the cut

    @property
    def every_visit(self) -> bool:
        return self.visits or self.returns == "averaged"  # the mean moves at each one


def tabulate(
    learner: Learner, run: AnyRun, other: Callable[[], AnyRun], layout: Layout, note: str
) -> Table:
    """The table of `run`. It ends with the `note` if the `other` run takes another course."""
    if learner.kernel is not None or layout.returns == "pocket":
        run = kept(run)
    visits, again = tee(steps(run, every_visit=True, every_pass=layout.returns == "averaged"))
    wanted = (pair for pair in in_numbered_passes(visits) if layout.every_visit or pair[1].updated)
    shown = list(islice(wanted, layout.max_rows))

    count = counted(sum(step.updated for _, step in shown), "update")
    if layout.every_visit:
        count = f"{counted(sum(len(step.samples) for _, step in shown), 'visit')} and {count}"
    footer = f"Cut after {count}: the run goes on. Raise {layout.option} to see more."
    last = shown[-1][1].visits if shown else 0
    if next(wanted, None) is None:
        footer, last = f"{count} in all.", maxsize
    made = list(takewhile(lambda step: step.visits <= last, again))
    if (updates := updates_in_common(run, made, other)) is not None:
        footer += "\n" + note.format(updates=counted(updates, "update"))

    columns = columns_for(learner, run)
    headings, rows = headings_of(columns, layout), list(rows_of(columns, shown, layout))
    cells = tuple(tuple(str(row.get(key, "")) for key in headings) for row in rows)
    sheet = question_sheet(
        columns, layout, headings, rows, {i: s for step in made for i, s in step.samples.items()}
    )
    return Table(tuple(headings.values()), cells, footer, sheet)


def updates_in_common(
    run: AnyRun, visits: list[AnyStep], begin: Callable[[], AnyRun]
) -> int | None:
    """Those before the first test that another run decides otherwise, or None if there is none."""
    if run.method.traits.due_on_loss and run.method.passes:
        return None  # PA's step shrinks to 0 with the loss, so rounding decides nothing
    with suppress(OverflowError, TypeError):  # then there is no such run to compare with
        other, updates = begin(), 0
        for ours, theirs in zip(visits, steps(other, every_visit=True, every_pass=True)):
            pairs = zip(ours.samples.values(), theirs.samples.values())
            if any(run.test(ours.before, a) != other.test(theirs.before, b) for a, b in pairs):
                return updates
            updates += ours.updated
    return None


def headings_of(columns: Linear, layout: Layout) -> dict[str, str]:
    method, headings = columns.run.method, {"update": "update"}
    if layout.every_visit or (method.passes or 1) > 1:
        headings["pass"] = "pass"
    headings |= {"sample": layout.noun, "x": "x", "y": "y", "score": columns.score_heading}
    if layout.every_visit:
        headings["passed"] = "passed"
    if isinstance(method.rule, PassiveAggressive) and method.traits.has_step:
        headings |= {"loss": "loss", "norm": columns.norm_heading}
    headings |= {"step": "step", "weights": columns.weights_heading}
    if layout.returns == "pocket":
        headings |= {"failures": "wrong", "result": "pocket"}
    elif layout.returns == "averaged":
        headings["result"] = "mean"
    return headings


def rows_of(columns: Linear, shown: Iterable[tuple[int, AnyStep]], layout: Layout) -> Iterator[Row]:
    """A batch has a row for each of its samples, and the last of them has the update."""
    run, headings = columns.run, headings_of(columns, layout)
    result, updates = RESULTS[layout.returns].of(run), 0

    def results(h: Any) -> Row:
        cells: Row = {"result": columns.weights(result.hyp)} if "result" in headings else {}
        if "failures" in headings:
            cells["failures"] = failures(run, h)
        return cells

    if any(run.start.ws) or layout.returns == "pocket":
        yield {"update": "start", "weights": columns.start(), **results(run.start)}
    for number, step in shown:
        rows: list[Row] = []
        for position, s in step.samples.items():
            passed = run.test(step.before, s)
            is_due = step.updated and not (passed and run.method.is_batch)
            if not (is_due or layout.every_visit):
                continue
            rows.append(row := {"pass": number, "sample": layout.name(position)})
            row |= {"x": columns.input(s), "y": layout.label(position)}
            row |= {"score": columns.score(step.before, s), "passed": "yes" if passed else "no"}
            if is_due:
                row["step"] = columns.step(step, s)
            if is_due and "loss" in headings:
                row |= {"loss": columns.loss(step.before, s), "norm": columns.norm(s)}
        result = result.after(step)
        if step.updated:
            rows[-1]["update"] = updates = updates + 1
        rows[-1] |= {"weights": columns.weights(step.after), **results(step.after)}
        yield from rows


def question_sheet(
    columns: Linear, layout: Layout, headings: dict[str, str], rows: list[Row], seen: dict[int, Any]
) -> Table:
    """Only the cells that are known before the run. If the samples are not, they go below."""
    method, footer = columns.run.method, ""
    is_order_known = method.passes or method.order in ("cyclic", "batch")
    if layout.every_visit and is_order_known:
        given = {"pass", "sample", "x", "y"}
    else:
        given = set() if layout.every_visit or method.is_batch else {"update"}
        samples = seen if method.is_streamed else dict(enumerate(columns.run.samples))
        lines = [
            f"Sample {layout.name(i)}: x = {columns.input(s)}, y = {layout.label(i)}"
            for i, s in samples.items()
            if len(samples) <= MOST_LISTED
        ]
        footer = "\n".join(lines)

    def cell(row: Row, key: str) -> str:
        is_the_start = row.get("update") == "start" and key in ("update", "weights")
        return str(row.get(key, "")) if key in given or is_the_start else ""

    cells = tuple(tuple(cell(row, key) for key in headings) for row in rows)
    return Table(tuple(headings.values()), cells, footer)
