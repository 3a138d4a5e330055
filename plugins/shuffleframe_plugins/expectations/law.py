"""What the built-in expectations share: each is a law from which records can be drawn."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

import shuffleframe as sf
from shuffleframe import Array
from shuffleframe.toolkit import bin_edges

T = TypeVar("T")
L = TypeVar("L", bound="Law")

LISTED = math.factorial(8)  # the most records that are gone through one by one
TABLED = 128  # the most items that have a row each
EVIDENCE = 50  # times that a pass expects to have seen an event, as for a uniform shuffle
FIRST = 2**10  # correct records for the first batch, or a short run would quote noise as fair
PIECE = 2**20  # items in the arrays that are worked on at once


class Support(NamedTuple):
    """Every record that may occur, in lexicographic order, and the chance of each."""

    records: Array
    chances: Array


def per_layout(method: Callable[[L, sf.Layout], T]) -> Callable[[L, sf.Layout], T]:
    """Keep a method's results in its law, with which they travel to workers."""

    @functools.wraps(method)
    def kept(law: L, layout: sf.Layout) -> T:
        key = method.__name__, layout
        if key not in law.kept:
            law.kept[key] = method(law, layout)
        result: T = law.kept[key]
        return result

    return kept


class Law(sf.Expectation, ABC):
    """An expectation that can be simulated, so that any event's chance can be compared with it."""

    def __init__(self) -> None:
        self.kept: dict[tuple[str, sf.Layout], Any] = {}

    @abstractmethod
    def sample(self, layout: sf.Layout, count: int, rng: np.random.Generator) -> Array:
        """Draw so many records, as a correct shuffle would."""

    @abstractmethod
    def allowed(self, records: Array, layout: sf.Layout) -> Array:
        """Mark the records that may occur."""

    @abstractmethod
    def objection(self, record: Array, layout: sf.Layout) -> str:
        """Say what is wrong with a record that may not, to follow "Result 7 is invalid: "."""

    def support(self, layout: sf.Layout) -> Support | None:
        """List the records, as far as they are judged, if they are few."""
        return None

    def known(self, check: str, layout: sf.Layout) -> Array | None:
        """Return the chances of a check's events, if they can be worked out. NaN is not judged."""
        return None

    def judged(self, layout: sf.Layout) -> int:
        """Count the leading positions of a record about which the law says something."""
        return layout.width

    def rows(self, layout: sf.Layout) -> Array:
        """Give each value its row in a table of positions."""
        edges = bin_edges(len(layout.copies()), TABLED)
        return np.repeat(np.arange(len(edges) - 1), np.diff(edges))

    def item(self, layout: sf.Layout, item: int) -> str:
        """Name an item in a sentence."""
        return layout.label(item)

    def row(self, layout: sf.Layout, items: Array) -> str:
        """Name any of the items that share a row."""
        return f"one of {layout.label(items[0])} to {layout.label(items[-1])}"

    def reference_size(self, batch: sf.Batch) -> int:
        """Say how many correct records to compare a batch with."""
        return max(2 * len(batch), 0 if batch.start else min(FIRST, PIECE // batch.layout.size))

    def reference(self, batch: sf.Batch) -> sf.Batch:
        """Draw the correct records that a batch is compared with. Use it as a view."""
        records = self.sample(batch.layout, self.reference_size(batch), batch.rng("reference"))
        return sf.Batch(records, batch.layout)


def pieces(count: int, size: int) -> list[slice]:
    """Cut `count` records into runs that fit in memory, where each takes `size` numbers."""
    step = max(PIECE // size, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def as_seen(orders: Array, layout: sf.Layout) -> Array:
    """Turn whole orders of distinct items into the records that a layout shows of them."""
    records = orders[:, : layout.width]
    return _sorted(np.array(layout.kinds)[records] if layout.kinds else records, layout)


def canonical(batch: sf.Batch) -> sf.Batch:
    """Return a batch with each hand sorted, as those of a log need not be."""
    if batch.layout.ordered:
        return batch
    return sf.Batch(_sorted(batch.orders, batch.layout), batch.layout, batch.start)


def _sorted(records: Array, layout: sf.Layout) -> Array:
    records = records.astype(layout.dtype)
    if not layout.ordered:
        for hand in np.split(records, np.cumsum(layout.hands or ())[:-1], axis=1):
            hand.sort()
    return records


def fair_orders(size: int, count: int, rng: np.random.Generator) -> Array:
    return rng.permuted(np.tile(np.arange(size), (count, 1)), axis=1)


def spelt(record: Array, layout: sf.Layout) -> str:
    """Write a record as the subject gave it."""
    names = [layout.labels[item] if layout.labels else str(item) for item in record.tolist()]
    return (", " if any(" " in name for name in names) else " ").join(names)
