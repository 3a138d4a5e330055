"""A doubly linked list."""

from collections.abc import Iterable, Iterator
from typing import Any

from shuffleframe_plugins.backends.base import IndexSequence


class _Node:
    __slots__ = ("next", "previous", "value")

    def __init__(self, value: int, before: "_Node | None" = None) -> None:
        """Link a new node in ahead of `before`, or make a ring of one."""
        self.value = value
        self.next: _Node = before or self
        self.previous: _Node = before.previous if before else self
        self.next.previous = self.previous.next = self


class LinkedList(IndexSequence):
    """A ring through a sentinel, so both ends are O(1) and neither is a special case."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self._sentinel, self._length = _Node(-1), 0
        for value in values:
            _Node(value, self._sentinel)
            self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[int]:
        node = self._sentinel
        while (node := node.next) is not self._sentinel:
            yield node.value

    def __reversed__(self) -> Iterator[int]:
        return reversed(list(self))

    def __getitem__(self, index: Any) -> Any:
        return self._node(self._existing(index)).value

    def __setitem__(self, index: Any, value: Any) -> None:
        self._node(self._existing(index)).value = value

    def __delitem__(self, index: Any) -> None:
        node = self._node(self._existing(index))
        node.previous.next, node.next.previous = node.next, node.previous
        self._length -= 1

    def insert(self, index: int, value: int) -> None:
        _Node(value, self._node(self._gap(index)))
        self._length += 1

    def _node(self, position: int) -> _Node:
        """Find a node by walking from the nearer end.

        One past the last position is the sentinel.
        """
        node = self._sentinel
        if position < self._length // 2:
            for _ in range(position + 1):
                node = node.next
        else:
            for _ in range(self._length - position):
                node = node.previous
        return node
