"""A run as a GIF, with one frame for each update."""

import sys
from base64 import b64encode
from itertools import islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ..arithmetic.values import positive, row, whole
from ..extras import needs_extra
from ..hypotheses import Hyp, adjust
from ..rules import Rule
from ..runs.method import Conventions, Method
from ..runs.reading import Pairs, labelled
from . import layers
from .geometry import Point
from .notation import numerals
from .pictures import in_the_plane, new_axes
from .runs import steps
from .views import choose_view

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

LAYOUT_ROUNDS = 3  # the layout takes some draws to settle, and the first frame must not jump


class Frame(NamedTuple):
    title: str
    after: Hyp
    before: Hyp = Hyp(())
    cause: Point | None = None


def animate(
    samples: Pairs,
    path: str | PathLike[str] | None = None,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    max_frames: int = 50,
    fps: float = 1.25,
    ax: "Axes | None" = None,
    **options: Unpack[Conventions],
) -> "Axes":
    """Save a GIF of the start and of each update of `trace`, or of `learn` if it has `passes`.

    In a notebook it also plays, and there the path may be left out. A run of more than
    `max_frames` updates is cut, and says so. The Axes keeps the last frame.
    """
    method = Method.of("animate", adjust, options, online, passes)
    if not (path is None and in_a_notebook()):
        check_path(path)
    samples = list(labelled(samples, row))  # read twice below
    data, run = in_the_plane(samples), steps(samples, method)
    shown = list(islice(run, whole(max_frames, "max_frames", least=1)))
    ending = "done" if next(run, None) is None else "cut here: the run goes on"

    frames = [Frame("start", method.start if method.start and method.start.ws else Hyp([0, 0, 0]))]
    for count, step in enumerate(shown, 1):
        title = f"update {count}, on sample {step.position}"
        frames.append(Frame(title, step.after, step.before, data[step.position][0]))
    frames.append(
        Frame(f"{len(shown)} update{'s' * (len(shown) != 1)}, {ending}", frames[-1].after)
    )

    axes = ax or new_axes()
    choose_view(axes, [xs for xs, _ in data], [frame.after for frame in frames])
    layers.draw_samples(axes, data)
    with TemporaryDirectory() as folder:
        gif = Path(path or Path(folder, "run.gif"))
        record(axes, frames, gif, float(positive(fps, "fps")))
        if in_a_notebook():
            play(gif, None if ax else axes.figure)
    return axes


def check_path(path: object) -> None:
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() != ".gif":
        raise ValueError(f"animate saves a GIF, so its path must end in .gif, not {path!r}")
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(f"there is no folder {Path(path).parent} to save the GIF in")


def record(ax: "Axes", frames: list[Frame], path: Path, fps: float) -> None:
    with needs_extra("plot"):
        from matplotlib.animation import PillowWriter
    figure: Any = ax.figure.figure
    writer: Any = PillowWriter()
    writer.fps = fps
    # Not `with writer.saving`: after an error in the first frame, it raises one of its own.
    writer.setup(figure, path, dpi=figure.dpi)
    longest = max(layers.arrow_length(ax, frame.after) for frame in frames)
    moving: list[Artist] = []
    for count, (title, after, before, cause) in enumerate(frames):
        for artist in moving:
            artist.remove()
        moving = [
            *layers.draw_line(ax, after, layers.PLAIN),
            *layers.draw_boundary(ax, before, layers.BEFORE),
            *layers.draw_arrow(ax, after, longest),
            layers.draw_ring(ax, [cause] if cause else [], layers.CAUSE),
        ]
        ax.set_title(f"{title}\nw = {numerals(after.ws)}", fontsize="medium")
        layers.draw_legend(ax)
        for _ in range(LAYOUT_ROUNDS * (count == 0)):
            figure.draw_without_rendering()
        writer.grab_frame()
    writer.finish()


def in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def play(gif: Path, own_figure: Any) -> None:
    from matplotlib import pyplot

    if own_figure:
        pyplot.close(own_figure)  # or the notebook would show the last frame too
    source = f"data:image/gif;base64,{b64encode(gif.read_bytes()).decode()}"
    forms = {"text/html": f'<img src="{source}" alt="The run">', "text/plain": "<an animation>"}
    sys.modules["IPython.display"].display(forms, raw=True)
