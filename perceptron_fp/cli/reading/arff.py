"""Weka's ARFF, in its dense form, with Weka's rules for quotes, comments and declared types."""

import re
from collections.abc import Sequence

from .choices import Grid, Row, at_line, check_width

TOKEN = re.compile(r"""%.*|(["'])((?:\\.|(?!\1)[^\\])*)\1|[{}]|[^\s,{}%"']+|["']""")
ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
NUMERIC = "numeric", "real", "integer"


def is_arff(lines: Sequence[str]) -> bool:
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "%"), "")
    return first.lstrip().lower().startswith("@relation")


def tokens(line: int, text: str) -> list[str]:
    found = [match for match in TOKEN.finditer(text) if match[0][0] != "%"]
    if any(match[0] in ("'", '"') for match in found):
        raise at_line(line, "a quote is not closed")
    return [unescaped(match[2]) if match[1] else match[0] for match in found]


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), text)


def read_arff(lines: Sequence[str]) -> Grid:
    every = [Row(i, cells) for i, text in enumerate(lines, 1) if (cells := tokens(i, text))]
    start = next((i for i, row in enumerate(every) if row.cells[0].lower() == "@data"), len(every))
    attributes = [c[1:] for _, c in every[:start] if c[0].lower() == "@attribute" and c[2:]]
    if not (rows := every[start + 1 :]):
        raise at_line(len(lines), "this ARFF file has no rows under an @data line")
    for line, cells in rows:
        if cells[0] == "{":
            raise at_line(line, "sparse ARFF is not read; save it as dense ARFF or as LIBSVM")
        if "{" in cells[len(attributes) :]:
            raise at_line(line, "this row has a weight, which a perceptron cannot take; remove it")
    check_width(rows, len(attributes), "the @attribute lines call for")
    declared = {
        j: kind for j, (_, *kind) in enumerate(attributes) if kind[0].lower() not in NUMERIC
    }
    values = {j: kind[1:-1] if kind[0] == "{" else [] for j, kind in declared.items()}
    return Grid(rows, [name for name, *_ in attributes], [], ",", values)
