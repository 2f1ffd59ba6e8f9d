"""Which top-level statements a learner needs: all that bind or change a name that it reads."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..following.statements import name_of, names

Function = ast.FunctionDef
DEFINITIONS, IMPORTS = (Function, ast.ClassDef), (ast.Import, ast.ImportFrom)


def outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when this statement does."""
    yield node
    if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from outside_functions(child)


def root_of(node: ast.AST) -> str:
    """The variable that `a.b[c]` is a part of."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return name_of(node)


def bound_by(node: ast.AST) -> set[str]:
    parts = list(outside_functions(node))
    aliases = (part.asname or part.name for part in parts if isinstance(part, ast.alias))
    stored = (p for p in parts if isinstance(getattr(p, "ctx", None), ast.Store | ast.Del))
    defined = (part.name for part in parts if isinstance(part, DEFINITIONS))
    return {*filter(None, map(root_of, stored)), *defined, *(a.partition(".")[0] for a in aliases)}


def own_variables(node: ast.AST) -> set[str]:
    """Those of a function, which hide the file's."""
    if not isinstance(node, Function):
        return set()
    parts = list(ast.walk(node))
    own = {part.arg for part in parts if isinstance(part, ast.arg)}
    own |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    own -= {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    return own - names(ast.walk(node.args))


def read_by(node: ast.AST) -> set[str]:
    parts = list(ast.walk(node))
    updated = (root_of(part.target) for part in parts if isinstance(part, ast.AugAssign))
    return {*names(parts), *filter(None, updated)} - own_variables(node)


def changed_by(node: ast.AST, functions: Mapping[str, ast.AST]) -> set[str]:
    """What it binds, what it calls a method of for its effect, and what its calls change."""
    found = bound_by(node)
    for part in outside_functions(node):
        match part:
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                found.add(root_of(method))
            case ast.Call() if isinstance(own := functions.get(root_of(part.func)), Function):
                others = {name: each for name, each in functions.items() if each is not own}
                inner = set().union(*(changed_by(statement, others) for statement in own.body))
                found |= inner - own_variables(own)
                if inner & {argument.arg for argument in own.args.args}:
                    found.update(map(root_of, part.args))
    return found - {""}


def parts_in_use(node: ast.AST, known: set[str]) -> list[ast.AST]:
    """A method counts only if it is named, unless a base class may call it."""
    if not isinstance(node, ast.ClassDef) or any(name_of(b) != "object" for b in node.bases):
        return [node]
    methods = (part for part in node.body if isinstance(part, Function) and part.name[:2] != "__")
    unused = [method for method in methods if f".{method.name}" not in known]
    return [part for part in [*node.decorator_list, *node.body] if part not in unused]


def needed(
    body: Sequence[ast.stmt], wanted: Iterable[str]
) -> tuple[list[ast.stmt], list[ast.stmt], set[str]]:
    """The statements to run; the demo's that change a needed name; and all the names needed."""
    definitions = {node.name: node for node in body if isinstance(node, DEFINITIONS)}
    modules = set().union(*(bound_by(node) for node in body if isinstance(node, IMPORTS)))
    learners = {name for name in wanted if name in definitions}
    callers = set(learners)  # and every function that leads to one
    while more := {n for n, node in definitions.items() if read_by(node) & callers} - callers:
        callers |= more
    known, run, demo = {*wanted, "*"}, list[ast.stmt](), list[ast.stmt]()
    changes = [bound_by(node) | (changed_by(node, definitions) - modules) for node in body]
    for _ in body:
        size = len(known)
        for node, changed in zip(body, changes):
            if changed & known or ast.unparse(node).startswith("sys.path"):
                calls = (part for part in outside_functions(node) if isinstance(part, ast.Call))
                if any(root_of(call.func) in callers for call in calls):
                    demo += [node] if bound_by(node) & known - learners else []
                else:
                    run.append(node)
                    known.update(*map(read_by, parts_in_use(node, known)))
        if len(known) == size:
            break
    return [node for node in body if node in run], demo, known
