"""The parts of a picture, each drawn on a matplotlib Axes."""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, ulp
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import kernel
from ..hypotheses import Hyp
from ..separability import Proof
from .bounds import MistakeBound
from .geometry import Point, cut, hull
from .views import Box, has_a_line, why_no_line

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

PlaneSamples = Sequence[tuple[Point, bool]]

# Blue and vermilion of the Okabe-Ito palette, which colour-blind readers tell apart.
COLOUR = {True: "#0072B2", False: "#D55E00"}
MARKER = {True: "o", False: "X"}
SHADE = 0.16
GRID = 90  # points a side at which a kernel classifier is scored
MANY = 30  # samples, above which they are drawn smaller
BEYOND = 20  # lines are drawn over this many times the view, in case it is widened later
LONGEST_ARROW = 0.3  # as a share of the view
TOUCHING = Fraction(1, 10**9)  # so that rounded features still count as on the margin
# The rest of that palette, with dashes for print.
LINE_COLOURS = "black", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
DASHES = "-", "--", "-.", ":"
CAUSE = "caused the update"


class Pen(NamedTuple):
    """How a boundary is drawn. A `name` from the user replaces the shading."""

    style: dict[str, Any]
    name: str | None = None


PLAIN = Pen({"color": "black", "linewidth": 1.5, "label": "boundary"})
BEFORE = Pen({"color": "grey", "linewidth": 1.2, "linestyle": "--", "label": "before the update"})


def pen_for(ax: "Axes", label: str | None) -> Pen:
    if label is None:
        return PLAIN
    used = sum(line.get_gid() == "named" for line in ax.lines)
    # In a legend, $ would start a formula and a first _ would hide the entry.
    text = str(label).replace("$", r"\$")
    style = {
        "color": LINE_COLOURS[used % len(LINE_COLOURS)],
        "linestyle": DASHES[used % len(DASHES)],
    }
    return Pen({**style, "gid": "named", "label": " " * text.startswith("_") + text}, text)


def floats(points: Sequence[Sequence[Any]]) -> tuple[list[float], list[float]]:
    return [float(p[0]) for p in points], [float(p[1]) for p in points]


def draw_samples(ax: "Axes", data: PlaneSamples) -> None:
    ax.set(xlabel=ax.get_xlabel() or "$x_1$", ylabel=ax.get_ylabel() or "$x_2$")
    for y in True, False:
        if points := [xs for xs, label in data if label == y]:
            size = 70 if len(data) <= MANY else 30
            style: dict[str, Any] = {"color": COLOUR[y], "marker": MARKER[y], "linewidths": 0}
            ax.scatter(*floats(points), s=size, label=str(y), zorder=3 if y else 4, **style)


def draw_ring(ax: "Axes", points: Sequence[Any], label: str) -> "Artist":
    style: dict[str, Any] = {"facecolors": "none", "edgecolors": "black", "linewidths": 1.2}
    return ax.scatter(*floats(points), s=240, label=label, zorder=5, **style)


def draw_boundary(ax: "Axes", h: Hyp, pen: Pen) -> "list[Artist]":
    _, boundary = cut(Box.of(ax).grown(BEYOND).corners, h.ws or [0] * 3)
    return [*ax.plot(*floats(boundary), **pen.style)]


def draw_line(ax: "Axes", h: Hyp, pen: Pen) -> "list[Artist]":
    """The boundary and its True side, and a note if the boundary cannot be seen."""
    artists: list[Artist] = []
    if pen.name is None:
        side, _ = cut(Box.of(ax).grown(BEYOND).corners, h.ws or [0] * 3)
        artists += ax.fill(*floats(side), color=COLOUR[True], alpha=SHADE, lw=0, label="True side")
    if note := why_no_line(ax, h):
        earlier = sum(text.get_gid() == "note" for text in ax.texts)
        artists.append(
            ax.annotate(
                note if pen.name is None else f"{pen.name}: {note}",
                (0.5, 1),
                (0, -6 - 14 * earlier),
                xycoords="axes fraction",
                textcoords="offset points",
                ha="center",
                va="top",
                fontsize="small",
                bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1},
                gid="note",
                in_layout=False,
            )
        )
    return artists + draw_boundary(ax, h, pen)


def arrow_length(ax: "Axes", h: Hyp) -> float:
    """Of the features' weights, in views."""
    view = Box.of(ax)
    return hypot(*(float(w) / float(2 * half) for w, half in zip(h.ws[1:], view[1:])))


