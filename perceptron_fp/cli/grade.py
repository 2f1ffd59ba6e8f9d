"""perceptron-fp grade"""

import csv
import os
import signal
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from ..arithmetic.number_types import counted
from ..testing.calling.requests import printable
from ..testing.checking import Task
from ..testing.grading import Grade, grade
from ..testing.oracle import adapt
from .check import task_of
from .progress import progress

BAR = 20  # characters
MOST_NAMED = 10
MARKS = {True: "yes", False: "no", None: ""}
PARTS = {
    "loads": "It loads",
    "first_update": "Its first update is right",
    "whole_run": "Its whole run is right",
    "passes": "It makes the right number of passes",
    "predict": "Its predict agrees with its weights",
}


def work(path: Path, task: Task, options: Namespace, folder: str, pipe: Connection) -> None:
    """In a process and a folder of its own, so that what one submission does touches no other."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.chdir(folder)
    try:
        pipe.send(grade(path, task, options.call, options.timeout))
    except Exception as error:  # no submission may stop the run
        pipe.send(Grade(path.name, "inconclusive", message=f"It could not be graded: {error!r}"))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grades(paths: list[Path], task: Task, options: Namespace) -> Iterator[Grade]:
    """On every core, in the order in which they finish."""
    with suppress(ImportError):
        import_module("numpy")  # once, and not again for each submission
    context, waiting = get_context("fork"), paths[::-1]
    running: dict[Any, tuple[Path, BaseProcess]] = {}  # by the pipe that its row comes through
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or running:
                while waiting and len(running) < cores():
                    path, (ours, theirs) = waiting.pop(), context.Pipe(duplex=False)
                    arguments = path, task, options, mkdtemp(dir=scratch), theirs
                    running[ours] = path, context.Process(target=work, args=arguments)
                    with theirs:
                        running[ours][1].start()
                for pipe in wait(list(running)):
                    path, process = running.pop(pipe)
                    yield received(pipe, path)
                    process.join()
        finally:
            for _, process in running.values():
                process.kill()


def received(pipe: Any, path: Path) -> Grade:
    try:
        with pipe:
            row: Grade = pipe.recv()
    except EOFError:
        return Grade(path.name, "inconclusive", message="It ended the process that graded it.")
    return row


def as_text(value: object) -> str:
    """A cell that no spreadsheet takes for a formula."""
    if value is None or isinstance(value, bool):
        return MARKS[value]
    text = " ".join(printable(str(value)).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def feedback(row: Grade) -> str:
    marks = [
        f"{part}: {MARKS[mark]}"
        for name, part in PARTS.items()
        if (mark := getattr(row, name)) is not None
    ]
    call = [f"It was called as: {row.call}"] if row.call and row.verdict == "correct" else []
    parts = [f"{row.submission}: {row.verdict}"], marks, [row.message, *call]
    return printable("\n\n".join("\n".join(part) for part in parts if part)) + "\n"


def run(options: Namespace) -> int:
    if sys.platform == "win32":
        raise ValueError("grade needs Linux, macOS or WSL, to keep the submissions apart")
    folder, out, task = Path(options.folder).resolve(), Path(options.out), task_of(options)
    adapt(print, options.call)  # refuses a call that is not Python
    files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    if not (paths := [path for path in files if path.suffix.lower() in (".py", ".ipynb")]):
        raise ValueError(f"{options.folder} has no .py or .ipynb file")
    out.mkdir(parents=True, exist_ok=True)
    if (book := out / "gradebook.csv").exists():
        raise ValueError(f"{book} is already there; move it, or give another --out")
    rows: list[Grade] = []
    try:
        with progress() as show:
            for row in grades(paths, task, options):
                (out / f"{row.submission}.txt").write_text(feedback(row), encoding="utf-8")
                rows.append(row)
                write(book, rows)
                done = BAR * len(rows) // len(paths)
                show(f"[{'#' * done}{'.' * (BAR - done)}] {len(rows)} of {len(paths)}")
    finally:
        if rows:
            verdicts = sorted(Counter(row.verdict for row in rows).items())
            counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts)
            print(f"{len(rows)} of {counted(len(paths), 'submission')} graded: {counts}.")
            print(f"See {book}, and a feedback text for each beside it.")
    others = [path.name for path in files if path not in paths and path.resolve() != out.resolve()]
    if others:
        names = ", ".join(others if len(others) <= MOST_NAMED else [*others[:MOST_NAMED], "..."])
        print(f"Left out, as no .py or .ipynb file: {printable(names)}")
    return 0


def write(book: Path, rows: list[Grade]) -> None:
    """All at once, so that an interrupted run leaves a whole table."""
    with (draft := book.with_suffix(".part")).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Grade._fields)
        writer.writerows(map(as_text, row) for row in sorted(rows, key=lambda r: r.submission))
    draft.replace(book)
