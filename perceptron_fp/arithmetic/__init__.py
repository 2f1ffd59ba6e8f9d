"""What stands in for Haskell's `(Num a, Ord a)`: number types, sums, and checks on one value."""

from .number_types import Num, OutOfRange, Vector

__all__ = ["Num", "OutOfRange", "Vector"]
