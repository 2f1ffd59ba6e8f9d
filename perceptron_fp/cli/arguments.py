"""The options of every subcommand."""

import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Sequence
from os.path import isdir
from typing import Any

from .. import __version__
from ..arithmetic import Num
from ..arithmetic.ties import TIES
from ..hypotheses import Hyp, adjust
from ..passive_aggressive import pa, pa1, pa2
from ..rules import Rule, at_rate
from ..runs.method import MAX_UPDATES, Method, number_of_passes
from ..runs.orders import ORDERS
from ..runs.results import RESULTS
from .reading import to_number

FAILED, BAD_INPUT, INCONCLUSIVE = 1, 2, 3  # exit statuses
FIT_EXAMPLES = """examples:
  perceptron-fp fit and.txt --trace
  perceptron-fp fit iris.csv --label species --positive setosa
  perceptron-fp fit data.csv --rule pa1 -C 0.5 --online --exact
  perceptron-fp fit data.csv --rate 0.1 --passes 10 --ties mistake
  perceptron-fp fit train.csv --test test.csv --passes 10 --returns averaged
  perceptron-fp fit wine.data --label 1 --multiclass --passes 100 --returns pocket
  perceptron-fp separate sonar.csv --positive M --widest
"""
CHECK_EXAMPLES = """examples:
  perceptron-fp audit my_perceptron.py
  perceptron-fp audit lab.ipynb --call "Perceptron(eta=rate, n_iter=T).fit(X, y01)"
  perceptron-fp check homework.py --passes 10 --ties mistake
  perceptron-fp grade submissions --out graded --passes 10 --ties mistake
  perceptron-fp grade moodle.zip --out graded --tests test_homework.py --with starter
  perceptron-fp vectors --passes 10 --ties mistake > vectors.json
  perceptron-fp audit -- ./my-perceptron
  perceptron-fp check --order cyclic --ties mistake -- java Perceptron
"""
STATUS = """
exit status: 0 for success; 1 for a mismatch, inseparable data or a spent budget;
2 for bad usage or input; 3 for code that could not be judged
"""
FITTING = FIT_EXAMPLES + STATUS
TESTING = f"""{CHECK_EXAMPLES}
This is no sandbox: the code runs with your rights. A program reads rows from standard input
(the features, then 1 or -1, separated by spaces) and prints its weights in full, bias first.
{STATUS}"""


def updates_or_none(text: str) -> int | None:
    return None if text.lower() == "none" else int(text)


def add_shared(command: ArgumentParser) -> None:
    add = command.add_argument
    rules = "perceptron", "pa", "pa1", "pa2"
    add("--rule", choices=rules, default="perceptron", help="the update (default: perceptron)")
    add("-C", metavar="NUMBER", help="the aggressiveness, which pa1 and pa2 need")
    add("--rate", metavar="NUMBER", help="the perceptron's learning rate (default: 1)")
    add("--passes", type=int, metavar="N", help="make N passes instead of running to a fit")
    add("--online", action="store_true", help="the same as --passes 1")
    add("--order", choices=ORDERS, help="after an update (default: restart; for a pocket, cyclic)")
    add("--ties", choices=[*TIES, "first"], help="what a score of 0 is (default: false, or first)")
    add("--margin", default="0", metavar="NUMBER", help="update until y·score is past this")
    add("--returns", choices=RESULTS, default="last", help="which weights (default: last)")
    add("--multiclass", action="store_true", help="weights for each of several classes")
    add("--start", metavar="WEIGHTS", help="the first weights, bias first, as in -1,0,0.5")
    add("--no-bias", dest="bias", action="store_false", help="keep the bias at 0")
    add("--seed", type=int, metavar="N", help="for --order random")


