"""Numbers and cases as a person would type them."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..arithmetic.number_types import counted as counted

MOST_SHOWN = 12


def short(value: Any) -> str:
    """A number in a few digits, or a list of such. A long list is cut."""
    if isinstance(value, list | tuple):
        more = ["..."] if len(value) > MOST_SHOWN else []
        return f"[{', '.join([*map(short, value[:MOST_SHOWN]), *more])}]"
    return f"{value + 0.0:.10g}" if float(value).is_integer() else f"{value:.6g}"


def as_typed(x: float) -> float:
    return int(x) if float(x).is_integer() else x


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def case(samples: Sequence[tuple[list[float], Any]]) -> str:
    if len(samples) > MOST_SHOWN or len(samples[0][0]) > MOST_SHOWN:
        return f"{counted(len(samples), 'sample')} of {counted(len(samples[0][0]), 'feature')}"
    return ", ".join(f"{short(xs)} {y}" for xs, y in samples)
