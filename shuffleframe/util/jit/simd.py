"""Loops that take 64 records at a time. This imports Numba, so import it late.

LLVM does not find these vector forms by itself, and they are three to five times quicker. It
lowers them to whatever the processor has. Arrays are contiguous, and are indexed as if flat.
"""

# mypy: allow-untyped-decorators

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from shuffleframe.util.jit.kernel import Array, kernel

LANES = 64
TILE = 128 * LANES  # records at a time: they stay in the cache, and a byte can count its lane


def _at(context: Any, builder: Any, kind: Any, array: Any, index: Any, lanes: int = LANES) -> Any:
    """Return a pointer to a vector of the array's items."""
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), lanes)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _pick_lanes(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _broadcast(builder: Any, vector: Any, value: Any) -> Any:
    """Make a vector like another, with a value in every lane."""
    first = builder.insert_element(vector, value, ir.IntType(32)(0))
    return _pick_lanes(builder, first, first, [0] * vector.type.count)


def _fold(builder: Any, steps: Any, first: Any, step: Callable[[Any, Any], Any]) -> Any:
    """Run `value = step(value, k)` for each k below `steps`, with the value held in registers."""
    value = cgutils.alloca_once_value(builder, first)
    with cgutils.for_range(builder, steps) as loop:
        builder.store(step(builder.load(value), loop.index), value)
    return builder.load(value)


def _count_true(builder: Any, vectors: Any, flags: Callable[[Any], Any]) -> Any:
    """Count the true lanes of `flags(0)`, `flags(64)` and so on. Each lane counts in a byte."""
    small, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (8, 32))

    def add(counts: Any, k: Any) -> Any:
        return builder.add(counts, builder.zext(flags(builder.mul(k, k.type(LANES))), small))

    total = ir.FunctionType(wide.element, [wide])
    reduce = cgutils.get_or_insert_function(builder.module, total, "llvm.vector.reduce.add.v64i32")
    return builder.call(reduce, [builder.zext(_fold(builder, vectors, small(None), add), wide)])


def _count_compared(items: Any, operator: str) -> Any:
    """Return the signature and the code that compare vectors from i with their like from j."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, *starts, vectors = arguments

        def holds(offset: Any) -> Any:
            places = (_at(context, builder, items, array, builder.add(at, offset)) for at in starts)
            compare = builder.icmp_signed if items.dtype.signed else builder.icmp_unsigned
            return compare(operator, *(builder.load(at, align=1) for at in places))

        return _count_true(builder, vectors, holds)

    return numba.int32(items, numba.int64, numba.int64, numba.int64), generate


@intrinsic
def _count_less(typing_context: Any, items: Any, i: Any, j: Any, vectors: Any) -> Any:
    """Count the items, in up to 255 vectors from i, that are below their counterparts from j."""
    return _count_compared(items, "<")


@intrinsic
def _count_same(typing_context: Any, items: Any, i: Any, j: Any, vectors: Any) -> Any:
    """Count the items, in up to 255 vectors from i, that equal their counterparts from j."""
    return _count_compared(items, "==")


@intrinsic
def _count_under(typing_context: Any, items: Any, i: Any, limit: Any, vectors: Any) -> Any:
    """Count the items, in up to 255 vectors from i, that are below a limit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, i, limit, vectors = arguments

        def under(offset: Any) -> Any:
            a = builder.load(_at(context, builder, items, array, builder.add(i, offset)), align=1)
            return builder.icmp_unsigned("<", a, _broadcast(builder, a, limit))

        return _count_true(builder, vectors, under)

    return numba.int32(items, numba.int64, items.dtype, numba.int64), generate


