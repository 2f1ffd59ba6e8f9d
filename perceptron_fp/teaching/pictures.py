"""Pictures of two-dimensional samples and of what was learned from them."""

from fractions import Fraction
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..algorithm import Update
from ..arithmetic.values import positive, row, whole
from ..extras import needs_extra
from ..hypotheses import Hyp, adjust
from ..kernel import KernelHyp
from ..rules import Rule
from ..runs.method import Conventions, Method
from ..runs.reading import Pairs, exact, labelled
from ..separability import NotSeparable
from . import layers
from .notation import numerals
from .runs import steps

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes


def check_width(width: int, what: str) -> None:
    if width != 2:
        raise ValueError(f"a picture needs exactly 2 features, but {what} {width}")


def in_the_plane(samples: Pairs) -> layers.Data:
    data = exact(samples)
    if data:
        check_width(len(data[0][0]), "the samples have")
    if any(abs(x) > 1e300 for xs, _ in data for x in xs):
        raise ValueError("a picture cannot show a feature beyond 1e300")
    return data


def new_axes() -> "Axes":
    with needs_extra("plot"):
        from matplotlib import pyplot
    return pyplot.subplots(figsize=(5, 5), layout="constrained")[1]


def plot(
    samples: Pairs,
    result: Hyp | Update | KernelHyp | NotSeparable | None = None,
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the samples on `ax`, or on a new figure, with what `result` has to show.

    A `Hyp` shows its boundary and True side, an `Update` also the sample that caused it,
    a kernel hypothesis its regions, and a `NotSeparable` the two hulls and where they meet.
    """
    data = in_the_plane(samples)
    points = [xs for xs, _ in data]
    h = result.hyp if isinstance(result, Update) else result
    if isinstance(h, Hyp) and h.ws:
        check_width(len(h.ws) - 1, "the hypothesis has")
    elif isinstance(h, NotSeparable):
        meeting, with_origin = layers.meeting_point(data, h.proof)
        points += [(Fraction(0), Fraction(0))] * with_origin
    elif not isinstance(h, Hyp | KernelHyp | None):
        raise TypeError(
            "plot shows a Hyp, an Update, a kernel hypothesis or a NotSeparable, "
            f"not a {type(h).__name__}; use fit rather than pla"
        )

    ax = ax or new_axes()
    layers.frame(ax, points)
    layers.draw_samples(ax, data)
    if isinstance(h, Hyp):
        layers.draw_line(ax, h)
    elif isinstance(h, KernelHyp):
        layers.draw_regions(ax, h)
    elif isinstance(h, NotSeparable):
        layers.draw_hulls(ax, data, meeting, with_origin)
    if isinstance(result, Update):
        layers.draw_ring(ax, [points[result.index]], "caused the update")
    layers.draw_legend(ax)
    return ax


def animate(
    samples: Pairs,
    path: str | PathLike[str],
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    max_frames: int = 50,
    fps: float = 1.25,
    ax: "Axes | None" = None,
    **options: Unpack[Conventions],
) -> "Axes":
    """Save a GIF of the start and of each update of `trace`, or of `learn` if `online`.

    A run of more than `max_frames` updates is cut, and says so. The Axes keeps the last frame.
    """
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() != ".gif":
        raise ValueError(f"animate saves a GIF, so its path must end in .gif, not {path!r}")
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"there is no folder {Path(path).parent} to save the GIF in")
    samples = list(labelled(samples, row))  # read twice below
    method = Method.of("animate", adjust, options, online, passes)
    data, run = in_the_plane(samples), steps(samples, method)
    shown = list(islice(run, whole(max_frames, "max_frames", least=1)))
    ending = "done" if next(run, None) is None else "cut here: the run goes on"

    frames: list[tuple[str, Hyp, list[Any]]] = [("start", method.start or Hyp([0, 0, 0]), [])]
    for count, step in enumerate(shown, 1):
        title = f"update {count}, on sample {step.position}"
        frames.append((title, step.after, [data[step.position][0]]))
    frames.append((f"{len(shown)} update{'s' * (len(shown) != 1)}, {ending}", frames[-1][1], []))

    with needs_extra("plot"):
        from matplotlib.animation import PillowWriter
    writer = PillowWriter(fps=positive(fps, "fps"))
    ax = plot(data, ax=ax)
    figure: Any = ax.figure.figure
    moving: list[Artist] = []
    with writer.saving(figure, Path(path), dpi=figure.dpi):
        for title, h, cause in frames:
            for artist in moving:
                artist.remove()
            moving = [*layers.draw_line(ax, h), layers.draw_ring(ax, cause, "caused the update")]
            ax.set_title(f"{title}\nw = {numerals(h.ws)}", fontsize="medium")
            layers.draw_legend(ax)
            writer.grab_frame()
    return ax
