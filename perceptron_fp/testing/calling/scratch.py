"""Copies for a candidate to run among, so that it changes none of the user's files."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir, suppress
from itertools import islice
from pathlib import Path

from .requests import Job, Outcome, Request

CODE = ".py", ".ipynb"
COURSE_FILES = ".course-files"  # lists the files beside a submission that are not the student's
MOST_FILES, MOST_SEEN, MOST_BYTES = 300, 3000, 50 * 2**20  # a file's folder may be a whole home


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__pycache__", "__MACOSX"))


def entries_in(folder: Path) -> Iterator[Path]:
    """Nearest first. Hidden ones are left out, and no link to a folder is followed."""
    folders = [folder]
    for each in folders:
        with suppress(OSError):
            for path in sorted(path for path in each.iterdir() if not is_hidden(path.name)):
                if path.is_dir() and not path.is_symlink():
                    folders.append(path)
                yield path


def copy_folder(folder: Path, copy: Path) -> None:
    """Its nearest files, and at each depth code before data. What is there already is kept."""
    seen, room = [folder / COURSE_FILES, *islice(entries_in(folder), MOST_SEEN)], MOST_BYTES
    for path in sorted(seen, key=lambda p: (len(p.parts), p.suffix not in CODE))[:MOST_FILES]:
        with suppress(OSError):  # if the candidate needs this one, it will say so
            if (target := copy / path.relative_to(folder)).exists():
                continue
            if path.is_dir():
                target.mkdir()
            elif path.is_file() and (size := path.stat().st_size) <= room:
                room -= size
                copy_file(path, target)


def copy_file(path: Path, target: Path) -> None:
    shutil.copy(path, target)
    target.chmod(target.stat().st_mode | 0o200)


def copy_of_code(path: Path, scratch: Path) -> Path:
    """The copy of a folder, or of a file among its neighbours."""
    copy = scratch
    if not path.is_dir():
        copy_file(path, copy := scratch / path.name)
    copy_folder(path if path.is_dir() else path.absolute().parent, scratch)
    return copy


def in_folder(folder: Path, job: Job, request: Request) -> Outcome:
    own_path = sys.path[:]
    sys.path[:] = map(os.path.abspath, own_path)  # "" means the caller's folder
    try:
        with chdir(folder):
            return job(request)
    finally:
        sys.path[:] = own_path
