"""LIBSVM's sparse rows: a label, and then index:value for each feature that is not 0."""

import re
from bisect import bisect
from collections.abc import Sequence
from reprlib import repr as brief
from typing import NamedTuple

from .choices import Row, at_line

LARGEST_INDEX = 10_000_000
PAIR = re.compile(r"(\d+):(\S+)", re.ASCII)


class SparseRows(NamedTuple):
    """A row's cells are its label and its values. Its `positions` count the features from 0."""

    rows: list[Row]
    positions: list[list[int]]
    indices: range
    width: int


def tokens(line: str) -> list[str]:
    return [cell for cell in line.partition("#")[0].split() if not cell.startswith("qid:")]


def is_libsvm(lines: Sequence[str]) -> bool:
    """By its first row that has a feature. A table has no colon in its last cell."""
    first = next((cells for cells in map(tokens, lines) if len(cells) > 1), [""])
    return (
        bool(PAIR.fullmatch(first[-1]))
        and all(":" in cell for cell in first[1:])
        and "," not in first[-1]
    )


def read_libsvm(lines: Sequence[str], ignore: Sequence[str], training: range | None) -> SparseRows:
    if not all(index.isdecimal() for index in ignore):
        raise ValueError("in a LIBSVM file, --ignore takes a feature's index")
    rows, indices = [], []
    for line, cells in enumerate(map(tokens, lines), 1):
        if cells:
            entries = dict(read_pair(line, cell) for cell in cells[1:])
            if len(entries) < len(cells) - 1:
                raise at_line(line, "an index is given twice")
            indices.append(sorted(entries))
            rows.append(Row(line, [cells[0], *map(entries.__getitem__, indices[-1])]))
    # The format counts from 1, but scikit-learn writes it from 0.
    used = range(min(1, *(r[0] for r in indices if r)), max(r[-1] for r in indices if r) + 1)
    if training and used.start < training.start:
        raise ValueError("its indices count from 0, but those of the training file from 1")
    used, dropped = training or used, sorted(set(map(int, ignore)))  # a new index has weight 0
    if not all(j in used for j in dropped):
        raise ValueError(f"--ignore needs an index from {used[0]} to {used[-1]}")
    positions = []
    for row, found in zip(rows, indices):
        kept = {j: cell for j, cell in zip(found, row.cells[1:]) if j in used and j not in dropped}
        row.cells[1:] = kept.values()
        positions.append([j - used.start - bisect(dropped, j) for j in kept])
    return SparseRows(rows, positions, used, len(used) - len(dropped))


def read_pair(line: int, cell: str) -> tuple[int, str]:
    if not (match := PAIR.fullmatch(cell)) or "," in cell:
        raise at_line(line, f"{brief(cell)} is not index:value, as a LIBSVM file needs")
    digits = match[1].lstrip("0") or "0"
    if len(digits) > len(str(LARGEST_INDEX)) or int(digits) > LARGEST_INDEX:
        raise at_line(line, f"the index {brief(digits)} is past the limit of {LARGEST_INDEX:,}")
    return int(digits), match[2]
