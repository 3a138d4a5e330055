"""The base class of the built-in backends."""

import operator
from collections.abc import MutableSequence
from typing import Any, Self


class IndexSequence(MutableSequence[int]):
    """A mutable sequence of indices, without slices."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"

    def __reduce__(self) -> tuple[type[Self], tuple[list[int]]]:
        """Copy and pickle by value: following links would recurse once for each card."""
        return type(self), (list(self),)

    def _existing(self, index: Any) -> int:
        """Return the position of an item, reading `index` as a list would."""
        length = len(self)
        if not -length <= operator.index(index) < length:
            raise IndexError(f"no index {index} among {length} items")
        return operator.index(index) % length

    def _gap(self, index: int) -> int:
        """Return the position at which a list would insert."""
        return slice(index).indices(len(self))[1]
