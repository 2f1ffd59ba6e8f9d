"""Whether any hypothesis fits the samples: a separator, or a proof that there is none."""

from .certificates import NotSeparable, Proof, Search, search, separate

__all__ = ["NotSeparable", "Proof", "Search", "search", "separate"]
