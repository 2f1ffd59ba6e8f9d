"""perceptron-fp audit and perceptron-fp check"""

import json
import signal
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..hypotheses import adjust
from ..separability import NotSeparable
from ..testing.auditing.profile import Profile
from ..testing.auditing.verdict import audit_trial
from ..testing.oracle import examine, with_tolerance
from ..testing.trials import Mismatch, Trial
from .programs import Program, as_table
from .progress import progress


def as_flags(options: dict[str, Any]) -> str:
    def flag(name: str, value: object) -> str:
        if name == "adjust":
            rule, _, parameter = repr(value).removesuffix(")").partition("(")
            if value is adjust:
                return "--rule perceptron --rate 1"
            if rule == "at_rate":
                return f"--rate {parameter}"
            return f"--rule {rule} -C {parameter}" if parameter else f"--rule {rule}"
        if name == "passes" and not value:
            return "no --passes or --online"
        if name == "bias":
            return "no --no-bias" if value else "--no-bias"
        return f"--{name} {value}"

    return " ".join(flag(name, value) for name, value in options.items())


def run(options: Namespace) -> bool:
    """Whether the program passes."""
    if sys.platform == "win32":
        raise ValueError(
            f"{options.subcommand} needs Linux, macOS or WSL, to be sure of ending the program"
        )
    # The program has its own process group, so it must be ended on the way out.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, every status would be 0
    try:
        with progress() as show:
            trial = Trial(Program(options.command), options.timeout, show)
            if options.subcommand == "audit":
                report = profile_report(audit_trial(trial), options.json)
            else:
                learner = with_tolerance(options.method, options.tolerance)
                examine(trial, learner, options.inseparable, as_flags)
                report = f"passed {trial.calls} cases"
    except Mismatch as error:
        if getattr(options, "json", False):
            fields = {name: getattr(error, name) for name in ("samples", "actual", "diagnosis")}
            print(json.dumps({"correct": False, **fields}))
        else:
            show_mismatch(error)
        return False
    print(report)
    return True


def profile_report(profile: Profile, as_json: bool) -> str:
    flags = None if profile.options is None else as_flags(profile.options)
    if as_json:
        fields = asdict(profile) | {"options": None if flags is None else flags.split()}
        return json.dumps({"correct": True, "summary": profile.summary, **fields})
    if flags is None:
        return str(profile)
    return f"{profile}\nIt passes check with {flags or 'no options'}."


def show_mismatch(error: Mismatch) -> None:
    """All but the rows are comments, so that `fit` reads the whole output as a table."""

    def shown(result: object) -> str:
        if result is NotSeparable:
            return "an error, as the table is not separable"
        return " ".join(map(repr, result)) if isinstance(result, tuple) else f"it {result}"

    print("# Mismatch on this table:")
    print(as_table(error.samples), end="")
    results = f"actual:   {shown(error.actual).rstrip()}"
    if error.expected is not None:
        results = f"expected: {shown(error.expected)}\n{results}"
    for line in f"{results}\n{error.diagnosis}".splitlines():
        print(f"# {line}")
