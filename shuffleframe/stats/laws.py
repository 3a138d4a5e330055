"""The laws of counts on a uniformly random permutation."""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from shuffleframe.contracts import Array, kernel

_TERMS = 128  # fixed points or cycles beyond this many have no chance that matters
_WIDEST = 4096  # the most values of a law that is worked out exactly


@dataclass(frozen=True, eq=False)
class Law:
    """The distribution of a count: `chances[k]` is the chance of the value `start + k`.

    A law that is not `exact` is close enough to test a mean with, but not a histogram.
    """

    chances: Array
    start: int = 0
    exact: bool = True

    @property
    def mean(self) -> float:
        """The mean of the count."""
        return self.start + float(self.chances @ np.arange(len(self.chances)))

    @property
    def variance(self) -> float:
        """The variance of the count."""
        return float(self.chances @ (np.arange(len(self.chances)) + self.start - self.mean) ** 2)

    def histogram(self, values: Array) -> Array:
        """Count each value. The two ends take what lies beyond them."""
        _count(values, self.start, counts := np.zeros(len(self.chances), np.int64))
        return counts

    def tails(self, value: int) -> tuple[float, float]:
        """Return the chances of `value` or less, and of `value` or more."""
        k = min(max(value - self.start, 0), len(self.chances) - 1)
        return float(self.chances[: k + 1].sum()), float(self.chances[k:].sum())


@kernel
def _count(values: Array, start: int, counts: Array) -> None:
    for i in range(len(values)):
        counts[np.uint64(min(max(int(values[i]) - start, 0), len(counts) - 1))] += 1


@functools.lru_cache(64)
def rencontres(size: int) -> Law:
    """Return the law of the number of fixed points among `size` items.

    >>> (rencontres(4).chances * 24).round().tolist()
    [9.0, 8.0, 6.0, 0.0, 1.0]
    """
    k = np.arange(min(size, _TERMS) + 1)
    inverse_factorial = 1 / special.factorial(k)
    deranged = np.cumsum((-1.0) ** k * inverse_factorial)
    return Law(inverse_factorial * deranged[np.minimum(size - k, _TERMS)])


@functools.lru_cache(64)
def stirling(size: int) -> Law:
    """Return the law of the number of cycles among `size` items.

    The chance of k + 1 is e_k(1, 1/2, ..., 1/(n-1)) / n, e_k being elementary symmetric.

    >>> (stirling(4).chances * 24).round().tolist()
    [6.0, 11.0, 6.0, 1.0]
    """
    reciprocals = 1 / np.arange(1, size)
    symmetric, chances = np.ones(size), []
    for _ in range(min(size, _TERMS)):
        chances.append(symmetric[-1] / size)
        symmetric = np.append(0, np.cumsum(symmetric[:-1] * reciprocals))
    return Law(np.array(chances), start=1)


@functools.lru_cache(64)
def eulerian(size: int) -> Law:
    """Return the law of the number of descents: neighbours of which the first is the greater.

    >>> (eulerian(4).chances * 24).round().tolist()
    [1.0, 11.0, 11.0, 1.0]
    """
    if size > _WIDEST:
        return _normal((size - 1) / 2, (size + 1) / 12)
    chances = np.ones(1)
    for n in range(2, size + 1):
        k = np.arange(n)
        chances = ((k + 1) * np.append(chances, 0) + (n - k) * np.append(0, chances)) / n
    return Law(chances)


def rising_sequences(size: int) -> Law:
    """Return the law of the number of rising sequences: the inverse's descents, plus one."""
    return replace(eulerian(size), start=eulerian(size).start + 1)


@functools.lru_cache(64)
def mahonian(size: int) -> Law | None:
    """Return the law of the number of inversions, or None where it is so wide as to be normal.

    >>> (mahonian(4).chances * 24).round().tolist()
    [1.0, 3.0, 5.0, 6.0, 5.0, 3.0, 1.0]
    """
    if size * (size - 1) // 2 > _WIDEST:
        return None
    return Law(functools.reduce(np.convolve, (np.full(k, 1 / k) for k in range(1, size + 1))))


@functools.lru_cache(64)
def equal_neighbours(copies: tuple[int, ...]) -> Law:
    """Return the law of the number of neighbours that are of one class.

    `copies` gives the size of each class. The method is inclusion and exclusion over cards glued
    into runs.

    >>> (equal_neighbours((2, 2)).chances * 3).round().tolist()
    [1.0, 1.0, 1.0]
    """
    size, glued = sum(copies), np.ones(1, object)
    for m in copies:  # Lah numbers: the ways to make m - j runs of m cards
        runs = [math.comb(m - 1, j) * math.perm(m, j) for j in range(m)]
        glued = np.convolve(glued, np.array(runs, object))
    ways = np.zeros(0, object)
    for j in reversed(range(len(glued))):  # Horner's rule in (x - 1)
        ways = np.array([glued[j] * math.factorial(size - j), *ways], object) - np.append(ways, 0)
    return Law((ways / math.factorial(size)).astype(float))


def _normal(mean: float, variance: float) -> Law:
    """Approximate a wide law by the normal one, out to 30 standard deviations."""
    reach = 30 * math.sqrt(variance)
    values = np.arange(math.floor(mean - reach), math.ceil(mean + reach) + 1)
    density = np.exp(-((values - mean) ** 2) / variance / 2)
    return Law(density / density.sum(), int(values[0]), exact=False)
