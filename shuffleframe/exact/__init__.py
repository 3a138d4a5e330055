"""Exact answers: proofs on small decks, and how many repeats mix a large one."""
