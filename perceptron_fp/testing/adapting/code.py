"""Adapted code as it is read: the names that it offers, and the calls that it may be meant for."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from textwrap import dedent
from typing import Any

from ..following.statements import names
from .calls import Call, label_codings, learner_in, names_in, predictors, templates
from .loading import File, bound_by
from .names import ADDS_ONES, PREDICTS, RESCALES, role

DATA_NAMES = "X", "X1", "y", "y01", "y12", "y21", "w", "w1", "d"
OURS = {*DATA_NAMES, "k", "T", "rate", "C", "margin", "rows"}  # the names that a call may use
HARMLESS = [["T"], ["rate"], ["C"], ["0"], []]  # roles of constants that do not depend on the data


@cache
def nodes_of(thing: Any) -> list[ast.AST]:
    """All of the syntax of a class or of a function's code, if its source can be found."""
    with suppress(OSError, TypeError, SyntaxError):
        return list(ast.walk(ast.parse(dedent(inspect.getsource(thing)))))
    return []


class Code:
    """A file, a class or a function, and the call that was `given` for it, if any."""

    def __init__(self, target: Any, given: str | None) -> None:
        self.target, self.given = target, given
        self.kept: dict[frozenset[str], dict[str, Any]] = {}

    @cached_property
    def file(self) -> File | None:
        return File(self.target) if isinstance(self.target, Path) else None

    @property
    def name(self) -> str:
        name = getattr(self.target, "__name__", "")
        return name if name.isidentifier() else "learner"

    def namespace(self, wanted: frozenset[str]) -> dict[str, Any]:
        """A file's is fresh for each call, since scripts keep their weights in globals."""
        if not self.file:
            return {
                **getattr(inspect.getmodule(self.target), "__dict__", {}),
                self.name: self.target,
            }
        wanted -= OURS
        for earlier, namespace in self.kept.items():
            if wanted <= earlier:
                return namespace
        namespace = self.file.load(wanted)
        if "numba" in self.file.text:  # or it would compile at every call
            self.kept[wanted] = namespace
        return namespace

    @property
    def adds_ones(self) -> bool:
        """Whether its text speaks of a column of ones."""
        tree = nodes_of(self.target)[:1] if not self.file else []
        return bool(
            ADDS_ONES.search(self.file.text if self.file else "".join(map(ast.unparse, tree)))
        )

    def learner(self, kind: str) -> tuple[str, str]:
        """Its name, and a doubt if that is one of several."""
        if not self.file:
            return self.name, ""
        if self.given:
            return next((n for n in self.file.definitions if n in names_in(self.given)), ""), ""
        return learner_in(self.file.definitions, kind)

    def calls(self, settings: Mapping[str, Any]) -> Iterator[Call]:
        name, doubt = self.learner(settings["kind"])
        functions = [n for n in self.file.definitions if PREDICTS.search(n)] if self.file else []
        namespace = self.namespace(frozenset([name, *functions]))
        texts = [self.given] if self.given else list(templates(name, namespace[name], settings))
        wanted = names_in(self.given or texts[0].format(X="X", y="y")) - OURS
        known, nodes = self.file.reachable(wanted) if self.file else (set(), nodes_of(self.target))
        used = names(nodes, ast.Load)
        if not self.given:
            codings = product(texts, ("X", "X1"), label_codings(nodes, settings["k"]))
            texts = [text.format(X=X, y=y) for text, X, y in codings]
            doubt = doubt or self.doubt(known, nodes)
        arrays = uses_numpy(used, self.namespace(wanted))
        containers = [arrays, not arrays] if find_spec("numpy") else [False]
        if containers[0]:
            import_module("numpy")  # now, while there is time for it
        ways = predictors({n: namespace[n] for n in functions}, namespace.get(name))
        trains_with_it = bool(self.file) and any(PREDICTS.search(n.lstrip(".")) for n in used)
        for arrays, text in product(containers, texts):
            yield Call(text, arrays, not self.given, doubt, None, ways, trains_with_it)

    def doubt(self, known: set[str], nodes: list[ast.AST]) -> str:
        """A sign that it was written for other data than ours, or for other weights."""
        for node in nodes:
            for other in node.comparators if isinstance(node, ast.Compare) else ():
                if isinstance(other, ast.Constant) and isinstance(other.value, str):
                    return f"it compares something with {other.value!r}, so its labels may be words"
        for name in filter(RESCALES.search, sorted(names(nodes, ast.Load))):
            return f"with {name.lstrip('.')} it may rescale its features or compute its start"
        for node in self.file.body if self.file else ():
            if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Lambda):
                for name in sorted(bound_by(node) & known):
                    if role(name) not in HARMLESS and name[0] != ".":
                        return f"it depends on the file's own {name}"
        return ""


def uses_numpy(used: frozenset[str], namespace: Mapping[str, Any]) -> bool:
    things = [namespace[name] for name in used if name in namespace]
    homes = (
        getattr(thing, "__module__", None) or getattr(thing, "__name__", "") for thing in things
    )
    return bool(used & {".shape", ".dot", ".T", "np"}) or any(
        str(h).startswith("numpy") for h in homes
    )
