"""Timsort with a comparison that flips a coin, and says "smaller" with some `chance`.

It takes the run of sorted items that a list opens with, and inserts the rest by bisection. A long
list is sorted in pieces, which are then merged. Since 3.13, Python lets a falling run hold `ties`.
That changes its pattern, so runs are simulated here and not left to the Python that is running.
"""

import functools
import math
from collections.abc import Callable
from random import Random

import numpy as np
from numpy.random import Generator

from shuffleframe import Array
from shuffleframe_plugins.diagnoses.readings import INSERTING, from_draws

SHORT = 64  # a list of fewer items is one piece
MERGED_ITEMS = 2**18  # the most that are merged for one simulation


def timsort(size: int, chance: float, count: int, rng: Generator, ties: bool = False) -> Array:
    """Deal `count` orders; of a long list fewer, since merging is slow and its pattern strong."""
    if size < SHORT:
        return _piece(size, chance, count, rng, ties)
    count = max(min(count // 8, MERGED_ITEMS // size), min(count, 16))
    length = math.ceil(size / 2 ** (size // SHORT).bit_length())
    whole, rest = divmod(size, length)
    pieces = _piece(length, chance, count * whole, rng, ties).reshape(count, -1)
    orders = pieces + np.arange(size - rest) // length * length
    if rest:
        orders = np.hstack([orders, _piece(rest, chance, count, rng, ties) + np.int64(size - rest)])
    random = Random(int(rng.integers(2**62))).random
    merged = [_merged(size, length, chance, random) for _ in range(count)]
    return np.take_along_axis(orders, np.array(merged), 1)


def _piece(size: int, chance: float, count: int, rng: Generator, ties: bool) -> Array:
    steps = np.arange(size, dtype=np.int8)[:, None]
    low, high = np.zeros((size, count), np.int8), steps.repeat(count, axis=1)
    for _ in range(size.bit_length()):
        middle, smaller = (low + high) // 2, rng.random(low.shape, np.float32) < chance
        low, high = (
            np.where(smaller, low, np.minimum(middle + 1, high)),
            np.where(smaller, middle, high),
        )
    places, run = (_run_with_ties if ties else _run)(size, chance, count, rng)
    return from_draws(INSERTING, np.where(steps < run, places, low), size)


def _run(size: int, chance: float, count: int, rng: Generator) -> tuple[Array, Array]:
    """Return where the opening run puts each item among those before it, and the run's length."""
    falling = rng.random(count) < chance
    places = np.arange(size, dtype=np.int8)[:, None] * ~falling
    return places, 1 + rng.geometric(np.where(falling, 1 - chance, chance))


def _run_with_ties(size: int, chance: float, count: int, rng: Generator) -> tuple[Array, Array]:
    """Return the same for a run that may rise, fall if that was all ties, and then rise again."""
    places, length = np.zeros((size, count), np.int8), np.ones(count, int)
    rising, falling, rising_again = np.ones(count, bool), np.False_, np.False_
    for step in range(1, size):
        smaller, unequal, ends = rng.random((3, count), np.float32) < chance
        falls = smaller & (falling | rising & ~(unequal & (step > 1)))
        tied = falling & ~smaller & ~unequal
        rising_again = (rising_again | falling & ~smaller & unequal) & ~ends
        rising, falling = rising & ~smaller, falls | tied
        if not (going := rising | falling | rising_again).any():
            break
        places[step] = np.select([falls, tied], [0, places[step - 1] + 1], step)
        length += going
    return places, length


def _merged(size: int, length: int, chance: float, random: Callable[[], float]) -> list[int]:
    """Have Python merge sorted pieces of this `length`."""
    unseen = set(range(length, size, length))

    def compare(a: int, b: int) -> int:
        if a // length == b // length:
            return a - b
        if a in unseen:  # the sort is looking for the end of a run
            unseen.remove(a)
            return -1
        return -1 if random() < chance else 1

    return sorted(range(size), key=functools.cmp_to_key(compare))
