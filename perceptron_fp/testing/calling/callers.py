"""Where Python code is called: in a process of its own or, without isolation, in a thread."""

import builtins
import ctypes
import faulthandler
import gc
import os
import signal
import sys
import warnings
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import NoReturn

from .processes import TICK, Group, Stopwatch, status
from .requests import Job, Outcome, Request, perform

STANDSTILL = 1.0  # seconds of sleep after which a fork may be waiting for a thread that it lost
START_AFRESH = (
    "import sys; sys.path[:] = sys.argv[2:]; from multiprocessing.connection import Connection; "
    f"from {__name__} import serve; pipe = Connection(int(sys.argv[1])); serve(pipe.recv(), pipe)"
)


def in_a_thread(job: Job, request: Request, seconds: float) -> tuple[Outcome, float]:
    """A hung call is interrupted if it runs Python code, and else left behind."""
    outcomes: list[Outcome] = []
    thread = Thread(target=lambda: outcomes.append(perform(job, request)), daemon=True)
    thread.start()
    path = Path(f"/proc/self/task/{thread.native_id}/stat")
    watch = Stopwatch(lambda: filter(None, [status(path)]), seconds)
    try:
        while not outcomes:
            if overrun := watch.overrun():
                return overrun, watch.seconds
            thread.join(TICK)
        return outcomes[0], watch.seconds
    finally:
        if not outcomes:
            ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
            thread.join(1)


class Isolated:
    """Calls in a forked process, which needs nothing pickled.

    A fork copies one thread. A library whose workers were already running, such as polars or numba,
    then waits for them for ever, or ends the process. Such a candidate gets a fresh interpreter.
    """

    def __init__(self, job: Job) -> None:
        self.job, self.pickled, self.pid = job, b"", 0

    def call(self, request: Request, seconds: float) -> tuple[Outcome, float]:
        if not self.pid:
            self.start()
        watch, outcome = Stopwatch(self.group.members, seconds), None
        try:
            self.pipe.send(request)
            while not self.pipe.poll(TICK) and not (outcome := watch.overrun()):
                if watch.slept > STANDSTILL and self.moves_on():
                    return self.call(request, seconds)
            if not outcome:
                return self.pipe.recv(), watch.seconds
        except (EOFError, OSError):
            if self.moves_on():
                return self.call(request, seconds)
            outcome = Outcome("raised", problem="crashed or ended its process")
        if outcome.kind == "waited" and self.has_lost_threads:
            advice = "if a fork has stranded it, install cloudpickle or pass isolate=False"
            outcome = outcome._replace(problem=f"{outcome.problem} ({advice})")
        self.end()
        return outcome, watch.seconds

    def moves_on(self) -> bool:
        """Whether the fork may be to blame, and a fresh interpreter can take its place."""
        if self.has_lost_threads:
            with suppress(Exception):  # cloudpickle is missing, or cannot carry the candidate
                import cloudpickle

                self.pickled = cloudpickle.dumps(self.job)
                self.end()
                return True
        return False

    def start(self) -> None:
        self.group, (self.pipe, theirs) = Group(), Pipe()
        threads = len(list(Path("/proc/self/task").glob("*")))  # native ones too; 0 if unknown
        self.has_lost_threads = threads != 1 and not self.pickled
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of deadlock
            self.pid = os.fork()
        if not self.pid:
            try:
                self.group.join()
                self.pipe.close()
                if self.pickled:
                    os.set_inheritable(theirs.fileno(), True)
                    arguments = "-c", START_AFRESH, str(theirs.fileno()), *sys.path
                    os.execl(sys.executable, sys.executable, *arguments)
                serve(self.job, theirs)
            finally:
                os._exit(0)
        theirs.close()
        if self.pickled:
            self.pipe.send_bytes(self.pickled)

    def end(self) -> None:
        if self.pid:
            self.group.kill()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, signal.SIGKILL)  # it may have left its group
                os.waitpid(self.pid, 0)
            self.pipe.close()
            self.pid = 0


def serve(job: Job, pipe: Connection) -> NoReturn:
    """The child's whole life. It has no standard input, and what it prints goes nowhere."""
    gc.freeze()  # a sweep of the caller's objects would count as the candidate's work
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdin = os.fdopen(nowhere)
    sys.stdout = sys.stderr = os.fdopen(os.dup(nowhere), "w", errors="replace")
    builtins.input = no_input  # a notebook's would ask its user
    for number in signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
    os.environ["MPLBACKEND"] = "Agg"
    warnings.simplefilter("ignore")
    sys.settrace(None)  # the caller's debugger has no terminal here
    faulthandler.disable()
    while True:
        pipe.send(perform(job, pipe.recv()))


def no_input(prompt: object = "") -> NoReturn:
    raise EOFError("there is no input to read")
