"""A notebook's cells as Python, read by IPython's own transformer. No shell line is ever run."""

import ast
import json
from contextlib import suppress
from pathlib import Path

from ...extras import needs_extra
from ..calling.requests import Unclear

RUN_THEIR_BODY = "time", "capture", "prun"
BIND_NAMES = {"run", "pylab", "load", "store"}


def magic_in(node: ast.AST) -> tuple[str, ...]:
    """Its name and its arguments, if this is what the transformer makes of a magic."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("get_ipython().run_"):
        return tuple(str(part.value) for part in node.args if isinstance(part, ast.Constant))
    return ()


def as_python(cell: str) -> str:
    """Each line keeps its number."""
    with needs_extra("testing"):
        from IPython.core.inputtransformer2 import TransformerManager

    blank = cell[: len(cell) - len(cell.lstrip())].count("\n")
    text: str = "\n" * blank + TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    with suppress(SyntaxError):
        for statement in ast.parse(text).body:
            name, *arguments = magic_in(getattr(statement, "value", statement)) or [""]
            if name in RUN_THEIR_BODY and isinstance(statement, ast.Expr):
                if arguments[1:]:
                    return "\n" * (blank + 1) + as_python(arguments[1])
                lines = text.splitlines(keepends=True)
                lines[statement.lineno - 1] = f"{arguments[0]}\n"
                text = "".join(lines)
    return text


def cells_of(path: Path) -> dict[str, str]:
    """Each code cell's text, by its name. All cells count, from 1."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, KeyError, TypeError):
        raise Unclear(f"{path.name} is not a notebook in Jupyter's format.") from None
    return {
        f"{path}, cell {n}": as_python(text) for n, text in enumerate(sources, 1) if text.strip()
    }
