"""Finding the weights, by their names and sizes, among all that a learner returns or keeps."""

import ast
import re
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from ..following.recording import flat, numbers_in
from ..following.statements import lines_of
from .names import BIAS, NO_WEIGHTS, WEIGHTS, kinds_in

RESULT = "result"


class Held(NamedTuple):
    """A value at its `place`: the result, a part of it, an attribute or a variable."""

    place: str
    name: str
    value: Any

    @property
    def numbers(self) -> list[float]:
        copy = numbers_in(self.value, inf)
        return [] if isinstance(copy, bool | None) else flat(copy)

    @property
    def is_returned(self) -> bool:
        return self.place.startswith(RESULT)

    @property
    def kinds(self) -> set[str]:
        return kinds_in(self.name) & {"averaged", "pocket"}

    def may_be(self, pattern: re.Pattern[str]) -> bool:
        """Weights go below 0, and a count never does."""
        return bool(pattern.search(self.name)) or min(self.numbers) < 0

    def __str__(self) -> str:
        return self.name or self.place


class Places(NamedTuple):
    vector: str
    bias: str | None
    is_by_columns: bool  # whether each class has a column, and not a row
    shown: str
    doubt: str


def labels_of(function: Any, call: str) -> list[str]:
    """A name for each part of what it returns, from its last `return` or else from the call."""
    texts = [line.text.strip() for line in lines_of(function)]
    returned = [text.removeprefix("return ") for text in texts if text.startswith("return ")]
    with suppress(SyntaxError):  # it goes on in another line
        last = ast.parse(returned[-1] if returned else call).body[-1]
        if isinstance(last, ast.Expr) and (returned or not function):
            parts = map(ast.unparse, getattr(last.value, "elts", [last.value]))
            # The first term that is no number names it, as in 2 * b / epochs.
            terms = (re.findall(r"(?<![\w.])[^\W\d][^ ]*", part)[:1] for part in parts)
            return ["".join(first).removeprefix("self.") for first in terms]
    return []


def parts_of(returned: Any, labels: list[str]) -> list[Held]:
    """The result, and each part of it."""
    labels, parts = getattr(returned, "_fields", labels), []
    if isinstance(returned, dict):
        parts = [Held(f"{RESULT}[{key!r}]", str(key), each) for key, each in returned.items()]
    elif isinstance(returned, tuple | list) and len(labels) == len(returned):
        parts = [Held(f"{RESULT}[{i}]", labels[i], each) for i, each in enumerate(returned)]
    elif isinstance(returned, tuple):
        parts = [Held(f"{RESULT}[{i}]", "", each) for i, each in enumerate(returned[:9])]
    return [Held(RESULT, ", ".join(labels), returned), *parts]


def places_among(every: list[Held], width: int, rows: int, kind: str) -> Places | None:
    def rank(each: Held) -> tuple[bool, ...]:
        is_wanted, is_named = bool(each.kinds) != (kind == "last"), bool(WEIGHTS.search(each.name))
        return each.is_returned, each.place != RESULT, is_wanted, is_named

    every = [each for each in every if not NO_WEIGHTS.search(each.name)]
    vectors = [
        each
        for each in every
        if len(each.numbers) in (rows * width, rows * (width + 1))
        and isinstance(numbers_in(each.value, inf), tuple)
        and (each.is_returned or each.may_be(WEIGHTS))
    ]
    if not vectors:
        return None
    main, bias, doubt = max(vectors, key=rank), None, ""
    beside = [each for each in every if each is not main and rank(each)[:2] == rank(main)[:2]]
    if len(main.numbers) == rows * width:
        scalars = [each for each in beside if len(each.numbers) == rows]
        scalars.sort(key=lambda each: (each.kinds != main.kinds, "thresh" in each.name))
        bias = next((each for each in scalars if each.may_be(BIAS)), None)
        if not bias and scalars and main.is_returned:
            bias, doubt = scalars[0], f"{scalars[0]} may not be its bias"
    for other in vectors:
        is_a_rival = rank(other) == rank(main) or (main.kinds and rank(other)[:2] == rank(main)[:2])
        if is_a_rival and other.numbers != main.numbers:
            doubt = f"its weights may be in {other}"
    shown = f"{bias} and {main}" if bias else str(main)
    is_by_columns = rows > 1 and len(main.value) * rows == len(main.numbers)
    return Places(main.place, bias.place if bias else None, is_by_columns, shown, doubt)


def weights_in(vector: Held, bias: Held | None, rows: int, is_by_columns: bool) -> list[float]:
    """Row by row, each after its bias if that is kept apart."""
    ws, size, found = vector.numbers, len(vector.numbers) // rows, list[float]()
    for k in range(rows):
        found += bias.numbers[k : k + 1] if bias else []
        found += ws[k::rows] if is_by_columns else ws[k * size : (k + 1) * size]
    return found
