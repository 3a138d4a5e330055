"""Items that come one by one, and may never end."""

from typing import Any

from shuffleframe.errors import UsageError

MAX_STREAM = 2**22  # numbers or strings; a quarter as many objects

_PLAIN = frozenset([int, str, float])
_BATCHES = (list, tuple, dict, set)


class EndlessError(UsageError):
    """A stream has given more items than are kept."""


class Meter:
    """Weighs the parts of a stream as they pass, and raises EndlessError after too many.

    The first `expected` parts always pass.
    """

    def __init__(self, expected: int = 0) -> None:
        self._expected, self._count, self._weight = expected, 0, 0

    def count(self, part: Any) -> Any:
        self._count += 1
        self._weight += 1 if type(part) in _PLAIN else _weight(part)
        if self._weight > MAX_STREAM and self._count > self._expected:
            raise EndlessError(f"it has given {self._count:,} items, and may never end")
        return part


def _weight(part: Any) -> int:
    """Guess a batch's, an array's or an object's cost in memory, as so many Python numbers."""
    if isinstance(part, _BATCHES):
        return 1 + len(part)
    size = getattr(part, "nbytes", 0)
    return 4 + (size // 64 if isinstance(size, int) else 0)
