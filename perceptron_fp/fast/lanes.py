"""Scoring several dense rows side by side, one in each lane of a vector register.

Every lane adds its row's products from the left, so each sum has the reference's bits. LLVM
will not find this form by itself, so it is written in LLVM's own vector instructions, which it
lowers for whatever processor it runs on. `b` is LLVM's builder.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = {"C": 8, "F": 16}  # by layout: enough sums in flight to hide an addition's latency
CACHE_LINE = 8  # entries
AHEAD = 400  # entries past the end of a block that are fetched early
I1, I32, I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)


def load(b: Any, array: Any, index: Any, length: int) -> Any:
    kind = ir.VectorType(array.type.pointee, length).as_pointer()
    return b.load(b.bitcast(b.gep(array, [index]), kind), align=1)


def pick(b: Any, left: Any, right: Any, places: Sequence[int]) -> Any:
    return b.shuffle_vector(left, right, ir.VectorType(I32, len(places))(list(places)))


def spread(b: Any, value: Any, lanes: int) -> Any:
    single = b.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
    return pick(b, single, single, [0] * lanes)


def emit_scores(b: Any, rows: Any, first: Any, w: Any, one: Any, layout: str) -> Any:
    lanes, (count, width) = LANES[layout], cgutils.unpack_tuple(b, rows.shape)

    def joined(parts: Sequence[Any]) -> Any:
        while len(parts) > 1:
            parts = [
                pick(b, u, v, range(2 * u.type.count)) for u, v in zip(parts[::2], parts[1::2])
            ]
        return parts[0]

    def prefetch(index: Any) -> None:
        """A hint, which cannot fault even past the array's end."""
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, I32, I32, I32])
        hint = cgutils.get_or_insert_function(b.module, kind, "llvm.prefetch.p0")
        for offset in range(0, 16, CACHE_LINE):
            address = b.gep(rows.data, [b.add(index, I64(offset))])
            b.call(hint, [b.bitcast(address, cgutils.voidptr_t), I32(0), I32(3), I32(1)])

    def add(j: Any, column: Any) -> None:
        weight = spread(b, b.load(b.gep(w, [b.add(j, I64(1))])), lanes)
        b.store(b.fadd(b.load(sums), b.fmul(weight, column)), sums)

    sums = cgutils.alloca_once_value(b, spread(b, b.fmul(b.load(w), one), lanes))
    if layout == "F":  # a column's entries lie side by side already
        with cgutils.for_range(b, width) as loop:
            prefetch(b.add(start := b.add(b.mul(loop.index, count), first), I64(lanes)))
            add(loop.index, load(b, rows.data, start, lanes))
        return b.load(sums)
    # Take two entries of each row, and transpose them into two columns.
    *starts, end = (b.mul(b.add(first, I64(r)), width) for r in range(lanes + 1))
    with cgutils.for_range(b, b.lshr(width, I64(1))) as loop:
        j = b.shl(loop.index, I64(1))
        prefetch(b.add(b.add(end, b.mul(j, I64(lanes))), I64(AHEAD)))
        pairs = [load(b, rows.data, b.add(start, j), 2) for start in starts]
        even, odd = joined(pairs[::2]), joined(pairs[1::2])
        for k in 0, 1:
            order = [r - r % 2 + k + r % 2 * lanes for r in range(lanes)]
            add(b.add(j, I64(k)), pick(b, even, odd, order))
    with b.if_then(b.trunc(width, I1)):
        j = b.sub(width, I64(1))
        add(j, joined([load(b, rows.data, b.add(start, j), 1) for start in starts]))
    return b.load(sums)


@intrinsic  # type: ignore[untyped-decorator]
def leads_in_lanes(_: Any, rows: Any, ys: Any, first: Any, w: Any, one: Any, margin: Any) -> Any:
    """For the block of rows from `first` on: the first lane whose y·score is not above the margin,
    or else the number of lanes; that y·score; and how many are below the margin.

    The last is -1 if a y·score is just the margin or is not finite. Such a lane is not above it.
    """
    result, lanes = types.Tuple([types.int64, types.float64, types.int64]), LANES[rows.layout]

    def emit(context: Any, b: Any, signature: Any, values: Any) -> Any:
        X, labels, ws = (
            context.make_array(signature.args[k])(context, b, values[k]) for k in (0, 1, 3)
        )
        scores = emit_scores(b, X, values[2], ws.data, values[4], rows.layout)
        is_true = load(b, labels.data, values[2], lanes)
        is_true = b.icmp_unsigned("!=", is_true, is_true.type(None))
        leads, least = b.select(is_true, scores, b.fneg(scores)), spread(b, values[5], lanes)
        # x - x is NaN if x is not finite, and an unordered comparison with NaN holds.
        checked = b.fadd(leads, b.fsub(leads, leads))
        low, tied = (
            b.bitcast(b.fcmp_unordered(op, checked, least), ir.IntType(lanes))
            for op in ("<=", "==")
        )
        lane, count = b.zext(b.cttz(low, I1(0)), I64), b.zext(b.ctpop(low), I64)
        count = b.select(b.icmp_unsigned("==", tied, tied.type(0)), count, I64(-1))
        return context.make_tuple(
            b, result, [lane, b.extract_element(leads, b.and_(lane, I64(lanes - 1))), count]
        )

    return result(rows, ys, types.int64, w, types.float64, types.float64), emit
