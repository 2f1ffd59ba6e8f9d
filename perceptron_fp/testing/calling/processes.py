"""A candidate's processes: they end with the caller, and their work and memory are counted."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from time import monotonic

from .requests import Outcome

TICK = 0.05  # seconds between two looks at a call that has not ended
MOST_MEMORY = 2 * 2**30  # bytes that a process may have beyond what the caller has
STATE, GROUP, TIMES, PAGES = 0, 2, slice(11, 15), 21  # fields of /proc/PID/stat, after the name


def status(path: Path) -> list[str]:
    with suppress(OSError):  # it has ended, or the system has no /proc
        return path.read_text().rpartition(")")[2].split()
    return []


class Group:
    """A process group whose leader kills it as soon as we are gone, however we end."""

    def __init__(self) -> None:
        command = ["/bin/sh", "-c", "read _; kill -9 0"]
        self.leader = Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        self.id = self.leader.pid

    def join(self) -> None:
        """For a forked child, which must not keep the leader waiting."""
        os.setpgid(0, self.id)
        os.close(self.leader.stdin.fileno())  # type: ignore[union-attr]

    def members(self) -> Iterator[list[str]]:
        every = map(status, Path("/proc").glob("[0-9]*/stat"))
        return (fields for fields in every if fields and int(fields[GROUP]) == self.id)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.id, signal.SIGKILL)
        self.leader.communicate()


class Stopwatch:
    """Counts the time in which a call computes or sleeps, but not its waits for a core.

    So a busy machine changes no verdict. Where there is no /proc, it reads the clock.
    """

    def __init__(self, members: Callable[[], Iterable[list[str]]], allowance: float) -> None:
        self.members, self.allowance, self.last_look = members, allowance, monotonic()
        self.computed = self.slept = 0.0
        self.used: float | None = None

    @property
    def seconds(self) -> float:
        return self.computed + self.slept

    def overrun(self) -> Outcome | None:
        """The outcome of a call that has gone past its time or its memory."""
        if (elapsed := monotonic() - self.last_look) < TICK:
            return None
        self.last_look += elapsed
        if members := list(self.members()):
            before = self.used
            ticks = sum(int(count) for each in members for count in each[TIMES])
            self.used = ticks / os.sysconf("SC_CLK_TCK")
            if before is not None and self.used > before:
                self.computed += min(elapsed, self.used - before)
            elif all(each[STATE] not in "RD" for each in members):
                self.slept += elapsed
            pages = sum(int(each[PAGES]) for each in members)
            ours = int(status(Path("/proc/self/stat"))[PAGES])
            if (pages - ours) * os.sysconf("SC_PAGE_SIZE") > MOST_MEMORY:
                return Outcome("raised", problem=f"used more than {MOST_MEMORY >> 30} GB of memory")
        else:
            self.computed += elapsed
        if self.seconds <= self.allowance:
            return None
        kind = "hung" if self.computed > self.slept else "waited"
        return Outcome(kind, problem=f"did not return within {self.allowance:.3g} s")
