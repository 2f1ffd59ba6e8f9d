"""From a candidate to a verdict. Adapted code is asked under each call that it may be meant for."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from ..arithmetic.values import positive
from .adapting.choosing import described, working_calls
from .adapting.code import Code
from .adapting.running import adapted_job
from .calling.callers import Isolated, in_a_thread
from .calling.programs import Program
from .calling.requests import Job, Request, weights_job
from .calling.runner import TIMEOUT, Runner
from .calling.scratch import copy_folder, copy_of_code, in_folder
from .candidates import Candidate
from .checking import checked, with_its_slip
from .options import Spelling, with_its_convention, with_options
from .profiles import Profile
from .reports import not_loaded, verdict_on
from .tasks import Task
from .verdicts import Finding, Inconclusive, Mismatch

R = TypeVar("R")

LONGEST_TIMEOUT = 86_400  # seconds
AUDITED = {"T": 10, "rate": 0.5, "C": 0.5, "margin": 0}


class Session(NamedTuple):
    """A function of samples, adapted code or a program, and how it is to be run."""

    code: Any
    timeout: float = TIMEOUT
    isolate: bool = True
    progress: Callable[[str], object] = id

    @contextmanager
    def candidates(
        self, classes: int, settings: Mapping[str, float], kind: str = ""
    ) -> Iterator[Iterator[Candidate]]:
        """It runs among copies of its files, in a folder that is then removed."""
        code, timeout = self.code, float(positive(self.timeout, "timeout"))
        if timeout > LONGEST_TIMEOUT:
            raise ValueError(f"timeout must be at most a day, {LONGEST_TIMEOUT} seconds")
        if self.isolate and not hasattr(os, "fork"):
            raise OSError(
                "isolation needs Linux, macOS or WSL; pass isolate=False to do without it"
            )
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            if isinstance(code, Code) and isinstance(code.target, Path):
                code = code._replace(target=copy_of_code(code.target, Path(scratch)))
            else:
                copy_folder(Path.cwd(), Path(scratch))
            job: Job = partial(weights_job, code)
            if isinstance(code, Code):
                job = partial(adapted_job, code._replace(kind=kind))
            process = Isolated(job := partial(in_folder, Path(scratch), job))
            runner = Runner(process.call, timeout, self.progress, "process")
            if isinstance(code, Program):
                runner = replace(runner, caller=partial(code.call, Path(scratch)), kind="program")
            elif not self.isolate:
                runner = replace(runner, caller=partial(in_a_thread, job), kind="thread")
            plain = Candidate(runner, classes, settings)
            try:
                yield under_each_call(plain) if isinstance(code, Code) else iter([plain])
            except (Mismatch, Inconclusive, ValueError, OSError):
                raise
            except Exception as error:
                words = f"The oracle itself failed, so this says nothing of the code: {error!r}"
                raise Inconclusive(words) from error
            finally:
                process.end()

    def audit(self, classes: int) -> Profile:
        with self.candidates(classes, AUDITED, "multiclass" if classes > 2 else "") as candidates:
            try:
                candidate, profile = answer(with_options, candidates)
            except Finding as finding:
                raise verdict_on(finding) from None
            return replace(profile, call=described(candidate) if candidate.call else None)

    def check(self, task: Task, spell: Spelling | None) -> tuple[Candidate, list[str]]:
        """The candidate as it passed, and what could not be checked."""
        with self.candidates(task.classes, task.settings, task.kind) as candidates:
            try:
                return answer(partial(checked, task=task), candidates)
            except Finding as finding:
                raise explained(finding, task, spell) from None


def under_each_call(plain: Candidate) -> Iterator[Candidate]:
    outcome = plain.runner.call(Request([], plain.classes, None, plain.settings, "calls"))
    if outcome.kind != "result":
        raise not_loaded(outcome)
    return working_calls(plain, outcome.extra)


def answer(question: Callable[[Candidate], R], every: Iterator[Candidate]) -> tuple[Candidate, R]:
    """A pass under any call stands. Otherwise this raises the Finding that says most."""
    findings: list[Finding] = []
    for candidate in every:
        try:
            return candidate, question(candidate)
        except Finding as finding:
            findings.append(finding)
            if finding.outcome.is_endless and not candidate.is_guessed:
                break
    best = next((each for each in findings if each.is_replayed and each.is_witness), findings[0])
    if not best.is_replayed and any(f.outcome.result and not f.is_witness for f in findings):
        best = replace(best, is_witness=False)  # under another call it may be right
    raise best


def explained(finding: Finding, task: Task, spell: Spelling | None) -> Mismatch | Inconclusive:
    return verdict_on(with_its_convention(with_its_slip(finding, task), task, spell))
