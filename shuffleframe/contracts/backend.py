"""The contract of a deck backend."""

from collections.abc import Callable, MutableSequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Backend:
    """A way to store a deck.

    `factory` takes a list of indices into the deck's items, top first, and returns a new
    mutable sequence of them. It need not support slices.
    """

    name: str
    factory: Callable[[list[int]], MutableSequence[int]]
    description: str = ""
