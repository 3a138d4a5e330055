"""A batch of records, and the views of it that several checks need."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from shuffleframe.contracts.kernel import Array, kernel
from shuffleframe.contracts.layout import Layout

T = TypeVar("T")


class Batch:
    """Consecutive records, one a row: `orders[r, i]` is where the item now at `i` started.

    0 is the top. `start` is the number of records before this batch. Checks share a batch and
    its views, so they must not write to them.
    """

    def __init__(self, orders: Array, layout: Layout, start: int = 0) -> None:
        self.orders = np.ascontiguousarray(orders, layout.dtype)
        self.layout = layout
        self.start = start
        self._views: dict[Callable[[Batch], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.orders)

    def view(self, compute: Callable[["Batch"], T]) -> T:
        """`compute(self)`, worked out once however many checks ask."""
        if compute not in self._views:
            self._views[compute] = compute(self)
        view: T = self._views[compute]
        return view

    @property
    def columns(self) -> Array:
        """`columns[i, r]` is `orders[r, i]`. Loops along its rows vectorise."""
        return self.view(_columns)

    @property
    def positions(self) -> Array:
        """The inverse of whole orders: `positions[item, r]` is where the item is in record `r`."""
        return self.view(_positions)


def _columns(batch: Batch) -> Array:
    columns = np.empty(batch.orders.shape[::-1], batch.orders.dtype)
    _transpose(batch.orders, columns)
    return columns


def _positions(batch: Batch) -> Array:
    positions = np.empty_like(batch.columns)
    _invert(batch.orders, positions)
    return positions


@kernel
def _transpose(rows: Array, columns: Array) -> None:
    for first in range(0, len(rows), 256):  # in tiles that stay in the cache
        tile = rows[first : first + 256]
        for i in range(rows.shape[1]):
            column = columns[i, first : first + 256]
            for r in range(len(tile)):
                column[r] = tile[r, i]


@kernel
def _invert(orders: Array, positions: Array) -> None:
    for r in range(len(orders)):
        order = orders[r]
        for i in range(len(order)):
            positions[order[i], r] = i
