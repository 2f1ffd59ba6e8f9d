"""Weka's ARFF, in its dense form."""

import re
from collections.abc import Sequence

from .choices import Grid, at_line, check_width
from .delimited import split

ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def uncommented(lines: Sequence[str]) -> list[str]:
    return [re.sub(r"(^|\s)%[^'\"]*$|^\s*%.*", "", line).strip() for line in lines]


def is_arff(lines: Sequence[str]) -> bool:
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "%"), "")
    return first.lstrip().lower().startswith("@relation")


def read_arff(lines: Sequence[str]) -> Grid:
    lines = uncommented(lines)
    start = next((i + 1 for i, line in enumerate(lines) if line.lower() == "@data"), len(lines))
    names = ["".join(m.groups("")) for m in map(ATTRIBUTE.match, lines[:start]) if m]
    data = [""] * start + lines[start:]  # so that the line numbers stay
    delimiter = "," if any("," in line for line in data) else " "
    if not (rows := split(data, delimiter, "'" if any("'" in line for line in data) else '"')):
        raise at_line(len(lines), "this ARFF file has no rows under an @data line")
    for row in rows:
        if row.cells[0].startswith("{"):
            raise at_line(row.line, "sparse ARFF is not read; save it as dense ARFF or as LIBSVM")
    check_width(rows, len(names), "the @attribute lines call for")
    if len(names) < 2:
        raise at_line(rows[0].line, "a row needs at least one feature and a label")
    return Grid(rows, names, [])
