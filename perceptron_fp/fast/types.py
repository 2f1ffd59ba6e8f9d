"""Names for what numpy's and numba's own types cannot say briefly."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Rows = Any  # a contiguous 2-D array, or a CSR triple with sorted, distinct columns
