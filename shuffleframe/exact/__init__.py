"""Exact answers: proofs on small decks, and how many repeats mix a large one."""

from shuffleframe.exact.mixing import mix
from shuffleframe.exact.proof import prove

__all__ = ["mix", "prove"]
