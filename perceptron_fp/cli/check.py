"""perceptron-fp check"""

import signal
import sys
from argparse import Namespace

from ..hypotheses import adjust
from ..separability import NotSeparable
from ..testing.oracle import check_timeout, examine, learner_for
from ..testing.trials import Mismatch, Trial
from .programs import Program, as_table
from .progress import progress


def as_flags(options: dict[str, object]) -> str:
    def flag(name: str, value: object) -> str:
        if name == "rule":
            rule = "perceptron" if value is adjust else repr(value).removesuffix(")")
            return f"--rule {rule.replace('(', ' -C ')}"
        if name == "passes" and not value:
            return "no --passes or --online"
        if name == "bias":
            return "no --no-bias" if value else "--no-bias"
        return f"--{name} {value}"

    return " ".join(flag(name, value) for name, value in options.items())


def run(options: Namespace) -> bool:
    """Whether the program passes."""
    if sys.platform == "win32":
        raise ValueError("check needs Linux, macOS or WSL, to be sure of ending the program")
    # The program has its own process group, so it must be ended on the way out.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    learner = learner_for(options.method, options.tolerance)
    try:
        with progress() as show:
            trial = Trial(Program(options.command), check_timeout(options.timeout), progress=show)
            examine(trial, learner, options.inseparable, as_flags)
    except Mismatch as error:
        show_mismatch(error)
        return False
    print(f"passed {trial.calls} cases")
    return True


def show_mismatch(error: Mismatch) -> None:
    """All but the rows are comments, so that `fit` reads the whole output as a table."""

    def shown(result: object) -> str:
        if result is NotSeparable:
            return "an error, as the table is not separable"
        return " ".join(map(repr, result)) if isinstance(result, tuple) else f"it {result}"

    print("# Mismatch on this table:")
    print(as_table(error.samples), end="")
    results = f"expected: {shown(error.expected)}\nactual:   {shown(error.actual).rstrip()}"
    for line in f"{results}\n{error.diagnosis}".splitlines():
        print(f"# {line}")
