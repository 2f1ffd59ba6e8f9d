"""From a file's text to numbers and labels, with a line that says what was read."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from reprlib import repr as brief
from typing import Any

from toolz import isdistinct

from ...arithmetic.number_types import Num, counted, too_long_for_float
from ..progress import Show
from .arff import is_arff, read_arff
from .cells import EITHER_WAY, to_number
from .choices import Choices, Grid, Row, at_line
from .columns import Columns, called, choose_columns, name_of
from .delimited import read_delimited
from .labels import Labels, read_labels
from .libsvm import is_libsvm, read_libsvm

SIZE_LIMIT = 100_000_000  # bytes
CELL_LIMIT = SIZE_LIMIT // 2  # the most that a table of that size can hold
NOT_TEXT = "this is not UTF-8 text; save the table as CSV in UTF-8"
MOST_NAMED = 6


@dataclass
class Dataset:
    """Row i has `values[i]` for the features at `positions[i]`, and 0 for any others."""

    grid: Grid
    layout: Any  # the Columns of a table, or the range of LIBSVM's indices
    columns: Sequence[Sequence[int]]  # where in each row those values were written
    values: list[list[Num]]
    positions: Sequence[Sequence[int]]
    width: int
    classes: Labels
    summary: str

    @property
    def labels(self) -> list[Any]:
        return self.classes.values

    @property
    def many_classes(self) -> tuple[str, ...] | None:
        """None if the labels are True and False."""
        return None if isinstance(self.labels[0], bool) else tuple(self.classes.meanings.values())

    @property
    def names(self) -> list[str]:
        return [self.grid.names[j] for j in self.columns[0]] if self.grid.names else []

    @cached_property
    def lines(self) -> list[int]:
        return [row.line for row in self.grid.rows]

    @cached_property
    def number_type(self) -> type:
        return next((type(xs[0]) for xs in self.values if xs), int)

    @cached_property
    def samples(self) -> list[tuple[list[Num], Any]]:
        """With every zero written out."""
        if len(self.grid.rows) * self.width > CELL_LIMIT:
            raise ValueError(
                f"{len(self.grid.rows):,} rows of {self.width:,} features are past the limit of "
                f"{CELL_LIMIT:,} cells. With the [fast] extra they are learned as sparse rows, "
                "though not under --exact, --trace or --plot"
            )
        return list(zip(map(self.filled, self.values, self.positions), self.labels))

    def filled(self, values: list[Num], positions: Sequence[int]) -> list[Num]:
        if len(values) == self.width:
            return values
        xs = [self.number_type(0)] * self.width
        for j, x in zip(positions, values):
            xs[j] = x
        return xs

    def as_written(self, i: int) -> Iterator[tuple[int, Decimal]]:
        """Row i's features, by position, with the digits that the file has."""
        cells = self.grid.rows[i].cells
        numbers = (Decimal(cells[column].replace(",", ".")) for column in self.columns[i])
        return zip(self.positions[i], numbers)


def read_text(path: str) -> str:
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        data = file.read(SIZE_LIMIT + 1)
    if len(data) > SIZE_LIMIT:
        raise ValueError(f"the table is larger than the limit of {SIZE_LIMIT // 10**6} MB")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise at_line(line, NOT_TEXT) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise at_line(line, NOT_TEXT)
    return text


def read_dataset(
    text: str, choices: Choices, show: Show = lambda _: None, training: Dataset | None = None
) -> Dataset:
    """A test file is read as its `training` file was."""
    lines = re.split(r"\r\n|\r|\n", text)
    is_sparse = not is_arff(lines) and is_libsvm(lines)
    if training and is_sparse != isinstance(training.layout, range):
        raise ValueError("only one of the two files is in LIBSVM's format")
    if is_sparse:
        return from_libsvm(lines, choices, show, training)
    grid = read_arff(lines) if is_arff(lines) else read_delimited(lines, choices)
    layout = like_training(grid, training) if training else choose_columns(grid, choices)
    label, features, left_out = layout
    rows, columns = grid.rows, [features] * len(grid.rows)
    values = numbers(rows, columns, choices.exact, show)
    check_decimal_marks(grid, features, choices.decimal)
    labels = read_labels(grid, label, choices, training.classes if training else None)
    named = [name_of(grid, j) for j in features]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED // 2 : -1] = ["..."]
    which = f"columns {', '.join(named)}" if features[1:] else f"column {named[0]}"
    grid.left_out[:0] = [called(grid, j) for j in left_out]
    summary = summarise(grid, len(features), which, f"{called(grid, label)}, {labels.summary}")
    positions = [range(len(features))] * len(rows)
    return Dataset(grid, layout, columns, values, positions, len(features), labels, summary)


