"""Standard error: messages and, on a terminal, one line of progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

QUIET, INTERVAL = 0.5, 0.1  # seconds


Show = Callable[[object], None]


def say(*parts: object) -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr)  # over any line of progress
    print(*parts, file=sys.stderr)


@contextmanager
def progress() -> Iterator[Show]:
    start = monotonic()
    due = start + QUIET

    def show(text: object) -> None:
        nonlocal due
        if (now := monotonic()) >= due:
            due = now + INTERVAL
            print(f"\r{text}, {now - start:.0f} s\x1b[K", end="", file=sys.stderr, flush=True)

    try:
        yield show if sys.stderr.isatty() else lambda _: None
    finally:
        if due > start + QUIET:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
