"""perceptron-fp fit"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..algorithm import bounded_trace
from ..budget import NotConverged
from ..extras import needs_extra
from ..hypotheses import Hyp
from ..online import scan
from ..separability import NotSeparable, in_words
from .progress import progress
from .reading import Table, read_table, read_text

PICTURES = ".png", ".svg", ".pdf", ".gif"


def say(*parts: object) -> None:
    print(*parts, file=sys.stderr)


def run(options: Namespace) -> bool:
    """Whether there are weights to show for it."""
    reading = {name: getattr(options, name) for name in ("exact", "label", "positive", "decimal")}
    text = read_text(options.file)
    with progress() as show:
        table = read_table(text, show=show, **reading)
    for note in table.notes:
        say(f"perceptron-fp: {note}")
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


def conventions(options: Namespace) -> dict[str, Any]:
    names = ("ties", "bias") if options.online else ("order", "ties", "bias", "seed")
    return {name: getattr(options, name) for name in names}


def train(table: Table, options: Namespace) -> tuple[Hyp, int]:
    """The result of `fit` or `learn`, and the number of updates."""
    samples, rule, updates = table.samples, options.adjust, 0
    with progress() as show:
        if options.online:
            run = scan(samples, rule, Hyp(()), **conventions(options))
            for seen, (_, before, h) in enumerate(run):
                updates += h is not before
                show(f"{seen:,} rows")
        else:
            cap = options.max_updates
            h, steps = bounded_trace(samples, rule, max_updates=cap, **conventions(options))
            for updates, step in enumerate(steps, 1):
                h = step[1]
                show(f"{updates:,} updates")
    return h, updates


def show_trace(table: Table, options: Namespace) -> None:
    from ..teaching.runs import steps
    from ..teaching.tables import tabulate

    run = steps(table.samples, options.adjust, options.online, **conventions(options))
    shown = options.trace_rows
    if not options.online and options.max_updates is not None:
        shown = min(shown, options.max_updates)
    say(tabulate(run, options.adjust, shown, "line", table.lines.__getitem__, "--trace-rows"))


def show_proof(table: Table, error: NotSeparable, bias: bool) -> None:
    def lines(y: bool) -> list[int]:
        return [table.lines[i] for i in error.proof if table.samples[i][1] == y]

    say(f"{in_words(lines(True), lines(False), bias, 'line')}, with these weights:")
    for i, c in error.proof.items():
        say(f"  line {table.lines[i]} ({table.samples[i][1]}): {c}")
    if any(type(x) is float for x in table.samples[0][0]):
        say("This is about the values as floats hold them; --exact takes them as written.")


def check_plot(table: Table, path: Path) -> None:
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


def draw(table: Table, result: Hyp | NotSeparable, options: Namespace) -> None:
    from ..teaching.pictures import animate, new_axes, plot

    ax = new_axes()
    for name, axis in zip(table.names, (ax.xaxis, ax.yaxis)):
        axis.set_label_text(name, parse_math=False)
    if Path(options.plot).suffix.lower() == ".gif":
        run = conventions(options) | {"online": options.online}
        animate(table.samples, options.plot, options.adjust, ax=ax, **run)
    else:
        figure: Any = plot(table.samples, result, ax=ax).figure
        figure.savefig(options.plot)