def add_file(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", metavar="FILE", help="a table, LIBSVM or ARFF file; - is standard input")
    add("--label", metavar="COLUMN", help="its name, or its number from 1 (default: the last)")
    add("--positive", metavar="VALUE", help="the label that means True; all others mean False")
    columns: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMN"}
    add("--ignore", help="leave this column out; may be repeated", **columns)
    add("--keep", help="learn from this column, though it looks like an index", **columns)
    add("--header", action=BooleanOptionalAction, help="whether the first line names the columns")
    add("--decimal", choices=("point", "comma"), help="the decimal mark, where 1.234 is ambiguous")
    add("--json", action="store_true", help="print the result as a JSON object")


def add_fit(command: ArgumentParser) -> None:
    add = command.add_argument
    add_file(command)
    add_shared(command)
    add("--test", metavar="FILE", help="also count the errors on this file")
    add("--exact", action="store_true", help="compute in fractions, reading 0.1 as 1/10")
    add("--trace", action="store_true", help="show the updates on standard error")
    add("--trace-rows", type=int, default=1000, metavar="N", help="at most N (default: 1000)")
    add("--plot", metavar="FILE", help="draw two features: .png, .svg, .pdf, or .gif for the run")
    cap = f"give up after N, or none (default: {MAX_UPDATES})"
    add("--max-updates", type=updates_or_none, default=SUPPRESS, metavar="N", help=cap)


def add_separate(command: ArgumentParser) -> None:
    add = command.add_argument
    add_file(command)
    add("--multiclass", action="store_true", help="weights for each of several classes")
    add("--widest", action="store_true", help="the separator with the widest margin")
    add("--no-bias", dest="bias", action="store_false", help="keep the bias at 0")


def add_task(command: ArgumentParser) -> None:
    add = command.add_argument
    add_shared(command)
    share = "as a share of the largest weight (default: 0 for the perceptron, 1e-9 for PA)"
    add("--tolerance", type=float, metavar="NUMBER", help=share)
    add(
        "--inseparable",
        choices=("no-answer", "error", "skip"),
        default="no-answer",
        help="what the code must give on inseparable data (default: no-answer)",
    )


def add_calling(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--call", metavar="PYTHON", help="how to call the code (default: worked out from it)")
    add("--timeout", type=float, default=5.0, metavar="SECONDS", help="for one case (default: 5)")


def add_candidate(command: ArgumentParser) -> None:
    add_calling(command)
    about = "a .py or .ipynb file, a folder, or -- and a program"
    command.add_argument("command", nargs="+", metavar="FILE", help=about)
    command.usage = "%(prog)s [options] FILE, or %(prog)s [options] -- COMMAND..."


def add_check(command: ArgumentParser) -> None:
    add_task(command)
    add_candidate(command)


def add_audit(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--multiclass", action="store_true", help="it learns weights for each of several classes")
    add("--json", action="store_true", help="print the result as a JSON object")
    add_candidate(command)


def add_grade(command: ArgumentParser) -> None:
    add = command.add_argument
    add("folder", metavar="FOLDER", help="or a zip, with a file or a folder for each student")
    add("--out", required=True, metavar="FOLDER", help="for the gradebook and the feedback")
    add("--tests", metavar="FILE", help="a pytest file, in place of the options of check")
    beside = "a file or folder of the course's own, to put beside each submission; may be repeated"
    add("--with", dest="beside", action="append", default=[], metavar="PATH", help=beside)
    limit = "for all the work on one submission (default: 120)"
    add("--time-limit", type=float, default=120.0, metavar="SECONDS", help=limit)
    add_task(command)
    add_calling(command)


COMMANDS = {
    "fit": (add_fit, "learn from a table and print the weights, bias first", FITTING),
    "separate": (add_separate, "print weights that separate a table, or a proof of none", FITTING),
    "audit": (add_audit, "say whether code is a correct perceptron, and which one", TESTING),
    "check": (add_check, "compare code with the reference, under given conventions", TESTING),
    "vectors": (add_task, "print the cases of check as JSON, for any language", TESTING),
    "grade": (add_grade, "check submissions, and write a gradebook and feedback", TESTING),
}


def parse(argv: Sequence[str]) -> Namespace:
    style: dict[str, Any] = {"formatter_class": RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = ArgumentParser(
        prog="perceptron-fp",
        description="The reference perceptron, and a test of yours.",
        epilog=FIT_EXAMPLES + TESTING.removeprefix("examples:\n"),
        **style,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="subcommand", required=True)
    for name, (add_options, about, epilog) in COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, epilog=epilog, **style)
        add_options(command)

    options = parser.parse_args(with_start_attached(argv))
    fail = commands.choices[options.subcommand].error
    if "command" in options:
        first, *rest = options.command
        is_file = "--" not in argv and (first.lower().endswith((".py", ".ipynb")) or isdir(first))
        options.file = first if is_file else None
        if is_file and rest:
            fail("it takes one file; for a folder of them, use grade")
        if options.call and not is_file:
            fail("--call is for a .py or .ipynb file")
    if getattr(options, "positive", None) and options.multiclass:
        fail("--multiclass takes no --positive")
    if "rule" not in options:
        return options
    if (options.C is None) == (options.rule in ("pa1", "pa2")):
        fail(f"--rule {options.rule} {'needs' if options.C is None else 'takes no'} -C")
    if options.rate is not None and options.rule != "perceptron":
        fail(f"--rule {options.rule} takes no --rate; its step follows from the loss")
    if options.order == "random" and options.seed is None:
        fail("--order random needs a --seed, so that the run can be repeated")
    for name in "seed", "max_updates", "trace_rows":
        if (getattr(options, name, None) or 0) < 0:
            fail(f"--{name.replace('_', '-')} must be at least 0")
    try:
        options.method = method_of(options)
    except ValueError as error:
        fail(str(error).replace("order='batch'", "--order batch"))
    return options


def with_start_attached(argv: Sequence[str]) -> list[str]:
    """argparse would take the -1,0 of `--start -1,0` for an option."""
    words = list(argv)
    end = words.index("--") if "--" in words else len(words)
    if "--start" in words[: end - 1]:
        at = words.index("--start")
        words[at : at + 2] = [f"--start={words[at + 1]}"]
    return words


def number_of(options: Namespace, flag: str, text: str) -> Num:
    try:
        return to_number(text, exact=getattr(options, "exact", False))
    except ValueError as error:
        raise ValueError(f"{flag}: {error}") from None


def rule_of(options: Namespace) -> Rule:
    if options.rate is not None:
        return at_rate(number_of(options, "--rate", options.rate))
    if options.C is None:
        return pa if options.rule == "pa" else adjust
    return (pa1 if options.rule == "pa1" else pa2)(number_of(options, "-C", options.C))


def method_of(options: Namespace) -> Method:
    ties: Any = options.ties or "false"
    returns, start = options.returns, None
    if options.ties == ("true" if options.multiclass else "first"):
        raise ValueError("--ties is first or mistake with --multiclass, and never first without it")
    if options.multiclass and options.start:
        raise ValueError("--multiclass takes no --start")
    if options.start is not None:
        cells = re.split(r"\s*,\s*|\s+", options.start.strip(" ()[]"))
        start = Hyp([number_of(options, "--start", cell) for cell in cells])
        if start.ws[0] and not options.bias:
            raise ValueError("under --no-bias, the first weight of --start must be 0")
    passes = number_of_passes(options.passes, options.online or returns == "averaged")
    if returns == "pocket" and not passes and getattr(options, "max_updates", None) is None:
        raise ValueError("--returns pocket needs --passes (or --max-updates), to know when to stop")
    if returns != "last" and str(getattr(options, "plot", "")).lower().endswith(".gif"):
        raise ValueError("a .gif shows the running weights; to draw what --returns gives, use .png")
    return Method(
        rule_of(options),
        order=options.order or ("cyclic" if returns == "pocket" else "restart"),
        ties="false" if ties == "first" else ties,
        bias=options.bias,
        margin=number_of(options, "--margin", options.margin),
        seed=options.seed,
        start=start,
        passes=passes,
        max_updates=getattr(options, "max_updates", MAX_UPDATES),
    )
