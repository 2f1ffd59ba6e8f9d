"""Working out, from a signature, the calls that an author may have had in mind."""

import ast
import inspect
import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from inspect import Parameter
from itertools import islice, product
from typing import Any, NamedTuple

from toolz import interleave

from ..calling.requests import Unclear
from ..following.statements import Line, lines_of, names
from .names import (
    ADDS_ONES,
    ANSWERS_0,
    ANSWERS_MINUS_1,
    FEATURES,
    LABELS,
    NEVER_TRAINS,
    ONE_PASS,
    SURE,
    TRAINS,
    role,
)
from .weights import Places

MOST_VARIANTS = 4
Data = Mapping[str, list[str]]  # by parameter, the values that it may get
Known = Mapping[tuple[str, object], str]  # the values in a file's own calls


class NoCall(Unclear):
    """The code loads, but no call can be made."""


class Call(NamedTuple):
    """Python text, with its data as numpy `arrays` or as lists, and what was seen of the code."""

    text: str
    arrays: bool
    is_guessed: bool
    learner: str
    cause: str = ""  # why no failure can be held against it
    doubt: str = ""  # why none can, unless it replays exactly
    not_judged: str = ""  # a sentence on the other learners
    left_alone: str = ""  # a sentence on a default of unknown meaning that the guess kept
    predictors: tuple[str, ...] | None = None  # ways to call its `predict`, if it has one
    lines_of_predict: tuple[Line, ...] = ()
    places: Places | None = None

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.text)

    def wrap(self, values: list[Any]) -> Any:
        return import_module("numpy").array(values) if self.arrays else list(values)

    @property
    def has_its_bias_apart(self) -> bool:
        return bool(self.places and self.places.bias)


@cache
def names_in(text: str) -> frozenset[str]:
    return names(ast.walk(ast.parse(text)))


def parameters(function: Any) -> list[Parameter]:
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        p for p in every if p.name != "self" and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def trainer_of(cls: Any) -> str:
    """The method of a class that is named like one or, failing that, is the longest."""

    def rank(name: str) -> tuple[object, ...]:
        if TRAINS.search(name):
            return False, name != "fit", name != "train", "update" in name, len(name)
        return True, -len(lines_of(getattr(cls, name)))

    methods = [name for name in dir(cls) if callable(getattr(cls, name, None))]
    return min((name for name in methods if not NEVER_TRAINS.search(name)), key=rank, default="")


def data_of(function: Any, X: str, y: str, by_place: bool = True) -> Data:
    """For the parameters that take the features and the labels, or the one that takes both."""
    params, free = parameters(function), []
    for place, p in enumerate(params):
        is_needed = p.default is p.empty or (p.default is None and by_place and place < 2)
        # Books write D for the data, and d for the desired answers.
        is_from_a_book = by_place and (p.name == "D" or (p.name == "d" and place > 0))
        if is_needed and (role(p.name) is None or is_from_a_book):
            free.append(p.name)
    labels = [name for name in free if LABELS.search(name)]
    features = [name for name in free if name not in labels and (by_place or FEATURES.search(name))]
    if features and (others := labels + features[1:]):
        return {features[0]: [X], others[0]: [y]}
    return {name: [f"rows({X}, {y})", f"list(zip({X}, {y}))"] for name in features}


def argument_lists(function: Any, data: Data, known: Known) -> list[str]:
    """A parameter that nothing gives a value is marked, like <this>."""
    params, name, choices = parameters(function), getattr(function, "__name__", ""), []
    for place, p in enumerate(params):
        values = data.get(p.name) or role(p.name)
        if not values and p.default is p.empty:
            own = known.get((name, place)) or known.get((name, p.name)) or f"<{p.name}>"
            is_a_width = len(params) == 1 and not data  # all that a constructor needs
            values = ["d", "d + 1"] if is_a_width else [own]
        named = [f"{p.name}={value}" for value in values or []]
        if values and p.default is p.empty:
            choices.append(named if p.kind == p.KEYWORD_ONLY else values)
        elif values and (p.name in data or values[0] in ("T", "rate", "C", "margin", "d", "k")):
            choices.append(named if p.name in data or SURE.search(p.name) else ["", *named])
    return [", ".join(filter(None, chosen)) for chosen in islice(product(*choices), MOST_VARIANTS)]


def texts_for(name: str, learner: Any, X: str, y: str, known: Known) -> list[str]:
    """The likeliest first. There are none if it takes no samples."""
    if not isinstance(learner, type):
        data = data_of(learner, X, y)
        return [f"{name}({given})" for given in argument_lists(learner, data, known) if data]
    trainer = getattr(learner, method := trainer_of(learner), None)
    late = data_of(trainer, X, y)
    early = data_of(learner, X, y, by_place=not late)
    if not (trainer and (early or late)):
        return []
    models = [f"{name}({made})" for made in argument_lists(learner, early, known)]
    pairs = product(models, argument_lists(trainer, late, known))
    form = "{0}.{1}({2})"
    takes_passes = any(role(p.name) == ["T"] for p in parameters(learner) + parameters(trainer))
    if ONE_PASS.search(method) and not takes_passes:
        form = "model = {0}\nfor _ in range(T):\n    model.{1}({2})"
    texts = [form.format(model, method, given) for model, given in pairs]
    if len(late) == 2 and not early:  # it may take one sample at a call
        loops = f"for _ in range(T):\n    for x, label in zip({X}, {y}):\n        model.{method}"
        given = argument_lists(trainer, data_of(trainer, "x", "label"), known)[0]
        texts += [f"model = {model}\n{loops}({given})" for model in models]
    return texts


def guesses(name: str, learner: Any, text: str, known: Known, classes: int) -> list[str]:
    """Under each coding of the labels; with a column of ones too, if its text speaks of one."""
    labels = ["y", "y12"] if classes > 2 else ["y", "y01"]
    if classes == 2 and ANSWERS_0.search(text) and not ANSWERS_MINUS_1.search(text):
        labels.reverse()
    if classes == 2 and "== 2" in text:
        labels += "y12", "y21"
    rows = ["X1", "X"] if ADDS_ONES.search(text) else ["X"]
    every = (texts_for(name, learner, X, y, known) for X, y in product(rows, labels))
    texts = list(interleave(every))
    if texts and (unknown := re.findall(r"<(\w+)>", texts[0])):
        raise NoCall(
            f"nothing says what its parameter {unknown[0]} is. Put a value, or one of T, rate and "
            f'd, in place of each <name> here, and pass it:\n    --call "{texts[0]}"'
        )
    return texts


def predictors(name: str, function: Any) -> tuple[str, ...]:
    """Ways to call it on the queries Q, or on each query q. Q1 and q1 have a 1 in front."""
    arguments: list[str] = []
    for p in (p for p in parameters(function) if p.default is p.empty):
        kind = {"w": "weights", "0.0": "bias"}.get((role(p.name) or [""])[0], "{}")
        arguments.append("bias" if kind == "weights" and kind in arguments else kind)
    if arguments.count("{}") != 1:
        return ()
    return tuple(f"{name}({', '.join(arguments)})".format(q) for q in ("Q", "q", "Q1", "q1"))
