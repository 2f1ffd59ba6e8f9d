"""The two verdicts that are not a pass, and the finding that becomes one of them."""

from dataclasses import dataclass
from typing import Any

from .calling.requests import Outcome, Samples, copy_of
from .following.statements import Line


class Mismatch(AssertionError):
    """The candidate is wrong on `samples`.

    `actual` is its result, or what it did instead. `expected` is the reference's result, or None
    from `audit`, where many results would do. `lines` are the numbers of the lines to look at,
    and `call` is how adapted code was called.
    """

    lines: tuple[int, ...] = ()
    call: str | None = None

    def __init__(
        self, message: str, samples: Samples, expected: object, actual: object, diagnosis: str
    ) -> None:
        super().__init__(message)
        self.samples, self.expected, self.actual = copy_of(samples), expected, actual
        self.diagnosis = diagnosis

    def __reduce__(self) -> tuple[object, ...]:
        arguments = str(self), self.samples, self.expected, self.actual, self.diagnosis
        return type(self), arguments, self.__dict__


class Inconclusive(Exception):
    """The candidate could not be judged. The message says why, and what to do."""

    lines: tuple[int, ...] = ()
    call: str | None = None


@dataclass
class Finding(Exception):
    """A case on which a candidate does not pass. Only a witness shows that it is wrong."""

    candidate: Any
    samples: Samples
    outcome: Outcome
    reason: str = ""
    is_witness: bool = False
    model: Any = None  # the learner that it was held to, or is nearest to
    expected: object = None
    is_strict: bool = False  # whether it is held to that model's start, order and tie rule too
    lines: tuple[Line, ...] | None = None  # if None, they are found by following the code
    is_replayed: bool = False  # whether a known learner or slip gives all its weights
