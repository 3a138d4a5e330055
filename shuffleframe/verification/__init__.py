"""Running a shuffle and judging it."""

from shuffleframe.verification.verify import verify

__all__ = ["verify"]
