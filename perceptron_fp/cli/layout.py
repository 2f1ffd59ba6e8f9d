"""Where the data is in a saved table: its delimiter, and the title and header above it.

Whatever might be a data row is kept as one, so that a typo in it is reported and not skipped.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .cells import GROUPED, LONGEST_CELL, WORDS, is_number, is_value

DELIMITERS = ";", "\t", ",", " "  # the earlier wins a draw
NO_DATA = "there are no rows of numbers down to this last line"
COMMENT = re.compile(r"\s*#+(\s|$)")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    delimiter: str
    header: Row | None
    rows: list[Row]
    notes: list[str]


def at_line(line: int, problem: object, column: int | None = None) -> ValueError:
    return ValueError(f"line {line}{'' if column is None else f', column {column + 1}'}: {problem}")


def split(lines: Sequence[str], delimiter: str, strict: bool) -> list[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    kept = ("" if COMMENT.match(line) else line for line in lines)
    if delimiter == " ":
        kept = (" ".join(line.split()) for line in kept)
    reader = csv.reader((f"{line}\n" for line in kept), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            cells = [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in cells]
            if strict and any("\n" in cell for cell in cells) and swallows_data(cells):
                raise at_line(line, "a quote is not closed")
            if any(cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:  # a cell that is past even the csv module's limit
        if strict:
            problem = f"a quote is not closed, or a cell has over {LONGEST_CELL} characters"
            raise at_line(line, problem) from None
    return rows


def swallows_data(cells: Sequence[str]) -> bool:
    """A header's cell may wrap, but not around lines that have numbers in them."""
    return any(map(is_number, (t for c in cells if "\n" in c for t in tokens(c))))


def tokens(text: str) -> list[str]:
    return [token for token in re.split(r"""[\s,;"']+""", text) if token]


def delimiter_of(lines: Sequence[str]) -> str:
    """The one that turns the last rows into the most values."""
    last = [line for line in lines if line.strip(' \t,;"') and not COMMENT.match(line)][-50:]

    def values(delimiter: str) -> int:
        rows = [row for line in last for row in split([line], delimiter, strict=False)]
        return sum(sum(map(is_value, row.cells)) for row in rows if len(row.cells) > 1)

    best = max(DELIMITERS, key=values)
    if best == " " and all("\t" in line for line in last):
        # Some files have spaces between the features and a tab before the label.
        cells = [row.cells for row in split(last, "\t", strict=False)]
        spaced = [c for row in cells for c in row if " " in c and any(map(is_number, c.split()))]
        if max(sum(map(bool, row)) for row in cells) > 2 or all(map(GROUPED.fullmatch, spaced)):
            return "\t"
    return best


def is_prose(row: Row, width: int, delimiter: str, last_cells: set[str]) -> bool:
    """Whether a row above the data is a title or a header, beyond doubt."""
    filled = [cell for cell in row.cells if cell]
    if len(row.cells) == width and row.cells[-1].casefold() in last_cells:
        return False
    if len(row.cells) == width and not any(map(is_value, filled)) and len(filled) > 1:
        return not all(re.match(r"[-+.]?\d", cell) for cell in filled)
    if len(row.cells) == width == len(filled) and (delimiter != " " or width == 2):
        return False
    words = tokens(" ".join(filled))
    values = sum(map(is_value, words))
    text = sum(not is_value(word) and not re.match(r"[-+.]?\d", word) for word in words)
    if len(filled) > 1 and delimiter != " " and len(row.cells) != width and is_value(filled[-1]):
        return text > values
    return not (words and is_value(words[0]) and text <= values) and text >= max(values, 1)


def without_margins(rows: list[Row]) -> list[Row]:
    """Drop the columns at either side that are empty in every row."""
    left = min(next(j for j, cell in enumerate(row.cells) if cell) for row in rows)
    right = max(max(j for j, cell in enumerate(row.cells) if cell) for row in rows) + 1
    return [Row(row.line, row.cells[left:right]) for row in rows]


def find_layout(text: str) -> Layout:
    lines = re.split(r"\r\n|\r|\n", text)
    delimiter = delimiter_of(lines)
    if not (rows := split(lines, delimiter, strict=True)):
        raise ValueError("there are no rows")
    rows = without_margins(rows)
    if not (numeric := [row for row in rows if any(map(is_value, row.cells))]):
        raise at_line(rows[-1].line, NO_DATA)
    widths = [len(row.cells) for row in numeric]
    width = max(reversed(widths), key=Counter(widths).__getitem__)
    last_cells = {row.cells[-1].casefold() for row in numeric[1:] if len(row.cells) == width}
    last_cells = (last_cells | {"1", "+1", "0", "-1", *WORDS}) - {""}

    start = 0
    while start < len(rows) and is_prose(rows[start], width, delimiter, last_cells):
        start += 1
    if start == len(rows):
        raise at_line(rows[-1].line, NO_DATA)
    above, rows = rows[:start], rows[start:]
    for row in rows:
        if len(row.cells) != width:
            raise at_line(row.line, f"most rows have {width} cells, but this has {len(row.cells)}")
    if width < 2:
        raise at_line(rows[0].line, "a row needs at least one feature and a label")

    notes = [
        f"line {row.line} was read as a title"
        for row in above
        if any(map(is_number, tokens(" ".join(row.cells))))
    ]
    return Layout(delimiter, header_among(above, rows, delimiter), rows, notes)


def header_among(above: Sequence[Row], rows: Sequence[Row], delimiter: str) -> Row | None:
    """The row that names the columns. One that shows the data to be shifted is refused."""
    width = len(rows[0].cells)
    headers = [row for row in above if len(row.cells) == width and sum(map(bool, row.cells)) > 1]
    header = max(headers, key=lambda row: sum(map(bool, row.cells)), default=None)
    nearest = header or (above[-1] if above else None)
    if nearest is None:
        return None
    unnamed = not nearest.cells[0] if header else len(nearest.cells) == width - 1 > 1
    counts = ([str(first + i) for i in range(len(rows))] for first in (0, 1))
    if unnamed and (header or [row.cells[0] for row in rows] in counts):
        problem = "the first column has no name; remove it if it numbers the rows, or else name it"
        raise at_line(nearest.line, problem)
    if not header and delimiter != " " and len(nearest.cells) > 1:
        names = [cell for cell in nearest.cells if cell]
        if len(names) > 1 and not any(" " in name for name in names):
            problem = f"the header has {len(nearest.cells)} cells, but the rows have {width}"
            raise at_line(nearest.line, f"{problem}; if it is a title, start it with '# '")
    return header
