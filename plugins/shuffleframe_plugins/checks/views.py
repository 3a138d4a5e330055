"""Views of a batch that several checks share; ask for one with `batch.view(...)`."""

from collections.abc import Callable

import numpy as np

import shuffleframe as sf
from shuffleframe import Array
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
    if pairs_pay(batch):
        return batch.view(places_and_successors)[1]
    table = np.zeros((len(batch.layout.copies()) + 1,) * 2, np.uint32)
    _count_successors(batch.orders, table)
    return table.astype(np.int64)


def pairs_pay(batch: sf.Batch) -> bool:
    """Whether a table of pairs for each position is small beside the records that fill it."""
    return batch.layout.whole and batch.layout.size**2 <= min(len(batch) // 4, 2**16)


def places_and_successors(batch: sf.Batch) -> tuple[Array, Array]:
    """`places[i, a]` counts a at position i. One count of each pair of neighbours gives both."""
    size = batch.layout.size
    places, table = np.zeros((size, size), np.int64), np.zeros((size + 1,) * 2, np.int64)
    _count_neighbours(batch.columns, places, table)
    places[0] = len(batch) - places.sum(axis=0)
    table[size, :size], table[:size, size] = places[0], places[-1]
    return places, table


def top_two(batch: sf.Batch) -> Array:
    """`table[a, b]` counts the records that begin with a and then b."""
    table = np.zeros((len(batch.layout.copies()),) * 2, np.int64)
    _count_pairs(batch.columns[0], batch.columns[1], table)
    return table


def above(batch: sf.Batch) -> Array:
    """`table[a, b]`, for a < b, counts the records in which a is above b."""
    from shuffleframe.toolkit import simd

    table = np.zeros((batch.layout.size,) * 2, np.int64)
    # x86 compares signed bytes in one instruction, and unsigned ones in two.
    simd.count_above(batch.positions.view(np.int8) if len(table) <= 128 else batch.positions, table)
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
def _count_neighbours(columns: Array, places: Array, table: Array) -> None:
    size = len(columns)
    cells, pairs = np.empty(columns.shape[1], np.uint16), np.empty(size * size, np.uint32)
    for i in range(1, size):
        upper, lower, place = columns[i - 1], columns[i], places[i]
        for r in range(len(cells)):
            cells[r] = upper[r] * size + lower[r]
        pairs[:] = 0
        for r in range(len(cells)):
            pairs[cells[r]] += 1
        for a in range(size):
            counts, row = pairs[a * size :], table[a]
            for b in range(size):
                row[b] += counts[b]
                place[b] += counts[b]


@sf.kernel
def _count_successors(orders: Array, table: Array) -> None:
    end = np.uint64(len(table) - 1)
    for r in range(len(orders)):
        order, last = orders[r], end
        for i in range(len(order)):
            table[last, order[i]] += 1
            last = np.uint64(order[i])
        table[last, end] += 1
