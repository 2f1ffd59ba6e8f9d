"""Pictures of two-dimensional samples and of what was learned from them, and of mistakes."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from ..algorithm import Update
from ..arithmetic.values import whole
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..kernel import KernelHyp
from ..runs.reading import Pairs, exact
from ..separability import NotSeparable
from . import layers
from .bounds import MistakeBound
from .views import choose_view

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LARGEST = 1e300  # matplotlib's own arithmetic overflows beyond it
MOST_MARKERS = 60


def check_width(width: int, what: str) -> None:
    if width != 2:
        raise ValueError(f"a picture needs exactly 2 features, but {what} {width}")


def in_the_plane(samples: Pairs) -> layers.PlaneSamples:
    data = exact(samples)
    if data:
        check_width(len(data[0][0]), "the samples have")
    if any(abs(x) > LARGEST for xs, _ in data for x in xs):
        raise ValueError("a picture cannot show a feature beyond 1e300")
    return [((a, b), y) for (a, b), y in data]


def new_axes(height: float = 5.6) -> "Axes":
    with needs_extra("plot"):
        from matplotlib import pyplot
    return pyplot.subplots(figsize=(5, height), layout="constrained")[1]


def plot(
    samples: Pairs,
    result: Hyp | Update | MistakeBound | KernelHyp | NotSeparable | None = None,
    *,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the samples on `ax`, or on a new figure, with what `result` has to show.

    A `Hyp` shows its boundary and True side, an `Update` also the sample that caused it, a mistake
    bound its separator and margin, a kernel hypothesis its regions, and a `NotSeparable` the two
    hulls and where they meet. With a `label`, a boundary gets its own colour and no shading, so
    that several can share one Axes.
    """
    data = in_the_plane(samples)
    points = [xs for xs, _ in data]
    h = result.hyp if isinstance(result, Update) else result
    h = h.separator if isinstance(h, MistakeBound) else h
    if isinstance(h, Hyp) and h.ws:
        check_width(len(h.ws) - 1, "the hypothesis has")
    elif isinstance(h, NotSeparable):
        meeting, with_origin = layers.meeting_point(data, h.proof)
        points += [(Fraction(0), Fraction(0))] * with_origin
    elif not isinstance(h, Hyp | KernelHyp | None):
        raise TypeError(
            "plot shows a Hyp, an Update, a mistake bound, a kernel hypothesis or a NotSeparable, "
            f"not a {type(h).__name__}; use fit rather than pla"
        )
    if label is not None and not isinstance(h, Hyp | KernelHyp):
        raise ValueError("a label names a boundary, so it needs a hypothesis to draw")

    ax = ax or new_axes()
    choose_view(ax, points, [h] if isinstance(h, Hyp) else [])
    layers.draw_samples(ax, data)
    pen = layers.pen_for(ax, label)
    if isinstance(h, Hyp):
        layers.draw_line(ax, h, pen)
    elif isinstance(h, KernelHyp):
        layers.draw_regions(ax, h, pen)
    elif isinstance(h, NotSeparable):
        layers.draw_hulls(ax, data, meeting, with_origin)
    if isinstance(result, Update):
        layers.draw_ring(ax, [points[result.index]], layers.CAUSE)
    elif isinstance(result, MistakeBound):
        layers.draw_margin(ax, data, result, pen)
    layers.draw_legend(ax)
    return ax


def plot_mistakes(
    counts: Iterable[int], *, label: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw the result of `mistakes` as a curve. Give each a `label` to compare several."""
    ys = [whole(count, "a count from mistakes(samples, passes=...)") for count in counts]
    ax = ax or new_axes(height=3.6)
    from matplotlib.ticker import MaxNLocator

    pen, marker = layers.pen_for(ax, label), "o" if len(ys) <= MOST_MARKERS else ""
    style = {"color": "black"} if label is None else pen.style
    ax.plot(range(1, len(ys) + 1), ys, marker=marker, markersize=4, **style)
    ax.update_datalim([(1, 0)])
    for axis, name in (ax.xaxis, "pass"), (ax.yaxis, "mistakes"):
        axis.set_major_locator(MaxNLocator(integer=True))
        axis.set_label_text(axis.get_label_text() or name)
    if label is not None:
        layers.draw_legend(ax)
    return ax
