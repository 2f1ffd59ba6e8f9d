"""What the user has said about a file, and what every format is first read into."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

HEADER_OR_NOT = "this could be a header or a sample; say which with --header or --no-header"


class Choices(NamedTuple):
    """The command line's options of the same names."""

    exact: bool = False
    label: str | None = None
    positive: str | None = None
    decimal: str | None = None
    header: bool | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    multiclass: bool = False


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    """Rows of equal width, still as text. `names` is empty if nothing names the columns."""

    rows: list[Row]
    names: list[str]
    left_out: list[str]
    delimiter: str = " "
    declared: Mapping[int, list[str]] = {}  # ARFF's columns that are not numeric, and their values
    names_may_be: str = ""  # "a title" or "a remark", where they are only words between spaces


def at_line(line: int, problem: object, column: int | None = None) -> ValueError:
    return ValueError(f"line {line}{'' if column is None else f', column {column + 1}'}: {problem}")


def check_width(rows: Sequence[Row], width: int, source: str, advice: str = "") -> None:
    for row in rows:
        if len(row.cells) != width:
            problem = f"{source} {width} cells, but this has {len(row.cells)}"
            raise at_line(row.line, problem + advice if row is rows[0] else problem)
