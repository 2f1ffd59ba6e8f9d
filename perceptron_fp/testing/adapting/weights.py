"""Finding the weights, by their names and sizes, among all that a learner returns or keeps."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from ..following.recording import flat, numbers_in
from ..following.statements import lines_of
from .names import BIAS, NO_WEIGHTS, WEIGHTS, kinds_in

Values = dict[str, tuple[str, Any]]  # each with its name, by where it is
RESULT = "result"


class Places(NamedTuple):
    vector: str
    bias: str | None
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
            terms = (re.findall(r"(?<![\w.])[^\W\d][^ ]*", part)[:1] for part in parts)
            return [re.sub(r"\W+", "_", "".join(first).removeprefix("self.")) for first in terms]
    return []


def parts_of(returned: Any, labels: Sequence[str]) -> Values:
    """The result, and each part of it."""
    labels = getattr(returned, "_fields", labels)
    values = {RESULT: ("_".join(labels), returned)}
    if isinstance(returned, dict):
        values |= {f"{RESULT}[{key!r}]": (str(key), value) for key, value in returned.items()}
    elif isinstance(returned, tuple | list) and len(labels) == len(returned):
        values |= {f"{RESULT}[{i}]": pair for i, pair in enumerate(zip(labels, returned))}
    elif isinstance(returned, tuple):
        values |= {f"{RESULT}[{i}]": ("", value) for i, value in enumerate(returned[:9])}
    return values


def places_among(values: Values, width: int, rows: int, kind: str) -> Places | None:
    names = {place: name for place, (name, _) in values.items() if not NO_WEIGHTS.search(name)}
    numbers = {place: numbers_in(values[place][1], inf) for place in names}
    sizes = {p: len(flat(each)) for p, each in numbers.items() if not isinstance(each, bool | None)}

    def may_be(place: str, pattern: re.Pattern[str]) -> bool:
        """Weights go below 0, and a count never does."""
        return bool(pattern.search(names[place])) or min(flat(numbers[place])) < 0

    def kinds(place: str) -> set[str]:
        return kinds_in(names[place]) & {"averaged", "pocket"}

    def rank(place: str) -> tuple[bool, ...]:
        is_wanted = bool(kinds(place)) != (kind == "last")
        return (
            place.startswith(RESULT),
            place != RESULT,
            is_wanted,
            bool(WEIGHTS.search(names[place])),
        )

    fitting = [place for place in sizes if sizes[place] in (rows * width, rows * (width + 1))]
    vectors = [p for p in fitting if p.startswith(RESULT) or may_be(p, WEIGHTS)]
    if not (vectors := [place for place in vectors if isinstance(numbers[place], tuple)]):
        return None
    main = max(vectors, key=rank)
    beside = [p for p in sizes if p not in (main, RESULT) and rank(p)[0] == rank(main)[0]]
    scalars = [
        p for p in beside if sizes[p] == rows and sizes[main] == rows * width and main != RESULT
    ]
    biases = [p for p in scalars if may_be(p, BIAS)] or [p for p in scalars if rank(p)[0]]
    bias = min(biases, key=lambda p: (kinds(p) != kinds(main), "thresh" in names[p]), default=None)
    doubts = [
        f"its weights may be in {names[place] or place}"
        for place in vectors
        if place in beside and numbers[place] != numbers[main]
        if kinds(main) or rank(place) == rank(main)
    ]
    if bias and not may_be(bias, BIAS):
        doubts.append(f"{names[bias] or bias} may not be its bias")
    shown = " and ".join(names[place] or place for place in (bias, main) if place)
    return Places(main, bias, shown, next(iter(doubts), ""))


def weights_in(values: Values, places: Places, rows: int) -> list[Any]:
    """Row by row, each after its bias if that is kept apart."""
    table = numbers_in(values[places.vector][1], inf)
    if rows == 1:
        table = [flat(table)]
    elif len(table) != rows:  # it has a column for each class
        table = list(zip(*table))
    biases = [[b] for b in flat(numbers_in(values[places.bias][1]))] if places.bias else [[]] * rows
    return [w for bias, row in zip(biases, table) for w in (*bias, *row)]
