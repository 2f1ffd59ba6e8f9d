"""The two ways to grade a submission: by the options of `check`, or by a teacher's pytest file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from ...testing.grading import Grade, grade
from ...testing.tasks import Task
from .gradebook import MARKS
from .workers import Send, in_workers

Stage = Callable[[Path], Path]  # copies the submission into an empty folder

PARTS = {
    "loads": "It loads",
    "first_update": "Its first update is right",
    "whole_run": "Its whole run is right",
    "passes": "It makes the right number of passes",
    "predict": "Its predict agrees with its weights",
}
OUTCOMES = {True: "passed", False: "failed", None: "not judged, and left for the teacher to read"}


@dataclass(frozen=True)
class ByOptions:
    task: Task
    call: str | None
    timeout: float
    columns = Grade._fields

    def work(self, stage: Stage, folder: Path, send: Send) -> None:
        send(grade("", stage(folder), self.task, self.call, self.timeout))

    def result(self, name: str, sent: list[Grade], problem: str) -> tuple[Sequence[Any], str]:
        row = sent[0] if sent else Grade(name, "inconclusive", message=problem)
        marks = [
            f"{part}: {MARKS[mark]}"
            for field, part in PARTS.items()
            if (mark := getattr(row, field)) is not None
        ]
        call = [f"It was judged by this call: {row.call}"] if row.verdict == "correct" else []
        parts = [f"{name}: {row.verdict}"], marks, [row.message, *call]
        feedback = "\n\n".join("\n".join(part) for part in parts if part) + "\n"
        return row._replace(submission=name, message=" ".join(row.message.split())), feedback


def run_pytest(tests: Path, arguments: list[str], folder: Path, send: Send) -> None:
    import pytest

    from ... import pytest_plugin
    from .reporter import Reporter

    # The plugin is passed by hand, so that it need not be installed.
    quiet = ["-p", "no:cacheprovider", "-p", "no:perceptron_fp", "-o", "addopts=", "--tb=no"]
    pytest.main([str(tests), *arguments, *quiet], [pytest_plugin, Reporter(send)])


@dataclass(frozen=True)
class ByTests:
    tests: Path
    points: dict[str, float]  # of each test

    @classmethod
    def of(cls, tests: Path, seconds: float) -> Self:
        collect = partial(run_pytest, tests, ["--collect-only"])
        ((_, sent, problem),) = in_workers({"": collect}, seconds)
        if problem or not sent or not isinstance(sent[0], dict) or not sent[0]:
            cause = problem or (sent and sent[0]) or "No function's name starts with test."
            raise ValueError(f"{tests.name} has no tests that pytest can run. {cause}")
        return cls(tests, sent[0])

    @property
    def columns(self) -> list[str]:
        return ["submission", "verdict", "points", *self.points]

    def work(self, stage: Stage, folder: Path, send: Send) -> None:
        run_pytest(self.tests, [f"--submission={stage(folder)}"], folder, send)

    def result(self, name: str, sent: list[Any], problem: str) -> tuple[Sequence[Any], str]:
        results = dict.fromkeys(self.points, (None, problem or "It was not run."))
        results |= {each[0]: each[1:] for each in sent if isinstance(each, tuple)}
        marks = [results[test][0] for test in self.points]
        earned = sum(points for points, mark in zip(self.points.values(), marks) if mark)
        verdict = "inconclusive" if None in marks else "correct" if all(marks) else "faulty"
        parts = [f"{name}: {verdict}, {earned:g} of {sum(self.points.values()):g} points"]
        for test, points in self.points.items():
            mark, message = results[test]
            heading = f"{test} ({points if mark else 0:g} of {points:g}): {OUTCOMES[mark]}"
            parts.append(f"{heading}\n{message}".rstrip())
        return [name, verdict, f"{earned:g}", *marks], "\n\n".join(parts) + "\n"
