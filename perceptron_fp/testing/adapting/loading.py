"""Loading what a learner needs from its file, as Python would, and none of the demo around it."""

import __future__

import ast
import builtins
import linecache
import re
import sys
from collections.abc import Iterator
from dis import opname
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple, Self

from ..calling.requests import Unclear
from ..following.statements import line_at, names
from .needs import DEFINITIONS, IMPORTS, bound_by, needed, parts_in_use
from .notebooks import BIND_NAMES, cells_of, magic_in

DRAWING = re.compile(
    r"(import|from) (matplotlib|mpl_toolkits|seaborn|plotly|IPython|tkinter|pygame|turtle)\b[^*]*"
)
LAZY_HINTS = __future__.annotations.compiler_flag


class Nothing:
    """Stands in for `print`, and for a library that draws."""

    def __call__(self, *_: object, **__: object) -> Self:
        return self

    def __iter__(self) -> Iterator[Self]:
        """As many values as the statement that asks for them unpacks."""
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        return iter([self] * (count if opname[operation] == "UNPACK_SEQUENCE" else 1))

    __getattr__ = __getitem__ = __setitem__ = __enter__ = __add__ = __sub__ = __mul__ = __call__
    __radd__ = __rsub__ = __rmul__ = __truediv__ = __neg__ = __call__

    def __exit__(self, *_: object) -> None:
        """An error inside its block is not swallowed."""


class Loaded(NamedTuple):
    """`cause` says what the code did not get as its author's Python would have given it."""

    namespace: dict[str, Any]
    text: str  # of all the code that is in use
    cause: str = ""
    constants: frozenset[str] = frozenset()  # the names that the file assigns to


def register(file: str, text: str) -> None:
    """So that its lines can be shown."""
    linecache.cache[file] = len(text), None, re.findall(r".*\n", text + "\n"), file


def top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """As when it is run as a script."""
    for node in body:
        if isinstance(node, ast.If) and "__name__" in names(ast.walk(node.test)):
            yield from top_level(node.body)
        elif isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        else:
            yield node


def is_for_drawing(node: ast.stmt) -> bool:
    return isinstance(node, IMPORTS) and bool(DRAWING.fullmatch(ast.unparse(node)))


class Source:
    """A file's statements. It raises SyntaxError, but a notebook only loses that cell."""

    def __init__(self, path: Path) -> None:
        self.path, self.files, self.broken = path, dict[ast.stmt, str](), dict[str, SyntaxError]()
        is_notebook = path.suffix.lower() == ".ipynb"
        try:
            parts = cells_of(path) if is_notebook else {str(path): decode_source(path.read_bytes())}
        except (UnicodeError, SyntaxError):
            raise Unclear(f"{path.name} is not UTF-8, and declares no other encoding.") from None
        for file, text in parts.items():
            register(file, text)
            try:
                self.files |= dict.fromkeys(top_level(ast.parse(text, file).body), file)
            except SyntaxError as error:
                if not is_notebook:
                    raise
                self.broken[text] = error
        self.text, self.body = "\n".join(parts.values()), list(self.files)
        for node in (part for each in self.body for part in ast.walk(each)):
            if isinstance(node, ast.arg | ast.FunctionDef):  # so that a hint alone needs no library
                setattr(node, "annotation" if isinstance(node, ast.arg) else "returns", None)
        self.definitions = {node.name: node for node in self.body if isinstance(node, DEFINITIONS)}

    def place(self, node: ast.stmt) -> str:
        line = line_at(self.files[node], node.lineno)
        return f"line {line.number} of {Path(line.file).name} ({line.text.strip()[:60]})"

    @cache  # noqa: B019  # a Source lives as long as its process
    def plan(self, wanted: frozenset[str]) -> tuple[dict[ast.stmt, CodeType], Loaded]:
        """The code to run, and what is known before it runs."""
        run, demo, known = needed(self.body, wanted)
        causes = [f"{self.place(node)} was left out as part of its demo" for node in demo]
        causes += [f"it got a stand-in for {self.place(n)}" for n in run if is_for_drawing(n)]
        for text, error in self.broken.items():
            if known & set(re.findall(r"\w+", text)) - set(dir(builtins)):
                cell = Path(error.filename or "").name
                causes.append(f"{cell} was left out, as its line {error.lineno} is not Python")
        magics = {name for n in self.body for part in ast.walk(n) for name in magic_in(part)[:1]}
        if "get_ipython" in known or magics & BIND_NAMES:
            causes.append("it uses a magic or the shell, which was not run")
        codes = {n: compile(ast.Module([n], []), self.files[n], "exec", LAZY_HINTS) for n in run}
        text = "\n".join(ast.unparse(part) for node in run for part in parts_in_use(node, known))
        constants = frozenset().union(*(bound_by(n) for n in run if isinstance(n, ast.Assign)))
        return codes, Loaded({}, text, next(iter(causes), ""), constants)

    def load(self, wanted: frozenset[str]) -> Loaded:
        """A fresh namespace with these names, and all that they need."""
        (codes, planned), failures = self.plan(wanted), []
        sys.modules["submission"] = module = ModuleType("submission")
        namespace = vars(module)
        namespace |= dict.fromkeys(["print", "display", "get_ipython"], Nothing())
        namespace["__file__"] = str(self.path)
        for node, code in codes.items():
            try:
                if is_for_drawing(node):
                    namespace |= dict.fromkeys(bound_by(node), Nothing())
                else:
                    exec(code, namespace)
            except (Exception, SystemExit) as error:
                failures.append(f"{self.place(node)} raised {type(error).__name__}: {error}"[:300])
        return planned._replace(namespace=namespace, cause=next(iter(failures), planned.cause))
