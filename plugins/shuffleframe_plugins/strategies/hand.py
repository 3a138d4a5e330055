"""Models of shuffling by hand and by machine, and the formulas of those that have one.

References
----------
Bayer and Diaconis, "Trailing the dovetail shuffle to its lair", Ann. Appl. Probab. 2 (1992).
Diaconis, Fill and Pitman, "Analysis of top to random shuffles", Combin. Probab. Comput. 1 (1992).
Diaconis, Fulman and Holmes, "Analysis of casino shelf shuffling machines", Ann. Appl. Probab. 23
(2013).
Pemantle, "Randomization time for the overhand shuffle", J. Theoret. Probab. 2 (1989).
"""

import functools
from collections.abc import Iterator
from itertools import pairwise
from math import comb, factorial
from random import Random
from typing import Any

import shuffleframe as sf

MOST_PILES = 10_000  # or packets, or shelves

Classes = Iterator[tuple[int, int]]  # so many orders, and the ways in which each can come about


def riffle(cards: list[Any], rng: Random) -> None:
    """Cut near the middle and interleave the packets (Gilbert-Shannon-Reeds).

    A coin for each position says which packet fills it. That is a binomial cut, followed by
    drops in proportion to the packets' sizes.
    """
    before, coins = cards.copy(), cards.copy()  # compiled, a copy is the cheapest scratch space
    top, bottom = 0, len(cards)
    for i in range(len(cards)):
        coins[i] = coin = rng.getrandbits(1)
        bottom -= coin
    for i in range(len(cards)):
        cards[i] = before[bottom if coins[i] else top]
        bottom += coins[i]
        top += 1 - coins[i]


def riffle_formula(size: int, repeats: int) -> Classes:
    """The chance of an order depends only on its number of rising sequences."""
    packets = 2**repeats
    ways = comb(packets + size - 1, size)
    for rising, orders in enumerate(_orders_by_descents(size), 1):
        yield orders, ways  # which is comb(packets + size - rising, size)
        ways = ways * (packets - rising) // (packets + size - rising)


@functools.lru_cache(8)
def _orders_by_descents(size: int) -> list[int]:
    row = [1]
    for n in range(2, size + 1):
        row = [(n - k) * a + (k + 1) * b for k, (a, b) in enumerate(pairwise([0, *row, 0]))]
    return row


def cut(cards: list[Any], rng: Random) -> None:
    """Move a packet of 0 to n - 1 cards, each size as likely, from the top to the bottom."""
    size = len(cards)
    packet = rng.randrange(max(size, 1))
    before = cards.copy()
    for i in range(size):
        cards[i - packet] = before[i]


def overhand(cards: list[Any], rng: Random, packet: float = 5.0) -> None:
    """Slide small packets off the top, each onto the last. They average `packet` cards.

    The deck parts between any two neighbours with a chance of 1 / packet (Pemantle's model).
    """
    before, start = cards.copy(), 0
    for end in range(1, len(cards) + 1):
        if end == len(cards) or rng.random() * packet < 1:
            _drop(cards, before, start, end)
            start = end


def strip(cards: list[Any], rng: Random, packets: int = 4) -> None:
    """Pull a few packets of about equal size off the top, each onto the last.

    Their sizes are multinomial, as the riffle's cut is binomial.
    """
    before, sizes, start = cards.copy(), [0] * packets, 0
    for _ in range(len(cards)):
        sizes[rng.randrange(packets)] += 1
    for size in sizes:
        _drop(cards, before, start, start + size)
        start += size


def _drop(cards: list[Any], before: list[Any], start: int, end: int) -> None:
    """Put a packet on those that came off before it."""
    for i in range(start, end):
        cards[len(cards) - end + i - start] = before[i]


def pile(cards: list[Any], rng: Random, piles: int = 5) -> None:
    """Deal the cards round into piles, and stack them with the first pile on top."""
    before, position = cards.copy(), len(cards)
    for first in range(piles - 1, -1, -1):
        for i in range(first, len(cards), piles):
            position -= 1
            cards[position] = before[i]


def monge(cards: list[Any], rng: Random) -> None:
    """Pass the cards one by one to the other hand, by turns over and under those already there."""
    before, middle = cards.copy(), len(cards) // 2
    for i in range(len(cards)):
        cards[middle - (i + 1) // 2 if i % 2 else middle + i // 2] = before[i]


def top_to_random(cards: list[Any], rng: Random) -> None:
    """Put the top card back anywhere, the top included."""
    if len(cards):
        top, position = cards[0], rng.randrange(len(cards))
        for i in range(position):
            cards[i] = cards[i + 1]
        cards[position] = top


def top_to_random_formula(size: int, repeats: int) -> Classes:
    """The chance of an order depends only on how many of the bottom cards are still in order.

    Those that have moved lie anywhere. A Stirling number counts the ways for so many to move.
    """
    differences, ways = [moved**repeats for moved in range(size + 1)], []
    for moved in range(size + 1):
        ways.append(differences[0] // factorial(moved))
        differences = [b - a for a, b in pairwise(differences)]
    for kept in range(1, size + 1):
        orders = factorial(size) * kept // factorial(kept + 1) if kept < size else 1
        yield orders, sum(ways[size - kept :])


def shelf(cards: list[Any], rng: Random, shelves: int = 10) -> None:
    """Deal from the bottom onto random shelves, over or under their cards, as a machine does."""
    before, sides, ends = cards.copy(), [0] * len(cards), [0] * (2 * shelves + 1)
    for i in range(len(cards)):
        sides[i] = rng.randrange(2 * shelves)  # even is over a shelf's cards, and odd is under
        ends[sides[i] + 1] += 1
    for side in range(2 * shelves):
        ends[side + 1] += ends[side]
    taken = [0] * (2 * shelves)
    for i, side in enumerate(sides):
        position = ends[side + 1] - 1 - taken[side] if side % 2 else ends[side] + taken[side]
        cards[position] = before[i]
        taken[side] += 1


def shelf_formula(size: int, repeats: int, shelves: int = 10) -> Classes:
    """The chance of an order depends only on its number of valleys.

    Several passes are one pass through a machine with (2 * shelves)^repeats sides.
    """
    sides = (2 * shelves) ** repeats
    fillings = [comb(size + sides // 2 - a - 1, size) if a < sides // 2 else 0 for a in range(size)]
    for valleys, orders in enumerate(_orders_by_valleys(size)):
        free = size - 1 - 2 * valleys
        ways = sum(fillings[valleys + a] * comb(free, a) for a in range(free + 1))
        yield orders, 2 * 4**valleys * ways


@functools.lru_cache(8)
def _orders_by_valleys(size: int) -> list[int]:
    row = [1]
    for n in range(2, size + 1):
        pairs = enumerate(pairwise([0, *row, 0]))
        row = [(n - 2 * k) * a + (2 * k + 2) * b for k, (a, b) in pairs][: (n + 1) // 2]
    return row


@sf.hookimpl
def shuffleframe_strategies() -> list[sf.Strategy]:
    strategy, some = functools.partial(sf.Strategy, compiled=True), (1, MOST_PILES)
    return [
        strategy("riffle", riffle, formula=riffle_formula),
        strategy("cut", cut),
        strategy("overhand", overhand, bounds={"packet": some}),
        strategy("strip", strip, bounds={"packets": some}),
        strategy("pile", pile, bounds={"piles": some}, deterministic=True),
        strategy("monge", monge, deterministic=True),
        strategy("top-to-random", top_to_random, formula=top_to_random_formula),
        strategy("shelf", shelf, bounds={"shelves": some}, formula=shelf_formula),
    ]
