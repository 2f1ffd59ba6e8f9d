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
MAGIC = re.compile(r"^(\s*)[%!]%?[a-z].*", re.MULTILINE)


class Unclear(Exception):
    """We cannot tell how to call the code, or where its weights are."""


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
        raise Unclear("it is not a notebook in Jupyter's format") from None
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
        self.text = notebook_source(data) if path.suffix == ".ipynb" else decode_source(data)
        register(self.name, self.text)
        self.body = list(top_level(ast.parse(self.text, self.name).body))
        self.compiled: dict[ast.stmt, CodeType] = {}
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

    def reachable(self, wanted: Iterable[str]) -> tuple[set[str], list[ast.AST]]:
        """The names that these lead to, and the code on the way. A method counts once it is named."""
        units: list[tuple[set[str], ast.AST]] = []
        for node in self.body:
            if isinstance(node, ast.ClassDef):
                for part in [*node.bases, *node.decorator_list, *node.body]:
                    is_method = isinstance(part, Function) and not part.name.startswith("__")
                    units.append(({node.name, *([f".{part.name}"] if is_method else [])}, part))  # type: ignore[attr-defined]
            elif isinstance(node, Function) or self.is_constant(node):
                units += [({name}, node) for name in bound_by(node)]
        known, code = set(wanted), list[ast.AST]()
        while new := [node for needs, node in units if needs <= known and node not in code]:
            code += new
            known |= names((part for node in new for part in ast.walk(node)), ast.Load)
        return known, code

    def needed(self, wanted: Iterable[str]) -> list[ast.stmt]:
        known, _ = self.reachable(wanted)
        return [
            node
            for node in self.body
            if bound_by(node) & {*known, "*"}
            and (is_import(node) or isinstance(node, DEFINITIONS) or self.is_constant(node))
        ]

    def load(self, statements: list[ast.stmt]) -> dict[str, Any]:
        """A fresh namespace, in which annotations are not evaluated."""
        namespace: dict[str, Any] = {
            "__name__": "__main__",
            "__file__": self.name,
            "print": Nothing(),
        }
        for node in statements:
            if isinstance(node, IMPORTS) and bound_by(node) != {"*"} and is_for_drawing(node):
                namespace |= dict.fromkeys(bound_by(node), Nothing())
                continue
            if node not in self.compiled:
                flags = __future__.annotations.compiler_flag
                self.compiled[node] = compile(ast.Module([node], []), self.name, "exec", flags)
            with suppress(Exception) if isinstance(node, ast.Assign) else suppress():
                exec(self.compiled[node], namespace)  # an assignment may need the demo's data
        return namespace


def is_for_drawing(node: ast.Import | ast.ImportFrom) -> bool:
    modules = (
        [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
    )
    return all(module.partition(".")[0] in DRAWING for module in modules)
