"""Whether any hypothesis fits the samples: a separator, or a proof that there is none."""

from .certificates import NotSeparable, Proof
from .solver import search, separate, widest

__all__ = ["NotSeparable", "Proof", "search", "separate", "widest"]
