"""The oracle's public functions."""

import ast
import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

from ..arithmetic.values import label, vector, whole
from ..hypotheses import adjust
from ..multiclass.runs import core_options
from ..rules import Rule
from ..runs.method import Conventions, Method, number_of_passes
from ..runs.reading import Pairs
from ..runs.results import Returns
from .adapting.calls import parameters
from .adapting.code import Code
from .calling.requests import Samples
from .calling.runner import TIMEOUT
from .calling.scratch import CODE, MOST_BYTES
from .options import as_arguments
from .profiles import Profile
from .sessions import Session
from .tasks import Task
from .verdicts import Inconclusive, Mismatch


def adapt(target: Any, call: str | None = None) -> Code:
    """A candidate, from a class, a function, a .py or .ipynb file, or a folder of those.

    `call` is how to call it, such as "perceptron(X, y, T)". By default that is worked out.
    """
    if isinstance(target, str | PathLike):
        if (target := Path(target)).stat().st_size > MOST_BYTES:
            raise ValueError(f"{target} is larger than {MOST_BYTES >> 20} MB")
        if not (target.is_dir() or target.suffix.lower() in CODE):
            raise ValueError(f"{target} is no .py or .ipynb file, and no folder")
    elif not callable(target):
        raise TypeError(f"adapt takes a class, a function or a file's path, not {target!r}")
    try:
        if call is not None and not ast.parse(call := call.strip()).body:
            raise SyntaxError("it is empty")
    except SyntaxError as error:
        raise ValueError(f"the call {call!r} is not Python: {error.msg}") from None
    return Code(target, call)


def as_candidate(candidate: Any) -> Any:
    """What cannot be a function of the samples alone is adapted."""
    if isinstance(candidate, Code):
        return candidate
    if not callable(candidate) or isinstance(candidate, type):
        return adapt(candidate)
    needed = [p for p in parameters(candidate) if p.default is p.empty]
    return candidate if len(needed) < 2 else adapt(candidate)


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
    __tracebackhide__ = True  # pytest then shows the verdict, and none of the oracle's code
    try:
        return Session(as_candidate(candidate), timeout, isolate).audit(
            whole(classes, "classes", 2)
        )
    except (Mismatch, Inconclusive) as verdict:
        raise verdict.with_traceback(None) from verdict.__cause__


def check(
    candidate: Any,
    adjust: Rule = adjust,
    *,
    online: bool = False,
    passes: int | None = None,
    returns: Returns = "last",
    classes: int = 2,
    cases: Iterable[Pairs] = (),
    tolerance: float | None = None,
    inseparable: Literal["no-answer", "error", "skip"] = "no-answer",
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
    __tracebackhide__ = True
    given = core_options(options) if whole(classes, "classes", 2) > 2 else options
    passes = number_of_passes(passes, online or returns == "averaged")
    method = Method.of("check", adjust, given, Conventions, passes=passes)
    own_cases = tuple(as_samples(pairs, classes) for pairs in cases)
    task = Task(method, returns, classes, tolerance, inseparable, own_cases)
    try:
        _, unchecked = Session(as_candidate(candidate), timeout, isolate).check(task, as_arguments)
    except (Mismatch, Inconclusive) as verdict:
        raise verdict.with_traceback(None) from verdict.__cause__
    for note in unchecked:
        warnings.warn(f"not checked: {note}", stacklevel=2)
