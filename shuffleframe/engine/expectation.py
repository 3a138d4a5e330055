"""What a subject is meant to do."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import ClassVar

from shuffleframe.contracts import Layout
from shuffleframe.report.model import Result


@dataclass(frozen=True)
class Expectation:
    """That every order is equally likely. Other kinds are subclasses.

    name: as a report and `--expect` give it.
    kind: as a check lists it in `Check.expectations`.
    random: whether shuffles are drawn and judged by statistics.
    """

    name: str = "uniform"
    kind: ClassVar[str] = "uniform"
    random: ClassVar[bool] = True

    def order(self, layout: Layout) -> list[int] | None:
        """Return the one order that is expected, if there is one."""
        return None

    def inspect(
        self, layout: Layout, shuffle: Callable[[Random], list[int]], seed: int
    ) -> list[Result]:
        """Judge what needs no statistics. Raise UsageError if such records cannot be judged."""
        return []

    def passed(self, drawn: str, sizes: int) -> str:
        """Say that it holds, after `drawn` (such as "100 shuffles") at so many sizes."""
        return f"No bias was found in {drawn}{f' at {sizes} sizes' if sizes > 1 else ''}."


UNIFORM = Expectation()
