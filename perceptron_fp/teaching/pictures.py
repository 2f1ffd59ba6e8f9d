"""Pictures of two-dimensional samples and of what was learned from them, and of mistakes."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..arithmetic import Num
from ..arithmetic.values import positive, whole
from ..hypotheses import Hyp
from ..kernel import KernelHyp
from ..multiclass import MultiHyp
from ..multiclass.hypotheses import as_class
from ..multiclass.runs import classes_of, positions_of
from ..runs.reading import Pairs, exact, numbers, read_pairs
from ..runs.steps import Update
from ..separability import NotSeparable
from . import layers
from .bounds import MistakeBound
from .styles import draw_legend, emphasis, new_axes, pen_for, settle
from .views import choose_view

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

LARGEST = 1e300  # matplotlib's own arithmetic overflows beyond it
MOST_MARKERS = 60

Hypothesis = Hyp | KernelHyp | MultiHyp


def check_width(width: int, what: str) -> None:
    if width != 2:
        raise ValueError(f"a picture needs exactly 2 features, but {what} {width}")


def in_the_plane(samples: Pairs, classes: Sequence[Any] | None = None) -> layers.PlaneSamples:
    data: Any
    if classes is None:
        data = exact(samples)
    else:
        pairs = list(read_pairs(samples, numbers, as_class))
        rows = exact((xs, True) for xs, _ in pairs)
        positions = positions_of([y for _, y in pairs], classes)
        data = [(xs, classes[k]) for (xs, _), k in zip(rows, positions)]
    if data:
        check_width(len(data[0][0]), "the samples have")
    if any(abs(x) > LARGEST for xs, _ in data for x in xs):
        raise ValueError("a picture cannot show a feature beyond 1e300")
    return [((a, b), y) for (a, b), y in data]


def draw_hypothesis(
    ax: "Axes", h: Hypothesis, label: str | None = None, margin: Num = 0
) -> "list[Artist]":
    pen = pen_for(ax, label)
    if isinstance(h, KernelHyp):
        return layers.draw_regions(ax, h, pen, margin)
    if isinstance(h, MultiHyp):
        return layers.draw_classes(ax, h, pen)
    return layers.draw_line(ax, h, pen) + (layers.draw_margin(ax, h, margin) if margin else [])


def plot(
    samples: Pairs,
    result: Hypothesis | Update[Any] | MistakeBound | NotSeparable | None = None,
    *,
    margin: Num = 0,
    label: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the samples on `ax`, or on a new figure, with what `result` has to show.

    A `Hyp` shows its boundary and True side, an `Update` also the sample that caused it, a mistake
    bound its separator and margin, a kernel or multiclass hypothesis its regions, and a
    `NotSeparable` the two hulls and where they meet. A `margin` adds the lines on which the score
    is ±margin. With a `label`, a boundary gets its own colour and no shading, so that several can
    share one Axes.
    """
    h = result.hyp if isinstance(result, Update) else result
    h = h.separator if isinstance(h, MistakeBound) else h
    classes = h.classes if isinstance(h, MultiHyp) else None
    if result is None:
        samples = list(read_pairs(samples, numbers, as_class))
        labels = [y for _, y in samples]
        if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
            classes = classes_of(labels, None, None)
    data = in_the_plane(samples, classes)
    points = [xs for xs, _ in data]
    if isinstance(h, Hyp | MultiHyp) and h.ws:
        check_width(len(h.ws) // len(classes or [h]) - 1, "the hypothesis has")
    elif isinstance(h, NotSeparable):
        meeting, origin = layers.meeting_point(data, h.proof)
        points += origin
    elif not isinstance(h, Hypothesis | None):
        raise TypeError(
            "plot shows a hypothesis, an Update, a mistake bound or a NotSeparable, "
            f"not a {type(h).__name__}; use fit rather than pla"
        )
    if label is not None and not isinstance(h, Hypothesis):
        raise ValueError("a label names a boundary, so it needs a hypothesis to draw")
    if margin and positive(margin, "margin") and not isinstance(h, Hyp | KernelHyp):
        raise ValueError("a margin is drawn beside the boundary of a hypothesis for two classes")

    is_ours, ax = ax is None, ax or new_axes()
    choose_view(ax, points, [h] if isinstance(h, Hyp) else [])
    layers.draw_samples(ax, data, classes or layers.BOTH)
    if isinstance(h, NotSeparable):
        layers.draw_hulls(ax, data, meeting, origin)
    elif h is not None:
        draw_hypothesis(ax, h, label, margin)
    if isinstance(result, Update):
        causes = result.index if isinstance(result.index, tuple) else [result.index]
        layers.draw_causes(ax, {i: points[i] for i in causes})
    elif isinstance(result, MistakeBound):
        layers.draw_bound(ax, data, result)
    draw_legend(ax)
    if is_ours:
        settle(ax)
    return ax


def plot_mistakes(
    counts: Iterable[int], *, label: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw the result of `mistakes` as a curve. Give each a `label` to compare several."""
    ys = [whole(count, "a count from mistakes(samples, passes=...)") for count in counts]
    ax = ax or new_axes(is_square=False)
    from matplotlib.ticker import MaxNLocator

    style: dict[str, Any] = pen_for(ax, label).style | {
        "marker": "o" if len(ys) <= MOST_MARKERS else ""
    }
    if label is None:
        del style["label"]
    ax.plot(range(1, len(ys) + 1), ys, markersize=4 * emphasis(), **style)
    ax.update_datalim([(1, 0)])
    for axis, name in (ax.xaxis, "pass"), (ax.yaxis, "mistakes"):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
        axis.set_label_text(axis.get_label_text() or name)
    if label is not None:
        draw_legend(ax)
    return ax
