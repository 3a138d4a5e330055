"""Shuffle strategies: each a function of a list and a source of randomness."""
