"""A saved table: its delimiter, and the title and header above its data."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from .cells import GROUPED, LONGEST_CELL, MISSING, WORDS, is_number, is_value
from .choices import Grid, Row, at_line, check_width
from .columns import could_name_rows, numbers_the_rows

DELIMITERS = ";", "\t", ",", " "  # the earlier wins a draw
LAST_ROWS = 50  # that decide the delimiter
COMMENT = re.compile(r"\s*#+(\s|$)")
USUAL_LABELS = {"1", "+1", "0", "-1", *WORDS}

NO_DATA = "there are no rows of numbers down to this last line"
HEADER_OR_NOT = "this could be a header or a sample; say which with --header or --no-header"


def read_delimited(lines: Sequence[str], has_header: bool | None) -> Grid:
    delimiter = delimiter_of(lines)
    if not (rows := split(lines, delimiter)):
        raise ValueError("there are no rows")
    rows = without_margins(rows)
    widths = [len(row.cells) for row in rows if any(map(is_value, row.cells))]
    width = max(reversed(widths), key=Counter(widths).__getitem__, default=0)
    start = data_start(rows, width, delimiter, has_header)
    if not widths or start == len(rows):
        raise at_line(rows[-1].line, NO_DATA)
    above, rows = rows[:start], rows[start:]
    check_width(rows, width, "most rows have")
    if width < 2:
        raise at_line(rows[0].line, "a row needs at least one feature and a label")

    header = None if has_header is False else full_header(above, width)
    if above and not header and has_header is not False:
        header = short_header(above[-1], rows, delimiter, lines, bool(has_header))
    names = header.cells if header else names_in_a_comment(lines[: rows[0].line], width, delimiter)
    if not header and has_header is None and is_numbered_by_pandas(rows, delimiter):
        raise at_line(rows[0].line, HEADER_OR_NOT)
    titles = [f"line {row.line}" for row in above if not header or row.line != header.line]
    return Grid(rows, names, titles, "comma" if delimiter == ";" else "point")


def split(lines: Sequence[str], delimiter: str, quote: str = '"') -> list[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    kept = spaced(["" if COMMENT.match(line) else line for line in lines], delimiter)
    ended = (f"{line}\n" for line in kept)
    reader = csv.reader(
        ended, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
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


def without_margins(rows: list[Row]) -> list[Row]:
    """Drop the columns at either side that are empty in every row."""
    left = min(next(j for j, cell in enumerate(row.cells) if cell) for row in rows)
    right = max(max(j for j, cell in enumerate(row.cells) if cell) for row in rows) + 1
    return [Row(row.line, row.cells[left:right]) for row in rows]


def data_start(rows: Sequence[Row], width: int, delimiter: str, has_header: bool | None) -> int:
    """The position of the first row that is neither a title nor the header."""
    start = 0
    while start < len(rows) and is_text(rows, start, width, delimiter):
        if has_header is False and len(rows[start].cells) == width == sum(
            map(bool, rows[start].cells)
        ):
            break
        start += 1
    named = any(sum(map(bool, row.cells)) >= max(2, width - 1) for row in rows[:start])
    pandas = rows[start:] and rows[start].cells == ["", *map(str, range(width - 1))]
    return min(
        len(rows), start + bool(not named and (has_header or (pandas and has_header is None)))
    )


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


def full_header(above: Sequence[Row], width: int) -> Row | None:
    headers = [row for row in above if len(row.cells) == width and sum(map(bool, row.cells)) > 1]
    return max(headers, key=lambda row: sum(map(bool, row.cells)), default=None)


def short_header(
    text: Row, rows: Sequence[Row], delimiter: str, lines: Sequence[str], is_header: bool
) -> Row | None:
    """R gives the column of row names no cell in the header."""
    names, width = [cell for cell in text.cells if cell], len(rows[0].cells)
    is_header |= lines[text.line - 1].lstrip().startswith('"') and len(names) > 1
    is_header |= delimiter != " " and len(names) > 1 and not any(" " in name for name in names)
    first = [row.cells[0] for row in rows]
    if len(names) == width - 1 > 1 and could_name_rows(first) and len(set(first)) == len(first):
        if is_header or numbers_the_rows(first):
            return Row(text.line, ["", *names])
        problem = "this could be a header that leaves out a column of row names, or a title"
        raise at_line(text.line, f"{problem}; say which with --header or --no-header")
    if is_header:
        problem = f"the header has {len(text.cells)} cells, but the rows have {width}"
        raise at_line(text.line, f"{problem}; if it is a title, pass --no-header")
    return None


def names_in_a_comment(lines: Sequence[str], width: int, delimiter: str) -> list[str]:
    """numpy writes its header as the last comment above the data."""
    comment = next((line for line in reversed(lines) if COMMENT.match(line)), "").lstrip(" #")
    for names in [name.strip() for name in comment.split(delimiter)], words(comment):
        if len(names) == width and not any(map(is_number, names)):
            return names
    return []


def is_numbered_by_pandas(rows: Sequence[Row], delimiter: str) -> bool:
    """Columns with no names are written as 0, 1, 2... By hand, `0 1` is a usual first sample."""
    numbered = rows[0].cells == [str(j) for j in range(len(rows[0].cells))]
    return numbered and len(rows) > 1 and (delimiter != " " or rows[1].cells[0].endswith(".0"))
