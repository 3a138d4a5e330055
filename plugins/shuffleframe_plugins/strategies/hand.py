"""Models of shuffling by hand.

References
----------
Bayer and Diaconis, "Trailing the dovetail shuffle to its lair", Ann. Appl. Probab. 2 (1992).
"""

from random import Random
from typing import Any

import shuffleframe as sf


def riffle(cards: list[Any], rng: Random) -> None:
    """Cut near the middle and interleave the packets (Gilbert-Shannon-Reeds).

    A coin for each position says which packet fills it. That is a binomial cut, followed by
    drops in proportion to the packets' sizes.
    """
    before, coins = cards.copy(), [0] * len(cards)
    for i in range(len(cards)):
        coins[i] = rng.getrandbits(1)
    top, bottom = 0, len(cards) - sum(coins)
    for i in range(len(cards)):
        cards[i] = before[bottom if coins[i] else top]
        bottom += coins[i]
        top += 1 - coins[i]


def cut(cards: list[Any], rng: Random) -> None:
    """Move a packet of 0 to n - 1 cards, each size as likely, from the top to the bottom."""
    size = len(cards)
    packet = rng.randrange(max(size, 1))
    before = cards.copy()
    for i in range(size):
        cards[i - packet] = before[i]


@sf.hookimpl
def shuffleframe_strategies() -> list[sf.Strategy]:
    return [sf.Strategy("riffle", riffle, compiled=True), sf.Strategy("cut", cut, compiled=True)]
