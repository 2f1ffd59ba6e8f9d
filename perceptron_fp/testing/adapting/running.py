"""The job that calls adapted code. All of it runs in the candidate's process."""

import ast
import builtins
import linecache
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from toolz import concat

from ..calling.requests import Outcome, Request, Samples, Unclear, as_weights
from ..following.recording import recorded
from ..following.statements import CALL, line_at, names, where_raised
from .calls import Call, NoCall, names_in
from .code import LIBRARIES, OF_A_QUERY, Code, nodes_of
from .loading import register
from .needs import bound_by
from .weights import Offer, as_lists, flat, offered, slots_of, weights_in

SHOWING = {"print", ".plot", ".write"}


def data_for(call: Call, samples: Samples, classes: int) -> dict[str, Any]:
    """What the names in a call stand for, as lists."""
    X, y01 = [list(xs) for xs, _ in samples], [int(y) for _, y in samples]
    width = len(X[0]) + 1 if "X1" in call.names else len(X[0])
    data = {
        "X": X,
        "X1": [[1.0, *xs] for xs in X],
        "y": y01 if classes > 2 else [2 * y - 1 for y in y01],
        "y01": y01,
        "y12": [y + 1 for y in y01],
        "y21": [2 - y for y in y01],
        "w": [0.0] * width,
        "w1": [0.0] * (len(X[0]) + 1),
        "d": width,
    }
    return {name: value for name, value in data.items() if name in call.names}


class Called(NamedTuple):
    """The value of a call's last expression, the code that gave it, and that expression."""

    returned: Any = None
    code: Any = None
    expression: ast.expr | None = None

    @property
    def returns(self) -> list[ast.expr]:
        statements = (node for node in nodes_of(self.code) if isinstance(node, ast.Return))
        return sorted((node.value for node in statements if node.value), key=lambda n: n.lineno)

    @property
    def labels(self) -> list[str]:
        """A name for each part of what it returns."""
        node = self.returns[-1] if self.returns else self.expression
        return list(map(label_of, node.elts if isinstance(node, ast.Tuple | ast.List) else [node]))

    def without_weights(self) -> Outcome:
        """A fault, unless it may show them in some other way."""
        nodes = nodes_of(self.code)
        if not nodes or (not self.returns and names(nodes, ast.Load) & SHOWING):
            raise Unclear("it returns nothing, and keeps no weights")
        ends = [node.lineno for node in self.returns] or [
            max(getattr(n, "lineno", 1) for n in nodes)
        ]
        file, before = self.code.co_filename, self.code.co_firstlineno - 1
        lines = tuple(line_at(file, before + number) for number in dict.fromkeys([1, *ends[-2:]]))
        problem = "came to its end with no `return` of its weights"
        return Outcome("malformed", problem=problem, lines=lines, error="NameError")


def label_of(node: ast.AST | None) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.BinOp(left=left, right=right):
            return label_of(left) or label_of(right)
        case ast.UnaryOp(operand=inner):
            return label_of(inner)
        case ast.Subscript(value=inner, slice=index):
            return f"{label_of(inner)}[{ast.unparse(index)}]"
    return ""


def evaluate(text: str, scope: dict[str, Any]) -> Called:
    """If it ends in a call of a method, that method's object is kept as `model`."""

    def value(node: ast.expr) -> Any:
        return eval(compile(ast.fix_missing_locations(ast.Expression(node)), CALL, "eval"), scope)

    register(CALL, text)
    *before, last = ast.parse(text).body
    statements = before if isinstance(last, ast.Expr) else [*before, last]
    exec(compile(ast.Module(statements, []), CALL, "exec"), scope)
    if not isinstance(last, ast.Expr):
        return Called()
    if not isinstance(node := last.value, ast.Call):
        return Called(value(node), None, node)
    if isinstance(node.func, ast.Attribute):
        scope["model"], node.func.value = value(node.func.value), ast.Name("model", ast.Load())
    return Called(value(node), getattr(value(node.func), "__code__", None), node)


def adapted_job(code: Code, request: Request) -> Outcome:
    """It may also be asked for its "calls", an "offer" of all its numbers, or its "answers"."""
    try:
        code.open(request.settings["kind"])
        if request.wants == "calls":
            return Outcome("result", extra=calls_for(code, request))
    except SyntaxError as error:
        return not_python(error)
    try:
        return trained(code, request)
    except NameError as error:
        if code.source and any(error.name in bound_by(node) for node in code.source.body):
            raise Unclear(f"it needs the file's own {error.name}, which was not loaded") from None
        raise


def calls_for(code: Code, request: Request) -> list[Call]:
    """If a driver cannot be called, that matters only where no other learner can."""
    calls: list[Call] = []
    try:
        calls.extend(code.calls(request.settings))
    except NoCall as error:
        if not calls:
            raise NoCall(str(error) or "it has no parameter for the samples.") from None
    return calls


