"""Adapted code as it is read: the learner in it, and the calls that it may be meant for."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from textwrap import dedent
from typing import Any

from ..calling.requests import Unclear
from ..calling.scratch import CODE, COURSE_FILES, entries_in
from ..following.statements import names
from ..wording import listed
from .calls import Call, NoCall, label_codings, names_in, predictors, templates
from .learners import learners_in, own_arguments
from .loading import Loaded, Source
from .names import ADDS_ONES, PREDICTS, role
from .needs import DEFINITIONS, bound_by

# The names that a call may use.
DATA = {"X", "X1", "y", "y01", "y12", "y21", "w", "w1", "d", "rows"}
OURS = DATA | {"k", "T", "rate", "C", "margin"}
OF_A_QUERY = {"weights", "bias", "model", "Q", "q"}
LIBRARIES = {"np": "numpy", "pd": "pandas"}
HARMLESS = [["T"], ["rate"], ["C"], ["0"], []]  # roles of constants that do not depend on the data
NO_LEARNER = (
    "it has no function or class that takes samples to train on. If it is a script, put its loop "
    "in a function that takes the samples and returns the weights."
)


@dataclass
class Adapted:
    """A candidate that is made from code as it was written. `made` is the call that it last got."""

    target: Any
    call: str | None
    made: str | None = field(default=None, init=False)


@cache
def nodes_of(thing: Any) -> list[ast.AST]:
    """All of the syntax of a class or of a function's code, if its source can be found."""
    with suppress(OSError, TypeError, SyntaxError):
        return list(ast.walk(ast.parse(dedent(inspect.getsource(thing)))))
    return []


def source_in(folder: Path, call: str | None, kind: str) -> Source:
    """The file that defines what the call names or, with no call, the one with a learner."""
    notes = folder / COURSE_FILES
    theirs = notes.read_text("utf-8").splitlines() if notes.exists() else []
    paths = [p for p in entries_in(folder) if p.suffix.lower() in CODE and p.is_file()]
    sources, errors = [], list[Exception]()
    for path in (path for path in paths if str(path.relative_to(folder)) not in theirs):
        try:
            sources.append(Source(path))
        except (SyntaxError, Unclear) as error:
            errors.append(error)

    def rank(source: Source) -> Any:
        if call:
            return len(names_in(call) & source.definitions.keys())
        return max((rank for rank, _ in learners_in(source, kind)), default=())

    best = [each for each in sources if rank(each) and rank(each) == max(map(rank, sources))]
    if errors and not best:
        raise errors[0]
    if len({each.text for each in best}) > 1:
        files = listed(str(each.path.relative_to(folder)) for each in best)
        raise NoCall(f"{files} could each be the one that is meant. Leave only one in the folder.")
    if not sources:
        raise Unclear("there is no .py or .ipynb file.")
    return (best or sources)[0]


