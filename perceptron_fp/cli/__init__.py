"""The command line, `perceptron-fp`."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from .arguments import BAD_INPUT, parse

# Each is imported only when it is needed, so that a command starts quickly.
MODULES = {
    "fit": ".fit",
    "separate": ".verdicts",
    "audit": ".check",
    "check": ".check",
    "vectors": ".check",
    "grade": ".grade",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    sys.set_int_max_str_digits(0)  # exact weights can be long; the table's cells are bounded
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # it quotes users' text, in any locale
    try:
        try:
            options = parse(sys.argv[1:] if argv is None else argv)
            module = import_module(MODULES[options.subcommand], __name__)
            status: int = module.run(options)
            return status
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        for stream in sys.stdout, sys.stderr:  # or Python's last flush complains again
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 141  # as if by SIGPIPE
    except MemoryError:
        print("perceptron-fp: this needs more memory than there is", file=sys.stderr)
        return BAD_INPUT
    except (ValueError, OSError, ModuleNotFoundError) as error:
        print(f"perceptron-fp: {error}", file=sys.stderr)
        return BAD_INPUT
