"""From a file's text to numbers and labels, with a line that says what was read."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from reprlib import repr as brief

from ...arithmetic.number_types import Num, too_long_for_float
from ..progress import Show
from .arff import is_arff, read_arff
from .cells import EITHER_WAY, to_number
from .choices import Choices, Grid, Row, at_line
from .columns import called, choose_columns
from .delimited import read_delimited
from .labels import chosen_labels, standard_labels
from .libsvm import is_libsvm, read_libsvm

SIZE_LIMIT = 100_000_000  # bytes
CELL_LIMIT = SIZE_LIMIT // 2  # the most that a table of that size can hold
NOT_TEXT = "this is not UTF-8 text; save the table as CSV in UTF-8"
MOST_NAMED = 6


@dataclass
class Dataset:
    """Row i has `values[i]` for the features at `positions[i]`, and 0 for any others."""

    rows: list[Row]
    columns: list[Sequence[int]]  # where in each row those values were written
    values: list[list[Num]]
    positions: Sequence[Sequence[int]]
    width: int
    labels: list[bool]
    names: list[str]  # of the features, if the file has any
    summary: str

    @cached_property
    def lines(self) -> list[int]:
        return [row.line for row in self.rows]

    @cached_property
    def number_type(self) -> type:
        return next((type(xs[0]) for xs in self.values if xs), int)

    @cached_property
    def samples(self) -> list[tuple[list[Num], bool]]:
        """With every zero written out."""
        if len(self.rows) * self.width > CELL_LIMIT:
            raise ValueError(
                f"{len(self.rows):,} rows of {self.width:,} features are past the limit of "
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
        cells = self.rows[i].cells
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


def read_dataset(text: str, choices: Choices, show: Show = lambda _: None) -> Dataset:
    lines = re.split(r"\r\n|\r|\n", text)
    if is_arff(lines):
        return from_grid(read_arff(lines), choices, show)
    if is_libsvm(lines):
        return from_libsvm(lines, choices, show)
    return from_grid(read_delimited(lines, choices.header), choices, show)


def from_grid(grid: Grid, choices: Choices, show: Show) -> Dataset:
    label, features, left_out = choose_columns(grid, choices)
    rows, columns = grid.rows, [features] * len(grid.rows)
    values = numbers(rows, columns, choices.exact, show)
    check_decimal_marks(grid, features, choices.decimal)
    labels, counted = read_labels(rows, label, choices, not grid.names and choices.header is None)
    named = [called(grid, j) for j in features]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED // 2 : -1] = ["..."]
    listed = f"column{'s' * (len(features) > 1)} {', '.join(named)}"
    summary = summarise(
        len(rows),
        f"{plural(len(features), 'feature')} ({listed})",
        f"column {called(grid, label)}, {counted}",
        [f"column {called(grid, j)}" for j in left_out] + grid.left_out,
    )
    names = [grid.names[j] for j in features] if grid.names else []
    positions = [range(len(features))] * len(rows)
    return Dataset(rows, list(columns), values, positions, len(features), labels, names, summary)


def from_libsvm(lines: Sequence[str], choices: Choices, show: Show) -> Dataset:
    if choices.label not in (None, "1") or choices.header or choices.keep:
        raise ValueError("a LIBSVM file has its label first, and no header or index column")
    rows, positions, first_index, width = read_libsvm(lines, choices.ignore)
    columns: list[Sequence[int]] = [range(1, len(row.cells)) for row in rows]
    values = numbers(rows, columns, choices.exact, show)
    labels, counted = read_labels(rows, 0, choices, may_have_header=False)
    features = f"{plural(width, 'feature')} (LIBSVM indices from {first_index})"
    left_out = [f"index {index}" for index in choices.ignore]
    summary = summarise(len(rows), features, f"column 1, {counted}", left_out)
    return Dataset(rows, columns, values, positions, width, labels, [], summary)


def read_labels(
    rows: Sequence[Row], column: int, choices: Choices, may_have_header: bool
) -> tuple[list[bool], str]:
    """The labels, and their counts in words."""
    if choices.positive is None:
        labels, falses = standard_labels(rows, column, may_have_header), ""
    else:
        labels, falses = chosen_labels(rows, column, choices.positive, may_have_header)
    return labels, f"True in {sum(labels):,}" + f" and False for {falses}" * bool(falses)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def summarise(count: int, features: str, label: str, left_out: Sequence[str]) -> str:
    summary = f"read {plural(count, 'row')} of {features}; the label is {label}"
    return summary + f"; left out {', '.join(left_out)}" * bool(left_out)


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
    expected = decimal or evident or grid.decimal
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
