"""perceptron-fp audit, check and vectors"""

import json
import signal
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..hypotheses import adjust
from ..passive_aggressive import PA1, PA2
from ..rules import AtRate
from ..separability import NotSeparable
from ..testing import Inconclusive, Mismatch, Profile, adapt
from ..testing.adapting.choosing import described
from ..testing.calling.programs import Program, as_table
from ..testing.sessions import Session
from ..testing.tasks import Task
from ..testing.vectors import vectors
from .arguments import FAILED, INCONCLUSIVE
from .progress import progress

MANY_CLASSES = 3


def flag(name: str, value: Any) -> str:
    match name, value:
        case "adjust", AtRate(fixed_step=rate):
            return f"--rate {rate}"
        case "adjust", PA1(c=c):
            return f"--rule pa1 -C {c}"
        case "adjust", PA2(c=c):
            return f"--rule pa2 -C {c}"
        case "adjust", _:
            return "--rule perceptron --rate 1" if value is adjust else "--rule pa"
        case "passes", None:
            return "no --passes or --online"
        case _, None:
            return f"no --{name}"
        case "bias", _:
            return "no --no-bias" if value else "--no-bias"
        case "classes", _:
            return "--multiclass"
    return f"--{name} {value}"


def as_flags(options: dict[str, Any]) -> str:
    return " ".join(flag(name, value) for name, value in options.items())


def classes_of(options: Namespace) -> int:
    return MANY_CLASSES if options.multiclass else 2


def task_of(options: Namespace) -> Task:
    return Task(
        options.method, options.returns, classes_of(options), options.tolerance, options.inseparable
    )


def options_of(task: Task, options: Namespace) -> dict[str, Any]:
    """The task, as JSON can hold it."""
    method = task.method
    named = {
        "rule": options.rule,
        "rate": getattr(method.rule, "fixed_step", 1 if options.rule == "perceptron" else None),
        "C": getattr(method.rule, "c", None),
    }
    named |= {
        name: getattr(method, name)
        for name in ("passes", "order", "ties", "margin", "bias", "seed")
    }
    if method.passes and method.order == "restart":  # a pass goes on after an update
        named["order"] = "cyclic"
    if task.classes > 2 and method.ties == "false":
        named["ties"] = "first"
    return named | {"start": task.start or None, "returns": task.returns, "classes": task.classes}


def run(options: Namespace) -> int:
    task = None if options.subcommand == "audit" else task_of(options)
    if task and options.subcommand == "vectors":
        print(vectors(task, options_of(task, options)))
        return 0
    if sys.platform == "win32":
        raise ValueError(f"{options.subcommand} needs Linux, macOS or WSL, to keep the code apart")
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, every status would be 0
    as_json = getattr(options, "json", False)
    try:
        candidate = adapt(options.file, options.call) if options.file else Program(options.command)
        with progress() as show:
            session = Session(candidate, options.timeout, True, show)
            if task:
                report = passed(session, task)
            else:
                report = as_a_report(session.audit(classes_of(options)), as_json)
    except Inconclusive as error:
        fields: dict[str, Any] = {"correct": None, "reason": str(error), "lines": error.lines}
        print(json.dumps(fields) if as_json else f"Inconclusive. {error}")
        return INCONCLUSIVE
    except Mismatch as error:
        names = "samples", "actual", "diagnosis", "lines", "call"
        fields = {"correct": False, **{name: getattr(error, name) for name in names}}
        print(json.dumps(fields) if as_json else error if options.file else as_a_table(error))
        return FAILED
    print(report)
    return 0


def passed(session: Session, task: Task) -> str:
    candidate, notes = session.check(task, as_flags)
    count = sum(request.call == candidate.call for request, _ in candidate.runner.answers.values())
    call = [f"Call: {described(candidate)}"] if candidate.call else []
    return "\n".join([f"passed {count} cases", *(f"Not checked: {n}." for n in notes), *call])


def as_a_report(profile: Profile, as_json: bool) -> str:
    flags = None if profile.options is None else as_flags(profile.options)
    if as_json:
        fields = asdict(profile) | {"options": None if flags is None else flags.split()}
        return json.dumps({"correct": True, "summary": profile.summary, **fields})
    if flags is None:
        return str(profile)
    return f"{profile}\nIt passes check with {flags or 'no options'}."


def as_a_table(error: Mismatch) -> str:
    """All but the rows are comments, so that `fit` reads the whole output as a table."""

    def shown(result: object) -> str:
        if result is NotSeparable:
            return "an error, as the table is not separable"
        return " ".join(map(repr, result)) if isinstance(result, tuple) else f"it {result}"

    results = f"actual:   {shown(error.actual).rstrip()}"
    if error.expected is not None:
        results = f"expected: {shown(error.expected)}\n{results}"
    if isinstance(error.actual, tuple) or error.actual not in error.diagnosis:  # type: ignore[operator]
        results += f"\n{error.diagnosis}"
    comments = "\n".join(f"# {line}" for line in results.splitlines())
    return f"# Mismatch on this table:\n{as_table(error.samples)}{comments}"
