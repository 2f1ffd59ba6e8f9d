"""Whether any hypothesis fits the samples: a separator, or a proof that there is none."""

from .certificates import NotSeparable, Proof
from .least_squares import Search
from .solver import search, separate, widest

__all__ = ["NotSeparable", "Proof", "Search", "search", "separate", "widest"]
