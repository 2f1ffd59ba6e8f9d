"""Which column holds the labels, which hold features, and which are left out."""

import re
from collections.abc import Sequence
from reprlib import repr as brief
from typing import NamedTuple

from .cells import is_number
from .choices import Choices, Grid

INDEX_NAME = re.compile(r"#?(id|index|unnamed: 0(\.\d+)*)", re.IGNORECASE)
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
        raise ValueError(
            f"--ignore leaves out column {called(grid, min(both))}, which is also asked for"
        )
    columns = [j for j in range(len(grid.rows[0].cells)) if j not in ignored]
    unsettled = [j for j in columns if j not in kept and j != chosen]
    indices = [
        j for j in unsettled if is_index(grid, j, is_last=chosen is None and j == columns[-1])
    ]
    columns = [j for j in columns if j not in indices]
    if len(columns) < 2:
        how = (
            f"; to learn from column {called(grid, indices[0])}, pass --keep {indices[0] + 1}"
            if indices
            else ""
        )
        raise ValueError(f"a row needs at least one feature and a label{how}")
    label = columns[-1] if chosen is None else chosen
    features = [j for j in columns if j != label]
    first = [row.cells[features[0]] for row in grid.rows]
    if (
        features[0] in unsettled
        and features[1:]
        and len(first) >= MANY_ROWS
        and numbers_the_rows(first)
    ):
        raise ambiguous(grid, features[0], "numbers the rows")
    return Columns(label, features, sorted({*ignored, *indices}))


def called(grid: Grid, column: int) -> str:
    return brief(grid.names[column]) if grid.names and grid.names[column] else str(column + 1)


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


def is_index(grid: Grid, column: int, is_last: bool) -> bool:
    """Whether the header marks it as one. An empty name counts only at the left."""
    if not grid.names or (
        any(grid.names[: column + 1]) and not INDEX_NAME.fullmatch(grid.names[column])
    ):
        return False
    cells = [row.cells[column] for row in grid.rows]
    if is_last and len(set(cells)) < max(len(cells), 3):
        return False  # classes repeat, so these are labels
    if not could_name_rows(cells):
        raise ambiguous(grid, column, "is named like an index, but holds fractions")
    return True


def could_name_rows(cells: Sequence[str]) -> bool:
    """Row names are whole numbers or text."""
    return not any(is_number(cell) and float(cell.replace(",", ".")) % 1 for cell in cells)


def numbers_the_rows(cells: Sequence[str]) -> bool:
    if not all(map(is_number, cells)):
        return False
    numbers = [float(cell.replace(",", ".")) for cell in cells]
    return numbers[0] in (0, 1) and numbers == [numbers[0] + i for i in range(len(cells))]


def ambiguous(grid: Grid, column: int, why: str) -> ValueError:
    number = (
        grid.names[column] if str(column + 1) in grid.names and grid.names[column] else column + 1
    )
    return ValueError(
        f"column {called(grid, column)} {why}; pass --ignore {number} to leave it out, or "
        f"--keep {number} to learn from it"
    )
