"""Calling another program as a candidate: rows in, weights out, and no process left behind."""

import os
import selectors
import signal
from collections.abc import Sequence
from contextlib import suppress
from reprlib import repr as brief
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from time import monotonic

from ..testing.callers import Outcome, hung
from ..testing.truth import Samples
from .reading.cells import NUMBER

OUTPUT_LIMIT = 1_000_000  # bytes; the widest case needs about 25,000
ERRORS_SHOWN = 2000  # the last bytes of standard error


def as_table(samples: Samples) -> str:
    def cell(x: float) -> str:
        return repr(x).removesuffix(".0")

    return "".join(f"{' '.join(map(cell, xs))} {1 if y else -1}\n" for xs, y in samples)


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        self.command = command

    def reset(self) -> None:
        """Every call starts afresh."""

    def call(self, samples: Samples, seconds: float) -> Outcome:
        # A file as standard input cannot block us, whether or not the program reads it.
        with TemporaryFile() as rows:
            rows.write(as_table(samples).encode())
            rows.seek(0)
            try:
                process = Popen(
                    self.command, stdin=rows, stdout=PIPE, stderr=PIPE, start_new_session=True
                )
            except OSError as error:
                raise ValueError(f"cannot start {self.command[0]!r}: {error.strerror}") from None
        with process:
            try:
                return outcome_of(process, seconds)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


def outcome_of(process: "Popen[bytes]", seconds: float) -> Outcome:
    deadline, output, errors = monotonic() + seconds, bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        for pipe, received in (process.stdout, output), (process.stderr, errors):
            if pipe:
                selector.register(pipe, selectors.EVENT_READ, received)
        while True:
            # Its children may hold the pipes open, so the end is its own exit.
            ended = process.poll() is not None
            ready = selector.select(0 if ended else 0.01 if selector.get_map() else 0.0002)
            for key, _ in ready:
                key.data.extend(chunk := os.read(key.fd, 65536))
                if not chunk:
                    selector.unregister(key.fileobj)
            del errors[:-ERRORS_SHOWN]
            if len(output) > OUTPUT_LIMIT:
                return Outcome("hung", problem=f"printed more than {OUTPUT_LIMIT:,} bytes")
            if ended and not ready:
                return finished(process.returncode, printable(output), printable(errors))
            if monotonic() > deadline:
                return hung(seconds)


def printable(data: bytearray) -> str:
    """Text that cannot steer the user's terminal."""
    text = data.decode(errors="replace").replace("\r\n", "\n")
    return "".join(
        c if c.isprintable() or c in "\n\t" else "\N{REPLACEMENT CHARACTER}" for c in text
    )


def finished(status: int, output: str, errors: str) -> Outcome:
    said = f", and wrote to standard error:\n{errors.rstrip()}\n" if errors.strip() else ""
    if status < 0:
        return Outcome("raised", problem=f"was killed by {signal.strsignal(-status)!r}{said}")
    if status:
        return Outcome("raised", problem=f"exited with status {status}{said}")
    words = output.split()
    if not words or not all(NUMBER.fullmatch(word) and "," not in word for word in words):
        shown = brief(output.strip()) if words else "nothing"
        return Outcome("malformed", problem=f"printed {shown}, not its weights alone{said}")
    return Outcome("result", tuple(map(float, words)))
