"""Grading by the options of `check`: a verdict, part marks and feedback."""

from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ...testing import Inconclusive, Mismatch, adapt
from ...testing.adapting.choosing import described
from ...testing.candidates import Candidate
from ...testing.checking import checked
from ...testing.following.locating import follow
from ...testing.following.recording import is_cut
from ...testing.judging.cases import Case
from ...testing.judging.matching import Match
from ...testing.predictions import check_predict
from ...testing.reports import NOT_LOADED
from ...testing.sessions import Session, answer, explained
from ...testing.tasks import Task
from ...testing.verdicts import Finding
from .gradebook import MARKS
from .workers import Send

ONE_UPDATE = 6  # so many of the first cases need no more
PARTS = {
    "loads": "It loads",
    "first_update": "Its first update is right",
    "whole_run": "Its whole run is right",
    "passes": "It makes the right number of passes",
    "predict": "Its predict agrees with its weights",
}


class ByOptions(NamedTuple):
    task: Task
    call: str | None
    timeout: float

    @property
    def columns(self) -> list[str]:
        return ["submission", "verdict", *PARTS, "lines", "call", "message"]

    def work(self, submission: Path, send: Send) -> None:
        """It sends the cells of the row, as it learns them."""
        task, session = self.task, Session(adapt(submission, self.call), self.timeout)
        try:
            with session.candidates(task.classes, task.settings, task.kind) as candidates:
                try:
                    candidate, notes = answer(partial(checked, task=task), candidates)
                except Finding as finding:
                    candidate, verdict = finding.candidate, explained(finding, task, None)
                    send({"call": described(candidate)})
                    if isinstance(verdict, Mismatch):
                        send(part_marks(candidate.giving(**task.settings), task))
                    raise verdict from None
                message = "\n".join(
                    ["It is correct.", *(f"Not checked: {note}." for note in notes)]
                )
                send({"verdict": "correct", "message": message, "call": described(candidate)})
                send({"loads": True, "first_update": True, "whole_run": True})
                send(
                    {
                        "passes": bool(task.method.passes) or None,
                        "predict": predicts(candidate, None),
                    }
                )
        except (Mismatch, Inconclusive) as error:
            verdict_name = "faulty" if isinstance(error, Mismatch) else "inconclusive"
            send({"verdict": verdict_name, "loads": not str(error).startswith(NOT_LOADED)})
            send({"lines": " ".join(map(str, error.lines)), "message": str(error)})

    def result(self, name: str, sent: list[Any], problem: str) -> tuple[list[Any], str]:
        row: dict[str, Any] = {"submission": name, "verdict": "inconclusive", "message": problem}
        for cells in sent:
            row |= cells
        marks = [
            f"{words}: {MARKS[row[p]]}" for p, words in PARTS.items() if row.get(p) is not None
        ]
        call = [f"It was judged by this call: {row['call']}"] if row["verdict"] == "correct" else []
        parts = [f"{name}: {row['verdict']}"], marks, [row["message"], *call]
        row["message"] = " ".join(row["message"].split())
        return list(map(row.get, self.columns)), "\n\n".join(
            map("\n".join, filter(None, parts))
        ) + "\n"


def part_marks(candidate: Candidate, task: Task) -> dict[str, bool | None]:
    """For a faulty submission. None is for what does not apply, or could not be judged."""
    if candidate.outcome(candidate.cases.easy()).kind != "result":
        return {"first_update": False, "whole_run": False}
    first, is_right = (
        list(islice(candidate.cases.first(), ONE_UPDATE)),
        runs_rightly(candidate, task),
    )
    begins = runs_rightly(candidate, task, first) or all(
        begins_rightly(candidate, task, c) for c in first[:2]
    )
    # If it trains wrongly, it has no tie rule that `predict` could be held to.
    predict = predicts(candidate, task.model.tie_rule if is_right else None)
    passes = makes_its_passes(candidate, task) if task.method.passes else None
    return {"first_update": begins, "whole_run": is_right, "passes": passes, "predict": predict}


def runs_rightly(candidate: Candidate, task: Task, cases: list[Case] | None = None) -> bool:
    """At some number of passes, as that is marked apart."""
    for model in task.models:
        longer = model.using(passes=2 * model.method.passes + 9) if model.method.passes else model
        match = Match(candidate, longer, task.precision, earliest=1)
        with suppress(Finding):
            if not (match.through(cases) if cases else match.through_all()).failed:
                return True
    return False


def begins_rightly(candidate: Candidate, task: Task, case: Case) -> bool:
    """By following its lines, up to the end of its first update."""
    if not (following := follow(candidate, case.samples, task.model, strict=True)):
        return False
    idle = len(list(takewhile(lambda visit: visit.before == visit.after, following.visits)))
    visits = following.visits[: idle + 1]
    return all(v.position is not None for v in visits) and not any(following.of_the_steps(visits))


def makes_its_passes(candidate: Candidate, task: Task) -> bool | None:
    """By counting the turns of its loop, which does not depend on its updates being right."""
    for passes in (2, 3, 7) if candidate.given("T") else (task.settings["T"],):
        following = follow(
            candidate.giving(T=passes), candidate.cases.contradiction(), task.model, True
        )
        if not following or is_cut(following.trace):
            return None
        if len(following.sweeps) != passes:
            return False
    return True


def predicts(candidate: Candidate, ties: str | None) -> bool | None:
    try:
        is_unchecked = candidate.call.predictors is None or check_predict(candidate, ties, True)
    except Finding as finding:
        return False if finding.is_witness else None
    return None if is_unchecked else True
