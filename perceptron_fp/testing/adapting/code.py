"""Adapted code as it is read: the learner in it, and the calls that it may be meant for."""

import inspect
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ..calling.requests import Unclear
from ..following.statements import lines_of
from .calls import Call, NoCall, guesses, names_in, parameters, predictors, trainer_of
from .learners import learners_in, own_arguments, source_at
from .loading import Loaded, Source
from .names import OTHER_LABELS, PREDICTS, USES_NUMPY, role

# The names in a call that are not the code's own.
OURS = {"X", "X1", "y", "y01", "y12", "y21", "w", "w1", "d", "k", "rows", "T", "rate", "C"}
HARMLESS = [["T"], ["rate"], ["C"], ["0"], []]  # roles of constants that do not depend on the data
NO_LEARNER = (
    "it has no function or class that takes samples to train on. If it is a script, put its loop "
    "in a function that takes the samples and returns the weights."
)

load_once = cache(Source.load)


@cache
def text_of(target: Any) -> str:
    with suppress(OSError, TypeError):
        return inspect.getsource(target)
    return ""


class Code(NamedTuple):
    """A file, a folder, a class or a function, the call `given` for it, and the `kind` to seek."""

    target: Any
    given: str | None
    kind: str = ""

    @property
    def source(self) -> Source | None:
        return source_at(*self) if isinstance(self.target, Path) else None

    @property
    def name(self) -> str:
        name = getattr(self.target, "__name__", "")
        return name if name.isidentifier() else "learner"

    def load(self, *wanted: str) -> Loaded:
        """A file's namespace is fresh for each call, as scripts keep their weights in globals."""
        if not (source := self.source):
            module = getattr(inspect.getmodule(self.target), "__dict__", {})
            return Loaded({**module, self.name: self.target}, text_of(self.target))
        sys.dont_write_bytecode = True
        sys.path += [str(source.path.parent), str(Path.cwd())]  # last, so that they hide no library
        load = load_once if "numba" in source.text else Source.load  # or it would compile each time
        return load(source, frozenset(wanted) - OURS)

    def calls(self, classes: int) -> list[Call]:
        """Those of the likeliest learner that takes samples, and then of any that it calls."""
        if self.given:
            return self.variants(self.name, [self.given])
        if not (source := self.source):
            texts = guesses(self.name, self.target, text_of(self.target), {}, classes)
            return self.variants(self.name, texts)

        def calls_of(name: str) -> list[Call]:
            namespace, _, cause, _ = self.load(name)
            if name not in namespace:
                raise Unclear(f"{cause}.")
            texts = guesses(name, namespace[name], source.text, own_arguments(source), classes)
            return self.variants(name, texts) if texts else []

        ranks = learners_in(source, self.kind)
        if not (calls := next(filter(None, map(calls_of, ranks)), [])):
            raise next(iter(source.broken.values()), NoCall(NO_LEARNER))
        first = calls[0].learner
        used = {first, *re.findall(r"\w+", self.load(first).text)}
        for helper in (name for name in ranks if name in used and name != first):
            with suppress(Unclear):
                calls += calls_of(helper)
        others = [name for name, rank in ranks.items() if rank[0] and name not in used]
        rivals = [name for name in others if ranks[name] == ranks[first]]
        cause = f"it also has {rivals[0]}, which may be the learner" if rivals else ""
        not_judged = f"Not judged: {', '.join(others)}." if others else ""
        return [call._replace(cause=call.cause or cause, not_judged=not_judged) for call in calls]

    def variants(self, name: str, texts: list[str]) -> list[Call]:
        """Each text, with arrays and with lists."""
        if not texts:
            raise NoCall("it has no parameter for the samples.")
        namespace, text, cause, constants = self.load(*(wanted := names_in(texts[0]) - OURS))
        doubt = "it may want other labels" if OTHER_LABELS.search(text) and not self.given else ""
        for each in sorted(constants & namespace.keys()):
            is_data = hasattr(namespace[each], "__len__") or type(namespace[each]) is int
            if is_data and role(each) not in HARMLESS:
                doubt = f"it depends on the file's own {each}"
        named = [namespace[each] for each in sorted(wanted & namespace.keys())]
        cls = next((each for each in named if isinstance(each, type)), None)
        call = self.with_its_predict(Call("", False, not self.given, name, cause, doubt), cls)
        if not self.given:
            every = parameters(namespace[name]) + parameters(getattr(cls, trainer_of(cls), None))
            unknown = (p.name for p in every if p.default is not p.empty and role(p.name) is None)
            if first := next(unknown, None):
                words = f" Its {first} was left at its default, and may be the cause."
                call = call._replace(left_alone=words)
        kinds = [False, True] if find_spec("numpy") else [False]
        if USES_NUMPY.search(text + texts[0]) and kinds[1:]:
            import_module("numpy")  # now, while there is time for it
            kinds.reverse()
        return [call._replace(text=text, arrays=kind) for kind, text in product(kinds, texts)]

    def with_its_predict(self, call: Call, cls: type | None) -> Call:
        """One that cannot be loaded as it was written is not called."""
        known = dir(cls) if cls else self.source.definitions if self.source else []
        if not (found := list(filter(PREDICTS.search, known))):
            return call
        name = min(found, key=lambda name: (name != "predict", len(name)))
        loaded = self.load(cls.__name__, f".{name}") if cls else self.load(name)
        function = getattr(cls, name) if cls else loaded.namespace.get(name)
        texts = () if loaded.cause else predictors(f"model.{name}" if cls else name, function)
        return call._replace(predictors=texts, lines_of_predict=lines_of(function)[1:][-6:])
