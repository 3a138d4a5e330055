"""Other ways to shuffle, which do not mix enough."""

import functools
import math
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from shuffleframe_plugins.flawed.loops import swap
from shuffleframe_plugins.strategies.hand import cut, riffle

_last_orders: WeakKeyDictionary[Random, list[int]] = WeakKeyDictionary()


def coin_sort(cards: list[Any], rng: Random) -> None:
    """Sorts with a comparison that flips a coin, so the sort's own pattern shows through."""
    cards.sort(key=functools.cmp_to_key(lambda a, b: 2 * rng.getrandbits(1) - 1))


def tied_keys(cards: list[Any], rng: Random, bits: int = 8) -> None:
    """Sorts on short random keys; cards whose keys tie stay in their starting order."""
    keyed = [(rng.getrandbits(bits), i) for i in range(len(cards))]
    keyed.sort()
    before = cards.copy()
    for i in range(len(cards)):
        cards[i] = before[keyed[i][1]]


def random_swaps(cards: list[Any], rng: Random, swaps: int = 100) -> None:
    """Swaps random pairs a fixed number of times, and misses some cards altogether."""
    for _ in range(swaps if len(cards) else 0):
        swap(cards, rng.randrange(len(cards)), rng.randrange(len(cards)))


def few_riffles(cards: list[Any], rng: Random, riffles: int = 7) -> None:
    """Riffles too few times, which leaves long threads of the starting order."""
    for _ in range(riffles):
        riffle(cards, rng)


def carried_over(cards: list[Any], rng: Random, riffles: int = 7) -> None:
    """Riffles the last deck dealt with this rng, so each order resembles the one before."""
    order = _last_orders.get(rng, [])
    if len(order) != len(cards):
        order = _last_orders[rng] = rng.sample(range(len(cards)), len(cards))
    few_riffles(order, rng, riffles)
    cards[:] = [cards[i] for i in order]


def cut_only(cards: list[Any], rng: Random) -> None:
    """Only cuts: every card can come first, but its neighbours never change."""
    cut(cards, rng)


def affine(cards: list[Any], rng: Random) -> None:
    """Steps through the deck by a random stride, so two cards give away the rest."""
    size, before = len(cards), cards.copy()
    if size > 1:
        start, stride = rng.randrange(size), 0
        while math.gcd(stride, size) != 1:
            stride = rng.randrange(size)
        for i in range(size):
            cards[i] = before[(start + stride * i) % size]


def feistel(cards: list[Any], rng: Random) -> None:
    """Encrypts each index with a small Feistel network, which favours even permutations."""
    bits = 2
    while 1 << bits < len(cards):
        bits += 1
    low, high = bits // 2, bits - bits // 2
    keys = [rng.getrandbits(high) for _ in range(4 << high)]
    before = cards.copy()
    for i in range(len(cards)):
        index, walking = i, True
        while walking:  # until the index falls inside the deck
            left, right = index >> low, index % (1 << low)
            for turn in range(0, 4, 2):
                left ^= keys[turn << high | right]
                right ^= keys[turn + 1 << high | left] % (1 << low)
            index = left << low | right
            walking = index >= len(cards)
        cards[i] = before[index]


def buffer(cards: list[Any], rng: Random, slots: int = 8) -> None:
    """Deals at random from a small buffer that is refilled in order, so nothing rises far."""
    for i in range(len(cards)):
        swap(cards, i, rng.randrange(i, min(i + slots, len(cards))))


def rows_only(cells: list[Any], rng: Random, columns: int = 4) -> None:
    """Shuffles a board's rows, and leaves the cells of each row as they were."""
    for row in range(len(cells) // columns - 1, 0, -1):
        other = rng.randrange(row + 1)
        for column in range(columns):
            swap(cells, row * columns + column, other * columns + column)
