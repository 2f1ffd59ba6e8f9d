"""Scoring several rows side by side, one in each lane of a vector register.

Every lane adds its row's products from the left, so each sum has the reference's bits. LLVM
will not find this form by itself, so it is written in LLVM's own vector instructions, which it
lowers for whatever processor it runs on.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = {"C": 8, "F": 16}  # by layout: enough sums in flight to hide an addition's latency
CACHE_LINE = 8  # entries
AHEAD = 400  # entries past the end of a block that are fetched early

DOUBLE, I1, I32, I64 = ir.DoubleType(), ir.IntType(1), ir.IntType(32), ir.IntType(64)


class Block:
    """Emits the code for the scores and squared norms of the rows from `first` on."""

    def __init__(self, builder: Any, rows: Any, first: Any, w: Any, one: Any, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes
        self.data, self.first, self.w = rows.data, first, w
        self.count, self.width = cgutils.unpack_tuple(builder, rows.shape)
        bias = builder.fmul(builder.load(w), one)
        self.scores = cgutils.alloca_once_value(builder, self.spread(bias))
        self.norms = cgutils.alloca_once_value(builder, self.spread(one))

    def load(self, array: Any, index: Any, length: int) -> Any:
        b, kind = self.builder, ir.VectorType(array.type.pointee, length)
        return b.load(b.bitcast(b.gep(array, [index]), kind.as_pointer()), align=1)

    def pick(self, a: Any, b: Any, lanes: Sequence[int]) -> Any:
        mask = ir.Constant(ir.VectorType(I32, len(lanes)), list(lanes))
        return self.builder.shuffle_vector(a, b, mask)

    def joined(self, parts: Sequence[Any]) -> Any:
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2])
            parts = [self.pick(a, b, range(2 * a.type.count)) for a, b in pairs]
        return parts[0]

    def spread(self, value: Any) -> Any:
        empty = ir.Constant(ir.VectorType(DOUBLE, 1), None)
        single = self.builder.insert_element(empty, value, I32(0))
        return self.pick(single, single, [0] * self.lanes)

    def add(self, j: Any, column: Any) -> None:
        """Take in feature j, given its value in each row."""
        b = self.builder
        weight = self.spread(b.load(b.gep(self.w, [b.add(j, I64(1))])))
        for sums, factor in (self.scores, weight), (self.norms, column):
            b.store(b.fadd(b.load(sums), b.fmul(factor, column)), sums)

    def add_column_major(self) -> None:
        """A column's entries lie side by side already."""
        b = self.builder
        with cgutils.for_range(b, self.width) as j:
            start = b.add(b.mul(j.index, self.count), self.first)
            for offset in range(self.lanes, 2 * self.lanes, CACHE_LINE):  # the next block's entries
                self.prefetch(b.add(start, I64(offset)))
            self.add(j.index, self.load(self.data, start, self.lanes))

    def add_row_major(self) -> None:
        """Take two entries of each row, and transpose them into two columns."""
        b, lanes = self.builder, self.lanes
        *starts, end = (b.mul(b.add(self.first, I64(r)), self.width) for r in range(lanes + 1))
        with cgutils.for_range(b, b.lshr(self.width, I64(1))) as pair:
            j = b.shl(pair.index, I64(1))
            for offset in range(0, 2 * lanes, CACHE_LINE):
                self.prefetch(b.add(b.add(end, b.mul(j, I64(lanes))), I64(AHEAD + offset)))
            pairs = [self.load(self.data, b.add(start, j), 2) for start in starts]
            even, odd = self.joined(pairs[::2]), self.joined(pairs[1::2])
            for k in 0, 1:
                order = [r - r % 2 + k + r % 2 * lanes for r in range(lanes)]
                self.add(b.add(j, I64(k)), self.pick(even, odd, order))
        with b.if_then(b.trunc(self.width, I1)):
            j = b.sub(self.width, I64(1))
            self.add(j, self.joined([self.load(self.data, b.add(s, j), 1) for s in starts]))

    def prefetch(self, index: Any) -> None:
        """A hint, which cannot fault even past the array's end."""
        b = self.builder
        address = b.bitcast(b.gep(self.data, [index]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, I32, I32, I32])
        hint = cgutils.get_or_insert_function(b.module, kind, "llvm.prefetch.p0")
        b.call(hint, [address, I32(0), I32(3), I32(1)])

    def leads(self, ys: Any) -> Any:
        """Each row's y·score."""
        b = self.builder
        labels, scores = self.load(ys, self.first, self.lanes), b.load(self.scores)
        is_true = b.icmp_unsigned("!=", labels, ir.Constant(labels.type, None))
        return b.select(is_true, scores, b.fneg(scores))

    def as_bits(self, flags: Any) -> Any:
        return self.builder.bitcast(flags, ir.IntType(self.lanes))

    def first_low(self, ys: Any, least: Any) -> list[Any]:
        b, leads = self.builder, self.leads(ys)
        low = b.fcmp_unordered("<=", leads, self.spread(least))
        infinite = b.fcmp_ordered("==", leads, self.spread(DOUBLE(inf)))
        count = b.zext(b.cttz(self.as_bits(b.or_(low, infinite)), I1(0)), I64)
        lane = b.and_(count, I64(self.lanes - 1))
        sums = b.load(self.scores), b.load(self.norms)
        return [count, *(b.extract_element(each, lane) for each in sums)]

    def count_low(self, ys: Any, least: Any) -> Any:
        b, leads = self.builder, self.leads(ys)
        count = b.ctpop(self.as_bits(b.fcmp_ordered("<", leads, self.spread(least))))
        # x - x is NaN if x is not finite, and an unordered comparison with NaN holds.
        doubts = self.as_bits(
            b.fcmp_unordered("==", b.fadd(leads, b.fsub(leads, leads)), self.spread(least))
        )
        return b.select(b.icmp_unsigned("==", doubts, doubts.type(0)), b.zext(count, I64), I64(-1))


