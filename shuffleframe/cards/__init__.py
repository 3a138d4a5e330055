"""Cards, decks and boards."""

from shuffleframe.cards.card import JOKER, Card, Rank, Suit
from shuffleframe.cards.deck import Deck
from shuffleframe.cards.grid import Grid
from shuffleframe.cards.sorting import sort_cards

__all__ = ["JOKER", "Card", "Deck", "Grid", "Rank", "Suit", "sort_cards"]