class Code:
    """A file, a folder, a class or a function, and the call that was `given` for it, if any."""

    def __init__(self, target: Any, given: str | None) -> None:
        self.target, self.given = target, given
        self.source: Source | None = None
        self.compiled: dict[frozenset[str], Loaded] = {}

    def open(self, kind: str) -> None:
        """In the candidate's process, before each request."""
        if not isinstance(target := self.target, Path):
            return
        sys.dont_write_bytecode = True
        if not self.source:
            self.source = source_in(target, self.given, kind) if target.is_dir() else Source(target)
        # Last, so that no file there hides a library.
        sys.path += [str(self.source.path.parent), str(Path.cwd())]

    @property
    def name(self) -> str:
        name = getattr(self.target, "__name__", "")
        return name if name.isidentifier() else "learner"

    def load(self, wanted: frozenset[str]) -> Loaded:
        """A file's namespace is fresh for each call, as scripts keep their weights in globals."""
        if not self.source:
            module = getattr(inspect.getmodule(self.target), "__dict__", {})
            return Loaded({**module, self.name: self.target}, "")
        if (wanted := wanted - OURS) in self.compiled:
            return self.compiled[wanted]
        loaded = self.source.load(wanted)
        if "numba" in self.source.text:  # or it would compile at every call
            self.compiled[wanted] = loaded
        return loaded

    def calls(self, settings: Mapping[str, Any]) -> Iterator[Call]:
        """Those of the likeliest learner, and then of any learner that it calls."""
        if self.given or not self.source:
            defined = self.source.definitions if self.source else {}
            name = next((n for n in defined if n in names_in(self.given or "")), self.name)
            yield from self.calls_of(name, Call("", False, not self.given), settings)
            return
        ranked, errors, first = learners_in(self.source, settings["kind"]), [], None
        for rank, name in ranked:
            helpers = self.source.plan(frozenset([first or name]))[0]
            used = {node.name for node, _ in helpers if isinstance(node, DEFINITIONS)}
            if first and name not in used:
                continue
            others = {other: each for each, other in ranked if other not in used and each[0]}
            rivals = [other for other, each in others.items() if each == rank]
            cause = f"it also has {rivals[0]}, which may be the learner" if rivals else ""
            try:
                yield from self.calls_of(
                    name, Call("", False, cause=cause, others=(*others,)), settings
                )
                first = first or name
            except NoCall as error:
                errors += [error] if error.args else []
                first = first or (name if error.args else None)
        if errors or not first:
            broken = next(iter(self.source.broken.values()), None)
            raise next(iter(errors), broken or NoCall(NO_LEARNER))

    def calls_of(self, name: str, base: Call, settings: Mapping[str, Any]) -> Iterator[Call]:
        source, texts, defaults = self.source, [self.given or ""], ()
        if not self.given:
            loaded = self.load(frozenset([name]))
            if name not in loaded.namespace:
                raise Unclear(f"{loaded.cause}.")
            known = own_arguments(source) if source else {}
            texts, defaults = templates(name, loaded.namespace[name], known, settings)  # type: ignore[assignment]
        wanted = names_in(self.given or texts[0].format(X="X", y="y")) - OURS
        namespace, cause = self.load(wanted)
        nodes = source.nodes(wanted) if source else nodes_of(self.target)
        if not self.given:
            codings = product(texts, ("X", "X1"), label_codings(nodes, settings["k"]))
            texts = [text.format(X=X, y=y) for text, X, y in codings]
        arrays = uses_numpy(names(nodes, ast.Load) | wanted, namespace)
        if arrays and find_spec("numpy"):
            import_module("numpy")  # now, while there is time for it
        text = source.text if source else "".join(map(ast.unparse, nodes[:1]))
        base = base._replace(
            learner=name,
            cause=cause or base.cause,
            doubt=self.own_data(wanted, namespace),
            defaults=defaults,
            adds_ones=bool(ADDS_ONES.search(text)),
            has_other_labels=any(map(compares_with_a_label, nodes)),
            predictors=self.predictors(namespace.get(name), wanted),
        )
        for arrays_too, text in product(
            [arrays, not arrays] if find_spec("numpy") else [False], texts
        ):
            yield base._replace(text=text, arrays=arrays_too)

    def predictors(self, learner: Any, wanted: frozenset[str]) -> tuple[str, ...] | None:
        """None if it has no predict. One that cannot be loaded as it was written is not called."""
        if isinstance(learner, type):
            owner, prefix = {name: getattr(learner, name, None) for name in dir(learner)}, "model."
        else:
            found = filter(PREDICTS.search, self.source.definitions if self.source else ())
            owner, prefix = {name: self.load(frozenset([name]))[0].get(name) for name in found}, ""
        if not (texts := predictors(owner, prefix)):
            return texts
        return () if self.load(wanted | names_in(texts[0]) - OF_A_QUERY).cause else texts

    def own_data(self, wanted: frozenset[str], namespace: Mapping[str, Any]) -> str:
        """A sign that it was written for one set of data."""
        for node, _ in self.source.plan(wanted)[0] if self.source else ():
            for name in sorted(bound_by(node) & namespace.keys()):
                is_data = hasattr(namespace[name], "__len__") or type(namespace[name]) is int
                if isinstance(node, ast.Assign) and is_data and role(name) not in HARMLESS:
                    return f"it depends on the file's own {name}"
        return ""


def compares_with_a_label(node: ast.AST) -> bool:
    """Whether this tests for a value, such as "M" or 7, that no label of ours has."""
    if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq)):
        return False
    value = ast.unparse(node.comparators[0]).removesuffix(".0")
    return value not in ("0", "1", "-1", "True", "False")


def uses_numpy(used: frozenset[str], namespace: Mapping[str, Any]) -> bool:
    things = [namespace[name] for name in used if name in namespace]
    homes = (getattr(each, "__module__", None) or getattr(each, "__name__", "") for each in things)
    return bool(used & {".shape", ".dot", ".T", "np", "pd"}) or any(
        str(h).startswith("numpy") for h in homes
    )
