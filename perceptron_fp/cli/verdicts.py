"""perceptron-fp separate, and what `fit` shares with it. Verdicts are about numbers as written."""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import log10
from typing import Any

from ..arithmetic.ties import Ties
from ..hypotheses import Hyp
from ..multiclass import separability as many
from ..multiclass.runs import positions_of
from ..searches import Search, finish
from ..separability import NotSeparable
from ..separability.certificates import in_words
from .arguments import FAILED
from .progress import progress, say
from .reading import Choices, Dataset, read_dataset, read_text

MOST_DIGITS, MOST_LINES = 1000, 12  # of an answer that is shown in full, and of its summary


def read(options: Namespace, training: Dataset | None = None) -> Dataset:
    """The command's file or, beside its `training` file, the one to test on."""
    given = {name: value for name, value in vars(options).items() if name in Choices._fields}
    path, prefix = (options.test, "--test: ") if training else (options.file, "")
    try:
        with progress() as show:
            table = read_dataset(read_text(path), Choices(**given), show, training)
    except ValueError as error:
        raise ValueError(f"{prefix}{error}") from None
    say(f"perceptron-fp: {prefix}{table.summary}")
    return table


def search_in(table: Dataset, bias: bool, ties: Ties, least_norm: bool = False) -> Search[Any]:
    classes = table.many_classes
    ys = positions_of(table.labels, classes) if classes else table.labels
    rows = ([(0, int(bias)), *((j + 1, x) for j, x in table.as_written(i))] for i in range(len(ys)))
    return many.search(zip(rows, ys), classes, table.width + 1, bias, ties, least_norm)


def weights_of(h: Any) -> Any:
    return h.ws if isinstance(h, Hyp) else [each.ws for each in h.hyps]


def print_weights(h: Any, show: Callable[[Any], object] = str) -> None:
    if isinstance(h, Hyp):
        print(*map(show, h.ws))
        return
    for name, each in zip(h.classes, h.hyps):
        print(shlex.quote(name), *map(show, each.ws))


def is_long(numbers: Iterable[Fraction]) -> bool:
    bits = sum(x.numerator.bit_length() + x.denominator.bit_length() - 1 for x in numbers)
    return bits * log10(2) > MOST_DIGITS


def in_short(x: Fraction) -> str:
    from ..teaching.notation import rounded  # on demand, as loading it slows every start

    return rounded(x)


def proof_report(table: Dataset, error: NotSeparable, bias: bool) -> dict[str, object]:
    """Explain the proof on standard error, and return it for --json."""

    def lines(y: bool) -> list[int]:
        return [table.lines[i] for i in error.proof if table.labels[i] == y]

    proof: dict[int, Any] = {}
    if not table.many_classes:
        proof = {table.lines[i]: c for i, c in error.proof.items()}
        names = [f"line {table.lines[i]} ({table.labels[i]})" for i in error.proof]
        reason = in_words(lines(True), lines(False), bias, "line")
    else:
        for (i, other), c in error.proof.items():
            proof.setdefault(table.lines[i], {})[other] = c
        names = [f"line {table.lines[i]} against {other!r}" for i, other in error.proof]
        reason = many.in_words(list(proof), "line")
    say(f"{reason}, with these weights:")
    shortened = is_long(error.proof.values())
    for name, c in zip(names[: MOST_LINES if shortened else None], error.proof.values()):
        say(f"  {name}: {in_short(c) if shortened else c}")
    if shortened:
        say(f"That is a summary. --json gives all {len(error.proof):,} weights exactly.")
    return {"error": "not separable", "proof": proof}


def run(options: Namespace) -> int:
    """Whether the samples are separable."""
    table = read(options)
    try:
        with progress() as show:
            steps = search_in(table, options.bias, "mistake", options.widest)
            h = finish(steps, lambda _: show("searching"))
    except NotSeparable as error:
        report = {"separable": False, **proof_report(table, error, options.bias)}
    else:
        report = {"separable": True, "weights": weights_of(h)}
        which = "the shortest weights" if options.widest else "weights"
        goal = "its class a lead of 1 or more" if table.many_classes else "y·score ≥ 1"
        say(f"separable: these are {which}, bias first, that give every row {goal}")
        if not options.json and sys.stdout.isatty() and is_long(filter(None, h.ws)):
            print_weights(h, in_short)
            say("They are rounded for the terminal. --json, or a pipe, gives them exactly.")
        elif not options.json:
            print_weights(h)
    if table.many_classes:
        report["classes"] = table.many_classes
    if options.json:
        print(json.dumps(report, default=str))
    return 0 if "weights" in report else FAILED
