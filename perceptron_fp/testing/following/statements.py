"""What the source says of each statement: its text, and the names that it reads and writes."""

import ast
import linecache
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

CALL = "<call>"  # the file name of the code that calls an adapted learner
LIBRARIES = (
    str(Path(__file__).parents[2]) + "/",
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)
LOOPS, TESTS = ("For", "While"), ("If", "While")
DECIDING_FUNCTIONS = {".sign", ".heaviside", ".argmax", ".maximum", "max"}


class Line(NamedTuple):
    file: str
    number: int
    text: str


class Statement(NamedTuple):
    """A simple statement, or the head of an `if` or a loop. An attribute is named like ".w"."""

    lines: tuple[Line, ...]
    kind: str  # the name of its class in `ast`
    reads: frozenset[str]
    writes: frozenset[str]
    indexes: frozenset[str]  # the names between its square brackets
    picks: frozenset[tuple[str, str]]  # such as X and i, for X[i]
    inside: tuple[Line, ...]  # the heads of the blocks that hold it, innermost first
    decides: bool  # whether it compares
    computes: bool  # whether it has an operator or a constant


def is_own(file: str) -> bool:
    """Whether the file is the candidate's own, and not a library's."""
    return not file.startswith(LIBRARIES) and "-packages/" not in file


def line_at(file: str, number: int) -> Line:
    return Line(file, number, linecache.getline(file, number).rstrip())


def where_raised(error: BaseException) -> tuple[Line, ...]:
    """The candidate's last line on the way to an error."""
    if isinstance(error, SyntaxError) and error.filename and is_own(error.filename):
        return (line_at(error.filename, error.lineno or 1),)
    places = [(frame.f_code.co_filename, number) for frame, number in walk_tb(error.__traceback__)]
    return tuple(line_at(file, number) for file, number in places if is_own(file))[-1:]


def name_of(node: ast.AST) -> str | None:
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute):
        return f".{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def names(nodes: Iterable[ast.AST], context: type) -> frozenset[str]:
    found = (name_of(node) for node in nodes if isinstance(getattr(node, "ctx", None), context))
    return frozenset(filter(None, found))


def head(node: ast.AST, first_line: int) -> Iterator[ast.AST]:
    """A statement's nodes, but for the blocks that it holds on later lines."""
    yield node
    for child in ast.iter_child_nodes(node):
        is_block = isinstance(child, ast.stmt | ast.excepthandler | ast.match_case)
        if not is_block or getattr(child, "lineno", None) == first_line:
            yield from head(child, first_line)


def described(file: str, node: ast.stmt, inside: tuple[Line, ...]) -> Statement:
    nodes = list(head(node, node.lineno))
    ends = [part.end_lineno or 0 for part in nodes if isinstance(part, ast.expr)]
    reads = names(nodes, ast.Load)
    subscripts = [part for part in nodes if isinstance(part, ast.Subscript)]
    picks = ((name_of(s), names(ast.walk(s.slice), ast.Load)) for s in subscripts)
    operations = ast.BinOp, ast.UnaryOp, ast.AugAssign, ast.Compare, ast.Constant, ast.Slice
    return Statement(
        lines=tuple(line_at(file, n) for n in range(node.lineno, max([node.lineno, *ends]) + 1)),
        kind=type(node).__name__,
        reads=reads,
        writes=names(nodes, ast.Store),
        indexes=names((part for s in subscripts for part in ast.walk(s.slice)), ast.Load),
        picks=frozenset((table, i) for table, indexes in picks for i in indexes if table),
        inside=inside,
        decides=any(isinstance(p, ast.Compare) for p in nodes) or bool(reads & DECIDING_FUNCTIONS),
        computes=any(isinstance(part, operations) for part in nodes),
    )


@cache
def statements(file: str, source: str) -> dict[int, Statement]:
    """By line number."""
    found: dict[int, Statement] = {}

    def visit(parent: ast.AST, inside: tuple[Line, ...]) -> None:
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, ast.stmt):
                visit(node, inside)
                continue
            statement = described(file, node, inside)
            for line in statement.lines:
                found.setdefault(line.number, statement)
            is_block = statement.kind in LOOPS + TESTS
            visit(node, (statement.lines[0], *inside) if is_block else inside)

    try:
        visit(ast.parse(source), ())
    except SyntaxError:  # such as a notebook's cell with a magic in it
        return {}
    return found
