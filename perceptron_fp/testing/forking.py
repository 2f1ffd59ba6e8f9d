"""Calling a candidate in a forked process, which needs nothing pickled and can always be killed.

A fork copies one thread. A library whose workers were already running, such as polars or numba's
parallel loops, then waits for them for ever, or ends the process. That is the fork's fault, so
such a candidate is called in a thread instead.
"""

import os
import signal
import sys
import time
import warnings
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Event, Thread
from typing import NoReturn

from .callers import Caller, InThread, Job, Outcome, hung
from .truth import Samples

STRANDED = "stranded"  # what the child sends in place of an outcome
STANDSTILL, BUSY_SHARE = 1.0, 0.01  # a child is stranded if, for so long, it hardly computes
SPARE_SECONDS = 5  # after its timeout, a child whose parent has been killed ends by itself


def caller_for(job: Job, isolate: bool) -> Caller:
    return Forked(job) if isolate and hasattr(os, "fork") else InThread(job)


class Forked:
    def __init__(self, job: Job) -> None:
        self.job, self.pid = job, 0
        self.instead: Caller | None = None

    def call(self, samples: Samples, seconds: float) -> Outcome:
        if self.instead:
            return self.instead.call(samples, seconds)
        if not self.pid:
            self.start()
        try:
            self.pipe.send((samples, seconds))
            outcome: Outcome | str = self.pipe.recv() if self.pipe.poll(seconds) else hung(seconds)
        except (EOFError, OSError):
            self.reset()
            return Outcome("raised", problem="crashed or ended its process")
        if isinstance(outcome, str):
            self.reset()
            self.instead = InThread(self.job)
            return self.call(samples, seconds)
        if outcome.kind == "hung":
            self.reset()
        return outcome

    def start(self) -> None:
        self.pipe, theirs = Pipe()
        flush()
        leaves_threads = has_other_threads()
        with warnings.catch_warnings():  # of the deadlock that `watch` looks out for
            warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
            self.pid = os.fork()
        if not self.pid:
            self.pipe.close()
            serve(self.job, theirs, leaves_threads)
        theirs.close()

    def reset(self) -> None:
        if self.pid:
            for kill in os.killpg, os.kill:  # it may not lead a group yet
                with suppress(ProcessLookupError, PermissionError):
                    kill(self.pid, signal.SIGKILL)
            with suppress(ChildProcessError):  # where SIGCHLD is ignored, it has left no trace
                os.waitpid(self.pid, 0)
            self.pipe.close()
            self.pid = 0


def has_other_threads() -> bool:
    """Native ones too, which `threading` does not see. Without /proc, assume so."""
    return not os.path.isdir("/proc/self/task") or len(os.listdir("/proc/self/task")) > 1


def serve(job: Job, pipe: Connection, lost_threads: bool) -> NoReturn:
    """The child's whole life."""

    def give_up(*_: object) -> NoReturn:
        pipe.send(STRANDED)
        os._exit(0)

    def watch(seconds: float, done: Event) -> None:
        interval, used = min(STANDSTILL, seconds / 2), time.process_time()
        while not done.wait(interval):
            before, used = used, time.process_time()
            if used - before < BUSY_SHARE * interval and not has_children():
                give_up()

    try:
        os.setsid()  # so that its own children are killed with it
        for number in signal.SIGALRM, signal.SIGCHLD:
            signal.signal(number, signal.SIG_DFL)
        # numba raises this signal in a child of a process whose OpenMP threads had started.
        signal.signal(signal.SIGTERM, give_up if lost_threads else signal.SIG_DFL)
        while True:
            (samples, seconds), done = pipe.recv(), Event()
            signal.alarm(int(seconds) + SPARE_SECONDS)
            if lost_threads:
                Thread(target=watch, args=(seconds, done), daemon=True).start()
            outcome = job(samples)
            done.set()
            signal.alarm(0)
            flush()
            pipe.send(outcome)
    finally:
        os._exit(0)


def has_children() -> bool:
    """A candidate that waits for a program is idle for a good reason."""
    with suppress(ChildProcessError, AttributeError):  # older macOS builds have no waitid
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def flush() -> None:
    for stream in sys.stdout, sys.stderr:
        if stream:
            stream.flush()
