"""One submission's verdict, part marks and feedback."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from .checking import Task
from .following.stories import Following
from .judging.matching import Match
from .judging.models import Model
from .judging.replays import Unfair
from .judging.subjects import Failure, Subject
from .oracle import adapt, trial_of
from .predictions import check_predict
from .questions import checked
from .trials import Inconclusive, Mismatch
from .verdicts import Hearing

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


def first_update_is_right(subject: Subject, task: Task) -> bool:
    """By its weights, where one update fits a case, or else by following its lines."""
    cases = list(islice(subject.cases.first(), ONE_UPDATE))
    if any(Match(subject, model, loose=True).holds(cases) for model in task.models):
        return True
    if not (plan := subject.plan):
        return False
    followed = (Following(subject.trace(s), plan, s, task.model, strict=True) for s in cases[:2])
    with suppress(Unfair):
        return all(following.begins_rightly for following in followed)
    return False


def run_is_right(subject: Subject, task: Task) -> bool:
    """For some number of passes, which is marked apart."""
    cases = [*subject.cases.first(), *subject.cases.more(task.method.bias, 30)]
    matches = (Match(subject, model) for model in task.models)
    return any(match.holds(cases) and match.holds_at_the_edges() for match in matches)


def passes_are_right(subject: Subject, task: Task) -> bool | None:
    """By counting the turns of its loop, which does not depend on its updates being right."""
    if not task.method.passes or not (plan := subject.plan):
        return None
    samples, counts = subject.cases.contradiction(), []
    for passes in (2, 3, 7) if subject.asked("T") else (task.method.passes,):
        trace = subject.with_passes(passes).trace(samples)
        following = Following(trace, plan, samples, task.model, strict=True)
        if trace.is_cut or not following.visits or subject.ask(samples).kind != "result":
            return None
        is_carried_on = not any(
            any(following.changes_between(*pair)) for pair in pairwise(following.visits)
        )
        counts.append(len(following.sweeps) == passes and is_carried_on)
    return all(counts)


def predicts_rightly(subject: Subject, model: Model) -> bool | None:
    try:
        return check_predict(subject, model) or None
    except Failure:
        return False


def with_part_marks(row: Grade, subject: Subject, task: Task) -> Grade:
    if row.verdict == "correct":
        passes = True if task.method.passes else None
        predict = predicts_rightly(subject, task.model)
        return row._replace(first_update=True, whole_run=True, passes=passes, predict=predict)
    is_right = run_is_right(subject, task)
    # If it trains wrongly, it has no tie rule that `predict` could be held to.
    model = task.model if is_right else replace(task.model, ties="mistake")
    return row._replace(
        first_update=first_update_is_right(subject, task),
        whole_run=is_right,
        passes=passes_are_right(subject, task),
        predict=predicts_rightly(subject, model),
    )


def grade(path: Path, task: Task, call: str | None, timeout: float) -> Grade:
    try:
        candidate = adapt(path, call)
    except (ValueError, OSError) as error:
        return Grade(path.name, "inconclusive", message=f"It cannot be read: {error}")
    with trial_of(candidate, timeout, isolate=True) as trial:
        hearing = Hearing(trial, task.classes, True, task)
        try:
            notes = [
                f"Not checked: {note}." for note in hearing.verdict(partial(checked, task=task))
            ]
            row = Grade(path.name, "correct", message="\n".join(["It is correct.", *notes]))
        except (Mismatch, Inconclusive) as error:
            verdict = "faulty" if isinstance(error, Mismatch) else "inconclusive"
            lines = " ".join(map(str, error.lines))
            row = Grade(path.name, verdict, lines=lines, message=str(error))
        row = row._replace(loads=hearing.has_loaded, call=hearing.call or "")
        if row.verdict == "inconclusive" or not hearing.subject:
            return row
        return with_part_marks(row, hearing.subject.with_passes(hearing.settings["T"]), task)
