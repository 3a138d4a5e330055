"""Correct shuffles for two laws that are not uniform."""

from collections.abc import Sequence
from random import Random
from typing import Any

import shuffleframe as sf
from shuffleframe_plugins.strategies.uniform import fisher_yates


def weighted(cards: list[Any], rng: Random, weights: Sequence[float] = ()) -> None:
    """Draw each next card in proportion to its weight among those left.

    The weights go with the cards from the top down, and are equal if none are given. Cards of
    weight 0 come last.
    """
    size = len(cards)
    weights = weights or [1] * size
    if len(weights) != size:
        raise sf.UsageError(f"there are {size:,} items, but {len(weights):,} weights")
    # A tree in which node k holds the sum of nodes 2k and 2k + 1. Sums are added anew after each
    # draw: subtracting a huge weight would wipe out the tiny ones.
    sums = [*[0] * size, *weights]
    for node in range(size - 1, 0, -1):
        sums[node] = sums[2 * node] + sums[2 * node + 1]
    drawn = []
    while size and sums[1] > 0:
        node = 1
        while node < size:
            left = sums[2 * node]
            node = 2 * node if rng.random() < left / sums[node] else 2 * node + 1
        drawn.append(cards[node - size])
        sums[node] = 0
        while node := node // 2:
            sums[node] = sums[2 * node] + sums[2 * node + 1]
    cards[:] = drawn + [card for card, weight in zip(cards, weights, strict=True) if not weight]


def derangement(cards: list[Any], rng: Random) -> None:
    """Shuffle until no card is where it was. Every such order is equally likely."""
    if len(cards) == 1:
        raise sf.UsageError("a single item has nowhere else to go")
    while True:
        order = list(range(len(cards)))
        fisher_yates(order, rng)
        if all(item != place for place, item in enumerate(order)):
            cards[:] = [cards[item] for item in order]
            return
