"""The linear-complexity test, for code whose generator cannot be seen.

Many general-purpose generators are linear: each bit is the exclusive or of some earlier ones.
That survives in a bit of each shuffle, if every shuffle takes the same number of draws.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from shuffleframe import stats
from shuffleframe.contracts import Array, Layout
from shuffleframe.engine.schedule import Chunk, largest_chunk
from shuffleframe.engine.source import Source
from shuffleframe.stats.linear import complexity_tail, linear_complexity

SHUFFLES = 42_000  # over twice the Mersenne Twister's 19,937 bits
SECONDS = 20
BALANCE = 1e-6  # bits whose count is less likely than this are biased, and so simple anyway


@dataclass(frozen=True)
class Complexity:
    """The simplest of the sequences that were tried, each with a bit of so many `shuffles`."""

    length: int
    shuffles: int
    p_value: float


def complexity_of(source: Source) -> Complexity | None:
    """Test the items at the two ends of each record. None if no bit of them is fit for it."""
    if not source.layout.ordered:
        return None
    ends, found = _ends(source), []
    sequences = dict(_sequences(ends, source.layout))
    for bits, chance in sequences.items():
        if stats.binomial_tails(sum(bits), len(bits), chance) > BALANCE:
            length = linear_complexity(bits)
            found.append((complexity_tail(length, len(bits), chance), length))
    if not found:
        return None
    p_value, length = min(found)
    return Complexity(length, len(ends), min(p_value * len(sequences), 1))


def _ends(source: Source) -> Array:
    parts, deadline = [], time.monotonic() + SECONDS
    step = min(largest_chunk(source.layout.size), 256)
    with closing(source):
        source.begin(SHUFFLES)
        for start in range(0, SHUFFLES, step):
            chunk = Chunk(start, start, min(step, SHUFFLES - start), 0)
            parts.append(source.draw(chunk)[:, [0, -1]])
            if time.monotonic() > deadline:
                break
    return np.concatenate(parts)


def _sequences(ends: Array, layout: Layout) -> Iterator[tuple[bytes, float]]:
    """Yield what scaling keeps of a draw, its highest bit, and what a remainder keeps."""
    copies = layout.copies()
    values = np.arange(len(copies))
    for bit in values >= len(copies) // 2, values % 2 == 1:
        for items in ends.T[: 1 if layout.size == 2 else 2]:
            yield bit[items].tobytes(), float(copies[bit].sum() / layout.size)