def scored(context: Any, b: Any, signature: Any, values: Any) -> tuple[Block, Any]:
    """The block and the labels, from the arguments (rows, ys, first, w, one, least)."""
    matrix, labels, weights = (
        context.make_array(signature.args[k])(context, b, values[k]) for k in (0, 1, 3)
    )
    layout = signature.args[0].layout
    block = Block(b, matrix, values[2], weights.data, values[4], LANES[layout])
    (block.add_row_major if layout == "C" else block.add_column_major)()
    return block, labels.data


@intrinsic  # type: ignore[untyped-decorator]
def score_block(_: Any, rows: Any, ys: Any, first: Any, w: Any, one: Any, least: Any) -> Any:
    """The first lane whose y·score is not finite and above `least`, its score and its norm.

    If there is none, the lane is the number of lanes. The whole block must be in the array.
    A caller that ignores the norm does not pay for it.
    """
    result = types.Tuple([types.int64, types.float64, types.float64])

    def emit(context: Any, b: Any, signature: Any, values: Any) -> Any:
        block, labels = scored(context, b, signature, values)
        return context.make_tuple(b, result, block.first_low(labels, values[5]))

    return result(rows, ys, types.int64, w, types.float64, types.float64), emit


@intrinsic  # type: ignore[untyped-decorator]
def count_block(_: Any, rows: Any, ys: Any, first: Any, w: Any, one: Any, least: Any) -> Any:
    """How many lanes have a y·score below `least`; -1 if one is just that, or is not finite."""

    def emit(context: Any, b: Any, signature: Any, values: Any) -> Any:
        block, labels = scored(context, b, signature, values)
        return block.count_low(labels, values[5])

    return types.int64(rows, ys, types.int64, w, types.float64, types.float64), emit
