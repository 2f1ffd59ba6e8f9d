"""The job that calls adapted code. All of it runs in the candidate's process."""

import ast
import builtins
import linecache
import re
import sys
from importlib import import_module
from inspect import ismodule
from typing import Any

from ..calling.requests import Outcome, Request, Unclear, as_weights
from ..following.recording import flat, numbers_in
from ..following.statements import CALL, lines_of, names, where_raised
from .calls import names_in
from .code import Code
from .loading import register
from .needs import bound_by
from .weights import Held, labels_of, parts_of, places_among, weights_in

OF_A_QUERY = {"weights", "bias", "model", "Q", "q", "Q1", "q1"}
LIBRARIES = {"np": "numpy", "pd": "pandas"}


def data_for(request: Request) -> dict[str, Any]:
    """What the names in its call stand for, as lists and numbers."""
    X, y01 = [list(xs) for xs, _ in request.samples], [int(y) for _, y in request.samples]
    width = len(X[0]) + 1 if "X1" in request.call.names else len(X[0])
    data = {
        "X": X,
        "X1": [[1.0, *xs] for xs in X],
        "y": y01 if request.classes > 2 else [2 * y - 1 for y in y01],
        "y01": y01,
        "y12": [y + 1 for y in y01],
        "y21": [2 - y for y in y01],
        "w": [0.0] * width,
        "w1": [0.0] * (len(X[0]) + 1),
        "d": width,
        "k": request.classes,
        **request.settings,
    }
    return {name: value for name, value in data.items() if name in request.call.names}


def adapted_job(code: Code, request: Request) -> Outcome:
    """It may also be asked for its "calls". With its weights come their places, or its answers."""
    try:
        if request.wants == "calls":
            return Outcome("result", extra=code.calls(request.classes))
    except SyntaxError as error:
        return not_python(error)
    try:
        return trained(code, request)
    except NameError as error:
        if code.source and any(error.name in bound_by(node) for node in code.source.body):
            raise Unclear(f"it needs the file's own {error.name}, which was not loaded") from None
        raise


def not_python(error: SyntaxError) -> Outcome:
    """Only a missing colon or a bad indent is wrong in every version of Python."""
    has_tabs = "\t" in "".join(linecache.getlines(error.filename or ""))
    if error.msg == "expected ':'" or (isinstance(error, IndentationError) and not has_tabs):
        return Outcome("malformed", problem=error.msg, lines=where_raised(error))
    problem = (
        f"Python 3.{sys.version_info.minor} cannot read it ({error.msg}). "
        "That is a slip, or it is written for Python 2 or for a newer Python."
    )
    return Outcome("unclear", problem=problem, lines=where_raised(error))


def scope_for(request: Request, own: dict[str, Any]) -> dict[str, Any]:
    """The code's `own` names, and ours."""
    call, nodes = request.call, list(ast.walk(ast.parse(request.call.text)))
    scope = dict(own)
    for name in call.names & LIBRARIES.keys() - own.keys():
        scope[name] = import_module(LIBRARIES[name])
    for name, value in data_for(request).items():
        scope[name] = call.wrap(value) if isinstance(value, list) else value
    scope["rows"] = lambda X, y: call.wrap([[*xs, label] for xs, label in zip(X, y)])
    made = names(nodes, ast.Store) | bound_by(nodes[0]) | {getattr(n, "arg", "") for n in nodes}
    if missing := [n for n in call.names - {*scope, *vars(builtins), *made} if n[0] != "."]:
        raise Unclear(f"there is no {min(missing)}, which the call names")
    return scope


def evaluate(text: str, scope: dict[str, Any], own: dict[str, Any]) -> tuple[Any, Any]:
    """Its last value, and the function that gave it. A method's object is kept as `model`."""

    def value(node: ast.expr) -> Any:
        return eval(compile(ast.fix_missing_locations(ast.Expression(node)), CALL, "eval"), scope)

    register(CALL, text)
    *before, last = ast.parse(text).body
    statements = before if isinstance(last, ast.Expr) else [*before, last]
    earlier = dict(own)
    exec(compile(ast.Module(statements, []), CALL, "exec"), scope)
    scope |= {name: each for name, each in own.items() if each is not earlier.get(name)}  # globals
    if not isinstance(last, ast.Expr):
        return None, None
    if not isinstance(node := last.value, ast.Call):
        return value(node), None
    if isinstance(node.func, ast.Attribute):
        scope["model"] = value(node.func.value)
        node.func.value = ast.Name("model", ast.Load())
    return value(node), value(node.func)


def trained(code: Code, request: Request) -> Outcome:
    call, rows = request.call, 1 if request.classes == 2 else request.classes
    own = code.load(*call.names, *names_in(request.queries[0]) - OF_A_QUERY).namespace
    returned, function = evaluate(call.text, scope := scope_for(request, own), own)
    # Its weights may also be in a variable of the call, in a global, or in those that it was given.
    assigned = [*re.findall(r"(?m)(?:^|;) *(\w+) *=", call.text), *call.names & {"w", "w1"}]
    used = re.findall(r"\w+", " ".join(line.text for line in lines_of(function)))
    kept = [Held(name, name, own[name]) for name in used if name in own]
    kept += [Held(name, name, scope.get(name)) for name in assigned]
    objects = scope.get("model"), returned, *map(scope.get, assigned)
    scope["model"] = model = next((each for each in objects if hasattr(each, "__dict__")), None)
    every = parts_of(returned, labels_of(function, call.text))
    every += [Held(f".{name}", name, each) for name, each in getattr(model, "__dict__", {}).items()]
    every += [each for each in kept if call.places or any(each.numbers)]

    places = call.places or places_among(every, len(request.samples[0][0]), rows, code.kind)
    at = {each.place: each for each in every}
    if not (places and places.vector in at and at[places.vector].numbers):
        may_keep_them = not all(callable(each.value) or ismodule(each.value) for each in kept)
        if returned is model is None and not may_keep_them:
            return without_a_return(function)
        raise Unclear("nothing that it returns or keeps has the size of its weights")
    vector, bias = at[places.vector], at.get(places.bias or "")
    outcome = as_weights(weights_in(vector, bias, rows, places.is_by_columns))
    if not request.queries[0]:
        return outcome._replace(extra=places)
    scope |= {"weights": vector.value, "bias": bias.value if bias else 0}
    return outcome._replace(extra=answers_to(request, scope))


def answers_to(request: Request, scope: dict[str, Any]) -> list[float]:
    (text, queries), answers = request.queries, list[float]()
    wrap = request.call.wrap
    for part in [[xs] for xs in queries] if names_in(text) & {"q", "q1"} else [queries]:
        with_ones = [[1.0, *xs] for xs in part]
        plain = with_ones if "X1" in request.call.names else [list(xs) for xs in part]
        given = {"Q": plain, "Q1": with_ones, "q": plain[0], "q1": with_ones[0]}
        answer = eval(text, scope | {name: wrap(value) for name, value in given.items()})
        answers += map(float, flat(numbers_in(answer)))
    if len(answers) != len(queries):
        raise Unclear("its predict does not give one answer for each query")
    return answers


def without_a_return(function: Any) -> Outcome:
    """A fault, unless it may show its weights in some other way."""
    lines = lines_of(function)
    returns = [line for line in lines if re.match(r"\s*return\b", line.text)]
    if not lines or (not returns and {"print", "plot", "write"} & {*function.__code__.co_names}):
        raise Unclear("it returns nothing, and keeps no weights")
    problem = "came to its end with no `return` of its weights"
    return Outcome("malformed", (), problem, (lines[0], *(returns[-2:] or lines[-1:])), "NameError")
