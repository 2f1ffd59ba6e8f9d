"""Working out, from a signature, the calls that an author may have had in mind."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dis import get_instructions
from functools import cache, partial
from inspect import Parameter
from itertools import islice, product
from typing import Any, NamedTuple

from toolz import unique

from ..calling.requests import Unclear
from ..following.statements import names
from .names import FEATURES, LABELS, NEVER_TRAINS, ONE_PASS, PREDICTS, SURE, TRAINS, role
from .weights import Slots

# The features and the labels, in each shape; then the two together.
SHAPES = [("{X}", "{y}"), ("{X}", "{y}[:, None]"), ("{X}.T", "{y}[None]"), ("{X}.T", "{y}")]
TOGETHER = ["rows({X}, {y})", "list(zip({X}, {y}))"]
EACH_SAMPLE = "for _ in range(T):\n    for x, label in zip({X}, {y}):\n        "
MOST_VARIANTS = 4
GREEK = "alpha", "alfa", "mu", "nu"


Known = Mapping[tuple[str, int | str], str]  # the values in a file's own calls


class NoCall(Unclear):
    """The code loads, but no call can be made. With no message: this one takes no samples."""


class Call(NamedTuple):
    """Python text, with its data as numpy `arrays` or as lists, and what was seen of the code."""

    text: str
    arrays: bool
    is_guessed: bool = True
    learner: str = ""
    others: tuple[str, ...] = ()  # the learners that are not judged
    cause: str = ""  # why no failure can be held against it
    doubt: str = ""  # why none can, unless it replays exactly
    defaults: tuple[str, ...] = ()  # the parameters of unknown meaning that were left alone
    adds_ones: bool = False  # whether its text speaks of a column of ones
    has_other_labels: bool = False
    slots: Slots | None = None
    predictors: tuple[str, ...] | None = None

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.text)

    @property
    def not_judged(self) -> str:
        return f"Not judged: {', '.join(self.others)}." if self.others else ""


@cache
def names_in(text: str) -> frozenset[str]:
    return names(ast.walk(ast.parse(text)), ast.Load)


def parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        p for p in every if p.name != "self" and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def data_of(params: list[Parameter], by_place: bool) -> list[str]:
    """The parameters for the features and the labels, or the one for both."""

    def is_free(p: Parameter) -> bool:
        # Books write D for the data, and d for the desired answers.
        is_from_a_book = by_place and (p.name == "D" or (p.name == "d" and p is not params[0]))
        is_needed = p.default is p.empty or (p.default is None and by_place and p in params[:2])
        return is_needed and (role(p.name) is None or is_from_a_book)

    free = list(filter(is_free, params))
    labels = [p.name for p in free if LABELS.search(p.name)]
    features = [
        p.name for p in free if p.name not in labels and (by_place or FEATURES.search(p.name))
    ]
    if features:
        return [*features[:1], *labels[:1], *features[1:]][:2]
    return labels[:1] if by_place else []


def argument_lists(
    function: Any, data: Mapping[str, str], known: Known, settings: Mapping[str, Any]
) -> list[str]:
    """A parameter that nothing gives a value is marked, like <this>."""
    params, name = parameters(function), getattr(function, "__name__", "")
    choices, rates = [], [p.name for p in params if role(p.name) == ["rate"]]
    for place, p in enumerate(params):
        if len(rates) > 1 and p.name in GREEK and p.default is not p.empty:
            continue  # beside another rate, it is a penalty or a momentum
        values, is_needed = [data[p.name]] if p.name in data else role(p.name), p.default is p.empty
        if is_needed and not values:
            own = known.get((name, place)) or known.get((name, p.name)) or f"<{p.name}>"
            is_a_width = len(params) == 1 and not data  # all that a constructor needs
            values = ["d", "d + 1"] if is_a_width else [own.replace("{", "{{").replace("}", "}}")]
        is_wanted = values and (p.name in data or values[0] in ("T", "rate", "C", "d", "k"))
        if values and (is_needed or is_wanted or (values == ["margin"] and settings["margin"])):
            by_place = is_needed and p.kind != p.KEYWORD_ONLY
            given = [value if by_place else f"{p.name}={value}" for value in values]
            is_sure = is_needed or p.name in data or SURE.search(p.name)
            choices.append(given if is_sure else ["", *given])
    return [", ".join(filter(None, chosen)) for chosen in islice(product(*choices), MOST_VARIANTS)]


def fillings(data: list[str]) -> list[dict[str, str]]:
    if not data:
        return [{}]
    return [dict(zip(data, shape)) for shape in (SHAPES if len(data) == 2 else zip(TOGETHER))]


def option_tables(function: Any, params: list[Parameter]) -> dict[str, str]:
    """A value for a parameter such as `params={}`, from the keys that the code spells out."""
    constants = getattr(getattr(function, "__code__", None), "co_consts", ())
    roles = {key: role(key) for key in constants if isinstance(key, str) and key.isidentifier()}
    pairs = [f"{key}={own[0]}" for key, own in roles.items() if own and own[0] in ("T", "rate")]
    tables = [p.name for p in params if isinstance(p.default, dict)]
    return {tables[0]: f"dict({', '.join(pairs)})"} if tables and pairs else {}


def trainer_of(cls: type) -> str:
    """The method that is named like one or, failing that, has a loop."""
    methods = [n for n in dir(cls) if not NEVER_TRAINS.search(n) and callable(getattr(cls, n))]
    codes = {name: getattr(getattr(cls, name), "__code__", None) for name in methods}
    looping = [
        n
        for n, code in codes.items()
        if code and any("BACKWARD" in i.opname for i in get_instructions(code))
    ]
    if not (found := list(filter(TRAINS.search, methods)) or looping):
        raise NoCall
    order = {"fit": 0, "train": 1}
    return min(
        found, key=lambda n: (order.get(n, 2), "update" in n, bool(ONE_PASS.search(n)), len(n))
    )


def calls_of_a_class(
    name: str, cls: type, method: str, lists: Callable[[Any, Mapping[str, str]], list[str]]
) -> Iterator[str]:
    trainer = getattr(cls, method)
    params, later = parameters(cls), parameters(trainer)
    early_data, data = data_of(params, by_place=False), data_of(later, by_place=True)
    if not data and not (early_data := early_data or data_of(params, by_place=True)):
        raise NoCall
    takes_passes = any(role(p.name) == ["T"] for p in [*params, *later])
    earlies, lates = fillings(early_data), fillings(data)
    for early, late in zip(earlies, lates) if early_data and data else product(earlies, lates):
        for made, given in product(lists(cls, early), lists(trainer, late)):
            if ONE_PASS.search(method) and not takes_passes:
                yield f"model = {name}({made})\nfor _ in range(T):\n    model.{method}({given})"
            else:
                yield f"{name}({made}).{method}({given})"
    if len(data) == 2 and not early_data:
        for made, given in product(lists(cls, {}), lists(trainer, dict(zip(data, ["x", "label"])))):
            yield f"model = {name}({made})\n{EACH_SAMPLE}model.{method}({given})"


def templates(
    name: str, learner: Any, known: Known, settings: Mapping[str, Any]
) -> tuple[list[str], tuple[str, ...]]:
    """Calls in which {X} and {y} are still open, likeliest first; and what they leave alone."""
    lists, params = partial(argument_lists, known=known, settings=settings), parameters(learner)
    if isinstance(learner, type):
        params += parameters(getattr(learner, method := trainer_of(learner)))
        texts = list(calls_of_a_class(name, learner, method, lists))
    elif data := data_of(params, by_place=True):
        every = (filling | option_tables(learner, params) for filling in fillings(data))
        texts = [f"{name}({given})" for filling in every for given in lists(learner, filling)]
    else:
        raise NoCall
    if unknown := re.findall(r"<(\w+)>", texts[0]):
        text = texts[0].format(X="X", y="y")
        raise NoCall(
            f"nothing says what its parameter {unknown[0]} is. Put a value, or one of T, rate and "
            f'd, in place of each <name> here, and pass it:\n    --call "{text}"'
        )
    left = (p.name for p in params if p.default is not p.empty and role(p.name) is None)
    return texts, tuple(name for name in left if f"{name}=" not in texts[0])


def label_codings(nodes: list[ast.AST], classes: int) -> list[str]:
    """Those that its literals point to come first."""
    if classes > 2:
        return ["y", "y12"]
    outcomes, compared = list[ast.expr](), set[str]()
    for node in nodes:
        match node:
            case ast.IfExp():
                outcomes += node.body, node.orelse
            case ast.Return(value=ast.expr() as value):
                outcomes.append(value)
            case ast.Call(func=ast.Attribute(attr="where")):
                outcomes += node.args
            case ast.Compare(ops=[ast.Eq()]):
                compared.add(ast.unparse(node.comparators[0]))
    said = {ast.unparse(node).removesuffix(".0") for node in outcomes}
    usual = ["y01", "y"] if "0" in said and "-1" not in said else ["y", "y01"]
    return [*usual, "y12", "y21"] if "2" in compared else usual


def predictors(owner: Mapping[str, Any], prefix: str) -> tuple[str, ...] | None:
    """Ways to call its `predict` on the queries Q, or on each query q. None if it has none."""
    if not (found := [n for n, f in owner.items() if PREDICTS.search(n) and callable(f)]):
        return None
    name = min(found, key=lambda name: (name != "predict", len(name)))
    params = [p for p in parameters(owner[name]) if p.default is p.empty]
    kinds = {"w": "weights", "0.0": "bias"}
    roles = [kinds.get((role(p.name) or [""])[0], "{}") for p in params]
    roles = [
        "bias" if r == "weights" and "weights" in roles[:i] else r for i, r in enumerate(roles)
    ]
    if roles.count("{}") != 1:
        return ()
    return tuple(
        unique(f"{prefix}{name}({', '.join(roles)})".format(q) for q in ("Q", "q", "Q1", "q1"))
    )
