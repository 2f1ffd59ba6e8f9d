"""Test your own perceptron against this one. `strategies` needs the [testing] extra."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import laws
from .auditing.profile import Profile
from .auditing.verdict import audit
from .oracle import check, check_classifier
from .trials import Mismatch

if TYPE_CHECKING:
    from . import strategies

__all__ = ["Mismatch", "Profile", "audit", "check", "check_classifier", "laws", "strategies"]


def __getattr__(name: str) -> object:
    # On demand, so that the command line works without Hypothesis.
    if name == "strategies":
        return import_module(".strategies", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
