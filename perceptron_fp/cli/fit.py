"""perceptron-fp fit"""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..arithmetic.number_types import counted
from ..budget import NotConverged
from ..extras import needs_extra
from ..separability import NotSeparable
from .arguments import FAILED
from .progress import progress, say
from .reading import Dataset
from .training import Training, errors
from .verdicts import print_weights, proof_report, read, weights_of

PICTURES = ".png", ".svg", ".pdf", ".gif"


def run(options: Namespace) -> int:
    """Whether there are weights to show for it."""
    table = read(options)
    tests = read(options, table) if options.test else None
    classes = table.many_classes
    if options.plot:
        check_plot(table, Path(options.plot), classes)
    result: Any
    try:
        if options.trace:
            show_trace(table, options, classes)
        with progress() as show:
            training = Training(table, options.method, options.returns, show)
            result = training.result()
        report = {"weights": weights_of(result), "updates": training.updates}
    except NotSeparable as error:
        result, report = error, proof_report(table, error, options.bias)
        say("To get weights all the same, pass --passes N, perhaps with --returns pocket.")
    except NotConverged as error:
        result = error.hyp
        report = {
            "error": "not converged",
            "separable": error.separable,
            "last": weights_of(result),
        }
        known = "is separable" if error.separable else "may or may not be separable"
        separate = "perceptron-fp separate --multiclass" if classes else "perceptron-fp separate"
        say(
            f"no fit after {options.method.max_updates:,} updates. The data {known}. Rescale the "
            f"features, use {separate}, or pass --max-updates none to go on as the original does."
        )
    except OverflowError as error:
        raise ValueError(str(error).replace("exact(samples)", "--exact")) from None
    if classes:
        report["classes"] = classes
    if not isinstance(result, NotSeparable):
        report["errors"] = count_errors(result, table, "row")
        if tests:
            report["test_errors"] = count_errors(result, tests, "test row")
    if options.json:
        print(json.dumps(report, default=str))
    elif "weights" in report:
        print_weights(result)
    if options.plot:
        draw(table, result, options, classes)
    return 0 if "weights" in report else FAILED


def count_errors(h: Any, table: Dataset, noun: str) -> int:
    wrong, rows = errors(h, table), len(table.labels)
    if wrong or noun != "row":
        say(f"wrong on {wrong:,} of {counted(rows, noun)} ({wrong / rows:.1%})")
    return wrong


def show_trace(table: Dataset, options: Namespace, classes: Any) -> None:
    """The run that gives the printed weights, which for decimals is in floats."""
    from ..teaching.runs import Learner, wide_decimals
    from ..teaching.tables import Layout, tabulate

    method, learner = options.method, Learner(options.method, None, classes)
    named = table.lines.__getitem__, table.labels.__getitem__
    layout = Layout(options.trace_rows, *named, False, options.returns, "line", "--trace-rows")
    if not method.passes and method.max_updates in range(layout.max_rows):
        layout = replace(layout, max_rows=method.max_updates, option="--max-updates")
    by_hand = Learner(method, None, classes).at_length
    note = "Rounding decided a step after {updates}. By hand, or with --exact, the run differs."
    with wide_decimals():
        shown = learner.begin(table.samples)
        say(tabulate(learner, shown, lambda: by_hand(table.samples), layout, note))


def check_plot(table: Dataset, path: Path, classes: Any) -> None:
    """Before the run, so that a long one is not lost."""
    from ..teaching.pictures import in_the_plane

    if path.suffix.lower() not in PICTURES:
        raise ValueError(f"--plot needs a file that ends in one of {', '.join(PICTURES)}")
    if not path.parent.is_dir():
        raise ValueError(f"--plot: there is no folder {path.parent}")
    in_the_plane(table.samples, classes)
    with needs_extra("plot"):
        import matplotlib
    matplotlib.use("Agg")


def draw(table: Dataset, result: Any, options: Namespace, classes: Any) -> None:
    from ..teaching import animate, plot
    from ..teaching.styles import new_axes

    ax, method = new_axes(), options.method
    for name, axis in zip(table.names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(name, parse_math=False)
    samples: Any = table.samples
    margin = 0 if classes else method.margin
    if Path(options.plot).suffix.lower() == ".gif":
        given = {name: value for name, value in method.options.items() if name != "max_updates"}
        animate(samples, options.plot, method.rule, classes=classes, ax=ax, **given)
        return
    if isinstance(result, NotSeparable) and classes:
        say("--plot: there is no picture of a proof for many classes; pass --passes for weights")
        return
    if isinstance(result, NotSeparable):  # the proof is about the numbers as written
        written = (dict(table.as_written(i)) for i in range(len(samples)))
        samples = [([xs.get(j, 0) for j in (0, 1)], y) for xs, y in zip(written, table.labels)]
        margin = 0
    figure: Any = plot(samples, result, margin=margin, ax=ax).figure
    figure.savefig(options.plot)
