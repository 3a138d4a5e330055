"""A deck: some items, and a backend that holds their order."""

import copy
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random, SystemRandom
from typing import Any, Self

from shuffleframe import registry
from shuffleframe.cards.card import factory_order
from shuffleframe.contracts import Backend, EmptyDeckError, UsageError
from shuffleframe.shuffling.conservation import as_order
from shuffleframe.shuffling.routine import RoutineLike, as_routine


class Deck:
    """4 x `max_rank` cards in factory order, the top card first.

    >>> print(Deck(3))
    AC 2C 3C AD 2D 3D AH 2H 3H AS 2S 3S
    """

    def __init__(self, max_rank: int = 13, backend: str | Backend = "array") -> None:
        self._fill(factory_order(max_rank), backend)

    @classmethod
    def of(cls, items: Iterable[Any], backend: str | Backend = "array") -> Self:
        """A deck of any items, the first on top."""
        deck = cls.__new__(cls)
        deck._fill(items, backend)
        return deck

    def _fill(self, items: Iterable[Any], backend: str | Backend) -> None:
        self.backend = backend if isinstance(backend, Backend) else registry.backends[backend]
        self._items = tuple(items)
        self._indices = self.backend.factory(list(range(len(self._items))))

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Any]:
        return map(self._items.__getitem__, self._order())

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Deck) else NotImplemented

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<Deck {self}>"

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _indices=self.backend.factory(list(self._order())))
        return twin

    def copy(self) -> Self:
        """A deck in the same order, on the same backend, that changes on its own."""
        return copy.copy(self)

    def peek_top(self) -> Any:
        """The top card, which stays where it is."""
        if not len(self):
            raise EmptyDeckError("cannot peek at the top of an empty deck")
        return self._items[self._indices[0]]

    def shuffle(self, strategy: RoutineLike = "fisher-yates", rng: Random | None = None) -> None:
        """Shuffle by a name, a routine, a Strategy or a function of (cards, rng).

        The default `rng` is the operating system's, so that all 52! orders can occur. If the
        shuffle raises or loses a card (BrokenShuffleError), the deck stays as it was.
        """
        if isinstance(rng, int):
            raise UsageError(f"rng must be a generator, not a seed: rng=random.Random({rng})")
        routine = as_routine(strategy)
        for flawed in (step.strategy for step in routine.steps if step.strategy.fix):
            warnings.warn(f"{flawed.name} is unfair on purpose. {flawed.fix}", stacklevel=2)
        before = list(self._order())
        cards = before.copy()
        routine.function()(cards, SystemRandom() if rng is None else rng)
        order = as_order(before, cards, lambda index: str(self._items[index]))
        self._indices = self.backend.factory(order)

    def out_shuffle(self) -> None:
        """A perfect shuffle that keeps the top card on top."""
        self.shuffle("faro-out")

    def in_shuffle(self) -> None:
        """A perfect shuffle that makes the top card second."""
        self.shuffle("faro-in")

    def _order(self) -> Iterator[int]:
        """The indices, and one more at most: a broken backend's may never end."""
        return islice(self._indices, len(self._items) + 1)

    def _at(self, position: int) -> Any:
        return self._items[self._indices[position]]

    def _swap(self, a: int, b: int) -> None:
        self._indices[a], self._indices[b] = self._indices[b], self._indices[a]
