"""Views of a batch that several checks share; ask for one with `batch.view(...)`."""

from collections.abc import Callable

import numpy as np

import shuffleframe as sf
from shuffleframe.contracts import Array
from shuffleframe_plugins.checks import decoding


def fixed_points(batch: sf.Batch) -> Array:
    return _per_record(batch.columns, _count_in_place)


def cycles(batch: sf.Batch) -> Array:
    """A step of Fisher-Yates that swaps a card with itself closes a cycle."""
    return _per_record(batch.view(decoding.downward), _count_in_place)


def descents(batch: sf.Batch) -> Array:
    return _per_record(batch.columns, _count_descents)


def rising_sequences(batch: sf.Batch) -> Array:
    return _per_record(batch.positions, _count_descents, start=1)


def _per_record(columns: Array, count: Callable[[Array, Array], None], start: int = 0) -> Array:
    """Counters are bytes where those will do, so that many records share a vector."""
    counts = np.full(columns.shape[1], start, np.uint8 if len(columns) < 256 else np.uint32)
    count(columns, counts)
    return counts


def successors(batch: sf.Batch) -> Array:
    """`table[a, b]` counts b right after a. The last row and column are the deck's two ends."""
    table = np.zeros((len(batch.layout.copies()) + 1,) * 2, np.uint32)
    _count_successors(batch.orders, table)
    return table.astype(np.int64)


def top_two(batch: sf.Batch) -> Array:
    """`table[a, b]` counts the records that begin with a and then b."""
    table = np.zeros((len(batch.layout.copies()),) * 2, np.int64)
    _count_pairs(batch.columns[0], batch.columns[1], table)
    return table


def above(batch: sf.Batch) -> Array:
    """`table[a, b]`, for a < b, counts the records in which a is above b."""
    from shuffleframe.contracts import simd

    table = np.zeros((batch.layout.size,) * 2, np.int64)
    simd.count_above(batch.positions, table)
    return table


@sf.kernel
def _count_in_place(columns: Array, counts: Array) -> None:
    for i in range(len(columns)):
        column, own = columns[i], columns.dtype.type(i)
        for r in range(len(counts)):
            counts[r] += column[r] == own


@sf.kernel
def _count_descents(columns: Array, counts: Array) -> None:
    for i in range(1, len(columns)):
        upper, lower = columns[i - 1], columns[i]
        for r in range(len(counts)):
            counts[r] += upper[r] > lower[r]


@sf.kernel
def _count_pairs(first: Array, second: Array, table: Array) -> None:
    for r in range(len(first)):
        table[first[r], second[r]] += 1


@sf.kernel
def _count_successors(orders: Array, table: Array) -> None:
    end = np.uint64(len(table) - 1)
    for r in range(len(orders)):
        order, last = orders[r], end
        for i in range(len(order)):
            table[last, order[i]] += 1
            last = np.uint64(order[i])
        table[last, end] += 1
