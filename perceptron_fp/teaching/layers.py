"""The parts of a picture, each drawn on a matplotlib Axes."""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, ulp
from typing import TYPE_CHECKING, Any

from .. import kernel
from ..hypotheses import Hyp, lift
from ..multiclass import MultiHyp
from ..separability import Proof
from .bounds import MistakeBound
from .geometry import Point, cut, hull
from .styles import Pen, as_text, colour, faint_pen, ink, line_width, marker_area
from .views import Box, has_a_line, why_no_line

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

PlaneSamples = Sequence[tuple[Point, Any]]

BOTH = True, False
MARKERS = "oXs^Dv*P<>"
SHADE = 0.2
GRID = 90  # points a side at which a kernel classifier is scored
MANY = 30  # samples, above which they are drawn smaller
BEYOND = 20  # lines are drawn over this many times the view, in case it is widened later
LONGEST_ARROW = 0.3  # as a share of the view
TOUCHING = Fraction(1, 10**9)  # so that rounded features still count as on the margin
CAUSE = "caused the update"


def floats(points: Sequence[Sequence[Any]]) -> tuple[list[float], list[float]]:
    return [float(p[0]) for p in points], [float(p[1]) for p in points]


def draw_samples(ax: "Axes", data: PlaneSamples, classes: Sequence[Any] = BOTH) -> None:
    ax.set(xlabel=ax.get_xlabel() or "$x_1$", ylabel=ax.get_ylabel() or "$x_2$")
    size = marker_area(2 if len(data) <= MANY else 0.8)
    for k, y in enumerate(classes):
        style: dict[str, Any] = {"color": colour(k), "marker": MARKERS[k % len(MARKERS)]}
        if points := [xs for xs, label in data if label == y]:
            ax.scatter(*floats(points), s=size, label=as_text(y), zorder=3, linewidths=0, **style)


def draw_ring(ax: "Axes", points: Sequence[Any], label: str) -> "Artist":
    style: dict[str, Any] = {"facecolors": "none", "edgecolors": ink(), "zorder": 5}
    return ax.scatter(
        *floats(points), s=marker_area(6.5), label=label, linewidths=line_width(0.8), **style
    )


def draw_causes(ax: "Axes", points: dict[int, Point]) -> "list[Artist]":
    """A ring on each of these samples, with its number beside it."""
    offset = marker_area(1.2) ** 0.5
    style: dict[str, Any] = {"textcoords": "offset points", "in_layout": False, "zorder": 7}
    numbers = [
        ax.annotate(str(position), (float(x), float(y)), (offset, offset), **style)
        for position, (x, y) in points.items()
        if len(points) <= MANY
    ]
    return [draw_ring(ax, list(points.values()), CAUSE), *numbers]


def whole_plane(ax: "Axes") -> list[Point]:
    return Box.of(ax).grown(BEYOND).corners


def draw_boundary(ax: "Axes", h: Hyp, pen: Pen) -> "list[Artist]":
    _, boundary = cut(whole_plane(ax), h.ws or [0] * 3)
    return [*ax.plot(*floats(boundary), **pen.style)]


def shade(ax: "Axes", polygon: Sequence[Any], k: int = 0, label: str = "") -> "list[Artist]":
    return [*ax.fill(*floats(polygon), color=colour(k), alpha=SHADE, linewidth=0, label=label)]


def draw_line(ax: "Axes", h: Hyp, pen: Pen) -> "list[Artist]":
    """The boundary and its True side, and a note if the boundary cannot be seen."""
    artists: list[Artist] = []
    if pen.name is None:
        side = whole_plane(ax) if lift(h)([0, 0]) else []
        artists += shade(
            ax, cut(whole_plane(ax), h.ws)[0] if has_a_line(h) else side, 0, "True side"
        )
    if note := why_no_line(ax, h):
        earlier = sum(text.get_gid() == "note" for text in ax.texts)
        artists.append(
            ax.annotate(
                note if pen.name is None else f"{pen.name}: {note}",
                (0.5, 1),
                (0, -0.5 - 1.4 * earlier),
                xycoords="axes fraction",
                textcoords="offset fontsize",
                ha="center",
                va="top",
                fontsize="small",
                bbox={"facecolor": ax.get_facecolor(), "edgecolor": "none", "alpha": 0.8, "pad": 1},
                gid="note",
                in_layout=False,
                wrap=True,
            )
        )
    return artists + draw_boundary(ax, h, pen)


def arrow_length(ax: "Axes", h: Hyp) -> float:
    """Of the features' weights, in views."""
    view = Box.of(ax)
    return hypot(*(float(w) / float(2 * half) for w, half in zip(h.ws[1:], view[1:])))


def draw_arrow(ax: "Axes", h: Hyp, longest: float) -> "list[Artist]":
    """The features' weights, from the boundary into the True side, to one scale for a whole run."""
    style: dict[str, Any] = {"color": colour(2), "linewidth": line_width(1.3)}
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


