"""Running a method on a file's samples: in the reference or, if that would be slow, compiled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import accumulate, chain, islice
from math import isqrt
from operator import mul
from sys import maxsize
from typing import TYPE_CHECKING, Any

from .. import costs
from ..arithmetic.number_types import EXACT_INTS
from ..arithmetic.ties import agrees
from ..arithmetic.vectors import add_up
from ..budget import Budget, NotConverged, Searches, within_budget
from ..hypotheses import Hyp
from ..runs.linear import begin, start_of
from ..runs.method import Method
from ..runs.steps import finish, steps
from .progress import Show, say
from .reading import Dataset
from .verdicts import search_in

if TYPE_CHECKING:
    from ..fast.arrays import Matrix

LONG_RUN = costs.SECOND // 2  # about what it takes to load the compiled path
MORE_THAN_ANY_RUN = 10**12  # updates
NEAR_ZERO = 1e-12  # a score this small beside its terms may owe its sign to rounding

HINT = (
    "perceptron-fp: this is a long run. The [fast] extra gives the same weights many times sooner; "
    'in a clone of perceptron_fp, run: pip install ".[fast]"'
)


def terms(h: Hyp, table: Dataset) -> Iterator[list[Any]]:
    """What adds up to the score of each row."""
    ws = h.ws[1:]
    for values, positions in zip(table.values, table.positions):
        yield [h.ws[0], *map(mul, map(ws.__getitem__, positions), values)]


def errors(h: Any, table: Dataset) -> int:
    """How many rows a Hyp or a MultiHyp gets wrong."""
    if isinstance(h, Hyp):
        answers = [agrees(add_up(row), True, h.ties) for row in terms(h, table)]
    else:
        scores = zip(*(map(add_up, terms(each, table)) for each in h.hyps))
        answers = [h.classes[row.index(max(row))] for row in scores]
    return sum(answer != label for answer, label in zip(answers, table.labels))


class Training:
    """`weights()` is the result of `fit` or `learn`, and `updates` how many that took."""

    def __init__(self, table: Dataset, method: Method, show: Show) -> None:
        self.table, self.show, self.updates = table, show, 0
        self.method = replace(method, progress=self.count)
        self.start = start_of(method, table.width).ws or (0,)
        self.pass_cost = len(table.values) * (costs.TEST + table.width * costs.FLOAT_TERM)
        searches = Searches(search_in(table, method.bias, method.ties_in_a_proof))
        entries = sum(map(len, table.values))
        self.budget = Budget(self.method, searches, entries * costs.FLOAT_TERM)

    def count(self, updates: int, separable: bool | None = None) -> None:
        self.updates = updates
        self.show(f"{updates:,} updates, separable" if separable else f"{updates:,} updates")

    def weights(self) -> Hyp:
        is_long = self.pass_cost * (self.method.passes or 1) > LONG_RUN
        if is_long and self.can_compile():
            h = self.compiled()
        elif self.method.passes:
            run = begin(self.table.samples, self.method)
            h = finish(steps(run), lambda _: self.count(self.updates + 1))
        else:
            h = self.to_a_fit(may_hand_over=not is_long)
        if not (self.method.passes or self.budget.separable) and self.rests_on_rounding(h):
            self.budget.search_until(maxsize)
        return h

    def relative(self, classes: Any, returns: str) -> Any:
        """The result of a run with many classes, or with another result than the last weights."""
        from ..teaching.runs import Learner
        from ..teaching.variants import RESULTS, kept

        run = kept(Learner(self.method, None, classes).begin(self.table.samples))
        fold, averages = RESULTS[returns], returns == "averaged"
        if not (fold or run.method.passes):
            exact, printed, _ = run.searches()  # verdicts are about the numbers as written
            return within_budget(replace(run, searches=lambda: Searches(printed or exact)))
        h, result = run.start, fold.of(run, run.start) if fold else None
        most = None if run.method.passes else run.method.max_updates
        for step in islice(steps(run, every_visit=averages, every_pass=averages), most):
            h, result = step.after, result.after(step) if result else None
            if step.updated:
                self.count(self.updates + 1)
        return result.hyp if result else h

    def to_a_fit(self, may_hand_over: bool) -> Hyp:
        run = begin(self.table.samples, self.method)
        h = run.start
        for step in steps(run):
            self.budget.charge(step.before, step.visits)
            if may_hand_over and self.budget.loop_work > LONG_RUN:
                if self.can_compile():
                    self.budget.updates = 0  # it starts again, and the search goes on
                    return self.compiled()
                may_hand_over = False
            h = step.after
        return h

    def can_compile(self) -> bool:
        """Whether the compiled path is there, and would give the same numbers."""
        kind = self.table.number_type
        if self.method.is_batch or not (
            kind is float or (kind is int and self.floats_hold_every_sum())
        ):
            return False
        with suppress(ImportError):
            import_module("..fast", __package__)
            return True
        say(HINT)
        return False

    def floats_hold_every_sum(self) -> bool:
        """After k updates ‖w‖ ≤ ‖start‖ + √k·(rate·R + margin), as in Novikoff's proof.

        A score is at most ‖w‖·R.
        """
        values: Any = self.table.values
        rate = float(self.method.traits.fixed_step or 1)
        radius = isqrt(max(1 + sum(x * x for x in xs) for xs in values)) + 1
        start: float = sum(map(abs, self.start))
        root = isqrt(min(self.budget.max_updates or MORE_THAN_ANY_RUN, MORE_THAN_ANY_RUN)) + 1
        if radius >= EXACT_INTS:
            return False
        growth = max(rate, 1) * radius + float(self.method.margin)
        return bool((start + root * growth) * radius < EXACT_INTS)

    def compiled(self) -> Hyp:
        from ..fast import learners
        from ..fast.arrays import read_labels

        matrix = self.matrix()
        ys = read_labels(self.table.labels, matrix.height)
        if self.method.passes:
            return self.in_its_own_type(learners.in_passes(matrix, ys, self.method, self.count))
        try:
            return self.in_its_own_type(
                learners.within_budget(matrix, ys, self.method, self.budget)
            )
        except NotConverged as error:
            error.hyp = self.in_its_own_type(error.hyp)
            raise

    def matrix(self) -> "Matrix":
        import numpy
        from scipy import sparse

        from ..fast.arrays import read_matrix

        table = self.table
        if all(len(xs) == table.width for xs in table.values):
            return read_matrix(numpy.array(table.values, float))
        values = numpy.fromiter(chain.from_iterable(table.values), float)
        columns = numpy.fromiter(chain.from_iterable(table.positions), int)
        starts = [0, *accumulate(map(len, table.values))]
        return read_matrix(
            sparse.csr_array((values, columns, starts), (len(table.values), table.width))
        )

    def in_its_own_type(self, h: Hyp) -> Hyp:
        """The reference keeps ints, unless a step or the start is a float."""
        kinds = {self.table.number_type, type(self.method.traits.fixed_step), type(self.start[0])}
        return Hyp(map(int, h.ws), h.ties) if kinds == {int} else h

    def rests_on_rounding(self, h: Hyp) -> bool:
        """Floats can fit samples that nothing separates as they are written."""
        if self.table.number_type is not float:
            return False
        return any(abs(sum(row)) < NEAR_ZERO * sum(map(abs, row)) for row in terms(h, self.table))
