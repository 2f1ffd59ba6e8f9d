"""Running a method on a file's samples: in the reference or, if that would be slow, compiled."""

from contextlib import suppress
from importlib import import_module
from itertools import accumulate, chain
from math import isqrt
from sys import maxsize
from typing import TYPE_CHECKING, Any

from .. import costs
from ..algorithm import begin
from ..arithmetic.number_types import EXACT_INTS
from ..budget import Budget, NotConverged, Searches
from ..hypotheses import Hyp
from ..online import online_steps
from ..runs.method import Method
from ..runs.steps import finish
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


class Training:
    """`weights()` is the result of `fit` or `learn`, and `updates` how many that took."""

    def __init__(self, table: Dataset, method: Method, max_updates: int | None, show: Show) -> None:
        self.table, self.method, self.show, self.updates = table, method, show, 0
        method.check_width(table.width)
        self.pass_cost = len(table.rows) * (costs.TEST + table.width * costs.FLOAT_TERM)
        searches = Searches(search_in(table, method.bias, method.ties))
        entries = sum(map(len, table.values))
        self.budget = Budget(searches, entries * costs.FLOAT_TERM, "", max_updates, self.count)

    def count(self, updates: int, separable: bool | None = None) -> None:
        self.updates = updates
        self.show(f"{updates:,} updates" + ", separable" * bool(separable))

    def weights(self) -> Hyp:
        is_long = self.pass_cost * (self.method.passes or 1) > LONG_RUN
        if is_long and self.can_compile():
            h = self.compiled()
        elif self.method.passes:
            steps = online_steps(self.table.samples, self.method)
            h = finish(steps, lambda _: self.count(self.updates + 1))
        else:
            h = self.to_a_fit(may_hand_over=not is_long)
        if not (self.method.passes or self.budget.separable) and self.rests_on_rounding(h):
            self.budget.search_until(maxsize)
        return h

    def to_a_fit(self, may_hand_over: bool) -> Hyp:
        run = begin(self.table.samples, self.method)
        h = run.start
        for step in run.steps():
            self.budget.charge(step)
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
        if not (kind is float or (kind is int and self.floats_hold_every_sum())):
            return False
        with suppress(ImportError):
            import_module("..fast", __package__)
            return True
        say(HINT)
        return False

    def floats_hold_every_sum(self) -> bool:
        """After k updates ‖w‖ ≤ ‖start‖ + √k·rate·R, as in Novikoff's proof. A score is ≤ ‖w‖·R."""
        values: Any = self.table.values
        rate = float(self.method.traits.fixed_step or 1)
        radius = isqrt(max(1 + sum(x * x for x in xs) for xs in values)) + 1
        start: float = sum(map(abs, (self.method.start or Hyp(())).ws))
        root = isqrt(min(self.budget.max_updates or MORE_THAN_ANY_RUN, MORE_THAN_ANY_RUN)) + 1
        if radius >= EXACT_INTS:
            return False
        return bool((start + root * max(rate, 1) * radius) * radius < EXACT_INTS)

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
            sparse.csr_array((values, columns, starts), (len(table.rows), table.width))
        )

    def in_its_own_type(self, h: Hyp) -> Hyp:
        """The reference keeps ints, unless a step or the start is a float."""
        start = (self.method.start or Hyp([0])).ws[0]
        kinds = {self.table.number_type, type(self.method.traits.fixed_step), type(start)}
        return Hyp(map(int, h.ws)) if kinds == {int} else h

    def rests_on_rounding(self, h: Hyp) -> bool:
        """Floats can fit samples that nothing separates as they are written."""
        if self.table.number_type is not float:
            return False
        for values, positions in zip(self.table.values, self.table.positions):
            terms = [h.ws[0], *[h.ws[j + 1] * x for j, x in zip(positions, values)]]
            if abs(sum(terms)) < NEAR_ZERO * sum(map(abs, terms)):
                return True
        return False
