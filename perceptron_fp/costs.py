"""Estimates of work, in nanoseconds, by which a run and its search for a proof share their time.

Work is counted and never read from a clock, so that the same call always has the same outcome.
"""

from fractions import Fraction

from .arithmetic import Vector

MILLISECOND = 1_000_000
SECOND = 1000 * MILLISECOND

# The loop in Python.
TEST, FLOAT_TERM, FRACTION_TERM = 600, 45, 2500
TESTS_IN_AN_UPDATE = 2
KERNEL_VALUE = 3000

# The compiled loop. The rest of a test is worth some entries more.
COMPILED_ENTRIES_A_NANOSECOND, COMPILED_TEST_ENTRIES = 4, 16

# The searches.
EXACT_ROW, EXACT_ENTRY = 3000, 800  # turning a sample into ints
# One term of a sum: in floats, in each digit of a Decimal, in Fractions, and in long ints.
FLOAT_PRODUCT, DECIMAL_PRODUCT, FRACTION_PRODUCT, LONG_PRODUCT = 50, 4, 20_000, 150
PASSES_IN_A_PIVOT = 2  # over the columns in use
ROUNDINGS_AN_ENTRY = 4  # what making one entry of a column costs, in products
HIGHS_ENTRY, HIGHS_PIVOT, HIGHS_PIVOT_ENTRY = 150, 20_000, 3  # building the program; one pivot
FLINT_PRODUCT = 30


def scoring(ws: Vector) -> int:
    """One test. Exact PA weights grow, and so bring the verdict forward."""
    if ws and type(ws[0]) is Fraction:
        bits: int = max(w.denominator for w in ws).bit_length()
        return TEST + len(ws) * (FRACTION_TERM + bits + bits**2 // 1000)
    return TEST + len(ws) * FLOAT_TERM
