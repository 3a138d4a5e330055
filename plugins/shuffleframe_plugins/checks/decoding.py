"""Each order is the outcome of exactly one run of Fisher-Yates, so its draws can be recovered.

For a fair shuffle they are independent and uniform, whatever algorithm made the orders.
`draws[i, r]` is record r's draw from 0 .. i, so the first draw is in the last row.
"""

import numpy as np

import shuffleframe as sf
from shuffleframe.contracts import Array


def downward(batch: sf.Batch) -> Array:
    """The draws of a loop from the bottom of the deck to the top; i means no swap."""
    return decode(batch.columns.copy())


def upward(batch: sf.Batch) -> Array:
    """The draws of a loop from the top down, counted from the bottom; i means no swap."""
    return decode(batch.layout.dtype(batch.layout.size - 1) - batch.columns[::-1])


def decode(columns: Array) -> Array:
    """Turn orders into downward draws in place.

    The last item names the first draw. Undo that swap among the rest, and go on.
    """
    (_decode_by_search if columns.dtype == np.uint8 else _decode_by_inverse)(columns)
    return columns


@sf.kernel
def _decode_by_search(columns: Array) -> None:
    """Quadratic, but on bytes it vectorises so well that it is the quicker."""
    drawn = np.empty(512, columns.dtype)
    for first in range(0, columns.shape[1], 512):
        for i in range(len(columns) - 1, 0, -1):
            last, item = columns[i, first : first + 512], columns.dtype.type(i)
            for r in range(len(last)):
                drawn[r] = last[r]
            for k in range(i):
                column = columns[k, first : first + 512]
                for r in range(len(column)):
                    held, other = column[r], drawn[r]
                    column[r] = other if held == item else held


@sf.kernel
def _decode_by_inverse(columns: Array) -> None:
    order, position = np.empty(len(columns), np.uint32), np.empty(len(columns), np.uint32)
    for r in range(columns.shape[1]):
        for i in range(len(columns)):
            order[i] = columns[i, r]
            position[order[i]] = i
        for i in range(len(columns) - 1, -1, -1):
            columns[i, r] = order[position[i]] = order[i]
            position[order[i]] = position[i]
