"""What the records of a source are."""

import math
from collections import Counter
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from shuffleframe.util.jit.kernel import Array

TABLE_LIMIT = 512  # the most rows or columns of a table that is kept cell by cell
BINS = 32  # the rows or columns of a table that would be larger


@dataclass(frozen=True)
class Layout:
    """How to read a record: a row of items, top first, each named by where it started.

    size: the number of items in the pool.
    hands: the sizes of the runs of positions that a record holds. Order within a run is not
        seen, and the rest of the pool is not drawn. (6,) is a lottery, (13, 13, 13, 13) a
        bridge deal and (1, 1, 1) the top three cards. None is the whole order.
    kinds: for each item, its class among 0, 1, ...; a record then holds classes, because the
        items of one class cannot be told apart. None if all differ.
    labels: a name for each item, or for each class.
    seats: a name for each hand.
    shape: the rows and columns of a board, which a record holds row by row.
    start_known: whether 0, 1, 2, ... is truly the order before the shuffle.
    items: for a predicate, what each value in a record stands for; None for the number itself.
    """

    size: int
    _: KW_ONLY
    hands: tuple[int, ...] | None = None
    kinds: tuple[int, ...] | None = None
    labels: tuple[str, ...] | None = None
    seats: tuple[str, ...] | None = None
    shape: tuple[int, int] | None = None
    start_known: bool = True
    items: tuple[Any, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def whole(self) -> bool:
        """Whether each record is a permutation of 0 .. size - 1."""
        return self.hands is None and self.kinds is None

    @property
    def ordered(self) -> bool:
        """Whether the position of each item in a record was seen."""
        return self.hands is None or len(self.hands) == self.width

    @property
    def width(self) -> int:
        """The number of items in a record."""
        return self.size if self.hands is None else sum(self.hands)

    @property
    def dtype(self) -> type[np.unsignedinteger]:
        """The type of a record's items. There are two, because each is compiled anew."""
        return np.uint8 if self.size <= 256 else np.uint32

    @property
    def binned(self) -> bool:
        """Whether the pool is too large for tables with a cell for each pair of items."""
        return self.size > TABLE_LIMIT

    def label(self, item: int) -> str:
        return self.labels[item] if self.labels else f"item {item}"

    def hand(self, index: int) -> str:
        return self.seats[index] if self.seats else f"hand {index + 1}"

    def distinct(self) -> "Layout":
        """Return the layout of the same pool with identical items told apart."""
        if self.kinds is None:
            return self
        labels = self.labels and tuple(self.labels[kind] for kind in self.kinds)
        return replace(self, kinds=None, labels=labels)

    def lifted(self) -> "Layout":
        """Return the layout of the whole orders of distinct items that lie behind the records."""
        return replace(self.distinct(), hands=None)

    def copies(self) -> Array:
        """Count the items of the pool that each value in a record stands for."""
        return np.bincount(self.kinds) if self.kinds else np.ones(self.size, np.int64)

    def places(self) -> Array:
        """List the sizes of the groups of positions that can be told apart, "not drawn" last."""
        if self.hands is None:
            return np.ones(self.size, np.int64)
        undrawn = self.size - self.width
        return np.array([*self.hands, undrawn] if undrawn else self.hands)

    def log_orders(self) -> float:
        """Return the natural logarithm of the number of whole orders that can be told apart."""
        repeats = Counter(self.kinds or ()).values()
        return math.lgamma(self.size + 1) - sum(math.lgamma(count + 1) for count in repeats)


def bin_edges(count: int, limit: int = TABLE_LIMIT) -> Array:
    """Return where each row of a table of `count` things starts, and where the last one ends."""
    bins = count if count <= limit else BINS
    return np.arange(bins + 1) * count // bins
