"""A NumPy array that can grow and shrink."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from shuffleframe_plugins.backends.base import IndexSequence


class NumpySequence(IndexSequence):
    def __init__(self, values: Iterable[int] = ()) -> None:
        self._array = np.fromiter(values, np.int64)

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[int]:
        yield from self._array.tolist()

    def __getitem__(self, index: Any) -> Any:
        return int(self._array[self._existing(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array[self._existing(index)] = value

    def __delitem__(self, index: Any) -> None:
        position = self._existing(index)
        if position in (0, len(self) - 1):  # a view, so that a draw copies nothing
            self._array = self._array[:-1] if position else self._array[1:]
        else:
            self._array = np.delete(self._array, position)

    def insert(self, index: int, value: int) -> None:
        self._array = np.insert(self._array, self._gap(index), value)
