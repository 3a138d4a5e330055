"""Loops that take 64 records at a time. This imports Numba, so import it late.

LLVM does not find these vector forms by itself, and they are three to five times quicker. It
lowers them to whatever the processor has. Arrays are contiguous and unsigned, and are indexed
as if flat.
"""

# mypy: allow-untyped-decorators

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from shuffleframe.contracts.kernel import Array, kernel

LANES = 64


def _at(context: Any, builder: Any, kind: Any, array: Any, index: Any, lanes: int = LANES) -> Any:
    """A pointer to a vector of the array's items."""
    data = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), lanes)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _picked(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _repeated(builder: Any, vector: Any, value: Any) -> Any:
    """A vector like another, with a value in every lane."""
    first = builder.insert_element(vector, value, ir.IntType(32)(0))
    return _picked(builder, first, first, [0] * vector.type.count)


@intrinsic
def _count_less(typing_context: Any, items: Any, i: Any, j: Any) -> Any:
    """How many of the 64 items from i are below their fellows from j."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, *starts = arguments
        a, b = (builder.load(_at(context, builder, items, array, at), align=1) for at in starts)
        return builder.ctpop(builder.bitcast(builder.icmp_unsigned("<", a, b), ir.IntType(LANES)))

    return numba.int64(items, numba.int64, numba.int64), generate


@intrinsic
def _count_under(typing_context: Any, items: Any, i: Any, limit: Any) -> Any:
    """How many of the 64 items from i are below a limit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a = builder.load(_at(context, builder, items, *arguments[:2]), align=1)
        flags = builder.icmp_unsigned("<", a, _repeated(builder, a, arguments[2]))
        return builder.ctpop(builder.bitcast(flags, ir.IntType(LANES)))

    return numba.int64(items, numba.int64, items.dtype), generate


@intrinsic
def _replace(typing_context: Any, items: Any, i: Any, value: Any, j: Any) -> Any:
    """Where the 256 items from i hold a value, put their fellows from j."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, i, value, j = arguments
        here, there = (_at(context, builder, items, array, at, 4 * LANES) for at in (i, j))
        held = builder.load(here, align=1)
        found = builder.icmp_unsigned("==", held, _repeated(builder, held, value))
        builder.store(builder.select(found, builder.load(there, align=1), held), here, align=1)

    return numba.void(items, numba.int64, items.dtype, numba.int64), generate


@intrinsic
def _turn(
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
            return _picked(builder, a, b, [start + k // 2 + k % 2 * size for k in range(16)])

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
    height, width = rows.shape
    whole = height - height % 16 if width >= 8 else 0
    for r in range(0, whole, 16):
        for block in range(0, width, 8):
            i = min(block, width - 8)  # the last block overlaps the one before
            _turn(rows, r * width + i, width, columns, i * height + r, height)
    for i in range(width):
        for r in range(whole, height):
            columns[i, r] = rows[r, i]


@kernel
def count_above(positions: Array, above: Array) -> None:
    """Add to `above[a, b]`, for a < b, the records in which `positions[a] < positions[b]`."""
    size, records = positions.shape
    whole = records - records % LANES
    for first in range(0, whole, 4096):  # tiles that stay in the cache
        vectors = min(4096, whole - first) // LANES
        for a in range(size):
            for b in range(a + 1, size):
                count, i, j = 0, a * records + first, b * records + first
                for v in range(vectors):
                    count += _count_less(positions, i + v * LANES, j + v * LANES)
                above[a, b] += count
    for r in range(whole, records):
        for a in range(size):
            for b in range(a + 1, size):
                above[a, b] += positions[a, r] < positions[b, r]


@kernel
def count_below(rows: Array, limits: Array, counts: Array) -> None:
    """Set `counts[k, i]` to the number of `rows[i]` that are below `limits[k, i]`."""
    size, records = rows.shape
    for i in range(size):
        for k in range(len(limits)):
            count, limit = 0, limits[k, i]
            for v in range(records // LANES):
                count += _count_under(rows, i * records + v * LANES, limit)
            for r in range(records - records % LANES, records):
                count += rows[i, r] < limit
            counts[k, i] = count


@kernel
def undo_swaps(columns: Array) -> int:
    """From the last position i up, put its item wherever i stands above it.

    This is quadratic, so it suits bytes only. It returns how many records it has done.
    """
    size, records = columns.shape
    whole = records - records % (4 * LANES)
    for r in range(0, whole, 4 * LANES):
        for i in range(size - 1, 0, -1):
            item, drawn = np.uint8(i), i * records + r
            for k in range(i):
                _replace(columns, k * records + r, item, drawn)
    return int(whole)
