"""Sorting with a comparison that flips a coin.

Each sort leaves its own pattern, so the sorts that languages use are simulated. Each deals `count`
orders of `size` items, and calls the later of two items the smaller with some `chance`.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import shuffleframe as sf
from shuffleframe import Array, stats
from shuffleframe_plugins.diagnoses.dealing import Models, however_dealt, in_order, interleaved
from shuffleframe_plugins.diagnoses.fixes import cause
from shuffleframe_plugins.diagnoses.readings import INSERTING, from_draws
from shuffleframe_plugins.diagnoses.timsort import timsort

Sort = Callable[[int, float, int, Generator], Array]


def _merge_sort(
    size: int, chance: float, count: int, rng: Generator, shortest: int = 2, even: bool = True
) -> Array:
    """Halve evenly, or at a power of two as a bottom-up sort does, down to `shortest` items."""
    if size < shortest:
        return timsort(size, chance, count, rng) if size > 1 else in_order(1, count)
    half = size // 2 if even else 1 << (size - 1).bit_length() - 1
    left, right = (_merge_sort(n, chance, count, rng, shortest, even) for n in (half, size - half))
    both = np.hstack([left, right + np.int32(half)])
    return interleaved(both, half, rng.random(both.shape, np.float32) >= chance)


def _insertion_sort(size: int, chance: float, count: int, rng: Generator) -> Array:
    places = np.arange(size)[:, None] + 1 - rng.geometric(1 - chance, (size, count))
    return from_draws(INSERTING, places.clip(0), size)


def _quicksort(size: int, chance: float, count: int, rng: Generator, pivot: float) -> Array:
    """Split all the parts of all the lists at once, until each part is one item."""
    items, firsts = in_order(size, count).ravel(), np.arange(count) * size
    while len(firsts) < len(items):
        lengths = np.diff(firsts, append=len(items))
        sides = 2 * (rng.random(len(items), np.float32) >= chance)
        sides[firsts + np.minimum((pivot * lengths).astype(int), lengths - 1)] = 1
        keys = sides + 3 * np.repeat(firsts, lengths)
        order = np.argsort(keys, kind="stable")
        items, firsts = items[order], np.flatnonzero(np.diff(keys[order], prepend=-1))
    return items.reshape(count, size)


def _bubble_sort(size: int, chance: float, count: int, rng: Generator) -> Array:
    """In each pass, an item is carried along for as long as the coin says to swap."""
    orders = in_order(size, count)
    for end in range(size, 1, -1):
        places, swaps = np.arange(end), rng.random((count, end), np.float32) < chance
        swaps[:, -1] = False
        carried = np.maximum.accumulate(places * ~np.roll(swaps, 1, axis=1), axis=1)
        orders[:, :end] = np.take_along_axis(orders, np.where(swaps, places + 1, carried), 1)
    return orders


# Each sort, and the sizes at which it is tried. The first two are the commonest, and are tried
# in more ways.
SORTS: list[tuple[str, Sort, range]] = [
    ("Timsort (Python, JavaScript)", timsort, range(2**15)),
    ("Timsort (Python, JavaScript)", functools.partial(timsort, ties=True), range(2**15)),
    ("Timsort (Java)", functools.partial(_merge_sort, shortest=32), range(32, 2**13)),
    ("a merge sort", _merge_sort, range(2**11)),
    ("a merge sort", functools.partial(_merge_sort, even=False), range(513)),
    ("an insertion sort", _insertion_sort, range(2**13)),
    *(("a quicksort", functools.partial(_quicksort, pivot=at), range(513)) for at in (0, 0.5, 1)),
    ("a bubble sort", _bubble_sort, range(129)),
]


def random_comparator(case: sf.Case) -> Models:
    size = case.layout.size

    def model(name: str, sort: Sort, chance: float) -> stats.Model:
        evidence = f"Items landed just where they do when {name} compares by flipping a coin."
        deal = functools.partial(sort, size, chance)
        return stats.Model(cause(case, "random-comparator", evidence), deal)

    sorts = [(name, sort) for name, sort, sizes in SORTS if size in sizes]
    yield from however_dealt(case.layout, [model(*each, 1 / 2) for each in sorts[:2]])
    yield from (model(*each, 1 / 2) for each in sorts[2:])
    if not case.layout.binned:
        # A comparison may be drawn from -1, 0 and 1, or be rounded to them.
        yield from (model(*each, chance) for each in sorts for chance in (1 / 3, 2 / 3))
        for name, sort in sorts[:2]:
            yield from (model(name, sort, chance) for chance in (1 / 4, 3 / 4))
            yield model(f"{name}, run twice,", functools.partial(_twice, sort), 1 / 2)


def _twice(sort: Sort, size: int, chance: float, count: int, rng: Generator) -> Array:
    return np.take_along_axis(sort(size, chance, count, rng), sort(size, chance, count, rng), 1)
