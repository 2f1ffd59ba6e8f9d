"""Each submission in a process and a folder of its own, so that what it does touches no other."""

import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from shutil import rmtree
from time import monotonic
from typing import Any, NamedTuple

Send = Callable[[Any], object]
Job = Callable[[Send], object]  # it runs in an empty folder, and sends results as it has them


class Worker(NamedTuple):
    name: str
    process: Any
    folder: Path
    deadline: float
    sent: list[Any]

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        rmtree(self.folder, ignore_errors=True)


def work(job: Job, folder: Path, pipe: Connection) -> None:
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    tempfile.tempdir = str(folder)
    os.chdir(tempfile.mkdtemp())
    try:
        job(pipe.send)
        pipe.send("")
    except Exception as error:  # no submission may stop the class
        pipe.send(f"It could not be graded: {error}")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_workers(jobs: Mapping[str, Job], seconds: float) -> Iterator[tuple[str, list[Any], str]]:
    """On every core. As each ends: its name, what it sent, and why it ended early, if it did."""
    context, waiting, running = get_context("fork"), list(jobs)[::-1], dict[Any, Worker]()
    try:
        while waiting or running:
            while waiting and len(running) < cores():
                name, (ours, theirs) = waiting.pop(), context.Pipe(duplex=False)
                folder = Path(tempfile.mkdtemp())
                process = context.Process(target=work, args=(jobs[name], folder, theirs))
                with theirs:
                    process.start()
                running[ours] = Worker(name, process, folder, monotonic() + seconds, [])
            soonest = min(each.deadline for each in running.values())
            ready = wait(list(running), soonest - monotonic())
            for pipe, worker in list(running.items()):
                message: Any = None
                if pipe in ready:
                    message = "It ended the process that graded it."
                    with suppress(EOFError, OSError):
                        message = pipe.recv()
                elif monotonic() > worker.deadline:
                    message = f"It was stopped at the time limit of {seconds:g} s."
                if isinstance(message, str):
                    running.pop(pipe).end()
                    pipe.close()
                    yield worker.name, worker.sent, message
                elif message is not None:
                    worker.sent.append(message)
    finally:
        for worker in running.values():
            worker.end()
