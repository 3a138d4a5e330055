"""How a run is cut into chunks. The cuts depend only on the size, and include every look."""

from collections.abc import Iterator

from shuffleframe.contracts import Layout
from shuffleframe.sources.base import Chunk

FIRST_LOOK = 64
CHUNK_ITEMS = 2**20  # so that a chunk and its views stay near the processor
CHUNK_RECORDS = 2**16


def _power_of_two(at_most: int) -> int:
    return 1 << max(at_most, 1).bit_length() - 1


def largest_chunk(size: int) -> int:
    return min(CHUNK_RECORDS, _power_of_two(CHUNK_ITEMS // size))


def first_look(size: int) -> int:
    return min(FIRST_LOOK, largest_chunk(size))


def default_samples(layout: Layout) -> int:
    """2^20, or fewer where long orders would make that slow."""
    return min(2**20, _power_of_two((2**24 if layout.binned else 2**26) // layout.size))


def chunks(size: int, samples: int, seed: int) -> Iterator[Chunk]:
    """Chunks that double in length up to the largest, and then stay at it."""
    index = start = 0
    while start < samples:
        count = min(max(start, first_look(size)), largest_chunk(size), samples - start)
        yield Chunk(index, start, count, seed)
        index, start = index + 1, start + count
