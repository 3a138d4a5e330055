"""The laws of counts on a uniformly random permutation."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from shuffleframe.contracts import Array

_TERMS = 128  # fixed points or cycles beyond this many have no chance that matters
_CLASSES = 4096  # the most that a law may have; wider ones count in steps


@dataclass(frozen=True, eq=False)
class Law:
    """`chances[k]` is the chance of one of the `step` values from `start + k * step` up.

    A law that is not `exact` is close enough to test a mean with, but not a histogram.
    """

    chances: Array
    mean: float
    start: int = 0
    step: int = 1
    exact: bool = True

    def histogram(self, values: Array) -> Array:
        """Count values by class. The end classes take what lies beyond them."""
        classes = (values.astype(np.int64) - self.start) // self.step
        return np.bincount(classes.clip(0, len(self.chances) - 1), minlength=len(self.chances))


@functools.lru_cache(64)
def rencontres(size: int) -> Law:
    """Fixed points: k of them, and a derangement of the rest.

    >>> (rencontres(4).chances * 24).round().tolist()
    [9.0, 8.0, 6.0, 0.0, 1.0]
    """
    k = np.arange(min(size, _TERMS) + 1)
    inverse_factorial = 1 / special.factorial(k)
    deranged = np.cumsum((-1.0) ** k * inverse_factorial)
    return Law(inverse_factorial * deranged[np.minimum(size - k, _TERMS)], mean=1)


@functools.lru_cache(64)
def stirling(size: int) -> Law:
    """Cycles: the chance of k + 1 is e_k(1, 1/2, ..., 1/(n-1)) / n, e_k being elementary symmetric.

    >>> (stirling(4).chances * 24).round().tolist()
    [6.0, 11.0, 6.0, 1.0]
    """
    reciprocals = 1 / np.arange(1, size)
    symmetric, chances = np.ones(size), []
    for _ in range(min(size, _TERMS)):
        chances.append(symmetric[-1] / size)
        symmetric = np.append(0, np.cumsum(symmetric[:-1] * reciprocals))
    return Law(np.array(chances), mean=1 + float(reciprocals.sum()), start=1)


@functools.lru_cache(64)
def eulerian(size: int) -> Law:
    """Descents: neighbours of which the first is the greater.

    >>> (eulerian(4).chances * 24).round().tolist()
    [1.0, 11.0, 11.0, 1.0]
    """
    if size > _CLASSES:
        return _normal((size - 1) / 2, (size + 1) / 12)
    chances = np.ones(1)
    for n in range(2, size + 1):
        k = np.arange(n)
        chances = ((k + 1) * np.append(chances, 0) + (n - k) * np.append(0, chances)) / n
    return Law(chances, mean=(size - 1) / 2)


def _normal(mean: float, variance: float) -> Law:
    """A count so wide that it is normal, out to 30 standard deviations."""
    deviation = math.sqrt(variance)
    start, step = math.floor(mean - 30 * deviation), math.ceil(60 * deviation / _CLASSES)
    edges = (np.arange(start, mean + 30 * deviation, step) - 0.5 - mean) / deviation
    below, above = np.diff(special.ndtr(edges)), -np.diff(special.ndtr(-edges))
    return Law(np.where(edges[1:] < 0, below, above), mean, start, step, exact=False)
