"""The job that calls adapted code. All of it runs in the candidate's process."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any

from ..calling.requests import Outcome, Request, Samples, as_weights
from ..following.recording import recorded
from ..following.statements import CALL, line_at, names, where_raised
from .calls import Call, label_codings, learner_in, names_in, predictors, templates
from .loading import DEFINITIONS, File, Unclear, bound_by, is_import, register
from .names import ADDS_ONES, PREDICTS, role
from .weights import Offer, as_lists, flat, offered, slots_of, weights_in


def data_for(samples: Samples, classes: int) -> dict[str, Any]:
    """The names that a call may use for the samples, as lists."""
    X, y01 = [list(xs) for xs, _ in samples], [int(y) for _, y in samples]
    return {
        "X": X,
        "X1": [[1.0, *xs] for xs in X],
        "y": y01 if classes > 2 else [2 * y - 1 for y in y01],
        "y01": y01,
        "y12": [y + 1 for y in y01],
        "y21": [2 - y for y in y01],
        "w": [0.0] * len(X[0]),
        "w1": [0.0] * (len(X[0]) + 1),
    }


def width_for(call: Call, samples: Samples) -> int:
    return len(samples[0][0]) + ("X1" in call.names)


def tree_of(thing: Any) -> list[ast.AST]:
    with suppress(OSError, TypeError, SyntaxError):
        return [ast.parse(dedent(inspect.getsource(thing)))]
    return []


class Running:
    def __init__(self, target: Any, call: str | None) -> None:
        self.target, self.given = target, call
        self.needed: dict[frozenset[str], list[ast.stmt]] = {}
        self.compiled_with: dict[str, Any] = {}

    @cached_property
    def file(self) -> File | None:
        return File(self.target) if isinstance(self.target, Path) else None

    def namespace(self, wanted: frozenset[str]) -> dict[str, Any]:
        """Fresh for each call, since scripts keep their weights in globals."""
        if not self.file:
            name = getattr(self.target, "__name__", "")
            return {name if name.isidentifier() else "learner": self.target}
        if wanted not in self.needed:
            self.needed[wanted] = self.file.needed(wanted)
        if not wanted <= self.compiled_with.get("", set()):
            namespace = self.file.load(self.needed[wanted])
            if "numba" not in self.file.text:
                return namespace
            self.compiled_with = namespace | {"": wanted}  # or it would compile at every call
        return dict(self.compiled_with)

    def __call__(self, request: Request) -> Outcome:
        try:
            if request.wants == "calls":
                return Outcome("result", extra=(list(self.calls(request.settings)), self.adds_ones))
            return self.train(request)
        except Unclear as error:
            return Outcome("unclear", problem=str(error))
        except (ImportError, UnicodeError, OSError) as error:  # it may work where it was written
            problem = f"it raised {type(error).__name__}: {error}"
            return Outcome("unclear", problem=problem, lines=where_raised(error))
        except AttributeError as error:
            if isinstance(error.obj, ModuleType) and "deprecated" in str(error) + "":
                return Outcome(
                    "unclear", problem=str(error).splitlines()[0], lines=where_raised(error)
                )
            raise

    @property
    def adds_ones(self) -> bool:
        """Whether its text speaks of a column of ones."""
        text = self.file.text if self.file else "".join(map(ast.unparse, tree_of(self.target)))
        return bool(ADDS_ONES.search(text))

    def calls(self, settings: Mapping[str, Any]) -> Iterator[Call]:
        file, doubt = self.file, ""
        if not file:
            (name,) = self.namespace(frozenset())
        elif self.given:
            name = next((n for n in file.definitions if n in names_in(self.given)), "")
        else:
            name, doubt = learner_in(file.definitions, settings["kind"])
        wanted = {name, *(n for n in (file.definitions if file else ()) if PREDICTS.search(n))}
        namespace = self.namespace(frozenset(wanted))
        learner = namespace.get(name)
        texts = [self.given] if self.given else list(templates(name, learner, settings))
        known, code = (
            file.reachable(names_in(texts[0].format(X="X", y="y") if not self.given else texts[0]))
            if file
            else (set(), tree_of(learner))
        )
        nodes = [part for node in code for part in ast.walk(node)]
        if not self.given:
            codings = product(texts, ("X", "X1"), label_codings(code, settings["k"]))
            texts = [text.format(X=X, y=y) for text, X, y in codings]
            doubt = doubt or self.doubt_of(known, nodes)
        scope = (
            self.namespace(names_in(texts[0]))
            if file
            else getattr(inspect.getmodule(learner), "__dict__", {})
        )
        used = names(nodes, ast.Load)
        uses_numpy = bool(used & {".shape", ".dot", ".T"}) or any(
            str(
                getattr(scope.get(n), "__module__", None) or getattr(scope.get(n), "__name__", "")
            ).startswith("numpy")
            for n in used
        )
        containers = [uses_numpy, not uses_numpy] if find_spec("numpy") else [False]
        ways = predictors(namespace, learner)
        is_used = any(PREDICTS.search(each.lstrip(".")) for each in used)
        for arrays, text in product(containers, texts):
            yield Call(text, arrays, not self.given, doubt, None, ways, is_used and bool(file))
        if True in containers and (uses_numpy or self.given):
            import_module("numpy")  # now, while there is time for it

    def doubt_of(self, known: set[str], nodes: list[ast.AST]) -> str:
        """Signs that it was written for other data than ours."""
        for node in nodes:
            for other in node.comparators if isinstance(node, ast.Compare) else ():
                if isinstance(other, ast.Constant) and isinstance(other.value, str):
                    return f"it compares something with {other.value!r}, so its labels may be words"
        local = names(nodes, ast.Store) | {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in self.file.body if self.file else ():
            is_code = (
                isinstance(node, DEFINITIONS)
                or is_import(node)
                or isinstance(getattr(node, "value", 0), ast.Lambda)
            )
            for name in () if is_code else sorted(bound_by(node) & known - local):
                if role(name) not in (["T"], ["rate"], ["C"], ["0"], []) and name[0] != ".":
                    return f"it depends on the file's own {name}"
        return ""

    def train(self, request: Request) -> Outcome:
        call, samples, settings = request.call, request.samples, request.settings
        predictor, queries = request.queries
        own = self.namespace(call.names | names_in(predictor))
        wrap: Any = import_module("numpy").array if call.arrays else list
        data = {
            name: wrap(value)
            for name, value in data_for(samples, settings["k"]).items()
            if name in call.names
        }
        scope = {**own, **settings, **data, "d": width_for(call, samples)}
        scope["rows"] = lambda X, y: wrap([[*xs, label] for xs, label in zip(X, y)])
        if (
            missing := {n for n in call.names if n[0] != "."}
            - scope.keys()
            - names(ast.walk(ast.parse(call.text)), ast.Store)
            - vars(sys.modules["builtins"]).keys()
        ):
            raise Unclear(f"it has no {min(missing)}")
        returned, function, last = evaluate(call.text, scope)
        model = next(
            (each for each in (scope.get("model"), returned) if hasattr(each, "__dict__")), None
        )
        kept = {f"model.{name}": value for name, value in getattr(model, "__dict__", {}).items()}
        changed = (
            names((n for t in tree_of_cached(function) for n in ast.walk(t)), ast.Load)
            if self.file
            else ()
        )
        kept |= {name: value for name, value in own.items() if name in changed}
        kept |= {
            name: scope[name]
            for name in names(ast.walk(ast.parse(call.text)), ast.Store)
            | (data.keys() & {"w", "w1"})
        }
        values = {
            place: (name, value)
            for place, name, value in offered(returned, labels_of(function, last), kept)
        }
        wanted = (
            values
            if not call.slots or request.wants == "offer"
            else [*call.slots.vectors, call.slots.bias]
        )
        offer: Offer = {
            p: (values[p][0], numbers)
            for p in wanted
            if p in values and (numbers := as_lists(values[p][1])) is not None
        }
        rows = 1 if settings["k"] == 2 else settings["k"]
        if (
            returned is None
            and not model
            and not any(x for _, value in offer.values() for x in flat(value))
        ):
            return nothing_returned(function)
        if request.wants == "offer":
            return Outcome("result", extra=offer)
        slots = call.slots or slots_of([offer], len(samples[0][0]), rows, settings["returns"])
        if not {*slots.vectors, slots.bias} <= {*offer, None}:
            return nothing_returned(function)
        outcome = as_weights(weights_in(offer, slots, rows))
        if not predictor:
            return outcome
        scope |= {
            "model": model,
            "weights": values[slots.vectors[0]][1],
            "bias": values.get(slots.bias or "", ("", 0.0))[1],
        }
        if request.wants == "trace of answers":
            return outcome._replace(
                extra=recorded(
                    lambda: answers(predictor, queries, scope, wrap, "X1" in call.names)
                )[1]
            )
        return outcome._replace(extra=answers(predictor, queries, scope, wrap, "X1" in call.names))


TREES: dict[Any, list[ast.AST]] = {}


def tree_of_cached(function: Any) -> list[ast.AST]:
    key = getattr(function, "__code__", None)
    if key not in TREES:
        TREES[key] = tree_of(key)
    return TREES[key]


def evaluate(text: str, scope: dict[str, Any]) -> tuple[Any, Any, ast.expr | None]:
    """The value of the last expression, the function that gave it, and that expression.

    The object whose method it calls is kept as `model`.
    """
    register(CALL, text)
    *before, last = tree = ast.parse(text).body
    exec(
        compile(ast.Module(before if isinstance(last, ast.Expr) else tree, []), CALL, "exec"), scope
    )
    if not isinstance(last, ast.Expr):
        return None, None, None

    def value(node: ast.expr) -> Any:
        return eval(compile(ast.fix_missing_locations(ast.Expression(node)), CALL, "eval"), scope)

    node, function = last.value, None
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Attribute):
            scope["model"] = value(node.func.value)
            node.func.value = ast.Name("model", ast.Load())
        function = value(node.func)
    return value(node), function, node


def returns_of(function: Any) -> list[ast.expr]:
    nodes = (node for tree in tree_of_cached(function) for node in ast.walk(tree))
    return [node.value for node in nodes if isinstance(node, ast.Return) and node.value]


def labels_of(function: Any, last: ast.expr | None) -> list[str]:
    """A name for each part of what it returns."""
    node = max(returns_of(function), key=lambda node: node.lineno, default=last)
    parts = node.elts if isinstance(node, ast.Tuple | ast.List) else [node] if node else []
    labels = []
    for part in parts:
        while isinstance(part, ast.BinOp | ast.UnaryOp):
            part = part.left if isinstance(part, ast.BinOp) else part.operand
        labels.append(part.id if isinstance(part, ast.Name) else getattr(part, "attr", ""))
    return labels


def nothing_returned(function: Any) -> Outcome:
    """A fault, unless it shows its weights in some other way."""
    nodes = [node for tree in tree_of_cached(function) for node in ast.walk(tree)]
    if not nodes or (
        not returns_of(function) and names(nodes, ast.Load) & {"print", ".plot", ".write"}
    ):
        raise Unclear("it returns nothing, and keeps no weights")
    code = function.__code__
    ends = [node.lineno for node in returns_of(function)] or [
        max(getattr(n, "lineno", 1) for n in nodes)
    ]
    numbers = [1, *ends[-2:]]
    lines = tuple(line_at(code.co_filename, code.co_firstlineno + n - 1) for n in numbers)
    return Outcome(
        "malformed",
        problem="came to its end with no `return` of its weights",
        lines=lines,
        error="NameError",
    )


def answers(
    text: str, queries: list[list[float]], scope: dict[str, Any], wrap: Any, has_ones: bool
) -> list[float]:
    def table(rows: list[list[float]]) -> dict[str, Any]:
        with_ones = [[1.0, *xs] for xs in rows]
        plain = with_ones if has_ones else [list(xs) for xs in rows]
        return {
            "Q": wrap(plain),
            "Q1": wrap(with_ones),
            "q": wrap(plain[0]),
            "q1": wrap(with_ones[0]),
        }

    parts = [[xs] for xs in queries] if names_in(text) & {"q", "q1"} else [queries]
    given = [eval(text, scope | table(part)) for part in parts]
    found = [
        float(x) for each in given for x in flat(each.tolist() if hasattr(each, "tolist") else each)
    ]
    if len(found) != len(queries):
        raise Unclear("its predict does not give one answer for each query")
    return found
