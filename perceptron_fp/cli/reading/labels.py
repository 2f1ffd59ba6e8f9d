"""A column of labels as True and False."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from reprlib import repr as brief

from .cells import WORDS, label_key
from .choices import Row, at_line
from .delimited import HEADER_OR_NOT

MEANINGS = dict[object, bool]([(1, True), (0, False), (-1, False), *WORDS.items()])
MOST_LISTED = 20
ALIKE = 0.8  # of two spellings, as difflib measures it


def keys_of(rows: Sequence[Row], column: int) -> list[object]:
    known: dict[str, object] = {}
    for row in rows:
        if (cell := row.cells[column]) not in known:
            try:
                known[cell] = label_key(cell)
            except ValueError as error:
                raise at_line(row.line, error, column) from None
    return [known[row.cells[column]] for row in rows]


def standard_labels(rows: Sequence[Row], column: int, may_have_header: bool) -> list[bool]:
    keys, first_line = keys_of(rows, column), dict[object, int]()
    for row, key in zip(rows, keys):
        if key not in MEANINGS:
            problem = (
                f"the label {brief(row.cells[column])} is not 1/0, +1/-1, true/false or yes/no; "
                "name the True class with --positive, or another column with --label"
            )
            if may_have_header and row is rows[0] and keys.count(key) == 1:
                problem += "; if this line is a header, pass --header"
            raise at_line(row.line, problem, column)
        first_line.setdefault(key, row.line)
        if 0 in first_line and -1 in first_line:
            lines = f"0 (line {first_line[0]}) and -1 (line {first_line[-1]})"
            raise at_line(row.line, f"the labels hold both {lines}", column)
    return [MEANINGS[key] for key in keys]


def chosen_labels(
    rows: Sequence[Row], column: int, positive: str, may_have_header: bool
) -> tuple[list[bool], str]:
    """True for one label, and the False ones in words. A stray label must not slip in unseen."""
    chosen, keys = label_key(positive.strip()), keys_of(rows, column)
    counts = Counter(keys)
    spelling = {key: row.cells[column] for row, key in zip(rows, keys)}
    if chosen not in counts:
        raise ValueError(f"no label is {positive!r}; the labels are {brief([*spelling.values()])}")
    lone = [(row, key) for row, key in zip(rows, keys) if counts[key] == 1 and key != chosen]
    for row, key in lone:
        if len(counts) > 2 and counts[chosen] > 1 and is_misspelt(str(key), str(chosen)):
            problem = f"the label {brief(spelling[key])} looks like a typo for {positive!r}"
            raise at_line(row.line, problem, column)
    if may_have_header and lone and lone[0][0] is rows[0] and len(rows) > 2:
        raise at_line(rows[0].line, f"no other line has this label, so {HEADER_OR_NOT}")
    falses = [f"{brief(spelling[key])} ({n:,})" for key, n in counts.items() if key != chosen]
    listed = ", ".join(falses[:MOST_LISTED]) + ", ..." * (len(falses) > MOST_LISTED)
    return [key == chosen for key in keys], listed


def is_misspelt(word: str, right: str) -> bool:
    """A slip of a letter or of punctuation, or markup. class1 and class2 differ on purpose."""
    if right in word and ("<" in word or not word.isprintable()):
        return True
    if [c for c in word if c.isdigit()] != [c for c in right if c.isdigit()]:
        return False
    word, right = ("".join(filter(str.isalpha, text)) for text in (word, right))
    alike = SequenceMatcher(None, word, right).ratio() >= ALIKE
    return len(right) > 1 and alike and abs(len(word) - len(right)) <= 1
