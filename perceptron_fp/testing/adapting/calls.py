"""Working out, from a signature, the calls that an author may have had in mind."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from inspect import Parameter
from itertools import islice, product
from typing import Any, NamedTuple

from toolz import unique

from ..following.statements import names
from .loading import Function, Unclear
from .names import (
    FEATURES,
    LABELS,
    NEVER_TRAINS,
    ONE_PASS,
    PREDICTS,
    RELATIVES,
    TRAINS,
    role,
)
from .weights import Slots

# The features and the labels, in each shape; then the two together.
SHAPES = [("{X}", "{y}"), ("{X}", "{y}[:, None]"), ("{X}.T", "{y}[None]"), ("{X}.T", "{y}")]
TOGETHER = ["rows({X}, {y})", "list(zip({X}, {y}))"]
EACH_SAMPLE = "for _ in range(T):\n    for x, label in zip({X}, {y}):\n        "
MOST_VARIANTS = 4
GREEK = "alpha", "alfa", "mu", "nu"


class Call(NamedTuple):
    """Python text, with its data as numpy `arrays` or as lists. `doubt` is what it may miss."""

    text: str
    arrays: bool
    is_guessed: bool = True
    doubt: str = ""
    slots: Slots | None = None
    predictors: tuple[str, ...] = ()
    trains_with_predict: bool = False

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.text)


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


def learner_in(definitions: Mapping[str, Function | ast.ClassDef], wanted: str) -> tuple[str, str]:
    """The likeliest learner of the `wanted` kind, and a doubt if another is as likely."""

    def rank(node: Function | ast.ClassDef) -> tuple[object, ...]:
        methods = [part for part in node.body if isinstance(part, Function)]
        trainers = (
            [m for m in methods if TRAINS.search(m.name)]
            if isinstance(node, ast.ClassDef)
            else [node]
        )
        arguments = [a.arg for trainer in [*trainers, *methods] for a in trainer.args.args]
        kinds = {kind for kind, pattern in RELATIVES.items() if pattern.search(node.name)}
        loops = sum(isinstance(part, ast.For | ast.While) for part in ast.walk(node))
        return (
            not NEVER_TRAINS.search(node.name) and bool(trainers and arguments),
            bool(loops or methods or TRAINS.search(node.name)) and bool(trainers),
            bool(TRAINS.search(node.name)) or isinstance(node, ast.ClassDef),
            wanted in kinds,
            not kinds,
            isinstance(node, ast.ClassDef),
            min(loops, 1) + any(role(name) == ["T"] for name in arguments),
        )

    ranked = sorted(definitions.values(), key=rank, reverse=True)
    if not ranked or not all(rank(ranked[0])[:2]):
        raise Unclear("it has no function or class that takes samples to train on")
    best, *others = (node.name for node in ranked if rank(node) == rank(ranked[0]))
    return best, f"it also has {others[0]}, which may be the learner" if others else ""


def data_of(params: list[Parameter], by_place: bool) -> list[str]:
    """The parameters for the features and the labels, or the one for both."""
    free = [
        p
        for p in params
        # Books write D for the data, and d for the desired answers.
        if role(p.name) is None
        or (by_place and p.name in (["D"] if p is params[0] else ["D", "d"]))
    ]
    free = [
        p
        for p in free
        if p.default is p.empty or (p.default is None and by_place and p in params[:2])
    ]
    labels = [p.name for p in free if LABELS.search(p.name)]
    features = [
        p.name for p in free if p.name not in labels and (by_place or FEATURES.search(p.name))
    ]
    if features:
        return [*features[:1], *labels[:1], *features[1:]][:2]
    return labels[:1] if by_place else []


def argument_lists(
    params: list[Parameter], data: Mapping[str, str], settings: Mapping[str, Any]
) -> Iterator[str]:
    choices, rates = [], [p.name for p in params if role(p.name) == ["rate"]]
    for p in params:
        if len(rates) > 1 and p.name in GREEK and p.default is not p.empty:
            continue  # beside another rate, it is a penalty or a momentum
        values, is_needed = [data[p.name]] if p.name in data else role(p.name), p.default is p.empty
        if is_needed and not values:
            if len(params) > 1 or data:
                raise Unclear(f"nothing says what its parameter {p.name} is")
            values = ["d", "d + 1"]  # all that a constructor needs
        is_wanted = values and (p.name in data or values[0] in ("T", "rate", "C", "d", "k"))
        if values and (is_needed or is_wanted or (values == ["margin"] and settings["margin"])):
            by_place = is_needed and p.kind != p.KEYWORD_ONLY
            choices.append([value if by_place else f"{p.name}={value}" for value in values])
    return (", ".join(chosen) for chosen in islice(product(*choices), MOST_VARIANTS))


def fillings(data: list[str]) -> list[dict[str, str]]:
    return [dict(zip(data, shape)) for shape in (SHAPES if len(data) == 2 else zip(TOGETHER))]


def option_tables(function: Any, params: list[Parameter]) -> dict[str, str]:
    """A value for a parameter such as `params={}`, from the keys that the code spells out."""
    constants = getattr(getattr(function, "__code__", None), "co_consts", ())
    roles = {key: role(key) for key in constants if isinstance(key, str) and key.isidentifier()}
    pairs = [f"{key}={own[0]}" for key, own in roles.items() if own and own[0] in ("T", "rate")]
    tables = [p.name for p in params if isinstance(p.default, dict)]
    return {tables[0]: f"dict({', '.join(pairs)})"} if tables and pairs else {}


def trainer_of(cls: type) -> str:
    methods = [
        n
        for n in dir(cls)
        if TRAINS.search(n) and not NEVER_TRAINS.search(n) and callable(getattr(cls, n))
    ]
    if not methods:
        raise Unclear(f"{cls.__name__} has no method with a name like fit or train")
    order = {"fit": 0, "train": 1}
    return min(
        methods, key=lambda n: (order.get(n, 2), "update" in n, bool(ONE_PASS.search(n)), len(n))
    )


def templates(name: str, learner: Any, settings: Mapping[str, Any]) -> Iterator[str]:
    """Calls in which {X} and {y} are still open, likeliest first."""
    params = parameters(learner)
    if not isinstance(learner, type):
        if not (data := data_of(params, by_place=True)):
            raise Unclear(f"{name} has no parameter for the samples")
        for filling in fillings(data):
            filling |= option_tables(learner, params)
            yield from (f"{name}({given})" for given in argument_lists(params, filling, settings))
        return
    method = trainer_of(learner)
    later = parameters(getattr(learner, method))
    early_data, data = data_of(params, by_place=False), data_of(later, by_place=True)
    if not data and not (early_data := early_data or data_of(params, by_place=True)):
        raise Unclear(f"neither {name} nor its {method} has a parameter for the samples")
    takes_passes = any(role(p.name) == ["T"] for p in [*params, *later])
    for early, late in (
        zip(fillings(early_data), fillings(data))
        if early_data and data
        else product(fillings(early_data) if early_data else [{}], fillings(data) if data else [{}])
    ):
        for made, given in product(
            argument_lists(params, early, settings), argument_lists(later, late, settings)
        ):
            if ONE_PASS.search(method) and not takes_passes:
                yield f"model = {name}({made})\nfor _ in range(T):\n    model.{method}({given})"
            else:
                yield f"{name}({made}).{method}({given})"
    for one in [("x", "label")] if len(data) == 2 and not early_data else []:
        lists = (
            argument_lists(params, {}, settings),
            argument_lists(later, dict(zip(data, one)), settings),
        )
        for made, given in product(*lists):
            yield f"model = {name}({made})\n{EACH_SAMPLE}model.{method}({given})"


def label_codings(nodes: list[ast.AST], classes: int) -> list[str]:
    """Those that its literals point to come first."""
    outcomes = [p for n in nodes if isinstance(n, ast.IfExp) for p in (n.body, n.orelse)]
    outcomes += [n.value for n in nodes if isinstance(n, ast.Return) and n.value]
    outcomes += [
        a
        for n in nodes
        if isinstance(n, ast.Call) and ast.unparse(n.func).endswith("where")
        for a in n.args
    ]
    said = {ast.unparse(node).removesuffix(".0") for node in outcomes}
    compared = {
        ast.unparse(c)
        for n in nodes
        if isinstance(n, ast.Compare) and isinstance(n.ops[0], ast.Eq)
        for c in n.comparators
    }
    if classes > 2:
        return ["y", "y12"]
    usual = ["y01", "y"] if "0" in said and "-1" not in said else ["y", "y01"]
    return [*usual, "y12", "y21"] if "2" in compared else usual


def predictors(namespace: Mapping[str, Any], learner: Any) -> tuple[str, ...]:
    """Ways to call its `predict` on the queries Q, or on each query q."""
    owner, prefix = (vars_of(learner), "model.") if isinstance(learner, type) else (namespace, "")
    found = [n for n, f in owner.items() if PREDICTS.search(n) and callable(f)]
    if not found:
        return ()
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


def vars_of(cls: type) -> dict[str, Any]:
    return {name: getattr(cls, name, None) for name in dir(cls)}
