"""Calling another program as a candidate: rows in, weights out, and no process left behind."""

import os
import re
import selectors
import signal
from collections.abc import Sequence
from pathlib import Path
from reprlib import repr as brief
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import Any

from .processes import Group, Stopwatch
from .requests import Outcome, Request, Samples, as_weights, printable

OUTPUT_LIMIT = 1_000_000  # bytes; the widest case needs about 25,000
ERRORS_SHOWN = 2000  # the last bytes of standard error
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def as_table(samples: Samples) -> str:
    def cell(x: float) -> str:
        return "-1" if x is False else repr(float(x)).removesuffix(".0")

    return "".join(f"{' '.join(map(cell, [*xs, y]))}\n" for xs, y in samples)


class Program:
    can_trace = can_restart = False  # every call starts afresh anyway

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        """It runs in this copy of the current folder. A path that the copy lacks is made whole."""
        self.command, self.folder = list(command), folder
        for i, word in enumerate(command):
            is_path = os.path.exists(word) and (i > 0 or os.sep in word)
            if is_path and (os.path.islink(word) or ".." in word or not (folder / word).exists()):
                self.command[i] = os.path.abspath(word)

    def reset(self) -> None:
        """Nothing runs between two calls."""

    def call(self, request: Request, seconds: float) -> tuple[Outcome, float]:
        group = Group()
        watch = Stopwatch(group.members, seconds)
        try:
            # A file as standard input cannot block us, whether or not the program reads it.
            with TemporaryFile() as rows:
                rows.write(as_table(request.samples).encode())
                rows.seek(0)
                place: Any = {"cwd": self.folder, "process_group": group.id}
                process = Popen(self.command, stdin=rows, stdout=PIPE, stderr=PIPE, **place)
        except OSError as error:
            group.kill()
            raise ValueError(f"cannot start {self.command[0]!r}: {error.strerror}") from None
        with process:
            try:
                return outcome_of(process, watch), watch.seconds
            finally:
                process.kill()
                group.kill()


def outcome_of(process: "Popen[bytes]", watch: Stopwatch) -> Outcome:
    output, errors = bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        for pipe, received in (process.stdout, output), (process.stderr, errors):
            if pipe:
                selector.register(pipe, selectors.EVENT_READ, received)
        while not (overrun := watch.overrun()):
            # Its children may hold the pipes open, so the end is its own exit.
            ended = process.poll() is not None
            ready = selector.select(0 if ended else 0.01 if selector.get_map() else 0.0002)
            for key, _ in ready:
                key.data.extend(chunk := os.read(key.fd, 65536))
                if not chunk:
                    selector.unregister(key.fileobj)
            del errors[:-ERRORS_SHOWN]
            if len(output) > OUTPUT_LIMIT:
                return Outcome("malformed", problem=f"printed more than {OUTPUT_LIMIT:,} bytes")
            if ended and not ready:
                texts = (printable(data.decode(errors="replace")) for data in (output, errors))
                return finished(process.returncode, *texts)
    return overrun


def finished(status: int, output: str, errors: str) -> Outcome:
    said = f", and wrote to standard error:\n{errors.rstrip()}\n" if errors.strip() else ""
    if status < 0:
        return Outcome("raised", problem=f"was killed by {signal.strsignal(-status)!r}{said}")
    if status:
        return Outcome("raised", problem=f"exited with status {status}{said}")
    words = output.split()
    if not words or not all(map(NUMBER.fullmatch, words)):
        shown = brief(output.strip()) if words else "nothing"
        return Outcome("malformed", problem=f"printed {shown}, not its weights alone{said}")
    return as_weights(list(map(float, words)))
