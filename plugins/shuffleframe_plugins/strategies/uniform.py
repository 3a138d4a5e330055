"""Shuffles under which every order is equally likely."""

from random import Random
from typing import Any

import shuffleframe as sf


def fisher_yates(cards: list[Any], rng: Random) -> None:
    """Swap each card, from the bottom up, with itself or one above it. Uniform."""
    for i in range(len(cards) - 1, 0, -1):
        j = rng.randrange(i + 1)
        cards[i], cards[j] = cards[j], cards[i]


def grid(cells: list[Any], rng: Random, columns: int = 4) -> None:
    """Shuffle all the cells of a board together. Uniform.

    A fair board ignores its width: shuffling rows, then columns, would keep each row's cells
    together. Taking `columns` marks this as a strategy for boards.
    """
    fisher_yates(cells, rng)


@sf.hookimpl
def shuffleframe_strategies() -> list[sf.Strategy]:
    return [
        sf.Strategy("fisher-yates", fisher_yates, compiled=True),
        sf.Strategy("grid", grid, compiled=True, bounds={"columns": (1, 2**24)}),
    ]
