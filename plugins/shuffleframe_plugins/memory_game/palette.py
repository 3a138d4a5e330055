"""What each face looks like. No two faces share a symbol, so colour is never needed."""

from string import ascii_uppercase

# Okabe and Ito's colours for colour-blind readers, with white for their black.
COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#0072B2", "#D55E00", "#CC79A7", "#FFFFFF")
SYMBOLS = "●▲■♠★♥♣♦" + ascii_uppercase


def colour(face: int) -> str:
    return COLOURS[face % len(COLOURS)]


def symbol(face: int) -> str:
    return SYMBOLS[face] if face < len(SYMBOLS) else str(face + 1)
