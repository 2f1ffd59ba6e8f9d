"""The command line: `perceptron-fp` with `fit`, `separate`, `audit` or `check`."""

import os
import signal
import sys
from collections.abc import Sequence

from .arguments import parse

FAILED, BAD_INPUT = 1, 2


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    sys.set_int_max_str_digits(0)  # exact weights can be long; the table's cells are bounded
    try:
        try:
            options = parse(sys.argv[1:] if argv is None else argv)
            if options.subcommand == "fit":
                from .fit import run
            elif options.subcommand == "separate":
                from .verdicts import run
            else:
                from .check import run
            return 0 if run(options) else FAILED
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
