"""perceptron-fp fit"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..algorithm import begin
from ..budget import NotConverged, within_budget
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..online import online_steps
from ..runs.steps import finish
from ..separability import NotSeparable
from ..separability.certificates import in_words
from .progress import progress
from .reading import Choices, Dataset, read_dataset, read_text

PICTURES = ".png", ".svg", ".pdf", ".gif"


def say(*parts: object) -> None:
    print(*parts, file=sys.stderr)


def run(options: Namespace) -> bool:
    """Whether there are weights to show for it."""
    text, choices = (
        read_text(options.file),
        Choices(*(getattr(options, n) for n in Choices._fields)),
    )
    with progress() as show:
        table = read_dataset(text, choices, show)
    say(f"perceptron-fp: {table.summary}")
    if options.plot:
        check_plot(table, Path(options.plot))
    result: Hyp | NotSeparable
    try:
        if options.trace:
            show_trace(table, options)
        result, updates = train(table, options)
        report: dict[str, Any] = {"weights": result.ws, "updates": updates}
    except NotSeparable as error:
        result = error
        proof = {table.lines[i]: c for i, c in error.proof.items()}
        report = {"error": "not separable", "proof": proof}
        show_proof(table, error, options.bias)
    except NotConverged as error:
        result = error.hyp
        report = {"error": "not converged", "separable": error.separable, "last": error.hyp.ws}
        known = "is separable" if error.separable else "may or may not be separable"
        say(
            f"no fit after {options.max_updates:,} updates. The data {known}. Rescale the "
            "features, or pass --max-updates none to go on as the original does."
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


def train(table: Dataset, options: Namespace) -> tuple[Hyp, int]:
    """The result of `fit` or `learn`, and the number of updates."""
    updates = 0

    def count(*_: object) -> None:
        nonlocal updates
        show(f"{(updates := updates + 1):,} updates")

    with progress() as show:
        if options.method.passes:
            h = finish(online_steps(table.samples, options.method), count)
        else:
            h = within_budget(begin(table.samples, options.method), options.max_updates, count)
    return h, updates


def show_trace(table: Dataset, options: Namespace) -> None:
    from ..teaching.tables import tabulate

    shown, limit = options.trace_rows, "--trace-rows"
    if not options.method.passes and options.max_updates in range(shown):
        shown, limit = options.max_updates, "--max-updates"
    say(tabulate(table.samples, options.method, shown, "line", table.lines.__getitem__, limit))


def show_proof(table: Dataset, error: NotSeparable, bias: bool) -> None:
    def lines(y: bool) -> list[int]:
        return [table.lines[i] for i in error.proof if table.samples[i][1] == y]

    say(f"{in_words(lines(True), lines(False), bias, 'line')}, with these weights:")
    for i, c in error.proof.items():
        say(f"  line {table.lines[i]} ({table.samples[i][1]}): {c}")
    if any(type(x) is float for x in table.samples[0][0]):
        say("This is about the values as floats hold them; --exact takes them as written.")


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
    from ..teaching.pictures import animate, new_axes, plot

    ax = new_axes()
    for name, axis in zip(table.names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(name, parse_math=False)
    if Path(options.plot).suffix.lower() == ".gif":
        animate(table.samples, options.plot, options.method.rule, ax=ax, **options.method.options)
    else:
        figure: Any = plot(table.samples, result, ax=ax).figure
        figure.savefig(options.plot)
