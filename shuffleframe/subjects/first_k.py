"""Judging only the first items of each shuffle."""

from dataclasses import replace
from random import Random

from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.engine.schedule import Chunk
from shuffleframe.engine.source import Source
from shuffleframe.subjects.source import SubjectSource


def first_of(layout: Layout, take: int | None) -> Layout:
    if take is None or take == layout.size:
        return layout
    if take > layout.size:
        raise UsageError(f"cannot take {take:,} of {layout.size:,} items")
    return replace(layout, hands=(1,) * take, shape=None)


class FirstK(SubjectSource):
    """The top of another source's whole orders."""

    def __init__(self, whole: SubjectSource, take: int) -> None:
        self.layout, self._whole = first_of(whole.layout, take), whole
        self.parallel, self.seeded = whole.parallel, whole.seeded

    def prepare(self, seed: int) -> None:
        self._whole.prepare(seed)
        self.reproducible = self._whole.reproducible

    def order(self, rng: Random) -> list[int]:
        return self._whole.order(rng)

    def draw(self, chunk: Chunk) -> Array:
        return self._whole.draw(chunk)[:, : self.layout.width]

    def distinct(self) -> Source:
        return self._whole.distinct()
