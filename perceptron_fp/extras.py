"""The error for a subpackage whose extra is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports: turn a missing package into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is missing; it comes with perceptron-fp[{extra}]. "
            f'In a clone of perceptron_fp, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
