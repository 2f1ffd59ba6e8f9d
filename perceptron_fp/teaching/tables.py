"""A run as an answer key: one row for each update."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Unpack

from ..arithmetic.values import whole
from ..arithmetic.vectors import dot, squared_norm
from ..hypotheses import Hyp, adjust
from ..rules import Rule, Traits
from ..runs.method import Conventions, Method
from ..runs.reading import Pairs
from ..runs.steps import Step
from ..samples import Sample
from .notation import numeral, numerals
from .runs import steps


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
    passes: int | None = None,
    max_rows: int = 50,
    **options: Unpack[Conventions],
) -> Table:
    """The updates of `trace`, or of `learn` if `online`, under that function's options.

    The score is from before the update. The new weights are the old ones plus step·aug(x).

    >>> table([([1], True), ([-2], True)])
    update  sample     x     y  score  step  new weights
         1       0   (1)  True      0    +1       (1, 1)
         2       1  (-2)  True     -1    +1      (2, -1)
    2 updates in all.
    """
    return tabulate(samples, Method.of("table", adjust, options, online, passes), max_rows)


def tabulate(
    samples: Pairs,
    method: Method,
    max_rows: int,
    noun: str = "sample",
    name: Callable[[int], object] = str,
    option: str = "max_rows",
) -> Table:
    """`name` gives what a sample is called; `option` is what lifts the cut."""
    run = steps(samples, method)
    rows = tuple(
        (
            str(count),
            str(name(step.position)),
            numerals(step.sample.a.xs[1:]),
            str(step.sample.y),
            numeral(dot(step.before.ws, step.sample.a.xs)),
            step_taken(method.traits, step),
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


def step_taken(rule: Traits, step: Step[Hyp, Sample]) -> str:
    """The multiple of aug(x) that was added or, for a user's rule, the vector."""
    s = step.sample
    if not rule.has_step:
        return numerals(new - old for new, old in zip(step.after.ws, step.before.ws))
    norm = squared_norm(s.a.xs) if rule.due_on_loss else 1
    size = norm and rule.step(dot(step.before.ws, s.a.xs), norm, s.y)
    text = numeral(size if s.y else -size)
    return "≈" * text.startswith("≈") + ("+" if s.y else "-") + text.removeprefix("≈")
