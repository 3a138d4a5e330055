"""Who gets which card."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from shuffleframe.contracts import UsageError
from shuffleframe.util.values import require_int

T = TypeVar("T")

MAX_PLAYERS = 2**16
BRIDGE_SEATS = "NESW"


def seats_of(players: int | Iterable[Hashable]) -> Sequence[Hashable]:
    """The players' names, or their numbers from 0."""
    if not isinstance(players, Iterable):
        return range(require_int("the number of players", players, 1, MAX_PLAYERS))
    seats = list(players)
    if not seats or len(set(seats)) < len(seats):
        raise UsageError(f"the players need a different name each, not {players!r:.80}")
    return seats


def dealt(cards: list[T], players: int, block: int) -> list[list[T]]:
    """Go round the table, `block` cards at a time; the last round gives what is still due.

    >>> dealt(list("abcdefghij"), 2, 3)
    [['a', 'b', 'c', 'g', 'h'], ['d', 'e', 'f', 'i', 'j']]
    """
    if block == 1:
        return [cards[seat::players] for seat in range(players)]
    hands: list[list[T]] = [[] for _ in range(players)]
    for start in range(0, len(cards), players * block):
        size = min(block, (len(cards) - start) // players)
        for seat, hand in enumerate(hands):
            hand += cards[start + seat * size : start + (seat + 1) * size]
    return hands
