"""A column of labels as True and False, or as classes."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import product
from reprlib import repr as brief
from typing import Any, NamedTuple

from toolz import groupby, isdistinct, unique

from .cells import MISSING, WORDS, label_key
from .choices import HEADER_OR_NOT, Choices, Grid, at_line

SIGNS = {"+": True, "-": False}
MEANINGS = dict[object, bool]([(1, True), (0, False), (-1, False), *WORDS.items(), *SIGNS.items()])
NOT_STANDARD = (
    "is not 1/0, +1/-1, true/false or yes/no; name the True class with --positive, keep every "
    "class with --multiclass, or name another column with --label"
)
MOST_LISTED = 20
ALIKE = 0.8  # of two spellings, as difflib measures it


class Labels(NamedTuple):
    values: list[Any]
    meanings: Mapping[object, Any]  # of each key
    summary: str


class Found(NamedTuple):
    """One label of a file, however it is spelled."""

    text: str
    line: int
    rows: int


def keys_of(grid: Grid, column: int) -> list[object]:
    cells, declared = [row.cells[column] for row in grid.rows], grid.declared.get(column, [])
    literal = not isdistinct(map(label_key, declared))  # as in {A,a}
    meant = {*declared, "-"} if "+" in cells else declared
    keys: dict[str, object] = {}
    for line, row in unique(grid.rows, lambda row: row.cells[column]):
        try:
            if (cell := row[column]).lower() in MISSING and cell not in meant:
                raise ValueError(
                    f"the label is missing ({cell!r})" if cell else "the label is empty"
                )
            if declared and cell not in declared:
                raise ValueError(f"the label {brief(cell)} is not among those declared")
            keys[cell] = cell if literal else label_key(cell)
        except ValueError as error:
            raise at_line(line, error, column) from None
    return [keys[cell] for cell in cells]


def read_labels(grid: Grid, column: int, choices: Choices, training: Labels | None) -> Labels:
    keys = keys_of(grid, column)
    groups = groupby(lambda i: keys[i], range(len(keys))).items()
    found = {
        k: Found(grid.rows[i[0]].cells[column], grid.rows[i[0]].line, len(i)) for k, i in groups
    }
    may_be_header = not grid.names and choices.header is None and found[keys[0]].rows == 1
    meanings: Mapping[object, Any] = MEANINGS
    if choices.positive is None and not choices.multiclass:
        problem = NOT_STANDARD
        if may_be_header and keys[0] not in meanings:
            problem += "; if this line is a header, pass --header"
        if 0 in found and -1 in found:
            both = f"the labels hold both 0 (line {found[0].line}) and -1 (line {found[-1].line})"
            raise at_line(max(found[0].line, found[-1].line), both, column)
    elif training:
        meanings, problem = training.meanings, "is not in the training file"
    else:
        has_decimals = any(isinstance(key, Fraction) and key % 1 for key in found)
        if choices.multiclass and has_decimals and len(found) > max(MOST_LISTED, len(keys) / 2):
            raise ValueError(
                f"column {column + 1} has {len(found):,} different numbers in {len(keys):,} rows: "
                "those are measurements, not classes; name the labels' column with --label"
            )
        meanings = named_meanings(found, choices.positive, column)
        if may_be_header and meanings[keys[0]] is not True and len(keys) > len(found):
            raise at_line(grid.rows[0].line, f"no other line has this label, so {HEADER_OR_NOT}")
    for key, label in found.items():
        if key not in meanings:
            raise at_line(label.line, f"the label {brief(label.text)} {problem}", column)
    values = [meanings[key] for key in keys]
    others = [f"{brief(f.text)} ({f.rows:,})" for k, f in found.items() if meanings[k] is not True]
    listed = ", ".join([*others[:MOST_LISTED], "..."] if others[MOST_LISTED:] else others)
    if choices.multiclass:
        return Labels(values, meanings, f"with the classes {listed}")
    falses = f" and False for {listed}" if listed and choices.positive is not None else ""
    return Labels(values, meanings, f"True in {sum(values):,}{falses}")


def named_meanings(
    found: Mapping[Any, Found], positive: str | None, column: int
) -> dict[object, Any]:
    """True for the `positive` label or, without one, a class for each. No typo may slip in."""
    named = sorted(found, key=lambda key: (isinstance(key, str), key))
    meanings: dict[object, Any] = {key: found[key].text for key in named}
    if positive is not None:
        named = [positive if positive in found else label_key(positive.strip())]
        if named[0] not in found:
            raise ValueError(f"no label is {positive!r}; they are {brief([*meanings.values()])}")
        meanings = {key: key in named for key in found}
    lone = [key for key, label in found.items() if label.rows == 1 and len(found) > 2]
    for key, usual in product(lone, (key for key in named if found[key].rows > 1)):
        if is_misspelt(str(key), str(usual)):
            problem = (
                f"the label {brief(found[key].text)} looks like a typo for {found[usual].text!r}"
            )
            raise at_line(found[key].line, problem, column)
    return meanings


def is_misspelt(word: str, right: str) -> bool:
    """A slip of a letter or of punctuation, or markup. class1 and class2 differ on purpose."""
    if right in word and ("<" in word or not word.isprintable()):
        return True
    if [c for c in word if c.isdigit()] != [c for c in right if c.isdigit()]:
        return False
    word, right = ("".join(filter(str.isalpha, text)) for text in (word, right))
    alike = SequenceMatcher(None, word, right).ratio() >= ALIKE
    return len(right) > 1 and alike and abs(len(word) - len(right)) <= 1
