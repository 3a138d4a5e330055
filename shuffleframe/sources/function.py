"""A Python function as a source. It runs as one stream, on a fresh list each time.

Nothing here seeds or draws from `random` or `numpy.random`, which may be the function's own.
"""

import itertools
import math
import reprlib
import struct
import traceback
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from shuffleframe.cards.grid import in_rows
from shuffleframe.contracts import Array, BrokenShuffleError, Layout, UsageError
from shuffleframe.contracts.text import abridged, describe
from shuffleframe.loading import user_frames
from shuffleframe.shuffling.conservation import as_order
from shuffleframe.shuffling.routine import is_result
from shuffleframe.sources.base import Chunk, Source, first_broken
from shuffleframe.sources.identical import Faces
from shuffleframe.sources.signature import Call, RngFactory, standard_rng

FRAMES = 12  # of a traceback, counted from the error
_HANDED = {
    Random: "The rng was a random.Random, whose randint(a, b) includes b.",
    np.random.RandomState: "The rng was a NumPy RandomState, whose randint(a, b) excludes b.",
    np.random.Generator: "The rng was a numpy.random.Generator.",
}


class FunctionSource(Source):
    """`call(cards, rng)` works in place or returns the result; with `rows`, on a list of rows.

    `rngs` are the kinds of generator that it may want, the likeliest first. `faces` are the
    values to hand it for the items, where some are identical.
    """

    def __init__(
        self,
        call: Call,
        layout: Layout,
        rngs: Sequence[RngFactory] = (standard_rng,),
        rows: bool = False,
        faces: tuple[int, ...] | None = None,
    ) -> None:
        self.layout, self.seeded = layout, bool(rngs)
        self._call, self._rngs = call, rngs
        self._make_rng: RngFactory = rngs[0] if rngs else lambda seed: None
        self._shape = layout.shape if rows else None
        self._faces = faces and Faces(faces)
        self._start = list(range(layout.size))
        self._pack = struct.Struct(f"={layout.size}{'B' if layout.size <= 256 else 'I'}").pack

    def prepare(self, seed: int) -> None:
        if not self.seeded:
            return
        # Enough shuffles that two runs cannot agree by luck.
        count = math.ceil(45 / math.lgamma(self.layout.size + 1))
        trial = Chunk(0, 0, count, seed)
        self.reproducible = np.array_equal(self._choose_rng(trial), self.draw(trial))
        self.generator = _HANDED.get(type(self._make_rng(trial.seed)), "")

    def _choose_rng(self, trial: Chunk) -> Array:
        """Draw with the first kind of generator that has the methods that the function calls."""
        faults, misfits = [], []
        for make_rng in self._rngs:
            self._make_rng = make_rng
            try:
                return self.draw(trial)
            except UsageError as misfit:
                misfits.append(misfit)
            except BrokenShuffleError as fault:
                if not isinstance(fault.__cause__, AttributeError | TypeError):
                    raise
                faults.append(fault)
        # Its own mistake shows under the first generator that was not the cause.
        raise (faults or misfits)[0]

    def new_rng(self, seed: np.random.SeedSequence) -> Any:
        """A generator of the kind that the function takes, or None."""
        return self._make_rng(seed)

    def order(self, rng: Random) -> list[int]:
        seed = np.random.SeedSequence(rng.getrandbits(128))
        return self.reordered(self._start, self._make_rng(seed))

    def draw(self, chunk: Chunk) -> Array:
        rng = self._make_rng(chunk.seed)
        packed = bytearray()  # each order is copied out at once: the function may reuse its list
        for _ in range(chunk.count):
            cards = self._shuffle(self._start, rng)
            try:
                packed += self._pack(*cards)
            except (struct.error, TypeError):
                packed += self._pack(*as_order(self._start, cards, self.layout.label))
        orders = np.frombuffer(packed, self.layout.dtype).reshape(chunk.count, -1)
        if (broken := first_broken(orders)) >= 0:
            as_order(self._start, orders[broken].tolist(), self.layout.label)
        return orders

    def reordered(self, order: list[int], rng: Any) -> list[int]:
        """Shuffle cards that are already in some order."""
        return as_order(order, self._shuffle(order, rng), self.layout.label)

    def _fresh(self, order: list[int]) -> list[Any]:
        cards = self._faces.of(order) if self._faces else order.copy()
        return in_rows(cards, self._shape[1]) if self._shape else cards

    def _shuffle(self, order: list[int], rng: Any) -> list[Any]:
        cards = self._fresh(order)
        try:
            if is_result(result := self._call(cards, rng)):
                cards = result if type(result) is list else self._listed(result)
            if self._shape:
                cards = [self._listed(row) if is_result(row) else row for row in cards]
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too: a subject does not get to end the run
            if rng is not None and isinstance(error, AttributeError) and error.obj is rng:
                raise _misfit(error) from error
            raise _raised(error, self._fresh(order), rng) from error
        cards = self._flattened(cards, *self._shape) if self._shape else cards
        return self._faces.identify(cards, self.layout.label) if self._faces else cards

    def _listed(self, result: Any) -> list[Any]:
        if isinstance(result, np.ndarray) and result.ndim:
            return list(result.tolist())
        return list(itertools.islice(result, 2 * self.layout.size))  # it may be endless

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


def _misfit(error: AttributeError) -> UsageError:
    """No verdict: the function may be sound with the generator that it was written for."""
    return UsageError(
        f"the function uses rng.{error.name}, which the generator that it was handed lacks. "
        "If it needs a generator of your own, wrap it and pass that: def shuffle(cards): ..."
    )


def _raised(error: BaseException, given: list[Any], rng: Any) -> BrokenShuffleError:
    frames = traceback.format_list(user_frames(error)[-FRAMES:])
    return BrokenShuffleError(
        f"The shuffle raised {describe(error)}",
        "runs",
        input=abridged(repr(given)),
        traceback="".join(frames) + describe(error),
        **({"generator": _HANDED[type(rng)]} if type(rng) in _HANDED else {}),
    )
