"""Cards, decks and boards."""
