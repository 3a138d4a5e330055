"""The pool: the items that a shuffle or a draw starts from."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, BrokenShuffleError, Layout
from shuffleframe.items.spelling import CARD_PLACES, CARDS, normalize_item
from shuffleframe.shuffling.conservation import not_conserved
from shuffleframe.util.text import abridged, pluralize


@dataclass(frozen=True, eq=False)
class Pool:
    """Some items, each as often as it occurs. `name` gives an item's label.

    They are in their order before the shuffle if `start_known`, and else in some fixed order.
    """

    items: Collection[Any]
    start_known: bool = True
    name: Callable[[Any], str] = str

    @cached_property
    def values(self) -> Collection[Any]:
        """The different items, in order of first appearance. A record holds indices into these."""
        return list(dict.fromkeys(self.items))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(self.name, self.values))

    @property
    def distinct(self) -> bool:
        """Whether no two items are equal."""
        return len(self.values) == len(self.items)

    @cached_property
    def numbers(self) -> Array | None:
        """The number that each value is, if all are whole numbers from 0 up."""
        if all(label.isdecimal() and len(label) <= 18 for label in self.labels):
            return np.array(list(map(int, self.labels)))
        return None

    @cached_property
    def cards(self) -> Array | None:
        """The place of each value in a new deck, if all are cards."""
        if len(self.values) > len(CARDS):
            return None
        places = [CARD_PLACES.get(normalize_item(label)) for label in self.labels]
        return None if None in places else np.array(places)

    @property
    def numbered(self) -> bool:
        """Whether the values are a range of numbers."""
        return self.numbers is not None and bool(np.ptp(self.numbers) == len(self.values) - 1)

    def layout(self) -> Layout:
        """Return the layout of whole orders of these items."""
        kinds = None if self.distinct else tuple(self._indices[item] for item in self.items)
        return Layout(
            len(self.items), kinds=kinds, labels=self.labels, start_known=self.start_known
        )

    def record(self, drawn: Sequence[Hashable], width: int) -> list[int]:
        """Return each item's index. Raise BrokenShuffleError unless they are `width` of ours."""
        try:
            record = list(map(self._indices.__getitem__, drawn))
        except KeyError:
            raise self._fault(drawn, width) from None
        fits = len(set(record)) == width if self.distinct else Counter(drawn) <= self._copies
        if len(record) != width or not fits:
            raise self._fault(drawn, width)
        return record

    def __str__(self) -> str:
        size, kinds = len(self.items), len(self.values)
        if self.numbered and self.numbers is not None:
            what = f"the numbers {self.numbers.min():,} to {self.numbers.max():,}"
        elif self.cards is not None and kinds == len(CARDS):
            what = "the 52 cards"
        else:
            noun = "item" if self.cards is None else "card"
            what = pluralize(size, noun) if self.distinct else f"{kinds:,} different {noun}s"
        return what if self.distinct else f"{size:,} items, repeating {what}"

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        return {value: index for index, value in enumerate(self.values)}

    @cached_property
    def _copies(self) -> Counter[Hashable]:
        return Counter(self.items)

    def _fault(self, drawn: Sequence[Hashable], width: int) -> BrokenShuffleError:
        def label(item: Hashable) -> str:
            return f"item {item}" if isinstance(item, int) else self.name(item)

        due = list(self.items)
        if width < len(due):  # what was not drawn is not lost
            due = list((Counter(drawn) & self._copies).elements())
        summary = f"The shuffle gave {pluralize(len(drawn), 'item')}, not {width:,}."
        if Counter(due) != Counter(drawn):
            summary = str(not_conserved(due, list(drawn), label))
        return BrokenShuffleError(summary, output=abridged(" ".join(map(self.name, drawn))))
