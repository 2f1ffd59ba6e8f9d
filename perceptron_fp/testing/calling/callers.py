"""Where Python code is called: in a process of its own or, without isolation, in a thread."""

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
from subprocess import DEVNULL, Popen
from threading import Thread
from typing import NoReturn, Protocol

from .processes import TICK, Group, Stopwatch, status
from .requests import Job, Outcome, Request, perform

STANDSTILL = 1.0  # seconds of sleep after which a fork may be waiting for a thread that it lost
START_AFRESH = (
    "import pickle, sys; from multiprocessing.connection import Connection; "
    "pipe = Connection(int(sys.argv[1])); sys.path[:] = pipe.recv(); "
    f"from {__name__} import serve; serve(pickle.loads(pipe.recv()), pipe)"
)


class Caller(Protocol):
    can_trace: bool
    can_restart: bool

    def call(self, request: Request, seconds: float) -> tuple[Outcome, float]:
        """The outcome, and the seconds of work that it took."""

    def reset(self) -> None:
        """End whatever is running. The next call starts afresh, where that can be done."""


def caller_for(job: Job, isolate: bool) -> Caller:
    if isolate and not hasattr(os, "fork"):
        raise OSError("isolation needs Linux, macOS or WSL; pass isolate=False to do without it")
    return Isolated(job) if isolate else InThread(job)


class InThread:
    """A hung call is interrupted if it runs Python code, and else left behind."""

    can_trace, can_restart = True, False

    def __init__(self, job: Job) -> None:
        self.job, self.thread = job, Thread()

    def call(self, request: Request, seconds: float) -> tuple[Outcome, float]:
        outcomes: list[Outcome] = []
        self.thread = Thread(
            target=lambda: outcomes.append(perform(self.job, request)), daemon=True
        )
        self.thread.start()
        path = Path(f"/proc/self/task/{self.thread.native_id}/stat")
        watch, overrun = Stopwatch(lambda: filter(None, [status(path)]), seconds), None
        while not (outcomes or (overrun := watch.overrun())):
            self.thread.join(TICK)
        if overrun:
            self.reset()
        return overrun or outcomes[0], watch.seconds

    def reset(self) -> None:
        if self.thread.ident and self.thread.is_alive():
            ident, error = ctypes.c_ulong(self.thread.ident), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
            self.thread.join(1)


class Isolated:
    """Calls in a forked process, which needs nothing pickled.

    A fork copies one thread. A library whose workers were already running, such as polars or numba,
    then waits for them for ever, or ends the process. Such a candidate gets a fresh interpreter.
    """

    can_trace = can_restart = True

    def __init__(self, job: Job) -> None:
        self.job, self.pickled = job, b""
        self.group: Group | None = None

    def call(self, request: Request, seconds: float) -> tuple[Outcome, float]:
        if is_new := not self.group:
            self.start()
        assert self.group
        watch, outcome = Stopwatch(self.group.members, seconds), None
        try:
            self.pipe.send(request)
            while not self.pipe.poll(TICK) and not (outcome := watch.overrun()):
                if is_new and watch.slept > STANDSTILL and self.moves_on():
                    return self.call(request, seconds)
            if not outcome:
                return self.pipe.recv(), watch.seconds
        except (EOFError, OSError):
            if is_new and self.moves_on():
                return self.call(request, seconds)
            outcome = Outcome("raised", problem="crashed or ended its process")
        if outcome.kind == "waited" and seconds > STANDSTILL and self.moves_on():
            return self.call(request, seconds)
        if outcome.kind == "waited" and self.lost_threads:
            advice = "if a fork has stranded it, install cloudpickle or pass isolate=False"
            outcome = outcome._replace(problem=f"{outcome.problem} ({advice})")
        self.reset()
        return outcome, watch.seconds

    def moves_on(self) -> bool:
        """Whether the fork may be to blame, and a fresh interpreter can take its place."""
        if self.lost_threads:
            with suppress(Exception):  # cloudpickle is missing, or cannot carry the candidate
                import cloudpickle

                self.pickled = cloudpickle.dumps(self.job)
                self.reset()
                return True
        return False

    def start(self) -> None:
        self.group, (self.pipe, theirs) = Group(), Pipe()
        threads = len(list(Path("/proc/self/task").glob("*")))  # native ones too; 0 if unknown
        self.lost_threads = threads != 1 and not self.pickled
        with theirs:
            self.pid = (
                self.spawn(theirs, self.group) if self.pickled else self.fork(theirs, self.group)
            )

    def spawn(self, theirs: Connection, group: Group) -> int:
        command = [sys.executable, "-c", START_AFRESH, str(theirs.fileno())]
        self.process = Popen(
            command,
            stdin=DEVNULL,
            stderr=DEVNULL,
            pass_fds=[theirs.fileno()],
            process_group=group.id,
        )
        self.pipe.send(sys.path)
        self.pipe.send(self.pickled)
        return self.process.pid

    def fork(self, theirs: Connection, group: Group) -> int:
        with warnings.catch_warnings():  # of the deadlock that `call` looks out for
            warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
            if pid := os.fork():
                return pid
        try:
            os.setpgid(0, group.id)
            for ours in self.pipe, group.leader.stdin:
                assert ours
                ours.close()
            serve(self.job, theirs)
        finally:
            os._exit(0)

    def reset(self) -> None:
        if self.group:
            with suppress(ProcessLookupError):  # it may have left its group
                os.kill(self.pid, signal.SIGKILL)
            self.group.kill()
            if process := vars(self).pop("process", None):
                process.wait()
            with suppress(ChildProcessError):  # where SIGCHLD is ignored, it has left no trace
                os.waitpid(self.pid, 0)
            self.pipe.close()
            self.group = None


def serve(job: Job, pipe: Connection) -> NoReturn:
    """The child's whole life. It has no standard input, and what it prints goes nowhere."""
    gc.freeze()  # a sweep of the caller's objects would count as the candidate's work
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout = os.fdopen(nowhere), os.fdopen(os.dup(nowhere), "w", errors="replace")
    sys.stderr = sys.stdout
    vars(sys.modules["builtins"])["input"] = no_input  # a notebook's would ask its user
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
