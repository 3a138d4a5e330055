"""The default expectation, and what the engine asks of any."""

from abc import ABC, abstractmethod

from shuffleframe.contracts import Expectation, Layout
from shuffleframe.engine.source import Source
from shuffleframe.stats import budget


class Uniform(Expectation):
    name = "uniform"
    description = "Every order is equally likely. The default."


UNIFORM = Uniform()


class Wrapping(Expectation, ABC):
    """An expectation that stands between the source and the checks. Only the host has such."""

    @abstractmethod
    def wrap(self, source: Source) -> Source:
        """Return the source to draw from instead. A run calls this once, and closes the result."""


def enough(expectation: Expectation, layout: Layout) -> int:
    """Return the fewest records that a pass needs."""
    return expectation.enough(layout) or budget.enough(layout)
