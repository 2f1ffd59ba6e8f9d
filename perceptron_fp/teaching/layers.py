"""The parts of a picture, each drawn on a matplotlib Axes."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from .. import kernel
from ..hypotheses import Hyp
from ..separability import Proof
from .geometry import Point, cut, hull

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

Data = Sequence[tuple[Any, bool]]

# Blue and vermilion of the Okabe-Ito palette, which colour-blind readers tell apart.
COLOUR = {True: "#0072B2", False: "#D55E00"}
MARKER = {True: "o", False: "X"}
SHADE = 0.16
GRID = 90  # points a side at which a kernel classifier is scored


def floats(points: Sequence[Sequence[Any]]) -> tuple[list[float], list[float]]:
    return [float(p[0]) for p in points], [float(p[1]) for p in points]


def frame(ax: "Axes", points: Sequence[Point]) -> None:
    """Limits with room around the points, unless the caller has set limits."""
    unset = ax.get_autoscalex_on(), ax.get_autoscaley_on()
    for values, free, limits in zip(floats(points), unset, ("xlim", "ylim")):
        if free:
            low, high = min(values, default=0.0), max(values, default=0.0)
            room = (high - low) / 5 or abs(low) / 5 or 1.0
            ax.set(**{limits: (low - room, high + room)})
    ax.set(xlabel=ax.get_xlabel() or "$x_1$", ylabel=ax.get_ylabel() or "$x_2$")


def draw_samples(ax: "Axes", data: Data) -> None:
    for y in True, False:
        if points := [xs for xs, label in data if label == y]:
            size = 70 if len(data) <= 30 else 30
            style: dict[str, Any] = {"color": COLOUR[y], "marker": MARKER[y], "linewidths": 0}
            ax.scatter(*floats(points), s=size, label=str(y), zorder=3 if y else 4, **style)


def draw_ring(ax: "Axes", points: Sequence[Any], label: str) -> "Artist":
    style: dict[str, Any] = {"facecolors": "none", "edgecolors": "black", "linewidths": 1.2}
    return ax.scatter(*floats(points), s=240, label=label, zorder=5, **style)


def draw_line(ax: "Axes", h: Hyp) -> "list[Artist]":
    """The boundary and its True side. Zero weights leave no line, and all or nothing shaded."""
    (left, right), (low, high) = map(Fraction, ax.get_xlim()), map(Fraction, ax.get_ylim())
    side, boundary = cut([(left, low), (right, low), (right, high), (left, high)], h.ws or [0] * 3)
    return [
        *ax.fill(*floats(side), color=COLOUR[True], alpha=SHADE, linewidth=0, label="True side"),
        *ax.plot(*floats(boundary), color="black", linewidth=1.5, label="boundary"),
    ]


def draw_regions(ax: "Axes", h: kernel.KernelHyp) -> None:
    xs, ys = (
        [low + (high - low) * i / GRID for i in range(GRID + 1)]
        for low, high in (ax.get_xlim(), ax.get_ylim())
    )
    # A user's kernel may rely on the kind of row that it was trained on.
    like = h.support[0][0] if h.support else ()
    scores = [[float(kernel.score(h, row_like(like, x, y))) for x in xs] for y in ys]
    lowest, highest = min(map(min, scores)), max(map(max, scores))
    if highest > 0:
        ax.contourf(
            xs, ys, scores, levels=[5e-324, 2 * highest], colors=[COLOUR[True]], alpha=SHADE
        )
    if lowest < 0 < highest:
        ax.contour(xs, ys, scores, levels=[0], colors="black", linewidths=1.5)
    # Contours make no legend entries of their own.
    ax.fill([], [], color=COLOUR[True], alpha=SHADE, linewidth=0, label="True side")
    ax.plot([], [], color="black", linewidth=1.5, label="boundary")


def row_like(like: Any, x: float, y: float) -> Any:
    if hasattr(like, "dtype"):
        import numpy

        return numpy.array([x, y])
    return [x, y] if isinstance(like, list) else (x, y)


def meeting_point(data: Data, proof: Proof) -> tuple[Point, bool]:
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


def draw_hulls(ax: "Axes", data: Data, meeting: Point, with_origin: bool) -> None:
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
