"""What the user has said about a file, and what every format is first read into."""

from collections.abc import Sequence
from typing import NamedTuple


class Choices(NamedTuple):
    """The command line's options of the same names."""

    exact: bool = False
    label: str | None = None
    positive: str | None = None
    decimal: str | None = None
    header: bool | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    """Rows of equal width, still as text. `names` is empty if nothing names the columns."""

    rows: list[Row]
    names: list[str]
    left_out: list[str]
    decimal: str = "point"  # the usual mark for such a file


def at_line(line: int, problem: object, column: int | None = None) -> ValueError:
    return ValueError(f"line {line}{'' if column is None else f', column {column + 1}'}: {problem}")


def check_width(rows: Sequence[Row], width: int, source: str) -> None:
    for row in rows:
        if len(row.cells) != width:
            raise at_line(row.line, f"{source} {width} cells, but this has {len(row.cells)}")
