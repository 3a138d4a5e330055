"""Putting a hand or a deck in order."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from shuffleframe.cards.card import JOKER, SUITS, Card, Rank, Suit
from shuffleframe.contracts import UsageError
from shuffleframe.items.spelling import parse_item
from shuffleframe.util.text import unknown

T = TypeVar("T")

ORDERS = ("rank", "rank-suit", "suit", "suit-rank")
ENDS = ("first", "last")


def sort_cards(
    cards: Iterable[T],
    by: str = "suit",
    *,
    descending: bool = False,
    ace_high: bool = False,
    suits: Iterable[Suit | str] | None = None,
    jokers: str = "last",
) -> list[T]:
    """Return a new list of the cards, in order.

    by: "rank", which leaves equal ranks as they were; "rank-suit"; or "suit" (also "suit-rank").
    descending: high ranks first, and spades first unless `suits` is given.
    suits: the order in which they are to appear, such as "SHCD".
    jokers: "first" or "last", whichever way the rest run.

    Items that are no cards rank above those that are: numbers by value, then others by name.

    >>> sort_cards(["2S", "AH", "Joker", "KH"], "rank", ace_high=True, descending=True)
    ['AH', 'KH', '2S', 'Joker']
    """
    key = sort_key(by, descending, ace_high, suits, jokers)
    return sorted(cards, key=key, reverse=descending)


def sort_key(
    by: str, descending: bool, ace_high: bool, suits: Iterable[Suit | str] | None, jokers: str
) -> Callable[[Any], tuple[Any, ...]]:
    """Return a key for `sorted`, which must be told to reverse if `descending`."""
    for kind, choice, known in ("sort order", by, ORDERS), ("place for jokers", jokers, ENDS):
        if choice not in known:
            raise UsageError(unknown(kind, str(choice), known))
    rising = list(Suit) if suits is None else _suit_order(suits)
    if suits is not None and descending:
        rising.reverse()  # so that they appear as given
    joker = (3,) if (jokers == "last") != descending else (-1,)

    def key(item: Any) -> tuple[Any, ...]:
        item = parse_item(item) if isinstance(item, str) else item
        if item is JOKER:
            return joker
        if not isinstance(item, Card):
            return (1, item) if isinstance(item, int | float) else (2, str(item).casefold())
        rank = Rank.KING + 1 if ace_high and item.rank == Rank.ACE else item.rank
        suit = rising.index(item.suit)
        return (0, suit, rank) if by.startswith("suit") else (0, rank, 0 if by == "rank" else suit)

    return key


def _suit_order(suits: Iterable[Suit | str]) -> list[Suit]:
    with suppress(KeyError, TypeError):
        order = [SUITS[letter] for suit in suits for letter in str(suit).upper().strip(", ")]
        if len(order) == len(set(order)) == len(Suit):
            return order
    raise UsageError(f"give each of the four suits once, as in SHDC, not {suits!r:.80}")