def draw_arrow(ax: "Axes", h: Hyp, longest: float) -> "list[Artist]":
    """The features' weights, from the boundary into the True side, to one scale for a whole run."""
    style: dict[str, Any] = {"color": LINE_COLOURS[1], "linewidth": 2}
    artists: list[Artist] = [*ax.plot([], [], marker=">", label="weight vector", **style)]
    if has_a_line(h) and (view := Box.of(ax)).meets(h):
        x, y = map(float, view.nearest(h))
        across, up = (float(w) / longest * LONGEST_ARROW for w in h.ws[1:])
        arrow = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, **style}
        ends = (x + across, y + up), (x, y)
        tip = ax.annotate(
            "", *ends, arrowprops=arrow, annotation_clip=False, zorder=6, in_layout=False
        )
        artists.append(tip)
    return artists


def draw_margin(ax: "Axes", data: PlaneSamples, bound: MistakeBound, pen: Pen) -> None:
    """The lines on which y·score is the margin, and the samples that lie on them."""
    (b, u, v), margin = bound.separator.ws, bound.margin
    edge = Pen({"color": pen.style["color"], "linewidth": 1, "linestyle": ":", "label": "margin"})
    for shift in margin, -margin:
        draw_boundary(ax, Hyp([b + shift, u, v]), edge)
    gaps = (((x, y), abs(b + u * x + v * y) - margin) for (x, y), _ in data)
    draw_ring(ax, [point for point, gap in gaps if gap <= margin * TOUCHING], "on the margin")


def draw_regions(ax: "Axes", h: kernel.KernelHyp, pen: Pen) -> None:
    xs, ys = (
        [low + (high - low) * i / GRID for i in range(GRID + 1)]
        for low, high in (ax.get_xlim(), ax.get_ylim())
    )
    # A user's kernel may rely on the kind of row that it was trained on.
    like = h.support[0][0] if h.support else ()
    scores = [[float(kernel.score(h, row_like(like, x, y))) for x in xs] for y in ys]
    lowest, highest = min(map(min, scores)), max(map(max, scores))
    if pen.name is None:
        if highest > 0:
            levels = [ulp(0), 2 * highest]
            ax.contourf(xs, ys, scores, levels=levels, colors=[COLOUR[True]], alpha=SHADE)
        ax.fill([], [], color=COLOUR[True], alpha=SHADE, linewidth=0, label="True side")
    if lowest < 0 < highest:
        style = pen.style.get("linestyle", "-")
        ax.contour(xs, ys, scores, [0], colors=pen.style["color"], linewidths=1.5, linestyles=style)
    ax.plot([], [], **pen.style)  # contours make no legend entries of their own


def row_like(like: Any, x: float, y: float) -> Any:
    if hasattr(like, "dtype"):
        import numpy

        return numpy.array([x, y])
    return [x, y] if isinstance(like, list) else (x, y)


def meeting_point(data: PlaneSamples, proof: Proof) -> tuple[Point, bool]:
    """Where the proof's two averages meet, and whether the origin is needed to make them."""
    if not all(0 <= i < len(data) for i in proof):
        raise ValueError("the proof is about other samples")
    mass = {y: sum(c for i, c in proof.items() if data[i][1] == y) for y in (True, False)}
    sums = [
        [sum(c * data[i][0][j] for i, c in proof.items() if data[i][1] == y) for j in (0, 1)]
        for y in (True, False)
    ]
    if sums[0] != sums[1]:
        raise ValueError("the proof is about other samples, or about a kernel's feature space")
    x, y = (Fraction(total) / max(mass.values()) for total in sums[0])
    return (x, y), mass[True] != mass[False]


def draw_hulls(ax: "Axes", data: PlaneSamples, meeting: Point, with_origin: bool) -> None:
    origin = [(Fraction(0), Fraction(0))] * with_origin
    for y in True, False:
        if corners := hull([xs for xs, label in data if label == y] + origin):
            name = f"{y} hull" + " with the origin" * with_origin
            # A segment is left open: going there and back would fill in its dashes.
            outline = floats(corners if len(corners) == 2 else [*corners, corners[0]])
            ax.fill(*outline, color=COLOUR[y], alpha=SHADE, linewidth=0)
            ax.plot(*outline, color=COLOUR[y], linestyle="-" if y else (0, (4, 3)), label=name)
    ax.scatter(*floats([meeting]), s=220, marker="*", color="black", label="in both", zorder=5)


def draw_legend(ax: "Axes") -> None:
    """Below the plot, where it hides no sample. A label drawn twice is listed once."""
    handles = {label: handle for handle, label in zip(*ax.get_legend_handles_labels())}
    ax.legend(
        handles.values(),
        handles.keys(),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4,
        ncols=3,
        frameon=False,
        fontsize="small",
        markerscale=0.8,
    )