@intrinsic
def _undo_row(typing_context: Any, columns: Any, row: Any, r: Any, size: Any, records: Any) -> Any:
    """Undo the swaps in `row` of 256 records from r.

    For each later row i, last first, an i in `row` is replaced by that row's item.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, row, r, size, records = arguments
        last = builder.sub(size, size.type(1))

        def at(i: Any) -> Any:
            index = builder.add(builder.mul(i, records), r)
            return _at(context, builder, columns, array, index, 4 * LANES)

        def replaced(held: Any, k: Any) -> Any:
            i = builder.sub(last, k)
            item = _broadcast(builder, held, builder.trunc(i, held.type.element))
            found = builder.icmp_unsigned("==", held, item)
            return builder.select(found, builder.load(at(i), align=1), held)

        held = _fold(builder, builder.sub(last, row), builder.load(at(row), align=1), replaced)
        builder.store(held, at(row), align=1)

    return numba.void(columns, *[numba.int64] * 4), generate


@intrinsic
def _transpose_block(
    typing_context: Any, rows: Any, i: Any, width: Any, columns: Any, j: Any, height: Any
) -> Any:
    """Transpose 16 rows of 8 items from i into 8 columns of 16 from j."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def line(kind: Any, place: Any, k: int, lanes: int) -> Any:
            array, start, stride = place
            index = builder.add(start, builder.mul(stride, stride.type(k)))
            return _at(context, builder, kind, array, index, lanes)

        def zipped(a: Any, b: Any, start: int) -> Any:
            size = a.type.count
            return _pick_lanes(builder, a, b, [start + k // 2 + k % 2 * size for k in range(16)])

        lines = [builder.load(line(rows, arguments[:3], k, 8), align=1) for k in range(16)]
        lines = [zipped(lines[k], lines[k + 8], 0) for k in range(8)]
        for _ in range(3):  # each perfect shuffle moves a bit of the row's number to the column's
            lines = [zipped(lines[k], lines[k + 4], half) for k in range(4) for half in (0, 8)]
        for k, column in enumerate(lines):
            builder.store(column, line(columns, arguments[3:], k, 16), align=1)

    index = numba.int64
    return numba.void(rows, index, index, columns, index, index), generate


@kernel
def transpose(rows: Array, columns: Array) -> None:
    """Write the transpose of `rows` into `columns`. Both are contiguous, and of one type."""
    height, width = rows.shape
    whole = height - height % 16 if width >= 8 else 0
    for r in range(0, whole, 16):
        for block in range(0, width, 8):
            i = min(block, width - 8)  # the last block overlaps the one before
            _transpose_block(rows, r * width + i, width, columns, i * height + r, height)
    for i in range(width):
        for r in range(whole, height):
            columns[i, r] = rows[r, i]


@kernel
def count_above(positions: Array, above: Array) -> None:
    """Add to `above[a, b]`, for a < b, the records in which `positions[a] < positions[b]`."""
    size, records = positions.shape
    whole = records - records % LANES
    for r in range(0, whole, TILE):
        vectors = min(TILE, whole - r) // LANES
        for a in range(size):
            for b in range(a + 1, size):
                above[a, b] += _count_less(positions, a * records + r, b * records + r, vectors)
    for r in range(whole, records):
        for a in range(size):
            for b in range(a + 1, size):
                above[a, b] += positions[a, r] < positions[b, r]


@kernel
def count_equal(rows: Array, equal: Array) -> None:
    """Add to `equal[a, b]`, for a < b, the records in which `rows[a] == rows[b]`."""
    size, records = rows.shape
    whole = records - records % LANES
    for r in range(0, whole, TILE):
        vectors = min(TILE, whole - r) // LANES
        for a in range(size):
            for b in range(a + 1, size):
                equal[a, b] += _count_same(rows, a * records + r, b * records + r, vectors)
    for r in range(whole, records):
        for a in range(size):
            for b in range(a + 1, size):
                equal[a, b] += rows[a, r] == rows[b, r]


@kernel
def count_below(rows: Array, limits: Array, counts: Array) -> None:
    """Set `counts[k, i]` to the number of `rows[i]` that are below `limits[k, i]`."""
    size, records = rows.shape
    whole = records - records % LANES
    for i in range(size):
        for k in range(len(limits)):
            count, limit = 0, limits[k, i]
            for r in range(0, whole, TILE):
                count += _count_under(rows, i * records + r, limit, min(TILE, whole - r) // LANES)
            for r in range(whole, records):
                count += rows[i, r] < limit
            counts[k, i] = count


@kernel
def undo_swaps(columns: Array) -> int:
    """Decode orders, in place, into the Fisher-Yates draws that made them.

    From the last position i up, its item is put wherever i stands above it.

    This is quadratic, so it suits bytes only. It returns how many records it has done.
    """
    size, records = columns.shape
    whole = records - records % (4 * LANES)
    for r in range(0, whole, 4 * LANES):
        for row in range(size - 2, -1, -1):
            _undo_row(columns, row, r, size, records)
    return int(whole)
