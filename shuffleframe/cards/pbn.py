"""Writing bridge deals in the export format of Portable Bridge Notation 2.1."""

from collections.abc import Iterable, Sequence

from shuffleframe.cards.card import Card, Suit
from shuffleframe.cards.deck import BRIDGE_SEATS

HEADER = "% PBN 2.1\n% EXPORT\n"

_RANKS = " A23456789TJQK"
_FALLING = "AKQJT98765432"
_VULNERABLE = ("None", "NS", "EW", "All")


def game(board: int, hands: Sequence[Iterable[Card]]) -> str:
    """Write the tags of one board, numbered from 1. `hands` are in the order N, E, S, W."""
    lap, dealer = divmod(board - 1, 4)
    from_dealer = " ".join(_hand(hands[(dealer + turn) % 4]) for turn in range(4))
    tags = {
        **dict.fromkeys(["Event", "Site", "Date"], "?"),
        "Board": board,
        **dict.fromkeys(["West", "North", "East", "South"], "?"),
        "Dealer": BRIDGE_SEATS[dealer],
        "Vulnerable": _VULNERABLE[(lap + dealer) % 4],
        "Deal": f"{BRIDGE_SEATS[dealer]}:{from_dealer}",
        **dict.fromkeys(["Scoring", "Declarer", "Contract", "Result"], "?"),
    }
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items())


def _hand(cards: Iterable[Card]) -> str:
    held: dict[Suit, list[str]] = {suit: [] for suit in reversed(Suit)}
    for card in cards:
        held[card.suit].append(_RANKS[card.rank])
    return ".".join("".join(sorted(ranks, key=_FALLING.index)) for ranks in held.values())
