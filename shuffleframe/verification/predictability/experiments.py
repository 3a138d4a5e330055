"""Two experiments that show what a deal rests on. Only `--secure` makes them.

One holds the general-purpose generators still, and judges what is left. The other replays the
bytes that the operating system gave, with and without a small change.
"""

import itertools
import math
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, Layout
from shuffleframe.engine.expectation import enough
from shuffleframe.engine.plan import Plan
from shuffleframe.engine.run import Run, run
from shuffleframe.engine.schedule import FIRST_LOOK, Chunk
from shuffleframe.engine.source import Source
from shuffleframe.engine.verdict import conclude
from shuffleframe.report.model import Verdict
from shuffleframe.stats import budget
from shuffleframe.verification.predictability.watch import set_state, state_of, system_functions

HELD_SAMPLES, HELD_SECONDS = 4096, 60
REPLAYS = 64  # so that even two items do not agree by luck
EDGE = 256  # bytes that are changed at each end of a shuffle's reading
_FRESH = os.urandom


class Held(Source):
    """Another source, with some generators put back in one state before each shuffle.

    Any generator or seed that the code is handed is the same each time too.
    """

    def __init__(self, source: Source, generators: list[Any]) -> None:
        self.layout, self._source = source.layout, source
        self._states = [(each, state_of(each)) for each in generators]

    def draw(self, chunk: Chunk) -> Array:
        return np.array([self.one() for _ in range(chunk.count)])

    def one(self) -> Array:
        for generator, state in self._states:
            set_state(generator, state)
        record: Array = self._source.draw(Chunk(0, 0, 1, 0))[0]
        return record

    def holds(self) -> bool:
        """Whether each shuffle leaves the generators alike, as it cannot if it seeds them anew."""
        ends = set()
        for _ in range(8):
            self.one()
            ends.add(tuple(state_of(generator) for generator, _ in self._states))
        return len(ends) == 1

    def verdict(self, usual: Run, alpha: float) -> Verdict:
        """Judge it as the `usual` run was judged, with the default checks."""
        looks = budget.looks(FIRST_LOOK, max(HELD_SAMPLES, enough(usual.expectation, self.layout)))
        again = run(self, usual.expectation, Plan(looks=looks, alpha=alpha, seconds=HELD_SECONDS))
        if again.interrupted:
            raise KeyboardInterrupt
        return conclude([again])[0]


def follows_from_system(held: Held) -> bool:
    """Whether the operating system's bytes are the shuffle's draws, and not a seed or a token.

    Each shuffle must read enough of them, the same bytes must give the same deal, and a change
    in one byte must be able to move just a few items. A change in a seed moves them all.
    """
    with _taped() as tape:

        def dealt() -> Array:
            tape.rewind()
            return held.one()

        def step() -> Array:
            """For code that keeps its deck: what these bytes do to the last order."""
            return np.argsort(dealt())[dealt()]

        views = [dealt, step] if held.layout.whole else [dealt]
        return any(
            _replays(view, tape, held.layout) and _acts_locally(view, tape, held.layout)
            for view in views
        )


def bits_of(layout: Layout) -> float:
    """Return about how many bits it takes to choose one record."""
    ways = math.lgamma(layout.size + 1) - sum(math.lgamma(n + 1) for n in layout.places().tolist())
    return min(ways, layout.log_orders()) / math.log(2)


class _Tape:
    """Bytes from the operating system, which can be read again."""

    def __init__(self) -> None:
        self.data, self.used = bytearray(), 0
        self.lengths: set[int] = set()

    def rewind(self) -> None:
        self.used, self.lengths = 0, set()

    def read(self, length: int) -> bytes:
        self.used += length
        self.lengths.add(length)
        self.data += _FRESH(max(self.used - len(self.data), 0))
        return bytes(self.data[self.used - length : self.used])


def _replays(view: Callable[[], Array], tape: _Tape, layout: Layout) -> bool:
    for _ in range(REPLAYS):
        tape.data.clear()
        if not np.array_equal(view(), view()) or 8 * tape.used < bits_of(layout):
            return False
    return True


def _acts_locally(view: Callable[[], Array], tape: _Tape, layout: Layout) -> bool:
    tape.data.clear()
    deal = view().tolist()
    used, one_number = (
        tape.used,
        len(tape.lengths) == 1 and min(tape.lengths) * 8 >= bits_of(layout),
    )
    # A deal that is decoded from one long number moves little for its last bit alone.
    needed = 1 if one_number else min(max(layout.width // 4, 1), 8)
    ends = {*range(min(EDGE, used)), *range(max(used - EDGE, 0), used)}
    local = 0
    for at in sorted(ends, reverse=True):
        local += any(_is_near(deal, _with_flip(view, tape, at, bit)) for bit in (7, 6, 5, 0))
        if local >= needed:
            return True
    return False


def _with_flip(view: Callable[[], Array], tape: _Tape, at: int, bit: int) -> list[int]:
    tape.data[at] ^= 1 << bit
    deal: list[int] = view().tolist()
    tape.data[at] ^= 1 << bit
    return deal


def _is_near(one: list[int], other: list[int]) -> bool:
    """Whether two deals differ, but only by a swap or two, or by one item moved."""
    moved = sum(a != b for a, b in zip(one, other, strict=True))
    parted = (Counter(itertools.pairwise(one)) - Counter(itertools.pairwise(other))).total()
    return moved > 0 and min(moved, parted) <= (3 if len(one) >= 8 else 2)


@contextmanager
def _taped() -> Iterator[_Tape]:
    """Have this thread read a tape in place of the system, under any name that a module has."""
    tape, readers = _Tape(), {threading.get_ident()}

    def standing_in(real: Callable[..., bytes]) -> Callable[..., bytes]:
        def read(size: int, *args: Any, **kwargs: Any) -> bytes:
            real_bytes = real(size, *args, **kwargs)
            return tape.read(len(real_bytes)) if threading.get_ident() in readers else real_bytes

        return read

    reals = {id(each): each for each in system_functions()}
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    places = [
        (space, name, value)
        for space in spaces
        if isinstance(space, dict) and space is not globals()
        for name, value in list(space.items())
        if id(value) in reals
    ]
    try:
        for space, name, real in places:
            space[name] = standing_in(real)
        yield tape
    finally:
        readers.clear()  # the subject may have kept a stand-in
        for space, name, real in places:
            space[name] = real
