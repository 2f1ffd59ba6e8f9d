"""Loading what a learner needs from its file, and none of the demo code around it."""

import __future__

import ast
import json
import linecache
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from types import CodeType
from typing import Any, Self

from ..following.statements import names

Function = ast.FunctionDef
DEFINITIONS, IMPORTS = (Function, ast.ClassDef), (ast.Import, ast.ImportFrom)
DRAWING = {
    "matplotlib",
    "mpl_toolkits",
    "seaborn",
    "plotly",
    "IPython",
    "tkinter",
    "pygame",
    "turtle",
}
TOUCHES_THE_WORLD = re.compile(
    r"load|read|open|input|print|plot|show|save|from(txt|file)|fetch|exit"
)
NO_ANNOTATIONS = __future__.annotations.compiler_flag
MAGIC = re.compile(r"^(\s*)[%!]%?[a-z].*", re.MULTILINE)


class Unclear(Exception):
    """We cannot tell how to call the code, or where its weights are."""


class Unreadable(Unclear):
    """The file holds no code at all."""


class Nothing:
    """Stands in for `print` and for a library that draws."""

    def __call__(self, *_: object, **__: object) -> Self:
        return self

    def __getattr__(self, _: str) -> Self:
        return self

    def __iter__(self) -> Iterator[Self]:
        return iter([self, self])  # a figure and its axes

    __getitem__ = __setitem__ = __call__


def notebook_source(data: bytes) -> str:
    """Its code cells, one after the other. A cell that is not Python counts only if it defines."""
    try:
        cells = [
            "".join(c["source"]) for c in json.loads(data)["cells"] if c["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError):
        raise Unreadable("it is not a notebook in Jupyter's format") from None
    kept = []
    for cell in cells:
        for text in cell, MAGIC.sub(r"\1pass", cell):
            with suppress(SyntaxError):
                ast.parse(text)
                break
        else:
            text = (
                text if re.search(r"^(def|class) ", text, re.MULTILINE) else "\n" * cell.count("\n")
            )
        kept.append(text.removesuffix("\n"))
    return "\n".join(kept) + "\n"


def register(file: str, text: str) -> None:
    """So that its lines can be shown."""
    linecache.cache[file] = len(text), None, re.findall(r".*\n", text + "\n"), file


def without_hints(tree: ast.Module) -> ast.Module:
    """So that a library which only its type hints use need not be there."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, Function):
            node.returns = None
    return tree


def top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and "__name__" in names(ast.walk(node.test), ast.Load):
            yield from top_level(node.body)
        else:
            yield node


def is_import(node: ast.stmt) -> bool:
    return isinstance(node, IMPORTS) or (
        isinstance(node, ast.Try) and all(map(is_import, node.body))
    )


def bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, DEFINITIONS):
        return {node.name}
    parts = list(ast.walk(node))
    aliases = (part for part in parts if isinstance(part, ast.alias))
    return {*names(parts, ast.Store), *((a.asname or a.name).partition(".")[0] for a in aliases)}


class File:
    def __init__(self, path: Path) -> None:
        self.name, data = str(path), path.read_bytes()
        self.text = (
            notebook_source(data) if path.suffix.lower() == ".ipynb" else decode_source(data)
        )
        register(self.name, self.text)
        self.body = list(top_level(without_hints(ast.parse(self.text, self.name)).body))
        self.needed: dict[frozenset[str], list[tuple[ast.stmt, CodeType]]] = {}
        sys.dont_write_bytecode = True
        sys.path.append(str(path.resolve().parent))  # last, so that no file there hides a library

    @cached_property
    def definitions(self) -> dict[str, Function | ast.ClassDef]:
        return {node.name: node for node in self.body if isinstance(node, DEFINITIONS)}

    def is_constant(self, node: ast.stmt) -> bool:
        if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
            return False
        calls = [] if isinstance(node.value, ast.Lambda) else ast.walk(node.value)
        called = [ast.unparse(call.func) for call in calls if isinstance(call, ast.Call)]
        return not any(
            TOUCHES_THE_WORLD.search(name) or name in self.definitions for name in called
        )

    @cached_property
    def units(self) -> list[tuple[set[str], ast.AST]]:
        """Each piece of code, after the names that lead to it. A method must itself be named."""
        found: list[tuple[set[str], ast.AST]] = []
        for node in self.body:
            if isinstance(node, ast.ClassDef):
                for part in [*node.bases, *node.decorator_list, *node.body]:
                    method = part.name if isinstance(part, Function) else "__"
                    found.append(
                        ({node.name, *([] if method[:2] == "__" else [f".{method}"])}, part)
                    )
            elif isinstance(node, Function) or self.is_constant(node):
                found += [({name}, node) for name in bound_by(node)]
        return found

    def reachable(self, wanted: Iterable[str]) -> tuple[set[str], list[ast.AST]]:
        """The outer names that these lead to, and all the syntax on the way."""
        known, code = set(wanted), list[ast.AST]()
        while new := [node for needs, node in self.units if needs <= known and node not in code]:
            code += new
            known.update(*map(outer_names, new))
        return known, [part for node in code for part in ast.walk(node)]

    def load(self, wanted: frozenset[str]) -> dict[str, Any]:
        """A fresh namespace with these names, and all that they need."""
        if wanted not in self.needed:
            known = self.reachable(wanted)[0] | {"*"}
            self.needed[wanted] = [
                (node, compile(ast.Module([node], []), self.name, "exec", NO_ANNOTATIONS))
                for node in self.body
                if bound_by(node) & known
                and (is_import(node) or isinstance(node, DEFINITIONS) or self.is_constant(node))
            ]
        namespace = {"__name__": "__main__", "__file__": self.name, "print": Nothing()}
        for node, compiled in self.needed[wanted]:
            if isinstance(node, IMPORTS) and bound_by(node) != {"*"} and is_for_drawing(node):
                namespace |= dict.fromkeys(bound_by(node), Nothing())
            elif isinstance(node, ast.Assign):
                with suppress(Exception):  # it may need the demo's data
                    exec(compiled, namespace)
            else:
                exec(compiled, namespace)
        return namespace


def outer_names(node: ast.AST) -> frozenset[str]:
    """What a piece of code reads, but for a function's own variables."""
    parts = list(ast.walk(node))
    own = {part.arg for part in parts if isinstance(part, ast.arg)}
    if isinstance(node, Function):
        own |= {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        own -= {name for part in parts if isinstance(part, ast.Global) for name in part.names}
        defaults = [part for each in node.args.defaults for part in ast.walk(each)]
        own -= names(defaults, ast.Load)
    return names(parts, ast.Load) - own


def is_for_drawing(node: ast.Import | ast.ImportFrom) -> bool:
    modules = (
        [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
    )
    return all(module.partition(".")[0] in DRAWING for module in modules)
