"""Finding the weights among all that a learner returns or keeps."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from ..calling.requests import Unclear
from .names import BIAS, NO_WEIGHTS, ONE_WEIGHT, RELATIVES, WEIGHTS

Offer = dict[str, tuple[str, Any]]  # by where a value is: its name, and its numbers in nested lists
RESULT = "result"


class Slots(NamedTuple):
    """Where the weights are. Several `vectors` are single weights."""

    vectors: tuple[str, ...]
    bias: str | None
    by_columns: bool
    shown: str
    doubt: str = ""

    @property
    def places(self) -> list[str]:
        return [*self.vectors, self.bias] if self.bias else list(self.vectors)


def as_lists(value: Any) -> Any:
    """None if it is not made of numbers."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, dict) and all(isinstance(key, Real) for key in value):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list | tuple):
        items = list(map(as_lists, value))
        return None if None in items else items
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else None


def flat(value: Any) -> list[float]:
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


def offered(
    returned: Any, labels: Sequence[str], kept: Mapping[str, Any]
) -> Iterator[tuple[str, str, Any]]:
    """Each value's place and name. `labels` are the names in the `return` statement."""
    yield RESULT, labels[0] if len(labels) == 1 else "", returned
    if isinstance(returned, dict):
        yield from ((f"{RESULT}[{key!r}]", str(key), value) for key, value in returned.items())
    if isinstance(returned, tuple | list) and len(returned) < 9:
        labels = getattr(returned, "_fields", labels)
        for i, value in enumerate(returned):
            if isinstance(returned, tuple) or len(labels) == len(returned):
                yield f"{RESULT}[{i}]", labels[i] if len(labels) == len(returned) else "", value
    yield from ((name, name.rpartition(".")[2], value) for name, value in kept.items())


def slots_of(offers: Sequence[Offer], width: int, rows: int, returns: str | None) -> Slots:
    """From calls on samples of one width. Weights go below 0, and a count never does."""
    first = offers[0]
    places = [place for place in first if all(place in offer for offer in offers)]

    def name(place: str) -> str:
        return first[place][0]

    def sizes(place: str) -> set[int]:
        return {len(flat(offer[place][1])) for offer in offers}

    def may_be(place: str, pattern: Any) -> bool:
        is_signed = any(x < 0 for offer in offers for x in flat(offer[place][1]))
        return not NO_WEIGHTS.search(name(place)) and (
            is_signed or bool(pattern.search(name(place)))
        )

    def kinds(place: str) -> set[str]:
        return {kind for kind in ("averaged", "pocket") if RELATIVES[kind].search(name(place))}

    def rank(place: str) -> tuple[bool, ...]:
        is_wanted = bool(kinds(place)) != (returns == "last")
        return place.startswith(RESULT), is_wanted, bool(WEIGHTS.search(name(place)))

    fitting = [{rows * width}, {rows * (width + 1)}]
    vectors = [p for p in places if sizes(p) in fitting and isinstance(first[p][1], list)]
    vectors = [p for p in vectors if p == RESULT or may_be(p, WEIGHTS)]
    if f"{RESULT}[0]" in places and any(p.startswith(f"{RESULT}[") for p in vectors):
        vectors = [p for p in vectors if p != RESULT]
    singles = tuple(
        sorted((p for p in places if ONE_WEIGHT.search(name(p)) and sizes(p) == {1}), key=name)
    )
    best = [p for p in vectors if rank(p) == max(map(rank, vectors))]
    if len(singles) == width * rows and (not best or best == [RESULT]):
        chosen, size = singles, width
    elif best:
        chosen, size = (best[0],), sizes(best[0]).pop() // rows
    else:
        raise Unclear("nothing that it returns or keeps has the size of its weights")
    main, scalars = chosen[0], [p for p in places if sizes(p) == {rows} and p not in chosen]
    beside = [p for p in places if p.startswith(RESULT) == main.startswith(RESULT)]

    def is_learned(place: str) -> bool:
        """It is no constant, and no copy of a weight."""
        is_a_copy = all(set(flat(o[place][1])) <= set(flat(o[main][1])) for o in offers)
        return len({repr(offer[place][1]) for offer in offers}) > 1 and not is_a_copy

    def doubts(place: str) -> tuple[bool, ...]:
        return kinds(place) != kinds(main), not BIAS.search(name(place)), "thresh" in name(place)

    biases = [p for p in scalars if p in beside and main != RESULT and may_be(p, BIAS)]
    if not biases and size == width and f"{RESULT}[2]" not in first:  # the other one of a pair
        biases = [p for p in scalars if "[" in name(p)]
    bias = min((p for p in biases if size == width or is_learned(p)), key=doubts, default=None)
    others = [p for p in vectors if p in beside and first[p][1] != first[main][1]]
    is_open = others and (len(best) > 1 or kinds(main))
    return Slots(
        chosen,
        bias,
        by_columns=rows > 1 and len(first[main][1]) == size,
        shown=" and ".join(name(p) or p for p in [bias, *chosen] if p),
        doubt=f"its weights may be in {name(others[0]) or others[0]}" if is_open else "",
    )


def weights_in(offer: Offer, slots: Slots, rows: int) -> list[float]:
    """Row by row, each after its bias if that is kept apart."""
    ws = [w for place in slots.vectors for w in flat(offer[place][1])]
    size = len(ws) // rows
    table = [
        ws[k::rows] if slots.by_columns else ws[k * size : (k + 1) * size] for k in range(rows)
    ]
    biases = [[b] for b in flat(offer[slots.bias][1])] if slots.bias else [[]] * rows
    return [w for bias, row in zip(biases, table) for w in bias + row]
