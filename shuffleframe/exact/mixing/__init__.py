"""How far from uniform a deck is after so many repeats of a shuffle."""
