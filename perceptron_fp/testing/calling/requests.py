"""What a candidate is asked, what comes of it, and the call itself."""

import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dis import opname
from reprlib import repr as brief
from types import ModuleType
from typing import Any, NamedTuple

from ...arithmetic.values import number, plain, row
from ..following.recording import recorded
from ..following.statements import Line, where_raised

Samples = list[tuple[list[float], Any]]  # the labels are bools, or ints from 0 among many classes
Weights = tuple[float, ...]

PYTHON_2_NAMES = "xrange", "raw_input", "unicode", "basestring", "long", "reduce", "cmp"
NUMPY_HAS_CHANGED = re.compile(r"deprecated|was removed|0-dimensional|element with a sequence")


class Unclear(Exception):
    """We cannot tell how to load or call the code, or where its weights are."""


class Request(NamedTuple):
    """`wants` is "weights", or "trace" for its lines too. Adapted code knows others."""

    samples: Samples
    classes: int = 2
    call: Any = None  # how adapted code is called
    settings: Mapping[str, float] = {}  # the values of T, rate, C and margin
    wants: str = "weights"
    queries: tuple[str, list[list[float]]] = "", []  # how to call its `predict`, and on what
    seed: int = 0  # of the usual random generators


class Outcome(NamedTuple):
    """`kind` is "result", or else one of these, with a `problem`.

    "refused" (by a `raise` or an `assert`), "raised" (any other error), "malformed", "wrote" (to
    its input), "hung" (computing), "waited" (not computing), or "unclear" (the cause may be ours).
    """

    kind: str
    result: Weights = ()
    problem: str = ""
    lines: tuple[Line, ...] = ()
    error: str = ""  # the name of the error's class
    extra: Any = None  # whatever else was wanted

    @property
    def is_endless(self) -> bool:
        return self.kind in ("hung", "waited")


Job = Callable[[Request], Outcome]


def copy_of(samples: Samples) -> Samples:
    return [(list(xs), y) for xs, y in samples]


def as_weights(returned: Any, classes: int = 2) -> Outcome:
    try:
        ws = row(returned.ws) if hasattr(returned, "ws") else plain(returned)
        if classes > 2 and not hasattr(returned, "ws"):
            ws = [w for each in row(ws) for w in row(getattr(each, "ws", each))]
        numbers = (number(w, f"weight {i}") for i, w in enumerate(row(ws)))
        return Outcome("result", tuple(map(float, numbers)))
    except (TypeError, ValueError, OverflowError) as error:
        return Outcome("malformed", problem=f"returned {brief(returned)}: {error}")


def weights_job(candidate: Callable[[Samples], Any], request: Request) -> Outcome:
    given = copy_of(request.samples)
    returned = candidate(given)
    if sorted(map(repr, given)) != sorted(map(repr, request.samples)):  # it may shuffle them
        return Outcome("wrote", problem=f"changed its input to {brief(given)}")
    if any(returned is xs for xs, _ in given):
        return Outcome("wrote", problem="returned one of its input rows, not a copy")
    return as_weights(returned, request.classes)


def perform(job: Job, request: Request) -> Outcome:
    """The job, with any error as its outcome."""

    def attempt() -> Outcome:
        try:
            with seeded(request.seed):
                return job(request)
        except BaseException as error:  # sys.exit in a candidate is a failure like any other
            return outcome_of(error)

    if request.wants != "trace":
        return attempt()
    outcome, trace = recorded(attempt)
    return outcome._replace(extra=trace)


def outcome_of(error: BaseException) -> Outcome:
    name, lines = type(error).__name__, where_raised(error)
    if isinstance(error, Unclear):
        return Outcome("unclear", problem=str(error), error=name)
    problem = printable(f"raised {name}: {str(error).partition(chr(10))[0]}"[:300])
    if cause := cause_outside_the_code(error):
        return Outcome("unclear", problem=f"it {problem.rstrip('.')}; {cause}", lines=lines)
    last: Any = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    is_on_purpose = opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return Outcome("refused" if is_on_purpose else "raised", (), problem, lines, name)


def cause_outside_the_code(error: BaseException) -> str:
    """Why it may well work on its author's machine."""
    if isinstance(error, ImportError | OSError):
        return "something that it needs is not here"
    if isinstance(error, EOFError):
        return "it reads input, and none is typed here"
    if isinstance(error, NameError) and error.name in PYTHON_2_NAMES:
        return "that name is from Python 2"
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        return f"that is a misspelling, or is from another version of {error.obj.__name__}"
    return "another version of numpy may allow that" if NUMPY_HAS_CHANGED.search(str(error)) else ""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the usual generators, so that a random start repeats. Put their states back after."""
    set_seed = random.Random.seed

    def with_a_default(self: random.Random, a: Any = None, version: int = 2) -> None:
        set_seed(self, seed if a is None else a, version)

    with ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        random.seed(seed)
        afterwards.callback(setattr, random.Random, "seed", set_seed)
        setattr(random.Random, "seed", with_a_default)  # noqa: B010
        if numpy := sys.modules.get("numpy"):
            afterwards.callback(numpy.random.set_state, numpy.random.get_state())
            numpy.random.seed(seed)
            source = numpy.random.bit_generator  # where default_rng() gets a seed if it has none
            if hasattr(source, "randbits"):
                afterwards.callback(setattr, source, "randbits", source.randbits)
                source.randbits = random.Random(seed).getrandbits
        yield


def printable(text: str) -> str:
    """Text that cannot steer the user's terminal."""
    kept = (c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text.replace("\r\n", "\n"))
    return "".join(kept)