def not_python(error: SyntaxError) -> Outcome:
    """Only a missing colon or a bad indent is wrong in every version of Python."""
    lines, version = where_raised(error), "{}.{}".format(*sys.version_info)
    has_tabs = "\t" in "".join(linecache.getlines(error.filename or ""))
    if error.msg == "expected ':'" or (isinstance(error, IndentationError) and not has_tabs):
        return Outcome("malformed", problem=error.msg, lines=lines)
    problem = (
        f"Python {version} cannot read it ({error.msg}). "
        "That is a slip, or it is written for Python 2 or for a newer Python."
    )
    return Outcome("unclear", problem=problem, lines=lines)


def trained(code: Code, request: Request) -> Outcome:
    call, settings, (predictor, queries) = request.call, request.settings, request.queries
    wrap: Callable[[Any], Any] = import_module("numpy").array if call.arrays else list
    own = code.load(call.names | names_in(predictor) - OF_A_QUERY)[0]
    libraries = {n: import_module(LIBRARIES[n]) for n in call.names & LIBRARIES.keys() - own.keys()}
    data = data_for(call, request.samples, settings["k"])
    scope = {
        **libraries,
        **own,
        **settings,
        **{n: v if n == "d" else wrap(v) for n, v in data.items()},
    }
    scope["rows"] = lambda X, y: wrap([[*xs, label] for xs, label in zip(X, y)])
    nodes = list(ast.walk(ast.parse(call.text)))
    made = names(nodes, ast.Store)
    known = {*scope, *vars(builtins), *made, *bound_by(nodes[0])}
    known |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    if missing := [name for name in call.names - known if name[0] != "."]:
        raise Unclear(f"there is no {min(missing)}, which the call names")
    called = evaluate(call.text, scope)
    values = scope.get("model"), called.returned, *map(scope.get, sorted(made))
    objects = (each for each in values if hasattr(each, "__dict__"))
    scope["model"] = model = next(objects, None)
    kept = {f"model.{name}": value for name, value in getattr(model, "__dict__", {}).items()}
    kept |= {name: own[name] for name in names(nodes_of(called.code), ast.Load) if name in own}
    loops = (ast.walk(node.target) for node in nodes if isinstance(node, ast.For))
    assigned = made - names(concat(loops), ast.Store)  # a loop's variable holds our own data
    kept |= {name: scope[name] for name in assigned | (data.keys() & {"w", "w1"}) if name in scope}
    held = {place: (n, v) for place, n, v in offered(called.returned, called.labels, kept)}
    offer = numbers_among(held, call.slots.places if call.slots else held)
    if called.returned is model is None and not (
        call.slots or any(flat([v for _, v in offer.values()]))
    ):
        return called.without_weights()
    if request.wants == "offer":
        return Outcome("result", extra=offer)
    rows = 1 if settings["k"] == 2 else settings["k"]
    slots = call.slots or slots_of([offer], len(request.samples[0][0]), rows, settings["returns"])
    if not offer.keys() >= set(slots.places):
        return called.without_weights()
    outcome = as_weights(weights_in(offer, slots, rows))
    if not predictor:
        return outcome
    scope["weights"] = held[slots.vectors[0]][1]
    scope["bias"] = held[slots.bias][1] if slots.bias else 0

    def answers() -> list[float]:
        return answers_to(predictor, queries, scope, wrap, "X1" in call.names)

    return outcome._replace(extra=answers() if request.wants == "answers" else recorded(answers)[1])


def numbers_among(values: Mapping[str, tuple[str, Any]], places: Iterable[str]) -> Offer:
    found = {p: (values[p][0], as_lists(values[p][1])) for p in places if p in values}
    return {place: pair for place, pair in found.items() if pair[1] is not None}


def answers_to(
    text: str, queries: list[list[float]], scope: dict[str, Any], wrap: Any, has_ones: bool
) -> list[float]:
    """The text has all the queries as Q, or one as q. Q1 and q1 have a 1 in front."""
    found: list[float] = []
    for part in [[xs] for xs in queries] if names_in(text) & {"q", "q1"} else [queries]:
        with_ones = [[1.0, *xs] for xs in part]
        plain = with_ones if has_ones else [list(xs) for xs in part]
        given = {"Q": plain, "Q1": with_ones, "q": plain[0], "q1": with_ones[0]}
        answer = eval(text, scope | {name: wrap(value) for name, value in given.items()})
        found += map(float, flat(answer.tolist() if hasattr(answer, "tolist") else answer))
    if len(found) != len(queries):
        raise Unclear("its predict does not give one answer for each query")
    return found
