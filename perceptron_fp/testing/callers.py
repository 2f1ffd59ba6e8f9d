"""Calling a candidate so that no crash, hang or write to its input can harm the check."""

import ctypes
import os
import traceback
from collections.abc import Callable
from reprlib import repr as brief
from threading import Thread
from typing import Any, NamedTuple, Protocol

from ..arithmetic.values import label, number, row
from ..hypotheses import Hyp
from .truth import Samples


class Outcome(NamedTuple):
    """`kind` is "result", or else "raised", "malformed", "wrote" or "hung" with a `problem`."""

    kind: str
    result: tuple[float, ...] = ()
    problem: str = ""


def hung(seconds: float) -> Outcome:
    return Outcome("hung", problem=f"did not return within {seconds:.3g} s")


class Caller(Protocol):
    def call(self, samples: Samples, seconds: float) -> Outcome: ...

    def reset(self) -> None:
        """End whatever is running. The next call starts afresh, where that can be done."""


Candidate = Callable[[Samples], Any]
Reader = Callable[[Any, Samples], Outcome]
Job = Callable[[Samples], Outcome]


def copy_of(samples: Samples) -> Samples:
    return [(list(xs), y) for xs, y in samples]


def attempt(candidate: Candidate, read: Reader) -> Job:
    """Call the candidate on a fresh copy of the samples, and `read` what it returns."""
    if not callable(candidate):
        raise TypeError(f"the candidate must be a function of the samples, not {candidate!r}")

    def job(samples: Samples) -> Outcome:
        given = copy_of(samples)
        try:
            returned = candidate(given)
            if sorted(map(repr, given)) != sorted(map(repr, samples)):  # it may shuffle them
                return Outcome("wrote", problem=f"changed its input to {brief(given)}")
            if any(returned is xs for xs, _ in given):
                return Outcome("wrote", problem="returned one of its input rows, not a copy")
            return read(returned, samples)
        except BaseException as error:  # sys.exit in a candidate is a failure like any other
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{os.path.basename(place.filename)}, line {place.lineno}"
            return Outcome("raised", problem=f"raised {type(error).__name__}: {error} ({where})")

    return job


def read_weights(returned: object, _: Samples) -> Outcome:
    try:
        ws = row(returned.ws if isinstance(returned, Hyp) else returned)
        return Outcome("result", tuple(float(number(w, f"weight {i}")) for i, w in enumerate(ws)))
    except (TypeError, ValueError, OverflowError) as error:
        return Outcome("malformed", problem=f"returned {brief(returned)}: {error}")


def read_answers(classify: Any, samples: Samples) -> Outcome:
    if not callable(classify):
        return Outcome("malformed", problem=f"returned {brief(classify)}, not a classifier")
    answers = [classify(xs) for xs, _ in copy_of(samples)]
    try:
        return Outcome("result", tuple(map(label, answers)))
    except ValueError as error:
        return Outcome("malformed", problem=f"gave an answer that is no label: {error}")


class InThread:
    """Calls in a thread. A hung one is interrupted if it runs Python code, and else left behind."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.thread: Thread | None = None

    def call(self, samples: Samples, seconds: float) -> Outcome:
        outcomes: list[Outcome] = []
        self.thread = Thread(target=lambda: outcomes.append(self.job(samples)), daemon=True)
        self.thread.start()
        self.thread.join(seconds)
        outcome = outcomes[0] if outcomes else hung(seconds)
        self.reset()
        return outcome

    def reset(self) -> None:
        if self.thread and self.thread.ident and self.thread.is_alive():
            ident, error = ctypes.c_ulong(self.thread.ident), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
            self.thread.join(0.1)
