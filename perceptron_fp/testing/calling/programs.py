"""Calling another program as a candidate: rows in, weights out, and no process left behind."""

import os
import re
import signal
from pathlib import Path
from reprlib import repr as brief
from subprocess import Popen
from tempfile import TemporaryFile
from time import sleep
from typing import NamedTuple

from .processes import Group, Stopwatch
from .requests import Outcome, Request, Samples, as_weights, printable

OUTPUT_LIMIT = 1_000_000  # bytes; the widest case needs about 25,000
ERRORS_SHOWN = 2000  # the last bytes of standard error
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def as_table(samples: Samples) -> str:
    def cell(x: float) -> str:
        return "-1" if x is False else repr(float(x)).removesuffix(".0")

    return "".join(f"{' '.join(map(cell, [*xs, y]))}\n" for xs, y in samples)


class Program(NamedTuple):
    words: list[str]

    def call(self, folder: Path, request: Request, seconds: float) -> tuple[Outcome, float]:
        """It runs in this copy of the current folder. A path that the copy lacks is made whole."""
        words = list(self.words)
        for i, word in enumerate(words):
            is_path = os.path.exists(word) and (i > 0 or os.sep in word)
            if is_path and (os.path.islink(word) or ".." in word or not (folder / word).exists()):
                words[i] = os.path.abspath(word)
        # Unlike pipes, files cannot block us, whatever the program reads or leaves open.
        with TemporaryFile() as rows, TemporaryFile() as output, TemporaryFile("a+b") as errors:
            rows.write(as_table(request.samples).encode())
            rows.seek(0)
            group, process = Group(), None
            watch = Stopwatch(group.members, seconds)
            try:
                process = Popen(
                    words,
                    stdin=rows,
                    stdout=output,
                    stderr=errors,
                    cwd=folder,
                    process_group=group.id,
                )
                while process.poll() is None and output.tell() <= OUTPUT_LIMIT:
                    if overrun := watch.overrun():
                        return overrun, watch.seconds
                    if errors.seek(0, os.SEEK_END) > OUTPUT_LIMIT:
                        errors.truncate(0)
                    sleep(0.0005)
            except OSError as error:
                raise ValueError(f"cannot start {words[0]!r}: {error.strerror}") from None
            finally:
                group.kill()
                if process:
                    process.kill()
                    process.wait()
            output.seek(0)
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - ERRORS_SHOWN))
            outcome = finished(process.returncode, output.read(OUTPUT_LIMIT + 1), errors.read())
            return outcome, watch.seconds


def finished(status: int, output: bytes, errors: bytes) -> Outcome:
    printed, said = (printable(data.decode(errors="replace")).strip() for data in (output, errors))
    said = f", and wrote to standard error:\n{said}\n" if said else ""
    if len(output) > OUTPUT_LIMIT:
        return Outcome("malformed", problem=f"printed more than {OUTPUT_LIMIT:,} bytes")
    if status < 0:
        return Outcome("raised", problem=f"was killed by {signal.strsignal(-status)!r}{said}")
    if status:
        return Outcome("raised", problem=f"exited with status {status}{said}")
    if not printed or not all(map(NUMBER.fullmatch, printed.split())):
        shown = brief(printed) if printed else "nothing"
        return Outcome("malformed", problem=f"printed {shown}, not its weights alone{said}")
    return as_weights(list(map(float, printed.split())))
