"""Counting which classes of items, such as ranks, lie in each pair of positions."""

import functools
import math

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, Tally
from shuffleframe.toolkit import TABLE_LIMIT
from shuffleframe_plugins.checks.traits import Trait, traits

# Each record costs a step for every pair of positions. So equal classes are counted in only the
# first records of each PERIOD, and whole tables, which cost more, in fewer records and positions.
PERIOD, EQUAL_WINDOW, TABLE_WINDOW = 2**21, 2**18, 2**15
TABLED = 64  # positions


@functools.cache
def pairs_of(positions: int) -> tuple[Array, Array]:
    """Return the first and the second position of each pair."""
    return np.triu_indices(positions, 1)


def compared(layout: sf.Layout) -> int:
    """Return the number of positions in which equal classes are counted."""
    return layout.width if layout.width <= TABLE_LIMIT else TABLED


def records_in(window: int, records: int) -> int:
    """Return how many of a run's first `records` lie in a window."""
    return records // PERIOD * window + min(records % PERIOD, window)


def count_classes(batch: sf.Batch) -> Tally:
    """Count for each trait: equal classes in `same[pair]`, and all in `table[a, b, pair]`."""
    from shuffleframe.toolkit import simd

    equal, tabled = (_rows_in(window, batch) for window in (EQUAL_WINDOW, TABLE_WINDOW))
    tally = {"compared": np.array([len(equal)])}
    for index, classes in enumerate(_classes(batch) if len(equal) else ()):
        trait = traits(batch.layout)[index]
        if trait.chance(trait.same):
            same = np.zeros((len(classes),) * 2, np.int64)
            simd.count_equal(_taken(classes, equal), same)
            tally[f"same-{index}"] = same[pairs_of(len(classes))]
        if len(tabled):
            tally[f"table-{index}"] = _table(_taken(classes[:TABLED], tabled), trait)
    return tally


def _rows_in(window: int, batch: sf.Batch) -> Array:
    if records_in(window, batch.start + len(batch)) == records_in(window, batch.start):
        return np.arange(0)
    return np.flatnonzero((batch.start + np.arange(len(batch))) % PERIOD < window)


def _taken(classes: Array, rows: Array) -> Array:
    return classes if len(rows) == classes.shape[1] else classes.take(rows, axis=1)


def _columns(batch: sf.Batch) -> Array:
    layout, orders = batch.layout, batch.orders
    if layout.ordered:
        return batch.columns[: compared(layout)]
    # A hand in random order is as good as positions. A record's keys depend only on its number.
    keys = np.random.Generator(np.random.PCG64(0).advance(batch.start * layout.width))
    hand = np.repeat(np.arange(len(layout.hands or ())), layout.hands or ())
    places = np.argsort(hand + keys.random(orders.shape) / 2, axis=1)[:, : compared(layout)]
    return np.ascontiguousarray(np.take_along_axis(orders, places, 1).T)


def _classes(batch: sf.Batch) -> Array:
    """Return `classes[trait, position, record]`. One look-up finds them all, four bits to each."""
    columns, each = _columns(batch), traits(batch.layout)
    packed = np.sum([one.classes * 16.0**k for k, one in enumerate(each)], 0).astype(np.uint32)
    classes = np.empty((len(each), *columns.shape), np.uint8)
    _look_up(columns, packed, np.empty(columns.shape[1], np.uint32), classes)
    return classes


def _table(classes: Array, trait: Trait) -> Array:
    """Count the records with classes a and b at a pair of positions, in `table[a, b, pair]`."""
    counts = np.zeros((math.comb(len(classes), 2), 256), np.uint32)
    _count_classes(classes, np.empty(classes.shape[1], np.uint8), counts)
    used = len(trait.chances)
    return counts.T.reshape(16, 16, -1)[:used, :used].astype(np.int64, order="C")


@sf.kernel
def _look_up(columns: Array, packed: Array, found: Array, classes: Array) -> None:
    for i in range(len(columns)):
        values = columns[i]
        for r in range(len(found)):
            found[r] = packed[values[r]]
        for trait in range(len(classes)):
            row, shift = classes[trait, i], np.uint32(4 * trait)
            for r in range(len(found)):
                row[r] = np.uint32(found[r] >> shift) & np.uint32(15)


@sf.kernel
def _count_classes(classes: Array, cells: Array, table: Array) -> None:
    """Add to `table[pair, cell]`. No trait has over 16 classes, so a cell's number is a byte."""
    pair = 0
    for i in range(len(classes)):
        for j in range(i + 1, len(classes)):
            upper, lower, counts = classes[i], classes[j], table[pair]
            for r in range(len(cells)):
                cells[r] = upper[r] * 16 + lower[r]
            for r in range(len(cells)):
                counts[cells[r]] += 1
            pair += 1