def draw_margin(ax: "Axes", h: Hyp, margin: Any) -> "list[Artist]":
    """The lines on which the score is the margin, and minus the margin."""
    b, u, v = map(Fraction, h.ws or [0] * 3)
    edges = (Hyp([b + sign * Fraction(margin), u, v]) for sign in (1, -1))
    return [line for edge in edges for line in draw_boundary(ax, edge, faint_pen("margin", ":"))]


def draw_bound(ax: "Axes", data: PlaneSamples, bound: MistakeBound) -> None:
    (b, u, v), margin = bound.separator.ws, bound.margin
    draw_margin(ax, bound.separator, margin)
    gaps = (((x, y), abs(b + u * x + v * y) - margin) for (x, y), _ in data)
    draw_ring(ax, [point for point, gap in gaps if gap <= margin * TOUCHING], "on the margin")


def draw_classes(ax: "Axes", h: MultiHyp, pen: Pen) -> "list[Artist]":
    """Each class has what is left of the plane where no other class outscores it."""
    rows = [list(map(Fraction, each.ws or [0] * 3)) for each in h.hyps]
    artists: list[Artist] = []
    for k, own in enumerate(rows):
        region = [] if own in rows[:k] else whole_plane(ax)  # the earliest wins a draw
        for other in rows:
            if other != own:
                region, _ = cut(region, [a - b for a, b in zip(own, other)])
        if pen.name is None:
            artists += shade(ax, region, k)
        artists += ax.plot(*floats(region + region[:1]), **pen.style)
    return artists


def draw_regions(ax: "Axes", h: kernel.KernelHyp, pen: Pen, margin: Any = 0) -> "list[Artist]":
    xs, ys = (
        [low + (high - low) * i / GRID for i in range(GRID + 1)]
        for low, high in (ax.get_xlim(), ax.get_ylim())
    )
    # A user's kernel may rely on the kind of row that it was trained on.
    like = h.support[0][0] if h.support else ()
    scores = [[float(kernel.score(h, row_like(like, x, y))) for x in xs] for y in ys]
    lowest, highest = min(map(min, scores)), max(map(max, scores))
    artists: list[Artist] = []
    if pen.name is None:
        least_true = -ulp(0) if h.ties == "true" else ulp(0)
        if highest >= least_true:
            levels = [least_true, 2 * highest + 1]
            artists.append(ax.contourf(xs, ys, scores, levels, colors=[colour(0)], alpha=SHADE))
        artists += shade(ax, [], 0, "True side")
    lines = [(0.0, pen)]
    if margin:
        lines += [(sign * float(margin), faint_pen("margin", ":")) for sign in (1, -1)]
    for level, (style, _) in lines:
        (entry,) = ax.plot([], [], **style)  # contours make no legend entries of their own
        artists.append(entry)
        if lowest < level < highest:
            look: dict[str, Any] = {"colors": [style["color"]], "linewidths": style["linewidth"]}
            look["linestyles"] = style.get("linestyle", "-")
            artists.append(ax.contour(xs, ys, scores, [level], **look))
    return artists


def row_like(like: Any, x: float, y: float) -> Any:
    if hasattr(like, "dtype"):
        import numpy

        return numpy.array([x, y])
    return [x, y] if isinstance(like, list) else (x, y)


def meeting_point(data: PlaneSamples, proof: Proof) -> tuple[Point, list[Point]]:
    """Where the proof's two averages meet, and the origin if it is needed to make them."""
    if not all(i in range(len(data)) for i in proof):
        raise ValueError("the proof is about other samples, or about more than two classes")
    mass = {y: sum(c for i, c in proof.items() if data[i][1] == y) for y in BOTH}
    sums = [
        [sum(c * data[i][0][j] for i, c in proof.items() if data[i][1] == y) for j in (0, 1)]
        for y in BOTH
    ]
    if sums[0] != sums[1]:
        raise ValueError("the proof is about other samples, or about a kernel's feature space")
    x, y = (Fraction(total) / max(mass.values()) for total in sums[0])
    return (x, y), [] if mass[True] == mass[False] else [(Fraction(0), Fraction(0))]


def draw_hulls(ax: "Axes", data: PlaneSamples, meeting: Point, origin: list[Point]) -> None:
    for k, y in enumerate(BOTH):
        if corners := hull([xs for xs, label in data if label == y] + origin):
            name = f"{y} hull with the origin" if origin else f"{y} hull"
            # A segment is left open: going there and back would fill in its dashes.
            outline = corners if len(corners) == 2 else [*corners, corners[0]]
            shade(ax, outline, k)
            style: dict[str, Any] = {"color": colour(k), "linewidth": line_width(), "label": name}
            ax.plot(*floats(outline), linestyle="-" if y else (0, (4, 3)), **style)
    ax.scatter(
        *floats([meeting]), s=marker_area(6), marker="*", color=ink(), label="in both", zorder=5
    )
