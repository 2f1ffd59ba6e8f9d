"""The submissions in a download, and a private copy of each."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile
from zlib import error as BadData

from ...testing.calling.scratch import (
    CODE,
    COURSE_FILES,
    copy_file,
    copy_folder,
    entries_in,
    is_hidden,
)

LARGEST_ZIP, MOST_ENTRIES = 1000 * 10**6, 50_000  # bytes when unpacked; files in it
LARGEST_OWN_ZIP = 50 * 10**6  # of one student


def unpack(path: Path, folder: Path, largest: int) -> None:
    """The sizes that a zip declares are checked first, and Python unpacks no more than those."""
    try:
        with ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MOST_ENTRIES or sum(entry.file_size for entry in entries) > largest:
                limit = f"{largest // 10**6:,} MB or {MOST_ENTRIES:,} files"
                raise ValueError(f"{path.name} is past the limit of {limit} when unpacked")
            for name in (PureWindowsPath(entry.filename) for entry in entries):
                if name.anchor or ".." in name.parts:
                    raise ValueError(
                        f"{path.name} has a path that leaves its folder: {name.as_posix()!r}"
                    )
            archive.extractall(folder)
    except (BadZipFile, BadData, RuntimeError, NotImplementedError) as error:
        raise ValueError(
            f"{path.name} is no folder, and no zip that can be read ({error})"
        ) from None


def is_work(path: Path) -> bool:
    return path.suffix.lower() in (*CODE, ".zip") and path.is_file()


def submissions_in(
    given: Path, scratch: Path, ours: Sequence[Path]
) -> tuple[list[Path], list[str]]:
    """A file or a folder for each student, and the names of what was left out."""
    folder, is_zip = given.resolve(strict=True), given.is_file()
    if is_zip:
        unpack(folder, folder := scratch, LARGEST_ZIP)

    def listing(folder: Path) -> list[Path]:
        return sorted(p for p in folder.iterdir() if not (is_hidden(p.name) or p.resolve() in ours))

    # One folder around all the others is no student's. In a zip, nor is one around several files.
    while len(entries := listing(folder)) == 1 and entries[0].is_dir():
        inner = listing(entries[0])
        is_flat = is_zip and folder == scratch and sum(map(is_work, inner)) > 1
        is_nested = not any(map(is_work, inner)) and sum(path.is_dir() for path in inner) > 1
        if "assignsubmission" in entries[0].name or not (is_flat or is_nested):
            break
        folder = entries[0]
    has_files = any(map(is_work, entries))  # then a folder with no code is no student's
    paths = [
        path
        for path in entries
        if is_work(path)
        or (path.is_dir() and (not has_files or any(map(is_work, entries_in(path)))))
    ]
    if not paths:
        raise ValueError(f"{given} has no .py or .ipynb file, and no folder for a student")
    return paths, [path.name for path in entries if path not in paths]


def stage(path: Path, beside: Sequence[Path], folder: Path) -> Path:
    """A copy of one submission in an empty folder, with the course's files beside its own."""
    if path.is_dir():
        copy_folder(path, folder)
    else:
        copy_file(path, folder / path.name)
    for archive in [each for each in entries_in(folder) if each.suffix.lower() == ".zip"]:
        unpack(archive, archive.parent, LARGEST_OWN_ZIP)
    own = set(entries_in(folder))
    homes = {folder, *(each.parent for each in own if each.suffix.lower() in CODE)}
    for home, each in ((home, each) for home in homes for each in beside):
        if each.is_dir():  # its files, and the folder itself for code that imports it
            copy_folder(each, home)
            (home / each.name).mkdir(exist_ok=True)
            copy_folder(each, home / each.name)
        elif not (home / each.name).exists():
            copy_file(each, home / each.name)
    theirs = (str(each.relative_to(folder)) for each in entries_in(folder) if each not in own)
    (folder / COURSE_FILES).write_text("\n".join(theirs), "utf-8", "replace")
    return folder / path.name if path.suffix.lower() in CODE and path.is_file() else folder
