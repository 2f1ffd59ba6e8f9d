"""A run as an answer key: one row for each update."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any

from ..hypotheses import Rule, adjust, weigh
from ..inputs import Pairs
from ..options import is_builtin
from ..passive_aggressive import PassiveAggressive, hinge, squared_norm
from ..values import whole
from .notation import numeral, numerals
from .runs import Step, steps


@dataclass(frozen=True, repr=False)
class Table:
    """Aligned text when printed, and HTML in a notebook."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    footer: str

    def __repr__(self) -> str:
        lines = (self.header, *self.rows)
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join([*("  ".join(map(str.rjust, ln, widths)) for ln in lines), self.footer])

    def _repr_html_(self) -> str:
        def line(cells: tuple[str, ...], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        return (
            f'<table style="text-align: right">'
            f'<caption style="caption-side: bottom">{escape(self.footer)}</caption>'
            f"<thead>{line(self.header, 'th')}</thead>"
            f"<tbody>{''.join(line(row, 'td') for row in self.rows)}</tbody></table>"
        )


def table(
    samples: Pairs,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    max_rows: int = 50,
    **options: Any,
) -> Table:
    """The updates of `trace`, or of `learn` if `online`, under that function's options.

    The score is from before the update. The new weights are the old ones plus step·aug(x).

    >>> table([([1], True), ([-2], True)])
    update  sample     x     y  score  step  new weights
         1       0   (1)  True      0    +1       (1, 1)
         2       1  (-2)  True     -1    +1      (2, -1)
    2 updates in all.
    """
    return tabulate(steps(samples, adjust, online, **options), adjust, max_rows)


def tabulate(
    run: Iterator[Step],
    rule: Rule,
    max_rows: int,
    noun: str = "sample",
    name: Callable[[int], object] = str,
    option: str = "max_rows",
) -> Table:
    """`name` gives what a sample is called; `option` is what lifts the cut."""
    rows = tuple(
        (
            str(count),
            str(name(step.position)),
            numerals(step.sample.a.xs[1:]),
            str(step.sample.y),
            numeral(weigh(step.before, step.sample.a)),
            step_taken(rule, step),
            numerals(step.after.ws),
        )
        for count, step in enumerate(islice(run, whole(max_rows, option)), 1)
    )
    updates = f"{len(rows)} update{'s' * (len(rows) != 1)}"
    if next(run, None) is None:
        footer = f"{updates} in all."
    else:
        footer = f"Cut after {updates}: the run goes on. Raise {option} to see more."
    return Table(("update", noun, "x", "y", "score", "step", "new weights"), rows, footer)


def step_taken(rule: Rule, step: Step) -> str:
    """The multiple of aug(x) that was added or, for a user's rule, the vector."""
    s = step.sample
    if not is_builtin(rule):
        return numerals(new - old for new, old in zip(step.after.ws, step.before.ws))
    size: Any = 1
    if isinstance(rule, PassiveAggressive):
        norm = squared_norm(s.a.xs)
        size = norm and rule.step(hinge(weigh(step.before, s.a), s.y), norm, True)
    text = numeral(size)
    return "≈" * text.startswith("≈") + ("+" if s.y else "-") + text.removeprefix("≈")
