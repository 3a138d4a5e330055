"""A deck: some items, and a backend that holds their order."""

import copy
import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random, SystemRandom
from typing import Any, Self, TypeVar, overload

from shuffleframe import registry
from shuffleframe.cards.card import factory_order
from shuffleframe.cards.sorting import sort_cards
from shuffleframe.contracts import Backend, EmptyDeckError, UsageError
from shuffleframe.items.lists import Pack, read_pack, shoe
from shuffleframe.shuffling.conservation import as_order
from shuffleframe.shuffling.routine import RoutineLike, as_routine
from shuffleframe.util.text import pluralize
from shuffleframe.util.values import require_int

Name = TypeVar("Name", bound=Hashable)
T = TypeVar("T")

MAX_PLAYERS = 2**16
BRIDGE_SEATS = "NESW"
_MOST = 2**64  # cards that can be asked for; the deck's own size is the true limit
_SYSTEM = SystemRandom()


class Deck:
    """4 x `max_rank` cards in factory order, the top card first; or a `pack`, by name or file.

    `packs` makes a shoe of several. Randomness comes from the operating system, unless the deck
    has a `seed` or a method is given an `rng`.

    >>> print(Deck(3))
    AC 2C 3C AD 2D 3D AH 2H 3H AS 2S 3S
    >>> len(Deck(pack="canasta")), len(Deck(packs=6))
    (108, 312)
    """

    def __init__(
        self,
        max_rank: int = 13,
        backend: str | Backend = "array",
        *,
        pack: Pack | None = None,
        packs: int = 1,
        seed: int | None = None,
    ) -> None:
        if pack is not None and max_rank != 13:
            raise UsageError("a pack says what the cards are, so it takes no max_rank")
        cards = factory_order(max_rank) if pack is None else read_pack(pack)
        self._open(shoe(cards, packs), backend, seed)

    @classmethod
    def of(
        cls, items: Iterable[Any], backend: str | Backend = "array", *, seed: int | None = None
    ) -> Self:
        """Make a deck of any items, the first on top."""
        deck = cls.__new__(cls)
        deck._open(items, backend, seed)
        return deck

    def _open(self, items: Iterable[Any], backend: str | Backend, seed: int | None) -> None:
        self.backend = backend if isinstance(backend, Backend) else registry.backends[backend]
        self._rng = None if seed is None else Random(require_int("the seed", seed, 0, 2**256))
        self._new = tuple(items)
        self._fill(self._new)

    def _fill(self, items: Iterable[Any]) -> None:
        items = tuple(items)
        self._items, self._indices = items, self.backend.factory(list(range(len(items))))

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
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), _indices=self.backend.factory(list(self._order())))
        other._rng = copy.copy(self._rng)
        return other

    def copy(self) -> Self:
        """Return an independent deck in the same order, on the same backend."""
        return copy.copy(self)

    def peek_top(self) -> Any:
        """Return the top card, and leave it where it is."""
        if not len(self):
            raise EmptyDeckError("cannot peek at the top of an empty deck")
        return self._items[self._indices[0]]

    def shuffle(self, strategy: RoutineLike = "fisher-yates", rng: Random | None = None) -> None:
        """Shuffle by a name, a routine, a Strategy or a function of (cards, rng).

        The default `rng` is the operating system's, so that all 52! orders can occur. If the
        shuffle raises or loses a card (BrokenShuffleError), the deck stays as it was.
        """
        routine, rng = as_routine(strategy), self._generator(rng)
        for flawed in (step.strategy for step in routine.steps if step.strategy.fix):
            warnings.warn(f"{flawed.name} is unfair on purpose. {flawed.fix}", stacklevel=2)
        if len(self) < len(self._items):  # a strategy may count on the indices having no gaps
            self._fill(self)
        before = list(self._order())
        cards = before.copy()
        routine.function()(cards, rng)
        order = as_order(before, cards, lambda index: str(self._items[index]))
        self._indices = self.backend.factory(order)

    def out_shuffle(self) -> None:
        """Do a perfect shuffle that keeps the top card on top."""
        self.shuffle("faro-out")

    def in_shuffle(self) -> None:
        """Do a perfect shuffle that makes the top card second."""
        self.shuffle("faro-in")

    def sort(self, by: str = "suit", **options: Any) -> None:
        """Put the deck in order, the first card on top. The options are those of `sort_cards`."""
        self._fill(sort_cards(self, by, **options))

    def reset(self) -> None:
        """Make it a new deck again, whole and unshuffled. A seeded generator runs on."""
        self._fill(self._new)

    def random_card(self, rng: Random | None = None) -> Any:
        """Return a card at random, and leave it in the deck."""
        self._require(1)
        return self._at(self._generator(rng).randrange(len(self)))

    @overload
    def draw(self) -> Any: ...
    @overload
    def draw(self, count: int) -> list[Any]: ...
    def draw(self, count: int | None = None) -> Any:
        """Take the top card, or a list of the top `count`."""
        cards = [self._items[self._indices.pop(0)] for _ in range(self._require(count))]
        return cards[0] if count is None else cards

    @overload
    def draw_random(self, *, rng: Random | None = None) -> Any: ...
    @overload
    def draw_random(self, count: int, rng: Random | None = None) -> list[Any]: ...
    def draw_random(self, count: int | None = None, rng: Random | None = None) -> Any:
        """Take a card at random, or a list of `count`, with no need to shuffle first.

        The bottom card fills each gap, so that the rest need not move.
        """
        rng, size = self._generator(rng), len(self)
        # Chosen first, so that a generator that fails costs no card.
        places = [rng.randrange(size - drawn) for drawn in range(self._require(count))]
        cards = []
        for place in places:
            self._swap(place, len(self) - 1)
            cards.append(self._items[self._indices.pop()])
        return cards[0] if count is None else cards

    @overload
    def deal(
        self, players: int, cards: int | None = None, *, block: int = 1
    ) -> list[list[Any]]: ...
    @overload
    def deal(
        self, players: Iterable[Name], cards: int | None = None, *, block: int = 1
    ) -> dict[Name, list[Any]]: ...
    def deal(self, players: Any, cards: int | None = None, *, block: int = 1) -> Any:
        """Deal from the top, `block` at a time, until each player has `cards`. Shuffle first.

        A number of players gives a list of hands, and names give a dict. By default each gets
        as many cards as go round evenly.

        >>> Deck.of(range(7)).deal(2), Deck.of(range(7)).deal("NS", 2, block=2)
        ([[0, 2, 4], [1, 3, 5]], {'N': [0, 1], 'S': [2, 3]})
        """
        seats, block = seats_of(players), require_int("the block", block, 1, _MOST)
        cards = max(len(self) // len(seats), 1) if cards is None else cards
        cards = require_int("the number of cards", cards, 0, _MOST)
        self._require(
            len(seats) * cards, f"deal {cards:,} each to {pluralize(len(seats), 'player')}"
        )
        hands = dealt(self.draw(len(seats) * cards), len(seats), block)
        return hands if isinstance(seats, range) else dict(zip(seats, hands, strict=True))

    def deal_bridge(self) -> dict[str, list[Any]]:
        """Deal 13 cards each to "N", "E", "S" and "W". Shuffle first."""
        return self.deal(BRIDGE_SEATS, 13)

    def put(self, *cards: Any, bottom: bool = False) -> None:
        """Lay cards on top of the deck, the first uppermost; or under it."""
        self._fill([*self, *cards] if bottom else [*cards, *self])

    def remove(self, card: Any) -> None:
        """Take out the uppermost card that equals this one."""
        try:
            position = list(self).index(card)
        except ValueError:
            raise UsageError(f"the deck does not hold {card!r}") from None
        del self._indices[position]

    def _require(self, count: int | None, action: str = "") -> int:
        """Return the number of cards that are wanted. Raise if the deck has fewer."""
        count = 1 if count is None else require_int("the number of cards", count, 0, _MOST)
        if count > len(self):
            deck = f"a deck of {pluralize(len(self), 'card')}" if len(self) else "an empty deck"
            action = action or f"draw {pluralize(count, 'card')}"
            raise EmptyDeckError(f"cannot {action} from {deck}")
        return count

    def _generator(self, rng: Random | None) -> Random:
        if rng is None:
            return self._rng or _SYSTEM
        if isinstance(rng, int):
            raise UsageError(f"rng must be a generator, not a seed: rng=random.Random({rng})")
        if not hasattr(rng, "randrange"):
            raise UsageError(f"rng must be a random.Random, not a {type(rng).__name__}")
        return rng

    def _order(self) -> Iterator[int]:
        """Iterate over the indices, and one more at most: a broken backend's may never end."""
        return islice(self._indices, len(self._items) + 1)

    def _at(self, position: int) -> Any:
        return self._items[self._indices[position]]

    def _swap(self, a: int, b: int) -> None:
        self._indices[a], self._indices[b] = self._indices[b], self._indices[a]


def seats_of(players: int | Iterable[Hashable]) -> Sequence[Hashable]:
    """Return the players' names, or their numbers from 0."""
    if not isinstance(players, Iterable):
        return range(require_int("the number of players", players, 1, MAX_PLAYERS))
    seats = list(players)
    if not seats or len(set(seats)) < len(seats):
        raise UsageError(f"the players need a different name each, not {players!r:.80}")
    return seats


def dealt(cards: list[T], players: int, block: int) -> list[list[T]]:
    """Go round the table, `block` cards at a time; the last round gives what is still due.

    >>> dealt(list("abcdefghij"), 2, 3)
    [['a', 'b', 'c', 'g', 'h'], ['d', 'e', 'f', 'i', 'j']]
    """
    if block == 1:
        return [cards[seat::players] for seat in range(players)]
    hands: list[list[T]] = [[] for _ in range(players)]
    for start in range(0, len(cards), players * block):
        size = min(block, (len(cards) - start) // players)
        for seat, hand in enumerate(hands):
            hand += cards[start + seat * size : start + (seat + 1) * size]
    return hands
