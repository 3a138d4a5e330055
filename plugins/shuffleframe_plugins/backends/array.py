"""A dynamic array that gives up its first item as cheaply as its last."""

from collections.abc import Iterable, Iterator
from typing import Any

from shuffleframe_plugins.backends.base import IndexSequence


class ArraySequence(IndexSequence):
    """A list with a moving start, so that drawing the first item moves no other."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self._values, self._start = list(values), 0

    def __len__(self) -> int:
        return len(self._values) - self._start

    def __iter__(self) -> Iterator[int]:
        return iter(self._values[self._start :])

    def __getitem__(self, index: Any) -> Any:
        return self._values[self._start + self._existing(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._values[self._start + self._existing(index)] = value

    def __delitem__(self, index: Any) -> None:
        if position := self._existing(index):
            del self._values[self._start + position]
        else:
            self._start += 1

    def insert(self, index: int, value: int) -> None:
        self._values.insert(self._start + self._gap(index), value)
