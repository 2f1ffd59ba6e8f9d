"""Users' arrays, frames and sparse matrices become float64 rows, with the reference's errors."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import narwhals
import numpy as np
from scipy import sparse

from .. import costs
from ..arithmetic.number_types import EXACT_INTS, Vector, other_width, too_long_for_float
from ..arithmetic.values import check_type, number, plain, row, vector
from ..hypotheses import Hyp
from ..multiclass.hypotheses import MultiHyp, as_class
from ..multiclass.runs import positions_of
from ..runs.reading import blame, check_widths, labelled, read_pairs
from .rows import Array, Rows

USE_REFERENCE = (
    "use the reference (perceptron_fp.fit, learn or lift), with exact(samples) if need be"
)


class Matrix(NamedTuple):
    rows: Rows
    height: int
    width: int

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.rows, tuple)

    @property
    def values(self) -> Array:
        return np.asarray(self.rows[2] if self.is_sparse else self.rows)

    @property
    def row_cost(self) -> int:
        """The mean work of one row, in entries."""
        return int(self.values.size) // max(self.height, 1) + costs.COMPILED_TEST_ENTRIES

    def entries(self, i: int) -> Iterator[tuple[int, float]]:
        """Row i as (column, value)."""
        if not self.is_sparse:
            return enumerate(self.rows[i].tolist())
        starts, columns, values = self.rows
        within = slice(starts[i], starts[i + 1])
        return zip(columns[within].tolist(), values[within].tolist())

    def check_finite(self) -> None:
        with np.errstate(all="ignore"):
            if np.isfinite(self.values.sum()) or (finite := np.isfinite(self.values)).all():
                return
        if self.is_sparse:
            i = int(np.searchsorted(self.rows[0], finite.argmin(), side="right")) - 1
        else:
            i = int(finite.all(axis=1).argmin())
        try:
            for j, x in self.entries(i):
                number(x, f"feature {j}")
        except ValueError as error:
            raise blame(i, error) from None


def read_only(array: Array) -> Array:
    """A view that nothing can write through. It also spares numba a second compilation."""
    view = array.view()
    view.flags.writeable = False
    return view


def in_float64(values: Vector) -> list[float]:
    if values and isinstance(values[0], Fraction | Decimal):
        kind = type(values[0]).__name__
        raise TypeError(f"fast computes in float64 and would round a {kind}; {USE_REFERENCE}")
    if any(map(too_long_for_float, values)):
        raise ValueError(f"float64 cannot hold one of these integers; {USE_REFERENCE}")
    return list(map(float, values))


def read_row(xs: Any) -> list[float]:
    xs = row(xs)
    in_float64(tuple([x for x in xs if type(x) is int]))
    return in_float64(vector(xs))


def converts_exactly(array: Array) -> bool:
    """A quick yes for whole arrays. After a no, each value is looked at."""
    if array.dtype.kind in "iu" and array.itemsize == 8 and array.size:
        return bool(array.min() >= -EXACT_INTS and array.max() <= EXACT_INTS)
    return array.dtype.kind in "biuf" and array.itemsize <= 8


def row_by_row(X: Iterable[object]) -> Array:
    rows = [xs for xs, _ in labelled(((xs, True) for xs in X), read_row)]
    check_widths(rows)
    return np.array(rows) if rows else np.empty((0, 0))


def is_frame(X: object) -> bool:
    """narwhals wraps the frames of pandas, polars and Arrow, and hands anything else back."""
    if isinstance(X, np.ndarray | list):  # asking takes a tenth of a quick pass
        return False
    frame = narwhals.from_native(X, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        raise TypeError("X is a lazy frame, which holds no rows yet; pass X.collect()")
    return isinstance(frame, narwhals.DataFrame)


def frame_array(frame: "narwhals.DataFrame[Any]") -> Array:
    """As one array, a frame's large ints, Decimals and dates would turn into floats unseen."""
    others = (frame[:, j] for j, kind in enumerate(frame.schema.dtypes()) if not kind.is_float())
    if all(not column.null_count() and converts_exactly(column.to_numpy()) for column in others):
        return np.asarray(frame.to_numpy(), np.float64)
    return row_by_row(frame.iter_rows())


def dense_array(X: Any) -> Any:
    if not getattr(getattr(X, "columns", None), "is_unique", True):  # narwhals refuses those
        X = X.set_axis(range(X.shape[1]), axis=1)
    if is_frame(X):
        return frame_array(narwhals.from_native(X, eager_only=True))
    if not hasattr(X, "__array__") or np.ma.is_masked(X):
        return row_by_row(X)
    array = np.asarray(X)
    if array.ndim != 2 and array.size:
        raise TypeError(f"X must hold one sample a row, but it is {array.ndim}-dimensional")
    return array if array.ndim == 2 and converts_exactly(array) else row_by_row(array)


