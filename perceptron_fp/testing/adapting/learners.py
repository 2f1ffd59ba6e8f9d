"""Which of a file's functions and classes is its learner, and how the file itself calls it."""

import ast
from contextlib import suppress

from ..following.statements import name_of
from .loading import Source
from .names import NEVER_TRAINS, RELATIVES, TRAINS, role
from .needs import DEFINITIONS, Function, read_by

Rank = tuple[bool, ...]


def learners_in(source: Source, wanted: str) -> list[tuple[Rank, str]]:
    """The likeliest of the `wanted` kind first. A rank begins with whether it is named as one."""
    called = set().union(
        *(read_by(node) for node in source.body if not isinstance(node, DEFINITIONS))
    )
    for _ in source.definitions:
        called.update(
            *(read_by(node) for name, node in source.definitions.items() if name in called)
        )
    bases = {
        name_of(base) for node in source.definitions.values() for base in getattr(node, "bases", ())
    }
    ranked = []
    for name, node in reversed(source.definitions.items()):  # of equals, the last
        functions = [part for part in ast.walk(node) if isinstance(part, Function)]
        is_class = isinstance(node, ast.ClassDef)
        is_named = any(TRAINS.search(each) for each in [name, *(f.name for f in functions)])
        has_a_loop = any(isinstance(part, ast.For | ast.While) for part in ast.walk(node))
        kinds = {kind for kind, pattern in RELATIVES.items() if pattern.search(name)}
        arguments = [argument.arg for function in functions for argument in function.args.args]
        if (is_named or has_a_loop or is_class) and not NEVER_TRAINS.search(name):
            rank = (
                is_named or is_class,
                wanted in kinds or (wanted == "last" and not kinds),
                name in called and "other" not in kinds,
                not kinds,
                is_class and is_named,
                name not in bases,
                has_a_loop,
                any(role(argument) == ["T"] for argument in arguments),
            )
            ranked.append((rank, name))
    return sorted(ranked, key=lambda pair: pair[0], reverse=True)


def own_arguments(source: Source) -> dict[tuple[str, int | str], str]:
    """The plain values in the file's own calls, by what is called and by place or keyword."""
    nodes = [part for node in source.body for part in ast.walk(node)]
    constants = {
        name_of(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)
    }
    found: dict[tuple[str, int | str], str] = {}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        given = [*enumerate(call.args), *((each.arg or "", each.value) for each in call.keywords)]
        for key, value in given:
            with suppress(ValueError, TypeError):
                literal = ast.literal_eval(
                    constants.get(name_of(value), value) if isinstance(value, ast.Name) else value
                )
                if isinstance(literal, int | float | str | None):
                    found[(name_of(call.func) or "").lstrip("."), key] = repr(literal)  # type: ignore[index]
    return found
