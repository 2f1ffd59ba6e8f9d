"""A saved table: its delimiter, and the title and header above its data."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from .cells import GROUPED, LONGEST_CELL, MISSING, WORDS, is_number, is_value
from .choices import HEADER_OR_NOT, Choices, Grid, Row, at_line, check_width
from .columns import could_name_rows

DELIMITERS = ";", "\t", ",", " "  # the earlier wins a draw
LAST_ROWS = 50  # that decide the delimiter
COMMENT = re.compile(r"\s*#+(\s|$)")
USUAL_LABELS = {"1", "+1", "0", "-1", *WORDS}


def read_delimited(lines: Sequence[str], choices: Choices) -> Grid:
    delimiter = delimiter_of(lines)
    if not (rows := split(lines, delimiter)):
        raise ValueError("there are no rows")
    rows = without_padding(rows, delimiter)
    widths = [len(row.cells) for row in rows if any(map(is_value, row.cells))]
    width = max(reversed(widths), key=Counter(widths).__getitem__, default=0)
    start = data_start(rows, width, delimiter, choices.header)
    if not widths or start == len(rows):
        raise at_line(rows[-1].line, "there are no rows of numbers down to this last line")
    above, rows = rows[:start], rows[start:]
    check_width(rows, width, "most rows have", "; if this line is no sample, pass --header")
    grid = Grid(rows, [], [f"line {row.line}" for row in above], delimiter)
    if header := None if choices.header is False else header_in(above, grid, lines, choices):
        is_sure = delimiter != " " or choices.header or '"' in lines[header.line - 1]
        grid.left_out.remove(f"line {header.line}")
        return grid._replace(names=header.cells, names_may_be="" if is_sure else "a title")
    if choices.header is None and is_numbered_by_pandas(grid):
        raise at_line(rows[0].line, HEADER_OR_NOT)
    # numpy writes its header as the last comment above the data.
    comment = next((line for line in lines[rows[0].line - 1 :: -1] if COMMENT.match(line)), "")
    if comment.startswith("#\t") and comment.count("\t") == width - 1:  # a column named #
        comment = comment.replace("#", "id", 1)
    for names in comment.lstrip(" #").split(delimiter), words(comment.lstrip(" #")):
        if len(names) == width and not any(map(is_number, names)):
            doubt = "" if delimiter in comment.replace(" ", "") else "a remark"
            return grid._replace(names=[name.strip() for name in names], names_may_be=doubt)
    return grid


def header_in(
    above: Sequence[Row], grid: Grid, lines: Sequence[str], choices: Choices
) -> Row | None:
    """The line above the data that names its columns, with a cell for each."""
    width = len(grid.rows[0].cells)
    if full := [row for row in above if len(row.cells) == width and sum(map(bool, row.cells)) > 1]:
        return max(full, key=lambda row: sum(map(bool, row.cells)))
    line, cells = above[-1] if above else (0, [])
    if len(names := [cell for cell in cells if cell]) < 2 or any(map(is_number, names)):
        return None
    if len(names) == width - 1 and could_name_rows(grid, 0):
        first = lines[grid.rows[0].line - 1].strip()
        is_from_r = first.startswith('"') and first.count('"') < 2 * width  # it quotes only text
        if "1" in choices.keep:
            return Row(line, [*names, ""])
        if "1" in choices.ignore or is_from_r:
            return Row(line, ["", *names])
        raise at_line(
            line,
            f"there are {width} columns but {len(names)} names, so column 1 could be row names; "
            "pass --ignore 1 if it is, --keep 1 if not, or --no-header if this line is a title",
        )
    if choices.header or (grid.delimiter != " " and not any(" " in name for name in names)):
        problem = f"the header has {len(cells)} cells, but the rows have {width}"
        raise at_line(line, f"{problem}; if it is a title, pass --no-header")
    return None


def split(lines: Sequence[str], delimiter: str) -> list[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    kept = spaced(["" if COMMENT.match(line) else line for line in lines], delimiter)
    ended = (f"{line}\n" for line in kept)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    while (line := reader.line_num + 1) <= len(kept):
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > line or "expected after" not in str(error):
                problem = f"a quote is not closed, or a cell has over {LONGEST_CELL} characters"
                raise at_line(line, problem) from None
            # Text after a closing quote. As it stands, the line is a title or has a bad cell.
            cells = [
                re.sub(r'^\s*"([^"]*)"\s*$', r"\1", c) for c in kept[line - 1].split(delimiter)
            ]
        cells = [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in cells]
        # A header's cell may wrap, but not around lines that have numbers in them.
        if reader.line_num > line and any(
            "\n" in c and any(map(is_number, words(c))) for c in cells
        ):
            raise at_line(line, "a quote is not closed")
        if any(cells):
            rows.append(Row(line, cells))
    return rows


def words(text: str) -> list[str]:
    return [word for word in re.split(r"""[\s,;"']+""", text) if word]