def sparse_rows(X: Any) -> tuple[Array, ...]:
    """Sorted, with no duplicates. A caller can write to the indices, so they are checked again."""
    try:
        if X.format == "coo":
            X = sparse.coo_array((X.data, X.coords), shape=X.shape)
        elif X.format in ("csr", "csc"):
            X = type(X)((X.data, X.indices, X.indptr), shape=X.shape)
            size, unsigned = X.shape[X.format == "csr"], X.indices.view(f"u{X.indices.itemsize}")
            if (np.diff(X.indptr) < 0).any() or (X.nnz and unsigned.max() >= size):
                raise ValueError
    except ValueError:
        raise ValueError("the sparse matrix is corrupt: its indices do not fit its shape") from None
    if X.format != "csr":
        X = X.tocoo()
        order = np.argsort(X.row, kind="stable")
        starts = np.searchsorted(X.row[order], np.arange(X.shape[0] + 1))
        X = sparse.csr_array((X.data[order], X.col[order], starts), shape=X.shape)
    if not X.has_canonical_format:
        X = X.tocsc().tocsr()  # a stable sort, so that duplicates add up as in toarray()
        if X.dtype.kind in "iu":  # their sums could wrap
            X.data = exact_values(X.data)
            if abs(X.data).sum() >= EXACT_INTS:
                raise ValueError(f"float64 may not hold the sums of these entries; {USE_REFERENCE}")
        X.sum_duplicates()
    parts = X.indptr, X.indices, exact_values(X.data)
    return tuple(read_only(np.require(part, requirements=["C", "A"])) for part in parts)


def exact_values(values: Array) -> Array:
    if converts_exactly(values):
        return values.astype(np.float64, copy=False)
    return np.array([in_float64((number(x, "an entry"),))[0] for x in values.tolist()])


def read_matrix(X: Any) -> Matrix:
    """Contiguous float64 is used in place. Whether it is finite is left to the caller."""
    if sparse.issparse(X):
        if X.ndim != 2:
            raise TypeError(f"X must hold one sample a row, but it is {X.ndim}-dimensional")
        return Matrix(sparse_rows(X), *X.shape)
    array = dense_array(X)
    array = np.require(array, np.float64, ["F" if array.flags.f_contiguous else "C", "A"])
    return Matrix(read_only(array), *array.shape)


def read_labels(y: Any, height: int) -> Array:
    is_array = hasattr(y, "__array__") and not np.ma.is_masked(y)
    given = np.asarray(y) if is_array else None
    ys = None
    if given is not None and given.ndim == 1 and given.dtype.kind in "biuf":
        trues = given if given.dtype == bool else given == 1
        falses = len(given) - np.count_nonzero(trues)
        if trues is given or any(np.count_nonzero(given == no) == falses for no in (0, -1)):
            ys = trues
    if ys is None:
        if getattr(y, "ndim", 1) != 1:
            raise TypeError(f"y must be a flat sequence of labels, not {y.ndim}-dimensional")
        ys = np.array([truth for _, truth in labelled(enumerate(row(y)), int)], bool)
    if len(ys) != height:
        raise ValueError(f"X has {height} rows, but y has {len(ys)} labels")
    return read_only(np.ascontiguousarray(ys))


def read_classes(y: Any, classes: Sequence[Hashable], height: int) -> Array:
    """The position of each label among the classes."""
    if getattr(y, "ndim", 1) != 1:
        raise TypeError(f"y must be a flat sequence of labels, not {y.ndim}-dimensional")
    labels, positions = list(plain(y)), {label: k for k, label in enumerate(classes)}
    if len(labels) != height:
        raise ValueError(f"X has {height} rows, but y has {len(labels)} labels")
    try:
        ys = np.fromiter(map(positions.__getitem__, labels), np.int64, height)
    except (KeyError, TypeError):  # the reference's reading says what is wrong
        checked = [label for _, label in read_pairs(enumerate(labels), int, as_class)]
        ys = np.array(positions_of(checked, classes), np.int64)
    return read_only(ys)


def read_weights(h: Hyp | MultiHyp, matrix: Matrix) -> Array:
    """A fresh array of the weights, for rows of this matrix."""
    if isinstance(h, MultiHyp):
        return np.array([read_weights(each, matrix) for each in h.hyps])
    check_type(h, Hyp, "pass Hyp(weights)")
    if not h.ws:
        return np.zeros(matrix.width + 1)
    if matrix.height and len(h.ws) != matrix.width + 1:
        raise blame(0, other_width(matrix.width, len(h.ws) - 1))
    return np.array(h.ws if type(h.ws[0]) is float else in_float64(h.ws))
