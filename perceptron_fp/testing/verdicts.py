"""From a candidate to a verdict. Adapted code is asked under each call that it may be meant for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from .adapting.calls import Call
from .adapting.choosing import Choosing, described
from .calling.requests import Outcome, Request
from .checking import Check, Task
from .inquiries import Evidence, Found
from .judging.subjects import Subject
from .questions import Spelling, remark_on
from .reports import as_written, lines_in, listing, mismatch
from .trials import Inconclusive, Mismatch, Trial

R = TypeVar("R")
AUDITED = {"T": 10, "rate": 0.5, "C": 0.5, "margin": 0, "returns": None, "kind": ""}
TO_A_FIT = 100  # passes, for code that must be given a number of them
MISSPELT = "NameError", "UnboundLocalError", "SyntaxError", "IndentationError", "TabError"
ADVICE = 'Say how to call it, with --call or call=, as in "perceptron(X, y, T)".'
NO_BIAS = "It has no bias of its own. It is right if its caller adds a column of ones, which is X1."


def settings_of(task: Task | None) -> dict[str, Any]:
    if not task:
        return AUDITED
    model = task.model
    kind = "PA" if model.rule.startswith("PA") else task.returns
    numbers = {
        "T": task.method.passes or TO_A_FIT,
        "rate": model.rate,
        "C": model.c or 1e12,
        "margin": model.margin,
    }
    return numbers | {"returns": task.returns, "kind": kind}


def inconclusive(message: str, outcome: Outcome | None = None) -> Inconclusive:
    lines = outcome.lines if outcome else ()
    error = Inconclusive("\n".join([message, *listing(lines)]))
    error.lines = tuple(line.number for line in lines)
    return error


@dataclass
class Hearing:
    """`subject` is the candidate as it was last called."""

    trial: Trial
    classes: int
    is_adapted: bool
    task: Task | None = None
    spell: Spelling | None = None
    subject: Subject | None = None
    has_loaded: bool = False
    adds_ones: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        many = {"kind": "multiclass"} if self.classes > 2 else {}
        return settings_of(self.task) | {"k": self.classes} | many

    @property
    def call(self) -> str | None:
        call = self.subject and self.subject.call
        return described(call, self.settings) if call else None

    def calls(self) -> Iterator[Call]:
        outcome = self.trial.call(Request([], "calls", settings=self.settings))
        if outcome.kind == "raised" and outcome.error in MISSPELT:
            problem = f"It does not load: it {outcome.problem}."
            error = Mismatch(
                "\n".join([problem, *listing(outcome.lines)]), [], None, outcome.problem, problem
            )
            error.lines = tuple(line.number for line in outcome.lines)
            raise error
        if outcome.error == "Unclear":
            self.has_loaded = True
            raise inconclusive(f"No call was found: {outcome.problem}. {ADVICE}")
        if outcome.kind != "result":
            problem = outcome.problem if outcome.kind == "unclear" else f"it {outcome.problem}"
            raise inconclusive(f"It does not load here: {problem.rstrip('.')}.", outcome)
        self.has_loaded, (calls, self.adds_ones) = True, outcome.extra
        choosing, is_found = Choosing(self.trial, self.settings), False
        for call in choosing.working(calls, self.adds_ones):
            is_found = True
            yield call
        if not is_found:
            failed = choosing.outcomes
            misspelt = (c for c in failed if failed[c].error in MISSPELT and "X1" not in c.names)
            yield next(misspelt, next(iter(failed)))

    def verdict(self, question: Callable[[Subject], R]) -> R:
        failures: list[Found] = []
        doubts: list[Inconclusive] = []
        for call in self.calls() if self.is_adapted else [None]:
            self.subject = Subject(self.trial, self.classes, call, self.settings)
            self.subject.is_hurried = any(f.failure.outcome.kind == "result" for f in failures)
            try:
                answer = question(self.subject)
            except Found as found:
                failures.append(found)
            except Inconclusive as doubt:
                doubts.append(Inconclusive(f"{doubt}\nCall: {self.call}") if call else doubt)
            else:
                gave_it_ones = call and call.is_guessed and "X1" in call.names
                if gave_it_ones and failures and not self.adds_ones:
                    raise inconclusive(f"{NO_BIAS} {ADVICE}\nCall: {self.call}")
                return answer
        if doubts:
            raise doubts[0]
        raise self.judgment(failures[0])

    def judgment(self, found: Found) -> Mismatch | Inconclusive:
        self.subject = subject = found.inquiry.subject
        if (outcome := found.failure.outcome).kind == "unclear":
            advice = "" if outcome.lines else f" {ADVICE}"
            return inconclusive(
                f"It cannot be judged: {outcome.problem.rstrip('.')}.{advice}\nCall: {self.call}",
                outcome,
            )
        evidence = found.inquiry.evidence(found.failure)
        if subject.call and (doubt := doubt_of(subject, evidence)):
            text = f"The call is a guess, and {doubt}. {ADVICE}\nIf the guess is right:"
            error = Inconclusive(f"{text}\n{as_written(subject, evidence._replace(faults=()))}")
            error.lines = tuple(line.number for line in lines_in(evidence))
            return error
        if isinstance(found.inquiry, Check):
            evidence = evidence._replace(remark=remark_on(found.inquiry, evidence, self.spell))
        return mismatch(subject, evidence)


def doubt_of(subject: Subject, evidence: Evidence) -> str:
    """Why the fault may lie with our call, or with where we looked for the weights."""
    call, outcome = subject.call, evidence.failure.outcome
    if not call.is_guessed:
        return call.slots.doubt if call.slots else ""
    if call.doubt:
        return str(call.doubt)
    if any(fault.may_be_meant for fault in evidence.faults) and subject.settings["returns"] is None:
        return "what it does may be meant"
    if not call.slots and outcome.kind != "hung" and outcome.error not in MISSPELT:
        plan = subject.plan  # a right update would show that it has understood its input
        if not (plan and plan.has_updated):
            return "nothing shows that the code has understood it"
    return ""
