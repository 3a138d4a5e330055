"""Reading what a function of a list gives back. What may be meant otherwise gets no verdict."""

from collections.abc import Iterator
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from shuffleframe.items.hands import DEALS, runs_of
from shuffleframe.subjects.python.calling import CallError
from shuffleframe.subjects.python.objects import is_group, joined, listable
from shuffleframe.subjects.python.signature import misfit


class Returns:
    """For a function that is handed `size` numbers."""

    def __init__(self, size: int) -> None:
        self._size, self._calls = size, 0
        self._deals: dict[tuple[int, ...], list[list[Any]]] = {}  # by the sizes of their hands

    def listed(self, result: Any) -> list[Any]:
        if isinstance(result, np.ndarray) and result.ndim:
            return list(result.tolist())
        items, size = list(islice(listable(result), 2 * self._size)), self._size
        if isinstance(result, Iterator) and len(items) == 2 * size and self._reshuffles(items):
            raise CallError(
                f"the function goes on to another order after its {size:,} items. If that is "
                f"meant, as for a sampler without end, add --take {size}"
            )
        return items

    def ungrouped(self, result: list[Any]) -> list[Any]:
        """Hands, batches or the parts of a split are one order."""
        items = joined(result)
        if all(isinstance(item, str) and item.isdecimal() for item in items):
            return list(map(int, items))
        if not any(isinstance(item, Number | str | None) for item in items):
            kind = type(items[0]).__name__
            problem = f"the function was handed numbers, and returns a {kind} for each"
            raise CallError(str(misfit(problem, "[number_of(x) for x in your_shuffle(cards)]")))
        if not is_group(result[0]):
            return items
        if not all(map(is_group, result)) or self._are_whole(result):
            problem = "the function returns its items together with something else"
            raise CallError(str(misfit(problem, "your_shuffle(cards)[0]")))
        if len(items) in (2 * self._size, 3 * self._size) and len(set(map(len, result))) == 1:
            problem = "the function returns something else beside each item"
            raise CallError(str(misfit(problem, "[pair[1] for pair in your_shuffle(cards)]")))
        if self._calls < DEALS and len(items) == self._size:
            self._watch(items, tuple(map(len, result)))
        return items

    def ignored(self, result: Any, cards: list[Any], given: list[Any]) -> None:
        """An object that is no sequence may still hold the shuffle, if the list was left alone."""
        word = isinstance(result, str) and len(result) < 2 * self._size - 1
        plain = word or isinstance(result, Number | np.generic)
        if not plain and self._size > 12 and cards == given:  # which chance would never do
            problem = f"the function left its list alone, and returned a {type(result).__name__}"
            raise CallError(str(misfit(problem, "items_of(your_shuffle(cards))")))

    def _are_whole(self, parts: list[Any]) -> bool:
        """Such as the items, and the permutation that was used."""
        return 1 < len(parts) < self._size and all(len(part) == self._size for part in parts)

    def _reshuffles(self, items: list[Any]) -> bool:
        first, second = items[: self._size], items[self._size :]
        numbers = all(type(item) is int for item in items)
        return numbers and first != second and sorted(first) == sorted(second)

    def _watch(self, items: list[Any], sizes: tuple[int, ...]) -> None:
        self._calls += 1
        deals = self._deals.setdefault(sizes, [])
        deals += [items] if all(isinstance(item, Number) for item in items) else []
        if self._calls < DEALS:
            return
        self._deals, places = {}, {item: int(item) for item in items if deals}
        if len(deals) == DEALS and len(runs_of(deals, sizes, places)) < self._size:
            raise CallError(
                "the function sorts its hands, which hides the order of the shuffle. "
                f"Add --take {self._size} to judge only which items each hand holds"
            )
