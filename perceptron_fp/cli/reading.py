"""A table file as samples. Each error names its line."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, NamedTuple

from ..arithmetic.number_types import too_long_for_float
from .cells import EITHER_WAY, WORDS, label_key, to_number
from .layout import Layout, Row, at_line, find_layout

SIZE_LIMIT = 100_000_000  # bytes
NOT_TEXT = "this is not UTF-8 text; save the table as CSV in UTF-8"


class Dataset(NamedTuple):
    samples: list[tuple[list[Any], bool]]
    lines: list[int]
    names: list[str]  # of the features, if there is a header
    notes: list[str]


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


def read_table(
    text: str,
    *,
    exact: bool = False,
    label: str | None = None,
    positive: str | None = None,
    decimal: str | None = None,
    show: Callable[[str], None] = lambda _: None,
) -> Dataset:
    layout = find_layout(text)
    column = label_column(layout, label)
    others = [j for j in range(len(layout.rows[0].cells)) if j != column]
    features = []
    for row in layout.rows:
        show(f"reading line {row.line:,}")
        features.append([read_cell(row, j, exact) for j in others])
    check_decimal_marks(layout, others, decimal)
    if any(type(x) is float for xs in features for x in xs):
        features = [in_floats(row, others, xs) for row, xs in zip(layout.rows, features)]
    notes = list(layout.notes)
    if positive is None:
        labels = standard_labels(layout.rows, column)
    else:
        labels = chosen_labels(layout, column, positive, notes)
    names = [layout.header.cells[j] for j in others] if layout.header else []
    return Dataset(list(zip(features, labels)), [row.line for row in layout.rows], names, notes)


def label_column(layout: Layout, label: str | None) -> int:
    width = len(layout.rows[0].cells)
    if label is None:
        return width - 1
    names = layout.header.cells if layout.header else []
    named = [j for j, name in enumerate(names) if name == label] or [
        j for j, name in enumerate(names) if name.casefold() == label.casefold()
    ]
    if len(named) > 1:
        raise ValueError(f"--label {label!r} names {len(named)} columns; give its number")
    if named:
        return named[0]
    if label.isdecimal() and 1 <= int(label) <= width:
        return int(label) - 1
    known = f"one of {brief(names)}" if names else "a name, as there is no header"
    raise ValueError(f"--label {label!r} is neither a number from 1 to {width} nor {known}")


def read_cell(row: Row, column: int, exact: bool) -> Any:
    try:
        return to_number(row.cells[column], exact)
    except ValueError as error:
        raise at_line(row.line, error, column) from None


def in_floats(row: Row, columns: Sequence[int], xs: Sequence[Any]) -> list[float]:
    for j, x in zip(columns, xs):
        if too_long_for_float(x):
            problem = f"{brief(x)} has more digits than a float holds; use --exact"
            raise at_line(row.line, problem, j)
    return list(map(float, xs))


def check_decimal_marks(layout: Layout, columns: Sequence[int], decimal: str | None) -> None:
    """One mark serves the whole table, and 1,234 or 1.234 is read only where that is known."""

    def marked() -> Iterator[tuple[int, int, str, str]]:
        for row in layout.rows:
            for j in columns:
                if "." in (cell := row.cells[j]) or "," in cell:
                    yield row.line, j, cell, "point" if "." in cell else "comma"

    evident = next((mark for *_, cell, mark in marked() if not EITHER_WAY.fullmatch(cell)), None)
    expected = decimal or evident or ("comma" if layout.delimiter == ";" else "point")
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


def keys_of(rows: Sequence[Row], column: int) -> list[object]:
    known: dict[str, object] = {}
    for row in rows:
        if (cell := row.cells[column]) not in known:
            try:
                known[cell] = label_key(cell)
            except ValueError as error:
                raise at_line(row.line, error, column) from None
    return [known[row.cells[column]] for row in rows]


def standard_labels(rows: Sequence[Row], column: int) -> list[bool]:
    meanings: dict[object, bool] = {1: True, 0: False, -1: False}
    meanings.update(WORDS.items())
    keys, first_line = keys_of(rows, column), dict[object, int]()
    for row, key in zip(rows, keys):
        if key not in meanings:
            problem = (
                f"the label {brief(row.cells[column])} is not 1/0, +1/-1, true/false or yes/no; "
                "name the True class with --positive, or another column with --label"
            )
            raise at_line(row.line, problem, column)
        first_line.setdefault(key, row.line)
        if 0 in first_line and -1 in first_line:
            problem = (
                f"the labels hold both 0 (line {first_line[0]}) and -1 (line {first_line[-1]})"
            )
            raise at_line(row.line, problem, column)
    return [meanings[key] for key in keys]


def chosen_labels(layout: Layout, column: int, positive: str, notes: list[str]) -> list[bool]:
    """True for one label. Any other is False, so a stray one must not slip in unseen."""
    rows, chosen = layout.rows, label_key(positive.strip())
    keys = keys_of(rows, column)
    counts = Counter(keys)
    spelling = {key: row.cells[column] for row, key in zip(rows, keys)}
    if chosen not in counts:
        raise ValueError(f"no label is {positive!r}; the labels are {brief([*spelling.values()])}")
    if len(counts) > 2:
        for row, key in zip(rows, keys):
            if counts[key] == 1 < counts[chosen] and is_misspelt(str(key), str(chosen)):
                problem = f"the label {brief(spelling[key])} looks like a typo for {positive!r}"
                raise at_line(row.line, problem, column)
        if not layout.header and counts[keys[0]] == 1 and counts_up(rows[0], column):
            problem = "this could be a header or a sample; give the columns names that are words"
            raise at_line(rows[0].line, problem)
        falses = [f"{brief(spelling[k])} ({n})" for k, n in counts.items() if k != chosen]
        notes.append(f"False labels: {', '.join(falses[:20])}{', ...' * (len(falses) > 20)}")
    return [key == chosen for key in keys]


def is_misspelt(word: str, right: str) -> bool:
    """Close to the right word, and not merely numbered otherwise, like class1 and class2."""
    word, right = ("".join(c for c in text if not c.isdigit()) for text in (word, right))
    wraps_it = len(right) > 3 and right in word
    return word != right and (wraps_it or bool(get_close_matches(word, [right], 1, 0.8)))


def counts_up(row: Row, label: int) -> bool:
    """Whether the features are consecutive whole numbers, like unnamed columns or years."""
    cells = [cell for j, cell in enumerate(row.cells) if j != label]
    if len(cells) < 2 or not cells[0].isdecimal():
        return False
    return cells == [str(int(cells[0]) + i) for i in range(len(cells))]
