"""Which column holds the labels, which hold features, and which are left out."""

import re
from collections.abc import Sequence
from reprlib import repr as brief
from typing import NamedTuple

from toolz import isdistinct

from .cells import is_number
from .choices import Choices, Grid, at_line

INDEX_NAME = re.compile(r"#|#?(id|index|unnamed: 0(\.\d+)*)", re.IGNORECASE)
LABEL_NAMES = "class", "label", "target", "y"
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
MANY_ROWS = 8  # fewer that count up by 1 may well be a feature that was typed by hand


class Columns(NamedTuple):
    label: int
    features: list[int]
    left_out: list[int]


def choose_columns(grid: Grid, choices: Choices) -> Columns:
    ignored = {find(grid, "--ignore", name) for name in choices.ignore}
    kept = {find(grid, "--keep", name) for name in choices.keep}
    chosen = None if choices.label is None else find(grid, "--label", choices.label)
    if both := ignored & (kept | {chosen}):
        raise ValueError(f"--ignore leaves out {called(grid, min(both))}, which is also asked for")
    columns = [j for j in range(len(grid.rows[0].cells)) if j not in ignored]
    unsettled = [j for j in columns if j not in kept and j != chosen]
    if chosen is None and columns[-1] in unsettled and not could_name_rows(grid, columns[-1]):
        unsettled.pop()  # classes repeat, so these are labels, whatever their name
    indices = [j for j in unsettled if is_index(grid, j)]
    *features, label = sorted(
        (j for j in columns if j not in indices), key=lambda j: j == chosen
    ) or [0]
    if not features:
        how = (
            f"; to learn from {called(grid, indices[0])}, pass --keep {indices[0] + 1}"
            if indices
            else ""
        )
        raise ValueError(f"a row needs at least one feature and a label{how}")
    is_first_of_many = features[0] in unsettled and features[1:] and len(grid.rows) >= MANY_ROWS
    if is_first_of_many and numbers_the_rows(grid, features[0]):
        raise ambiguous(grid, features[0], "numbers the rows")
    is_open = chosen is None and not grid.names and features[1:]
    if is_open and holds_the_signs(grid, features[0], columns):
        raise ValueError(
            f"{called(grid, features[0])} alone holds +1 and -1, so it may be the labels; pass "
            f"--label {features[0] + 1}, or --label {label + 1} for the last"
        )
    for j in features:
        if j in grid.declared and sorted(grid.declared[j]) != ["0", "1"]:
            raise ValueError(f"{called(grid, j)} is not declared numeric; pass --ignore {j + 1}")
        if chosen is None and is_named_as_labels(grid, j) and not is_named_as_labels(grid, label):
            raise ValueError(
                f"{called(grid, j)} is named like the labels, but is not the last; pass "
                f"--label {j + 1}, or --label {label + 1} for the last"
            )
    return Columns(label, features, sorted({*ignored, *indices}))


def name_of(grid: Grid, column: int) -> str:
    return brief(grid.names[column]) if grid.names and grid.names[column] else str(column + 1)


def called(grid: Grid, column: int) -> str:
    return f"column {name_of(grid, column)}"


def find(grid: Grid, option: str, name: str) -> int:
    """A column by its name, or by its number from 1."""
    names, width = grid.names, len(grid.rows[0].cells)
    named = [j for j, other in enumerate(names) if other == name] or [
        j for j, other in enumerate(names) if other.casefold() == name.casefold()
    ]
    if len(named) > 1:
        raise ValueError(f"{option} {name!r} names {len(named)} columns; give its number")
    if named:
        return named[0]
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    known = f"one of {brief(names)}" if names else "a name, as there is no header"
    raise ValueError(f"{option} {name!r} is neither a number from 1 to {width} nor {known}")


def is_named_as_labels(grid: Grid, column: int) -> bool:
    """A y right after an x is a coordinate, unless it is the last."""
    names = [name.lower() for name in grid.names]
    is_coordinate = names[column - 1 : column + 1] == ["x", "y"] and column < len(names) - 1
    return bool(names) and names[column] in LABEL_NAMES and not is_coordinate


def holds_the_signs(grid: Grid, column: int, columns: Sequence[int]) -> bool:
    """Whether this column is +1 and -1, while all the others are 0 and 1."""
    others = (set(column_of(grid, j)) for j in columns if j != column)
    return set(column_of(grid, column)) == {1, -1} and all(each <= {0, 1} for each in others)


def is_index(grid: Grid, column: int) -> bool:
    """It takes both an index's name and an index's values. An empty name counts at the left."""
    if not grid.names or (
        any(grid.names[: column + 1]) and not INDEX_NAME.fullmatch(grid.names[column])
    ):
        return False
    counts_up = numbers_the_rows(grid, column)
    if grid.names_may_be == "a remark" and not counts_up:
        return False
    for line, cells in grid.rows:
        if SUMMARY.fullmatch(cells[column]):
            raise at_line(line, f"{cells[column]!r} is no sample; start this line with '# '")
    if grid.names_may_be == "a remark" or (grid.names_may_be == "a title" and not counts_up):
        raise ambiguous(grid, column, f"is named like an index, in what may be {grid.names_may_be}")
    if not could_name_rows(grid, column):
        raise ambiguous(grid, column, "is named like an index, but its values are not those of one")
    return True


def column_of(grid: Grid, column: int) -> Sequence[float | str]:
    cells = (row.cells[column] for row in grid.rows)
    return [float(cell.replace(",", ".")) if is_number(cell) else cell for cell in cells]


def could_name_rows(grid: Grid, column: int) -> bool:
    """Row names are distinct, and are all text or all whole numbers."""
    values = column_of(grid, column)
    kinds = {"text" if isinstance(value, str) else value % 1 for value in values}
    return kinds in ({"text"}, {0}) and isdistinct(row.cells[column] for row in grid.rows)


def numbers_the_rows(grid: Grid, column: int) -> bool:
    return any(column_of(grid, column) == [*range(n, n + len(grid.rows))] for n in (0, 1))


def ambiguous(grid: Grid, column: int, why: str) -> ValueError:
    name = (
        grid.names[column] if str(column + 1) in grid.names and grid.names[column] else column + 1
    )
    return ValueError(
        f"{called(grid, column)} {why}; pass --ignore {name} to leave it out, or --keep {name} "
        "to learn from it"
    )
