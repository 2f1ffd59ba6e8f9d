"""The folder of results: a table that a run can resume from, and a feedback text for each row."""

import csv
import json
import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from ...testing.calling.requests import printable
from ...testing.calling.scratch import entries_in

MARKS = {True: "yes", False: "no", None: ""}
ENCODING = "utf-8-sig"  # Excel needs the byte-order mark to read accents
LONGEST_NAME = 240  # bytes of a submission's name in that of its feedback


def digest(path: Path) -> str:
    files = filter(Path.is_file, entries_in(path) if path.is_dir() else [path])
    return sha256(b"".join(sha256(each.read_bytes()).digest() for each in files)).hexdigest()


def as_cell(value: object) -> str:
    """Text that no spreadsheet takes for a formula."""
    if value is None or isinstance(value, bool):
        return MARKS[value]
    text = printable(str(value)).replace("\n", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


class Gradebook:
    def __init__(self, folder: Path, columns: Sequence[str], task: Mapping[str, object]) -> None:
        """Rows that are there already are kept as they are, if they are for the same task."""
        self.path, self.header = folder / "gradebook.csv", list(map(as_cell, columns))
        self.rows: list[list[str]] = []
        record, text = folder / ".task.json", json.dumps(task)
        if self.path.exists():
            if not (record.exists() and record.read_text() == text):
                raise ValueError(
                    f"{self.path} is already there, for another task; give another --out"
                )
            with self.path.open(encoding=ENCODING, newline="") as file:
                self.header, *self.rows = list(filter(None, csv.reader(file))) or [[]]
            if self.header[: len(columns)] != list(map(as_cell, columns)):
                raise ValueError(f"the columns of {self.path} have changed; give another --out")
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(text)

    def has(self, name: str) -> bool:
        return any(row[0] in (as_cell(name), name) for row in self.rows)

    def add(self, row: Sequence[object], feedback: str) -> None:
        """No text is overwritten, and an interrupted run leaves a whole table."""
        text = printable(feedback).encode()
        name = os.fsencode(str(row[0]))[:LONGEST_NAME].decode(errors="ignore")
        for number in count(1):
            path = self.path.with_name(f"{name}.txt" if number == 1 else f"{name} ({number}).txt")
            if not path.exists():
                path.write_bytes(text)
            if path.read_bytes() == text:
                break
        self.rows = sorted([*self.rows, list(map(as_cell, row))])
        draft = self.path.with_suffix(".part")
        with draft.open("w", encoding=ENCODING, newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([self.header, *self.rows])
        draft.replace(self.path)
