"""The oracle's public functions."""

import ast
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ..arithmetic.values import label, vector, whole
from ..hypotheses import adjust
from ..multiclass.runs import core_options
from ..rules import Rule
from ..runs.method import Conventions, Method, number_of_passes
from ..runs.reading import Pairs
from .adapting.calls import parameters
from .adapting.code import Code
from .adapting.running import adapted_job
from .calling.callers import caller_for
from .calling.requests import Job, Samples, weights_job
from .checking import Task
from .judging.subjects import Failure
from .profiles import Profile
from .questions import as_arguments, audited, checked
from .trials import TIMEOUT, Mismatch, Trial
from .verdicts import Hearing

LARGEST_FILE = 50 * 2**20  # bytes; a notebook holds its pictures


@dataclass
class Adapted:
    """A candidate that is made from code as it was written. `made` is the call that it last got."""

    target: Any
    call: str | None
    made: str | None = field(default=None, init=False)

    def __call__(self, samples: Pairs) -> tuple[float, ...]:
        """Its weights, bias first, under the call that an audit settles on."""
        with trial_of(self, TIMEOUT, isolate=True) as trial:
            hearing = Hearing(trial, 2, is_adapted=True)
            with suppress(Mismatch):
                hearing.verdict(audited)
            self.made = hearing.call
            if not hearing.subject:
                raise ValueError(f"{self.target} does not load")
            try:
                return hearing.subject.weights(as_samples(samples, 2))
            except Failure as failure:
                raise ValueError(failure.seen or f"it {failure.outcome.problem}") from None


def adapt(target: Any, call: str | None = None) -> Adapted:
    """A candidate, from a class, a function, or a .py or .ipynb file. Nothing is loaded yet.

    `call` is how to call it, such as "perceptron(X, y, T)". By default that is worked out.
    """
    if isinstance(target, str | PathLike):
        if (target := Path(target)).stat().st_size > LARGEST_FILE:
            raise ValueError(f"{target} is larger than {LARGEST_FILE >> 20} MB")
        if target.suffix.lower() not in (".py", ".ipynb"):
            raise ValueError(f"{target} is no .py or .ipynb file")
    elif not callable(target):
        raise TypeError(f"adapt takes a class, a function or a file's path, not {target!r}")
    try:
        if call is not None and not ast.parse(call := call.strip()).body:
            raise SyntaxError("it is empty")
    except SyntaxError as error:
        raise ValueError(f"the call {call!r} is not Python: {error.msg}") from None
    return Adapted(target, call)


def as_candidate(candidate: Any) -> Any:
    """What cannot be a function of the samples alone is adapted."""
    if isinstance(candidate, Adapted):
        return candidate
    needed = (
        [p for p in parameters(candidate) if p.default is p.empty] if callable(candidate) else []
    )
    return (
        candidate
        if callable(candidate) and not isinstance(candidate, type) and len(needed) < 2
        else adapt(candidate)
    )


def trial_of(
    candidate: Any, timeout: float, isolate: bool, progress: Callable[[str], None] = lambda _: None
) -> Trial:
    job: Job = partial(weights_job, candidate)
    if isinstance(candidate, Adapted):
        job = partial(adapted_job, Code(candidate.target, candidate.call))
    return Trial(caller_for(job, isolate), timeout, progress)


def as_samples(pairs: Pairs, classes: int) -> Samples:
    samples: Samples = []
    for xs, y in pairs:
        if classes > 2 and y not in range(classes):
            raise ValueError(f"with {classes} classes a label is 0 to {classes - 1}, not {y!r}")
        own = range(classes).index(y) if classes > 2 else label(y)  # type: ignore[arg-type]
        samples.append((list(map(float, vector(xs))), own))
    if len({len(xs) for xs, _ in samples}) != 1:
        raise ValueError("each of the cases needs samples, all of one width")
    return samples


def audit(
    candidate: Any, *, classes: int = 2, timeout: float = TIMEOUT, isolate: bool = True
) -> Profile:
    """The profile of a correct learner. A faulty one raises Mismatch; doubt raises Inconclusive.

    The candidate is a file, a class or a function, as for `adapt`. Or it takes a list of
    (list of floats, label), and returns its weights, with the bias first, last or left out.

    >>> from perceptron_fp import at_rate, learn
    >>> audit(lambda samples: learn(samples, at_rate(0.5), passes=3, ties="true"))
    a correct perceptron: rate 0.5, zero start, 0 is True, 3 passes in order
    """
    candidate = as_candidate(candidate)
    with trial_of(candidate, timeout, isolate) as trial:
        hearing = Hearing(trial, whole(classes, "classes", 2), isinstance(candidate, Adapted))
        profile = hearing.verdict(audited)
    profile.call = hearing.call
    if isinstance(candidate, Adapted):
        candidate.made = hearing.call
    return profile


def check(
    candidate: Any,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    returns: str = "last",
    classes: int = 2,
    cases: Iterable[Pairs] = (),
    tolerance: float | None = None,
    inseparable: str = "no-answer",
    timeout: float = TIMEOUT,
    isolate: bool = True,
    **options: Unpack[Conventions[Any]],
) -> None:
    """Raise Mismatch unless the candidate returns the weights of `fit`, or those of `learn`.

    It is held to `learn` if it has a number of `passes`; `online=True` means one pass. The
    candidate is as for `audit`. Your own `cases`, each a list of samples, are tried first.

    >>> from perceptron_fp import learn
    >>> check(lambda samples: learn(samples).ws, online=True)
    """
    given = core_options(options) if whole(classes, "classes", 2) > 2 else options
    passes = number_of_passes(passes, online or returns == "averaged")
    method = Method.of("check", adjust, given, Conventions, passes=passes)
    own_cases = [as_samples(pairs, classes) for pairs in cases]
    task = Task(method, returns, classes, tolerance, inseparable, own_cases)
    candidate = as_candidate(candidate)
    with trial_of(candidate, timeout, isolate) as trial:
        hearing = Hearing(trial, classes, isinstance(candidate, Adapted), task, as_arguments)
        unchecked = hearing.verdict(partial(checked, task=task))
    if isinstance(candidate, Adapted):
        candidate.made = hearing.call
    for note in unchecked:
        warnings.warn(f"not checked: {note}", stacklevel=2)
