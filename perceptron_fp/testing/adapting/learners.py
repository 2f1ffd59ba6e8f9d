"""Which file and which of its definitions is the learner, and how the file itself calls it."""

import ast
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..calling.requests import Unclear
from ..calling.scratch import CODE, COURSE_FILES, entries_in
from ..following.statements import name_of
from ..wording import listed
from .calls import NoCall, names_in
from .loading import Source
from .names import NEVER_TRAINS, TRAINS, kinds_in, role
from .needs import DEFINITIONS, Function, needed, read_by


def learners_in(source: Source, wanted: str) -> dict[str, tuple[bool, ...]]:
    """The likeliest of the `wanted` kind first. A rank begins with whether it is named as one."""
    demo = (read_by(node) for node in source.body if not isinstance(node, DEFINITIONS))
    called = needed(list(source.definitions.values()), set().union(*demo))[2]
    bases = {name_of(base) for node in source.body for base in getattr(node, "bases", ())}
    ranks: dict[str, tuple[bool, ...]] = {}
    for name, node in reversed(source.definitions.items()):  # of equals, the last
        functions = [part for part in ast.walk(node) if isinstance(part, Function)]
        is_class, kinds = isinstance(node, ast.ClassDef), kinds_in(name)
        is_named = any(TRAINS.search(each) for each in [name, *(f.name for f in functions)])
        has_a_loop = any(isinstance(part, ast.For | ast.While) for part in ast.walk(node))
        if (is_named or has_a_loop or is_class) and not NEVER_TRAINS.search(name):
            ranks[name] = (
                is_named or is_class,
                wanted in kinds or (wanted == "last" and not kinds),
                name in called and "other" not in kinds,
                not kinds,
                is_class and is_named,
                name not in bases,
                has_a_loop,
                any(role(argument.arg) == ["T"] for f in functions for argument in f.args.args),
            )
    return dict(sorted(ranks.items(), key=lambda pair: pair[1], reverse=True))


@cache
def source_at(path: Path, call: str | None, kind: str) -> Source:
    """In a folder, the file that defines what the call names or, with no call, has a learner."""
    if not path.is_dir():
        return Source(path)
    notes = path / COURSE_FILES
    theirs = notes.read_text("utf-8").splitlines() if notes.exists() else []
    ranks, errors = dict[Source, Any](), list[Exception]()
    for file in filter(Path.is_file, entries_in(path)):
        if file.suffix.lower() not in CODE or str(file.relative_to(path)) in theirs:
            continue
        try:
            source = Source(file)
            if call:
                ranks[source] = len(names_in(call) & source.definitions.keys())
            else:
                ranks[source] = max(learners_in(source, kind).values(), default=())
        except (SyntaxError, Unclear) as error:
            errors.append(error)
    best = [source for source, rank in ranks.items() if rank and rank == max(ranks.values())]
    if not best and (errors or not ranks):
        raise next(iter(errors), Unclear("there is no .py or .ipynb file."))
    if len({source.text for source in best}) > 1:
        files = listed(str(source.path.relative_to(path)) for source in best)
        raise NoCall(f"{files} could each be the one that is meant. Leave only one in the folder.")
    return next(iter(best or ranks))


def own_arguments(source: Source) -> dict[tuple[str, object], str]:
    """The plain values in the file's own calls, by what is called and by place or keyword."""
    nodes, found = [part for node in source.body for part in ast.walk(node)], {}
    constants = {name_of(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        keywords = [(each.arg, each.value) for each in call.keywords]
        for key, value in [*enumerate(call.args), *keywords]:
            with suppress(ValueError, TypeError):
                literal = ast.literal_eval(constants.get(getattr(value, "id", "?"), value))
                if isinstance(literal, int | float | str | None):
                    found[name_of(call.func).lstrip("."), key] = repr(literal)
    return found  # type: ignore[return-value]
