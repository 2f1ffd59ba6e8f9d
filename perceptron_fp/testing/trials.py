"""Where the pickles of earlier versions look for these errors."""

from .verdicts import Inconclusive, Mismatch

__all__ = ["Inconclusive", "Mismatch"]
