"""Cards, decks and boards."""

from shuffleframe.cards.card import Card, Rank, Suit
from shuffleframe.cards.deck import Deck
from shuffleframe.cards.grid import Grid

__all__ = ["Card", "Deck", "Grid", "Rank", "Suit"]
