"""Counting comparisons 64 records at a time. This imports Numba, so import it late."""

# mypy: allow-untyped-decorators

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from shuffleframe.contracts import Array

LANES = 64


@intrinsic
def _lanes_below(typing_context: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    """How many of `a.flat[i:i + 64]` are below their `b.flat[j:j + 64]`, both being unsigned.

    Left to itself, LLVM widens every flag before adding it, which is five times slower.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def vector(kind: Any, array: Any, index: Any) -> Any:
            data = context.make_array(kind)(context, builder, array).data
            pointer = ir.VectorType(context.get_data_type(a.dtype), LANES).as_pointer()
            return builder.load(builder.bitcast(builder.gep(data, [index]), pointer), align=1)

        flags = builder.icmp_unsigned("<", vector(a, *arguments[:2]), vector(b, *arguments[2:]))
        return builder.ctpop(builder.bitcast(flags, ir.IntType(LANES)))

    return (numba.int64(a, i, b, j), generate) if a.dtype == b.dtype else None


@numba.njit(cache=True, nogil=True)
def count_above(positions: Array, above: Array) -> None:
    """Add to `above[a, b]`, for a < b, the records in which `positions[a] < positions[b]`."""
    size, records = positions.shape
    whole = records - records % LANES
    for first in range(0, whole, 2048):  # tiles that stay in the cache
        for a in range(size):
            for b in range(a + 1, size):
                count = 0
                for r in range(first, min(first + 2048, whole), LANES):
                    count += _lanes_below(positions, a * records + r, positions, b * records + r)
                above[a, b] += count
    for r in range(whole, records):
        for a in range(size):
            for b in range(a + 1, size):
                above[a, b] += positions[a, r] < positions[b, r]


@numba.njit(cache=True, nogil=True)
def count_below(rows: Array, limits: Array, counts: Array) -> None:
    """Set `counts[k, i]` to the number of `rows[i]` that are below `limits[k, i]`."""
    size, records = rows.shape
    whole, limit = records - records % LANES, np.empty(LANES, rows.dtype)
    for i in range(size):
        for k in range(len(limits)):
            count = 0
            if whole:
                limit[:] = limits[k, i]
            for r in range(0, whole, LANES):
                count += _lanes_below(rows, i * records + r, limit, 0)
            for r in range(whole, records):
                count += rows[i, r] < limits[k, i]
            counts[k, i] = count
