"""Judging a log of shuffles, deals or draws."""