def delimiter_of(lines: Sequence[str]) -> str:
    last = [line for line in lines if line.strip(' \t,;"') and not COMMENT.match(line)][-LAST_ROWS:]

    def cells(delimiter: str) -> list[list[str]]:
        """Of each line alone, so that a stray quote spoils only its own."""
        starts = (line[: csv.field_size_limit()] for line in spaced(last, delimiter))
        readers = (
            csv.reader([line], delimiter=delimiter, skipinitialspace=True) for line in starts
        )
        return [[cell.strip() for cell in next(reader)] for reader in readers]

    def values(delimiter: str) -> int:
        return sum(sum(map(is_value, row)) for row in cells(delimiter) if len(row) > 1)

    best = max(DELIMITERS, key=values)
    if best == " " and all("\t" in line for line in last):
        # Some files have spaces between the features and a tab before the label.
        rows = cells("\t")
        mixed = [c for row in rows for c in row if " " in c and any(map(is_number, c.split()))]
        if max(sum(map(bool, row)) for row in rows) > 2 or all(map(GROUPED.fullmatch, mixed)):
            return "\t"
    return best


def spaced(lines: Sequence[str], delimiter: str) -> list[str]:
    """Where spaces are the delimiter, any run of white space is one."""
    return [" ".join(line.split()) if delimiter == " " else line.rstrip(" ") for line in lines]


def without_padding(rows: list[Row], delimiter: str) -> list[Row]:
    """Drop the columns at either side that are empty in every row, and tabs that only align."""
    data = [row.cells for row in rows if any(map(is_value, row.cells))]
    if delimiter == "\t" and len({sum(map(bool, c)) for c in data}) == 1 < len(set(map(len, data))):
        return [Row(row.line, [cell for cell in row.cells if cell]) for row in rows]
    left = min(next(j for j, cell in enumerate(row.cells) if cell) for row in rows)
    right = max(max(j for j, cell in enumerate(row.cells) if cell) for row in rows) + 1
    return [Row(row.line, row.cells[left:right]) for row in rows]


def data_start(rows: Sequence[Row], width: int, delimiter: str, has_header: bool | None) -> int:
    """The position of the first row that is neither a title nor the header."""
    start = 0
    while start < len(rows) and is_text(rows, start, width, delimiter):
        if has_header is False and len(rows[start].cells) == width and all(rows[start].cells):
            break
        start += 1
    is_named = any(sum(map(bool, row.cells)) >= max(2, width - 1) for row in rows[:start])
    if is_named or start == len(rows) or has_header is False:
        return start
    is_from_pandas = rows[start].cells == ["", *map(str, range(width - 1))]
    return start + 1 if has_header or is_from_pandas else start


def is_text(rows: Sequence[Row], at: int, width: int, delimiter: str) -> bool:
    """Whether a row above the data is beyond doubt no sample, not even a mistyped one."""
    cells = rows[at].cells
    filled = [cell for cell in cells if cell]
    worded = [
        not re.match(r"[-+.]?\d", c) and c.lower() not in MISSING | set(WORDS) for c in filled
    ]
    if len(filled) == 1:
        return worded[0] or any(
            word.isalpha() and word.lower() not in WORDS for word in words(filled[0])[1:]
        )
    if len(cells) != width and delimiter == " ":
        return worded[0] and 2 * sum(worded) >= len(filled)
    below = (row.cells for row in rows[at + 1 :] if any(map(is_value, row.cells)))
    has_a_label = cells[-1].lower() in USUAL_LABELS or any(
        cells[j] and cells[j].casefold() == other[j].casefold() for other in below for j in (0, -1)
    )
    return 2 * sum(worded) > len(filled) and not has_a_label


def is_numbered_by_pandas(grid: Grid) -> bool:
    """Columns with no names are written as 0, 1, 2..., and from 0 again after a `concat`.

    By hand, such a line is a usual first sample. So most of them count only above decimals.
    """
    first, *below = (row.cells for row in grid.rows)
    counts = [[str(j) for n in (k, len(first) - k) for j in range(n)] for k in range(len(first))]
    has_decimals = any(all("." in cell for cell in column) for column in zip(*below))
    if grid.delimiter == " ":
        return first == counts[0] and bool(below) and below[0][0].endswith(".0")
    return bool(below) and (first == counts[0] or (first in counts and has_decimals))
