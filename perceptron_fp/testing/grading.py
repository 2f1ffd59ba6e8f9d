"""One submission's verdict, part marks and feedback, for a task of `check`."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .candidates import Candidate
from .following.finding import follow
from .judging.cases import Case
from .judging.matching import Match
from .oracle import adapt
from .predictions import check_predict
from .sessions import session_with
from .tasks import Task
from .verdicts import Finding, Inconclusive, Mismatch

ONE_UPDATE = 6  # so many of the first cases need no more


class Grade(NamedTuple):
    """A mark is True or False, or None where it does not apply or could not be judged."""

    submission: str
    verdict: str
    loads: bool | None = None
    first_update: bool | None = None
    whole_run: bool | None = None
    passes: bool | None = None
    predict: bool | None = None
    lines: str = ""
    call: str = ""
    message: str = ""


def is_right_at_some_length(
    candidate: Candidate, task: Task, cases: list[Case] | None = None
) -> bool:
    """Its number of passes is marked apart."""
    for model in task.models:
        longer = model.using(passes=2 * model.method.passes + 9) if model.method.passes else model
        match = Match(candidate, longer, task.precision, earliest=1)
        with suppress(Finding):
            if not (match.through(cases) if cases else match.through_all()).failed:
                return True
    return False


def first_update_is_right(candidate: Candidate, task: Task) -> bool:
    """By its weights, where one update fits a case, or else by following its lines."""
    cases = list(islice(candidate.cases.first(), ONE_UPDATE))
    followed = (follow(candidate, case.samples, task.model, strict=True) for case in cases[:2])
    is_right = is_right_at_some_length(candidate, task, cases)
    return is_right or all(following and following.begins_rightly for following in followed)


def passes_are_right(candidate: Candidate, task: Task) -> bool | None:
    """By counting the turns of its loop, which does not depend on its updates being right."""
    samples, counts = candidate.cases.contradiction(), []
    for passes in (2, 3, 7) if candidate.given("T") else (task.method.passes or 0,):
        following = follow(candidate.giving(T=passes), samples, task.model, strict=True)
        if not (task.method.passes and following and following.visits) or following.trace.is_cut:
            return None
        made = following.visits if following.reading.is_batch else following.sweeps
        counts.append(len(made) == passes)
    return all(counts)


def predicts_rightly(candidate: Candidate, ties: str | None) -> bool | None:
    try:
        if candidate.call.predictors is None or check_predict(candidate, ties, True):
            return None
        return True
    except Finding as finding:
        return False if finding.is_witness else None


def with_part_marks(row: Grade, candidate: Candidate, task: Task) -> Grade:
    if row.verdict == "correct":
        passes, predict = True if task.method.passes else None, predicts_rightly(candidate, None)
        return row._replace(first_update=True, whole_run=True, passes=passes, predict=predict)
    if candidate.outcome(candidate.cases.easy()).kind != "result":
        return row._replace(first_update=False, whole_run=False)
    is_right = is_right_at_some_length(candidate, task)
    # If it trains wrongly, it has no tie rule that `predict` could be held to.
    return row._replace(
        first_update=first_update_is_right(candidate, task),
        whole_run=is_right,
        passes=passes_are_right(candidate, task),
        predict=predicts_rightly(candidate, task.tie_rule if is_right else None),
    )


def grade(name: str, path: Path, task: Task, call: str | None, timeout: float) -> Grade:
    with session_with(adapt(path, call), timeout) as session:
        try:
            notes = [f"Not checked: {note}." for note in session.check(task, spell=None)]
            row = Grade(name, "correct", message="\n".join(["It is correct.", *notes]))
        except (Mismatch, Inconclusive) as error:
            verdict = "faulty" if isinstance(error, Mismatch) else "inconclusive"
            row = Grade(name, verdict, lines=" ".join(map(str, error.lines)), message=str(error))
        row = row._replace(loads=session.has_loaded, call=session.call or "")
        if row.verdict == "inconclusive" or not session.candidate:
            return row
        return with_part_marks(row, session.candidate.giving(**task.settings), task)
