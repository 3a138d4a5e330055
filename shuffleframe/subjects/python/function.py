"""A Python function as a source. It runs as one stream, on a fresh list each time.

Nothing here seeds or draws from `random` or `numpy.random`, which may be the function's own.
"""

import functools
import math
import reprlib
from array import array
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from shuffleframe.cards.grid import in_rows
from shuffleframe.contracts import Array, BrokenShuffleError, Layout
from shuffleframe.engine.schedule import Chunk
from shuffleframe.loading import runs_users_code
from shuffleframe.shuffling.conservation import as_order, first_broken
from shuffleframe.shuffling.routine import is_result
from shuffleframe.subjects.identical import Faces
from shuffleframe.subjects.python.calling import Rngs, blamed
from shuffleframe.subjects.python.returns import Returns
from shuffleframe.subjects.python.signature import Call, Counter, RngFactory, standard_rng
from shuffleframe.subjects.source import SubjectSource
from shuffleframe.util.text import abridged


class FunctionSource(SubjectSource):
    """`call(cards, rng)` works in place or returns the result; with `rows`, on a list of rows.

    `rngs` are the kinds of generator that it may want, the likeliest first. `faces` are the
    values to hand it for the items, where some are identical. `counter` is for a function that
    takes a seed.
    """

    def __init__(
        self,
        call: Call,
        layout: Layout,
        rngs: Sequence[RngFactory] = (standard_rng,),
        rows: bool = False,
        faces: tuple[int, ...] | None = None,
        counter: Counter | None = None,
    ) -> None:
        self.layout, self.seeded, self.counted = layout, bool(rngs), bool(counter)
        self._call, self._rngs, self._counter = call, Rngs(rngs), counter or Counter()
        self._shape = layout.shape if rows else None
        self._faces = faces and Faces(faces)
        self._start, self._returns = list(range(layout.size)), Returns(layout.size)
        self._pack = bytes if layout.size <= 256 else functools.partial(array, "I")

    def prepare(self, seed: int) -> None:
        if not (self.seeded or self.counted):
            return
        # Enough shuffles that two runs cannot agree by luck.
        trial = Chunk(0, 0, math.ceil(45 / math.lgamma(self.layout.size + 1)), seed)
        self.reproducible = np.array_equal(
            self._rngs.choose(lambda: self.draw(trial)), self.draw(trial)
        )
        self.generator, self._counter.value = self._rngs.words(), -1

    def new_rng(self, seed: np.random.SeedSequence) -> Any:
        """A generator of the kind that the function takes, or None."""
        return self._rngs.make(seed)

    def order(self, rng: Random) -> list[int]:
        seed = np.random.SeedSequence(rng.getrandbits(128))
        self._counter.value += 1
        return self.reordered(self._start, self._rngs.make(seed))

    def draw(self, chunk: Chunk) -> Array:
        rng, start, pack = self._rngs.make(chunk.seed), self._start, self._pack
        packed = bytearray()  # each order is copied out at once: the function may reuse its list
        for self._counter.value in range(chunk.start, chunk.start + chunk.count):
            cards = self._shuffle(start, rng)
            try:
                packed += pack(cards if len(cards) == len(start) else self._checked(cards))
            except (OverflowError, TypeError, ValueError):
                packed += pack(self._checked(cards))
        orders = np.frombuffer(packed, self.layout.dtype).reshape(chunk.count, -1)
        if (broken := first_broken(orders)) >= 0:
            self._checked(orders[broken].tolist())
        return orders

    def reordered(self, order: list[int], rng: Any) -> list[int]:
        """Shuffle cards that are already in some order."""
        return as_order(order, self._shuffle(order, rng), self.layout.label)

    def _checked(self, cards: list[Any]) -> list[int]:
        return as_order(self._start, cards, self.layout.label)

    def _fresh(self, order: list[int]) -> list[Any]:
        cards = self._faces.of(order) if self._faces else order.copy()
        return in_rows(cards, self._shape[1]) if self._shape else cards

    @runs_users_code
    def _shuffle(self, order: list[int], rng: Any) -> list[Any]:
        cards = self._fresh(order)
        try:
            if (result := self._call(cards, rng)) is not None:
                cards = result if type(result) is list else self._given(result, cards, order)
            if not self._shape and cards and type(cards[0]) is not int:
                cards = self._returns.ungrouped(cards)
            if self._shape:
                cards = [self._returns.listed(row) if is_result(row) else row for row in cards]
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too: a subject does not get to end the run
            raise blamed(error, self._fresh(order), rng) from error
        cards = self._flattened(cards, *self._shape) if self._shape else cards
        return self._faces.identify(cards, self.layout.label) if self._faces else cards

    def _given(self, result: Any, cards: list[Any], order: list[int]) -> list[Any]:
        if is_result(result):
            return self._returns.listed(result)
        self._returns.ignored(result, cards, self._fresh(order))
        return cards

    def _flattened(self, board: list[Any], rows: int, columns: int) -> list[Any]:
        widths = [len(row) if isinstance(row, list) else None for row in board]
        if widths != [columns] * rows:
            became = "a flat list" if None in widths else f"rows of {reprlib.repr(widths)} cells"
            raise BrokenShuffleError(
                f"The {rows}x{columns} grid came back as {became}.",
                "grid-shape",
                input=abridged(repr(self._fresh(self._start))),
                output=abridged(repr(board)),
            )
        return [cell for row in board for cell in row]
