"""From a candidate to a verdict. Adapted code is asked under each call that it may be meant for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from .adapting.choosing import described, working_calls
from .adapting.code import Adapted, Code
from .adapting.running import adapted_job
from .auditing import audited
from .calling.callers import Caller, caller_for
from .calling.programs import Program
from .calling.requests import Job, Request, weights_job
from .calling.runner import Runner
from .calling.scratch import copy_folder, copy_of_code, in_folder
from .candidates import Candidate
from .checking import checked, with_its_slip
from .options import AUDITED, Spelling, with_its_convention, with_options
from .profiles import Profile
from .reports import ADVICE, at_lines, listing, verdict_on
from .tasks import Task
from .verdicts import Finding, Inconclusive, Mismatch

R = TypeVar("R")

NO_BIAS = "It has no bias of its own. It is right if its caller adds a column of ones, which is X1."


@dataclass(frozen=True)
class Command:
    """A program, as a candidate."""

    words: Sequence[str]


@dataclass
class Session:
    """`candidate` is the code as it was last judged, for those who have more to ask of it."""

    runner: Runner
    is_adapted: bool
    candidate: Candidate | None = None
    has_loaded: bool = False

    @property
    def call(self) -> str | None:
        own = self.candidate
        return described(own.call, own.settings) if own and own.call else None

    def candidates(self, classes: int, settings: Mapping[str, Any]) -> Iterator[Candidate]:
        if not self.is_adapted:
            yield Candidate(self.runner, classes, None, settings)
            return
        outcome = self.runner.call(Request([], "calls", settings={**settings, "k": classes}))
        self.has_loaded = outcome.kind == "result" or outcome.error == "NoCall"
        if outcome.kind == "malformed":  # no Python would load it
            problem = f"It does not load: {outcome.problem}."
            message = "\n".join([problem, *listing(outcome.lines)])
            raise at_lines(Mismatch(message, [], None, outcome.problem, problem), outcome.lines)
        if outcome.kind != "result":
            problem = outcome.problem if outcome.kind == "unclear" else f"it {outcome.problem}"
            opening = "It cannot be called" if self.has_loaded else "It does not load here"
            message = "\n".join([f"{opening}: {problem}", *listing(outcome.lines)])
            raise at_lines(Inconclusive(message), outcome.lines)
        yield from working_calls(Candidate(self.runner, classes, None, settings), outcome.extra)

    def answer(
        self, question: Callable[[Candidate], R], classes: int, settings: Mapping[str, Any]
    ) -> R:
        """A pass under any call stands. Otherwise this raises the Finding that says most."""
        findings: list[Finding] = []
        for candidate in self.candidates(classes, settings):
            self.candidate, call = candidate, candidate.call
            try:
                answer = question(candidate)
            except Finding as finding:
                findings.append(finding)
                if finding.outcome.is_endless and not candidate.is_guessed:
                    break
                continue
            if findings and candidate.is_guessed and "X1" in call.names and not call.adds_ones:
                raise Inconclusive(f"{NO_BIAS}\nCall: {self.call}\n{ADVICE}")
            return answer
        best = next(
            (each for each in findings if each.is_replayed and each.is_witness), findings[0]
        )
        if not best.is_replayed and any(f.outcome.result and not f.is_witness for f in findings):
            best = replace(best, is_witness=False)  # under another call it may be right
        self.candidate = best.candidate
        raise best

    def audit(self, classes: int) -> Profile:
        settings = AUDITED | {"kind": "multiclass" if classes > 2 else ""}
        try:
            profile = self.answer(lambda each: with_options(each, audited(each)), classes, settings)
        except Finding as finding:
            raise verdict_on(finding) from None
        return replace(profile, call=self.call)

    def check(self, task: Task, spell: Spelling | None) -> list[str]:
        """What could not be checked."""
        try:
            return self.answer(partial(checked, task=task), task.classes, task.settings)
        except Finding as finding:
            explained = with_its_convention(with_its_slip(finding, task), task, spell)
            raise verdict_on(explained) from None


@contextmanager
def session_with(
    candidate: Any,
    timeout: float,
    isolate: bool = True,
    progress: Callable[[str], object] = id,
    job_for: Callable[..., Any] = weights_job,
) -> Iterator[Session]:
    """The candidate runs among copies of its files, in a folder that is then removed."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, is_adapted = Path(scratch), isinstance(candidate, Adapted)
        target = candidate.target if is_adapted else candidate
        if isinstance(target, Path):
            target = copy_of_code(target, folder)
        else:
            copy_folder(Path.cwd(), folder)
        job: Job = (
            partial(adapted_job, Code(target, candidate.call))
            if is_adapted
            else partial(job_for, target)
        )
        caller: Caller = (
            Program(target.words, folder)
            if isinstance(target, Command)
            else caller_for(partial(in_folder, folder, job), isolate)
        )
        session = Session(Runner(caller, timeout, progress), is_adapted)
        try:
            yield session
        except (Mismatch, Inconclusive, ValueError, OSError):
            raise
        except Exception as error:
            words = f"The oracle itself failed, so this says nothing of the code: {error!r}"
            raise Inconclusive(words) from error
        finally:
            caller.reset()
            if is_adapted:
                candidate.made = session.call
