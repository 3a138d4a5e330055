"""Decoding: each order is the outcome of exactly one run of Fisher-Yates, so recover its draws.

For a fair shuffle they are independent and uniform, whatever algorithm made the order.
"""

import numpy as np

import shuffleframe as sf
from shuffleframe.contracts import Array


def downward(batch: sf.Batch) -> Array:
    """`draws[i, r]`, in 0 .. i: the position swapped with `i`, as `i` ran from the bottom up."""
    draws = batch.columns.copy()
    _decode(draws, batch.positions.copy())
    return draws


def cycles(batch: sf.Batch) -> Array:
    """The number of cycles of each order: a step that swaps a card with itself closes one."""
    return in_place(batch.view(downward))


def in_place(columns: Array) -> Array:
    """For each record, the number of positions that hold their own index."""
    return count_true(columns == np.arange(len(columns), dtype=columns.dtype)[:, None])


def count_true(columns: Array) -> Array:
    """Sum each record's flags, in bytes where they fit, which is many times faster."""
    counts: Array = columns.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(columns)))
    return counts


@sf.kernel
def _decode(items: Array, positions: Array) -> None:
    """The last item names the first draw. Undo that swap in the rest, and go on."""
    for first in range(0, items.shape[1], 64):  # records side by side, so none waits for itself
        last = min(first + 64, items.shape[1])
        for i in range(len(items) - 1, 0, -1):
            for r in range(np.uint64(first), np.uint64(last)):
                drawn, displaced = items[i, r], positions[i, r]
                items[displaced, r] = drawn
                positions[drawn, r] = displaced
