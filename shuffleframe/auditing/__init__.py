"""Judging a log of shuffles, deals or draws."""

from shuffleframe.auditing.run import audit

__all__ = ["audit"]