def like_training(grid: Grid, training: Dataset) -> Columns:
    """Named columns are found by their names, in any case and order. Others go by their place."""
    layout: Columns = training.layout
    ours, theirs = ([name.casefold() for name in g.names] for g in (grid, training.grid))
    are_named = ours and theirs and grid.names_may_be != "a remark"
    widths = [len(g.rows[0].cells) for g in (grid, training.grid)]
    if widths[0] == widths[1] and (ours == theirs or not are_named):
        return layout
    if are_named and sorted(ours) == sorted(theirs) and isdistinct(ours):
        place = [ours.index(name) for name in theirs]
        features, left_out = ([place[j] for j in columns] for columns in layout[1:])
        return Columns(place[layout.label], features, left_out)
    shown = [brief(g.names or width) for g, width in zip((grid, training.grid), widths)]
    raise ValueError(f"its columns ({shown[0]}) are not the training file's ({shown[1]})")


def from_libsvm(
    lines: Sequence[str], choices: Choices, show: Show, training: Dataset | None
) -> Dataset:
    if choices.label not in (None, "1") or choices.header or choices.keep:
        raise ValueError("a LIBSVM file has its label first, and no header or index column")
    known = training.layout if training else None
    rows, positions, indices, width = read_libsvm(lines, choices.ignore, known)
    grid = Grid(rows, [], [f"index {index}" for index in choices.ignore])
    columns = [range(1, len(row.cells)) for row in rows]
    values = numbers(rows, columns, choices.exact, show)
    labels = read_labels(
        grid, 0, choices._replace(header=False), training.classes if training else None
    )
    which = f"LIBSVM indices from {indices.start}"
    summary = summarise(grid, width, which, f"column 1, {labels.summary}")
    return Dataset(grid, indices, columns, values, positions, width, labels, summary)


def summarise(grid: Grid, width: int, which: str, label: str) -> str:
    features = f"{counted(width, 'feature')} ({which})"
    summary = f"read {counted(len(grid.rows), 'row')} of {features}; the label is {label}"
    return f"{summary}; left out {', '.join(grid.left_out)}" if grid.left_out else summary


def numbers(
    rows: Sequence[Row], columns: Sequence[Sequence[int]], exact: bool, show: Show
) -> list[list[Num]]:
    """All in one type: ints if every cell is a whole number."""

    def read(row: Row, column: int) -> Num:
        try:
            return to_number(row.cells[column], exact)
        except ValueError as error:
            raise at_line(row.line, error, column) from None

    values = []
    for row, used in zip(rows, columns):
        show(f"reading line {row.line:,}")
        values.append([read(row, column) for column in used])
    if any(type(x) is float for xs in values for x in xs):
        for row, used, xs in zip(rows, columns, values):
            for column, x in zip(used, xs):
                if too_long_for_float(x):
                    problem = f"{brief(x)} has more digits than a float holds; use --exact"
                    raise at_line(row.line, problem, column)
            xs[:] = map(float, xs)
    return values


def check_decimal_marks(grid: Grid, columns: Sequence[int], decimal: str | None) -> None:
    """One mark serves the whole table, and 1,234 or 1.234 is read only where that is known."""

    def marked() -> Iterator[tuple[int, int, str, str]]:
        for row in grid.rows:
            for j in columns:
                if "." in (cell := row.cells[j]) or "," in cell:
                    yield row.line, j, cell, "point" if "." in cell else "comma"

    evident = next((mark for *_, cell, mark in marked() if not EITHER_WAY.fullmatch(cell)), None)
    if grid.delimiter.isspace() and len(columns) == 1 and evident == "comma" and not decimal:
        line, column, cell, _ = next(marked())
        problem = f"{cell!r} could be one feature or two; pass --decimal comma for one"
        raise at_line(line, f"{problem}, or put the same delimiter before the label", column)
    expected = decimal or evident or ("comma" if grid.delimiter == ";" else "point")
    for line, column, cell, mark in marked():
        if mark == expected:
            continue
        if decimal or evident:
            problem = f"{cell!r} has a {mark}, but the table's decimal mark is a {expected}"
        else:
            problem = (
                f"{cell!r} is ambiguous; pass --decimal {mark} if that is the decimal mark, "
                "or save the numbers without thousands separators"
            )
        raise at_line(line, problem, column)
