"""perceptron-fp fit"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..budget import NotConverged
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..separability import NotSeparable
from .progress import progress, say
from .reading import Dataset
from .training import Training
from .verdicts import proof_report, read

PICTURES = ".png", ".svg", ".pdf", ".gif"


def run(options: Namespace) -> bool:
    """Whether there are weights to show for it."""
    table = read(options)
    if options.plot:
        check_plot(table, Path(options.plot))
    result: Hyp | NotSeparable
    try:
        if options.trace:
            show_trace(table, options)
        with progress() as show:
            training = Training(table, options.method, options.max_updates, show)
            result = training.weights()
        report: dict[str, Any] = {"weights": result.ws, "updates": training.updates}
    except NotSeparable as error:
        result, report = error, proof_report(table, error, options.bias)
    except NotConverged as error:
        result = error.hyp
        report = {"error": "not converged", "separable": error.separable, "last": error.hyp.ws}
        known = "is separable" if error.separable else "may or may not be separable"
        say(
            f"no fit after {options.max_updates:,} updates. The data {known}. Rescale the "
            "features, use perceptron-fp separate, or pass --max-updates none to go on as the "
            "original does."
        )
    except OverflowError as error:
        raise ValueError(str(error).replace("exact(samples)", "--exact")) from None
    if options.json:
        print(json.dumps(report, default=str))
    elif "weights" in report:
        print(*report["weights"])
    if options.plot:
        draw(table, result, options)
    return "weights" in report


def show_trace(table: Dataset, options: Namespace) -> None:
    from ..teaching.tables import Linear, tabulate

    shown, limit = options.trace_rows, "--trace-rows"
    if not options.method.passes and options.max_updates in range(shown):
        shown, limit = options.max_updates, "--max-updates"
    say(
        tabulate(
            Linear(table.samples, options.method),
            shown,
            False,
            "line",
            table.lines.__getitem__,
            limit,
        )
    )


def check_plot(table: Dataset, path: Path) -> None:
    """Before the run, so that a long one is not lost."""
    from ..teaching.pictures import in_the_plane

    if path.suffix.lower() not in PICTURES:
        raise ValueError(f"--plot needs a file that ends in one of {', '.join(PICTURES)}")
    if not path.parent.is_dir():
        raise ValueError(f"--plot: there is no folder {path.parent}")
    in_the_plane(table.samples)
    with needs_extra("plot"):
        import matplotlib
    matplotlib.use("Agg")


def draw(table: Dataset, result: Hyp | NotSeparable, options: Namespace) -> None:
    from ..teaching.animation import animate
    from ..teaching.pictures import new_axes, plot

    ax = new_axes()
    for name, axis in zip(table.names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(name, parse_math=False)
    if Path(options.plot).suffix.lower() == ".gif":
        animate(table.samples, options.plot, options.method.rule, ax=ax, **options.method.options)
    else:
        samples: Any = table.samples
        if isinstance(result, NotSeparable):  # the proof is about the numbers as written
            written = (dict(table.as_written(i)) for i in range(len(samples)))
            samples = [([xs.get(j, 0) for j in (0, 1)], y) for xs, y in zip(written, table.labels)]
        figure: Any = plot(samples, result, ax=ax).figure
        figure.savefig(options.plot)
