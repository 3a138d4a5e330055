"""The contract of a source, and the chunks that it is asked for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random

import numpy as np

from shuffleframe.contracts import Array, Layout, kernel


@dataclass(frozen=True)
class Chunk:
    """The `index`th piece of a run: `count` records, after `start` others."""

    index: int
    start: int
    count: int
    run_seed: int

    @property
    def seed(self) -> np.random.SeedSequence:
        """Child `index` of the run's seed, whoever draws the chunk and whenever."""
        return np.random.SeedSequence(self.run_seed, spawn_key=(self.index,))


class Source(ABC):
    """Shuffles decks of one size. Where the shuffle breaks, a method raises BrokenShuffleError."""

    layout: Layout
    parallel = False  # whether chunks may be drawn at once, and gain by it
    seeded = True  # whether the shuffle is handed a generator
    generator = ""  # in words, the kind that a user's function was handed
    reproducible = False  # whether a chunk's seed decides its orders; known after `prepare`
    counted = False  # whether its shuffles are given the seeds 0, 1, 2, ...
    once = False  # whether each shuffle comes from a process of its own
    inspected = True  # whether it is also tried on a deck of each backend
    patience: float | None = None  # seconds to spend on it, if the user names no sample count
    notes: tuple[str, ...] = ()  # for the report: how the subject was run and read

    @abstractmethod
    def prepare(self, seed: int) -> None:
        """Try the shuffle out, before any chunk is drawn. What it shows may change the layout."""

    @abstractmethod
    def order(self, rng: Random) -> list[int]:
        """Shuffle one list."""

    @abstractmethod
    def draw(self, chunk: Chunk) -> Array:
        """The chunk's orders, one a row, each known to be a permutation."""

    def distinct(self) -> "Source":
        """The same shuffle, prepared, giving whole orders of distinct items if it can."""
        return self

    def opening(self, count: int, seed: int) -> list[list[int]]:
        """Its first records in this process, drawn with nothing that is slow to load."""
        rng = Random(seed)
        return [self.order(rng) for _ in range(count)]

    def affordable(self, samples: int) -> int:
        """The default sample count, lowered if each shuffle is known to be costly."""
        return samples

    def begin(self, samples: int) -> None:  # noqa: B027
        """Up to so many records are about to be drawn, from the first chunk on."""

    def close(self) -> None:  # noqa: B027
        """End whatever was started."""


@kernel
def first_broken(orders: Array) -> int:
    """The first row that is not a permutation, or -1."""
    size = orders.shape[1]
    if size <= 64:  # the usual case: a word has a bit for each card
        for r in range(len(orders)):
            cards, largest = np.uint64(0), 0
            for i in range(size):
                cards |= np.uint64(1) << np.uint64(orders[r, i] & 63)
                largest |= orders[r, i]
            if largest > 63 or cards != ~np.uint64(0) >> np.uint64(64 - size):
                return r
        return -1
    seen_in = np.full(size, -1, np.int32)
    for r in range(len(orders)):
        for i in range(size):
            if orders[r, i] >= size or seen_in[orders[r, i]] == r:
                return r
            seen_in[orders[r, i]] = r
    return -1
