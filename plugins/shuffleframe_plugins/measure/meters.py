"""The four measures of an order, with their exact means for a fair shuffle."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from shuffleframe import Array, Measure

STRETCHES = 20  # into which an epoch is cut for its plot
DEVIATIONS = 4  # standard ones, that are put down to chance
SLACK = 3  # added to those for a count, which is far from normal where it is small


class Batches:
    """How an epoch of `size` items is cut into batches, and those into stretches."""

    def __init__(self, size: int, batch: int) -> None:
        self.size, self.batch, self.count = size, batch, math.ceil(size / batch)
        self.sizes = np.minimum(size - batch * np.arange(self.count), batch)
        stretches = min(STRETCHES, size // batch)  # a short last batch joins the one before
        self.firsts = np.arange(stretches) * (size // batch) // stretches
        self.edges = np.append(self.firsts * batch, size)

    def by_item(self, values: Array) -> Array:
        """Average a value for each position, over each stretch."""
        sums: Array = np.add.reduceat(values, self.edges[:-1], dtype=float)
        return sums / np.diff(self.edges)

    def by_batch(self, values: Array) -> Array:
        """Average a value for each batch, over each stretch."""
        sums: Array = np.add.reduceat(values, self.firsts, dtype=float)
        return sums / np.diff(self.firsts, append=self.count)


class Meter(ABC):
    """Works out one measure. An order is a permutation: `order[i]` is where item `i` started."""

    name: str
    title: str
    axis: str
    is_share = False
    fair: float
    unshuffled: float
    fair_along: Array
    variance: float  # of one fair epoch, or a bound on it
    step = 0.0  # by which the value moves, if it is a scaled count

    @abstractmethod
    def read(self, order: Array, epoch: int) -> tuple[float, Array]:
        """Return the value for one epoch, and that for each of its stretches."""

    def measure(self, orders: Sequence[Array], independent: int) -> Measure:
        """Average over some epochs, of which so many are `independent`."""
        values, alongs = zip(*map(self.read, orders, range(len(orders))), strict=True)
        value, span = float(np.mean(values)), abs(self.unshuffled - self.fair)
        noise = DEVIATIONS * math.sqrt(self.variance / independent)
        return Measure(
            name=self.name,
            title=self.title,
            is_share=self.is_share,
            value=value,
            fair=self.fair,
            unshuffled=self.unshuffled,
            noise=noise + SLACK * self.step / independent,
            distance=abs(value - self.fair) / span,
            axis=self.axis,
            along=np.mean(alongs, axis=0).tolist(),
            fair_along=self.fair_along.tolist(),
        )


class Correlation(Meter):
    name, title, axis = "correlation", "rank correlation", "mean starting place"
    fair, unshuffled = 0.0, 1.0

    def __init__(self, batches: Batches) -> None:
        self._batches, n = batches, batches.size
        self._centred = np.arange(n) - (n - 1) / 2
        self.variance = 1 / (n - 1)
        self.fair_along = np.full(len(batches.firsts), (n - 1) / 2)

    def read(self, order: Array, epoch: int) -> tuple[float, Array]:
        n = len(order)
        covariance = float(np.sum(self._centred * order))
        return covariance / (n * (n * n - 1) / 12), self._batches.by_item(order)


class Displacement(Meter):
    name, title, axis = "displacement", "mean displacement", "places moved"
    unshuffled = 0.0

    def __init__(self, batches: Batches) -> None:
        self._batches, n = batches, batches.size
        self._places = np.arange(n)
        self.fair = (n * n - 1) / (3 * n)
        self.variance = (n + 1) * (2 * n * n + 7) / (45 * n * n)
        # The item at position i has moved (i (i + 1) + (n - i) (n - i - 1)) / 2n on average.
        edges = batches.edges.astype(float)
        total = ((edges**3 - edges) - ((n - edges) ** 3 - (n - edges))) / (6 * n)
        self.fair_along = np.diff(total) / np.diff(edges)

    def read(self, order: Array, epoch: int) -> tuple[float, Array]:
        moved = np.abs(order - self._places)
        return float(moved.mean()), self._batches.by_item(moved)


class Neighbours(Meter):
    name, axis, is_share = "neighbours", "neighbours in one batch", True

    def __init__(self, batches: Batches) -> None:
        self._batches, n, sizes = batches, batches.size, batches.sizes
        self.title = f"neighbours in one batch of {batches.batch:,}"
        self._batch_at = np.arange(n, dtype=np.int32) // batches.batch
        pairs = sizes * (sizes - 1) / n  # that a batch is expected to hold
        self.fair, self.unshuffled = float(pairs.sum()) / (n - 1), 1 - (len(sizes) - 1) / (n - 1)
        self.variance, self.step = self.fair / (n - 1), 1 / (n - 1)
        self.fair_along = self._share(pairs)

    def read(self, order: Array, epoch: int) -> tuple[float, Array]:
        landed = np.empty_like(self._batch_at)
        landed[order] = self._batch_at
        together = landed[1:][landed[1:] == landed[:-1]]
        pairs = np.bincount(together, minlength=self._batches.count)
        return len(together) / (len(order) - 1), self._share(pairs)

    def _share(self, pairs: Array) -> Array:
        batches = self._batches
        items = batches.by_batch(batches.sizes) * (batches.size - 1) / batches.size
        share: Array = batches.by_batch(pairs) / items
        return share


class Labels(Meter):
    """`labels` holds, for each epoch, the class of each item in the order of the start."""

    name, axis = "labels", "labels in a batch"

    def __init__(self, batches: Batches, labels: Sequence[Array]) -> None:
        self._batches, self._labels = batches, labels
        counts = np.bincount(labels[0])
        classes = int(np.count_nonzero(counts))
        self.title = f"labels in a batch, of {classes:,}"
        fair, variance = np.zeros(batches.count), 0.0
        for size in {int(batches.sizes[0]), int(batches.sizes[-1])}:
            absent = _absent(counts, size)
            fair[batches.sizes == size] = np.sum(1 - absent)
            # Absences are negatively correlated, so the sum of their variances is a bound.
            variance += np.sum(absent * (1 - absent)) * np.count_nonzero(batches.sizes == size)
        self.fair, self.fair_along = float(fair.mean()), batches.by_batch(fair)
        self.variance, self.step = variance / batches.count**2, 1 / batches.count
        # Sorted by class, whichever way they came: else there may be nothing to mix.
        self.unshuffled = float(self._variety(np.sort(labels[0])).mean())

    def read(self, order: Array, epoch: int) -> tuple[float, Array]:
        variety = self._variety(self._labels[epoch][order])
        return float(variety.mean()), self._batches.by_batch(variety)

    def _variety(self, labels: Array) -> Array:
        """Count the different labels in each batch."""
        batches = self._batches
        rows = np.pad(labels, (0, -len(labels) % batches.batch), "edge").reshape(batches.count, -1)
        rows.sort()
        variety: Array = 1 + np.count_nonzero(rows[:, 1:] != rows[:, :-1], axis=1)
        return variety


def _absent(counts: Array, batch: int) -> Array:
    """Return, for classes of these sizes, the chance that a fair batch has none of each."""
    sizes, which = np.unique(counts, return_inverse=True)
    left = counts.sum() - np.arange(batch)
    return np.array([np.prod(np.maximum(1 - size / left, 0)) for size in sizes])[which]
